package aggregate

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// bypass decides when a worker's table is not worth using. If nearly every row brings a new group, or is kept by one as in
// a list, a table that is larger than the cache only costs time and memory. Rows then go straight to buckets, whose
// tables do fit the cache.
//
// Rows may still turn out to repeat, if there are many. A sample of their hashes shows that, and ends the bypass.
type bypass struct {
	on, over bool
	// keepsRows is set if the states are what grows. A row then repeats only if its arguments do too.
	keepsRows bool
	// The rows since the last look at the table, its groups at that time, and all rows before.
	rows, groups, earlierRows int

	sample map[uint64]struct{}
}

const (
	// cachedBatches is about how many batches of groups fit the cache.
	cachedBatches = 32
	// The work on the table so far is lost, so the input should be so many times as long.
	minRowsToCome = 6
	// An input that has outrun its estimate is taken to be long after so many batches.
	longBatches = 8 * cachedBatches
	// minNewShare is the share of rows that must bring a new group.
	minNewShare = 0.85
	// States keep their rows if they take minKeptBytes for each. Fewer groups than minGroups would fill the buckets unevenly.
	minKeptBytes, minGroups = 16, 128
	// One key in sampleRate is in the sample.
	sampleRate = 1024
	// The bypass ends when keys average maxRepeats rows. A sample smaller than minSample says too little.
	maxRepeats = 3
	minSample  = 32
)

// consider is shown the table after each batch of so many rows, out of those that the worker expects. It reports whether
// the bypass starts.
func (b *bypass) consider(t *table, rows int, expected float64) bool {
	b.rows += rows
	if b.over || b.rows < cachedBatches*t.rt.BatchRows {
		return false
	}
	newShare := float64(t.groups()-b.groups) / float64(b.rows)
	b.earlierRows += b.rows
	addsGroups := t.grouper.Hashes() && newShare >= minNewShare
	b.keepsRows = t.mergesSlowly() && t.groups() >= minGroups && t.statesSize() >= minKeptBytes*b.earlierRows
	seen := float64(b.earlierRows)
	hasOutrunEstimate := seen > 2*expected && b.earlierRows >= longBatches*t.rt.BatchRows
	isLong := expected >= minRowsToCome*seen || hasOutrunEstimate
	b.on = b.groups > 0 && isLong && (addsGroups || b.keepsRows)
	b.rows = 0
	b.groups = t.groups()
	return b.on
}

// mergesSlowly reports whether merging t with another worker's table would cost more than dealing its rows into buckets.
// Sets must look each value up again. Lists are only copied, but by a single worker if the groups are few.
func (t *table) mergesSlowly() bool {
	hasFewGroups := t.groups() <= fewBatches*vec.BatchRows
	return slices.ContainsFunc(t.functions, func(f *fn.Aggregate) bool {
		return f.Collects == fn.Set || f.Collects == fn.List && hasFewGroups
	})
}

// observe is shown the hashes of the rows that pass the table by.
func (b *bypass) observe(hashes []uint64) {
	if b.sample == nil {
		b.sample = map[uint64]struct{}{}
	}
	for _, hash := range hashes {
		if hash%sampleRate == 0 {
			b.sample[hash] = struct{}{}
		}
	}
	b.rows += len(hashes)
	if b.rows > maxRepeats*sampleRate*max(len(b.sample), minSample) {
		*b = bypass{over: true}
	}
}

// passedRows is the rows of one input that have bypassed the tables: their keys, and then the arguments.
type passedRows struct {
	columns []int  // of the input
	feeds   []feed // of the rows in the buckets
	buckets *pipeline.Buckets
}

func (a *aggregation) newPassedRows(keyColumns []int, feeds []feed) *passedRows {
	p := &passedRows{columns: slices.Clone(keyColumns), buckets: a.newBuckets()}
	for _, f := range feeds {
		moved := feed{function: f.function}
		for _, arg := range f.args {
			if !slices.Contains(p.columns, arg) {
				p.columns = append(p.columns, arg)
			}
			moved.args = append(moved.args, slices.Index(p.columns, arg))
		}
		p.feeds = append(p.feeds, moved)
	}
	return p
}

// add sends each row to its bucket, without looking its key up in the worker's table.
func (p *passedRows) add(worker int, t *table, batch *vec.Batch) error {
	t.picked = vec.Batch{Cols: pipeline.Pick(t.picked.Cols, batch, p.columns), Len: batch.Len}
	if err := p.buckets.Add(worker, &t.picked); err != nil {
		return err
	}
	if t.bypass.keepsRows {
		t.hashes = vec.Hash(t.hashes, t.picked.Cols, batch.Len)
		t.bypass.observe(t.hashes)
	} else {
		t.bypass.observe(p.buckets.LastHashes(worker))
	}
	return nil
}

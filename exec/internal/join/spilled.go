package join

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

const bucketCount = 64

func (j *join) newBuckets(side Side) *pipeline.Buckets {
	if j.CommonKeys == 0 {
		return pipeline.NewBuckets(j.rt, nil, 1, 0)
	}
	return pipeline.NewBuckets(j.rt, side.Operands[0].Keys[:j.CommonKeys], bucketCount, 0)
}

// runSpilled splits both sides into buckets by key, and joins one pair of buckets at a time.
func (j *join) runSpilled(build *collector) error {
	if err := j.rt.Parallel(j.rt.Threads, func(_, owner int) error { return build.moveToBuckets(owner) }); err != nil {
		return err
	}
	if err := build.buckets.Spill(); err != nil {
		return err
	}
	probe := j.newBuckets(j.Probe)
	defer probe.Release()
	if err := j.Probe.Stream(probe.Add); err != nil {
		return err
	}
	if err := probe.Seal(); err != nil {
		return err
	}
	for i := range probe.Count() {
		b := &bucket{join: j, build: build.buckets.Chunks(i), probe: probe.Chunks(i)}
		if err := b.run(); err != nil {
			return err
		}
	}
	return nil
}

// bucket joins rows that may still not fit in memory, as with one huge key or none. It takes a block of the build side at
// a time, reads the probe side once for each, and gives that side its fate with the last.
type bucket struct {
	*join
	build, probe []spill.Chunk
	hits         [][]bool // for each probe chunk
	// extents, if both sides are sorted for a range, says what values each probe chunk has. It is filled as they are read.
	extents [][]extent
}

// extent is the least and the greatest value of a range's operand, or two NULLs.
type extent struct{ least, greatest types.Value }

// sortFromBlocks is the number of blocks from which sorting both sides is cheaper than searching each block for every row.
const sortFromBlocks = 4

func (b *bucket) run() error {
	if len(b.Lookups) == 1 && len(b.Lookups[0].RangeOps) > 0 && sortFromBlocks*b.blockLength() <= len(b.build) {
		if err := b.sortByRange(); err != nil {
			return err
		}
	}
	rows, _ := spill.Measure(b.probe)
	memory := b.rt.Budget.Reserve()
	defer memory.Release()
	memory.Resize(rows)
	for _, chunk := range b.probe {
		b.hits = append(b.hits, make([]bool, chunk.Len()))
	}
	for {
		block := b.build[:b.blockLength()]
		b.build = b.build[len(block):]
		if err := b.joinBlock(block); err != nil || len(b.build) == 0 {
			return err
		}
	}
}

// blockLength is how many of the remaining build chunks there is memory for: at least one, if there are any.
func (b *bucket) blockLength() int {
	trial := b.rt.Budget.Reserve()
	defer trial.Release()
	size := 0
	for i, chunk := range b.build {
		size += b.tableSize(chunk.Len(), chunk.Size())
		if i > 0 && (int64(size) > b.rt.Budget.Allowance()/2 || !b.rt.MayGrow(trial, size)) {
			return i
		}
	}
	return len(b.build)
}

// sortByRange makes each block and each probe chunk cover a narrow range, so that most of them need never meet.
func (b *bucket) sortByRange() (err error) {
	b.build, err = b.sorted(b.Build, b.build)
	if err != nil {
		return err
	}
	b.probe, err = b.sorted(b.Probe, b.probe)
	b.extents = make([][]extent, len(b.probe))
	return err
}

func (b *bucket) sorted(side Side, chunks []spill.Chunk) ([]spill.Chunk, error) {
	spec := order.Spec{Columns: side.Types, Keys: []order.Key{{Column: side.Operands[0].Ranges[0]}}}
	rows, err := order.Collect(b.rt, spec, b.rt.StreamOf(chunks))
	if err != nil {
		return nil, err
	}
	defer rows.Release()
	return rows.Store()
}

func (b *bucket) joinBlock(block []spill.Chunk) error {
	t, err := b.newTable(block)
	if err != nil {
		return err
	}
	defer t.release()
	probers := b.newProbers(t)
	defer probers.Close()
	finishing := len(b.build) == 0 && b.probeFate != dropped
	wanted := pipeline.Positions(len(b.probe))
	if b.extents != nil && !finishing {
		extents := extentsOf(t.rows, b.Build)
		wanted = slices.DeleteFunc(wanted, func(chunk int) bool { return b.areApart(b.extents[chunk], extents) })
	}
	err = b.rt.Replay(pipeline.At(b.probe, wanted), func(worker, i int, batch *vec.Batch) error {
		chunk := wanted[i]
		if b.extents != nil && b.extents[chunk] == nil {
			b.extents[chunk] = extentsOf(batch, b.Probe)
		}
		p := probers.Get(worker)
		if err := p.match(worker, batch, b.hits[chunk]); err != nil || !finishing {
			return err
		}
		return p.finisher.finishProbe(b.join, worker, batch, b.hits[chunk])
	})
	if err != nil {
		return err
	}
	return b.finishBuild(t, probers)
}

func extentsOf(rows *vec.Batch, side Side) []extent {
	var extents []extent
	for _, column := range side.Operands[0].Ranges {
		least, greatest := keys.Extremes(rows.Cols[column])
		extents = append(extents, extent{least, greatest})
	}
	return extents
}

// areApart reports whether some inequality is known to hold for no pair of rows.
func (b *bucket) areApart(probe, build []extent) bool {
	for i := range probe {
		lesser, greater := probe[i], build[i]
		if op := b.probeOp(b.Lookups[0].RangeOps[i]); op == expr.OpGt || op == expr.OpGe {
			lesser, greater = greater, lesser
		}
		if !lesser.least.Valid || !greater.greatest.Valid || types.Compare(lesser.least, greater.greatest) > 0 {
			return true
		}
	}
	return false
}

package aggregate

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
)

// aggregation is a table for each worker. A table that outgrows memory is emptied into buckets by its keys' hashes,
// and each bucket is later an aggregation of its own.
type aggregation struct {
	rt *pipeline.Runtime
	shape
	round   int
	tables  pipeline.Local[table]
	buckets *pipeline.Buckets
	flushed []bool // by worker
}

const (
	bucketCount = 32
	// lastRound ends the splitting, which cannot help once a few groups hold all the memory.
	lastRound = 4
)

// feed names the columns that one function, by its index, takes from a batch.
type feed struct {
	function int
	args     []int
}

func newAggregation(rt *pipeline.Runtime, s shape, round int) *aggregation {
	return &aggregation{
		rt: rt, shape: s, round: round,
		tables:  pipeline.NewLocal(rt, func() *table { return newTable(s, rt.Budget) }),
		buckets: pipeline.NewBuckets(rt, pipeline.Positions(len(s.keys)), bucketCount, round),
		flushed: make([]bool, rt.Threads),
	}
}

// adder takes in rows whose keys are in the given columns.
func (a *aggregation) adder(keyColumns []int, feeds []feed) pipeline.Emit {
	return func(worker int, batch *vec.Batch) error {
		t := a.tables.Get(worker)
		t.picked = vec.Batch{Cols: pipeline.Pick(t.picked.Cols, batch, keyColumns), Len: batch.Len}
		groups := t.group(&t.picked)
		for _, f := range feeds {
			t.picked.Cols = pipeline.Pick(t.picked.Cols, batch, f.args)
			if err := t.accumulators[f.function].Add(groups, t.picked.Cols); err != nil {
				return err
			}
		}
		return a.account(worker, t)
	}
}

// merge takes in rows of states.
func (a *aggregation) merge(worker int, batch *vec.Batch) error {
	t := a.tables.Get(worker)
	if err := t.merge(batch); err != nil {
		return err
	}
	return a.account(worker, t)
}

func (a *aggregation) account(worker int, t *table) error {
	if a.rt.MustSpill(t.memory, t.size()) && t.groups() > a.rt.BatchRows && a.round < lastRound {
		return a.flush(worker, t)
	}
	return nil
}

func (a *aggregation) flush(worker int, t *table) error {
	defer t.clear()
	a.flushed[worker] = true
	return a.saveAll(t, func(batch *vec.Batch) error { return a.buckets.Add(worker, batch) })
}

func (a *aggregation) saveAll(t *table, visit func(*vec.Batch) error) error {
	var groups []int32
	batch := a.newBatch(states)
	return a.rt.Chunks(t.groups(), func(from, to int) error {
		groups = vec.Sequence(groups, from, to)
		if err := t.read(groups, states, batch); err != nil {
			return err
		}
		return visit(batch)
	})
}

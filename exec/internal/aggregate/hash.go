package aggregate

import (
	"sync"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// aggregation is a table for each worker. A table that outgrows memory is emptied into buckets by its keys' hashes,
// and each bucket is later an aggregation of its own.
type aggregation struct {
	shape
	rt     *pipeline.Runtime
	round  int
	tables pipeline.Local[table]
	// A group takes in these three in turn, which keeps its rows in their order: the states from before a bypass,
	// the rows that took it, and the states from after its end.
	early  *pipeline.Buckets
	passed []*passedRows
	late   *pipeline.Buckets

	// Without keys there is nothing to split. Tables that outgrow memory are then merged into combined.
	combining sync.Mutex
	combined  *table
}

const (
	// The first round has more buckets, so that each fits the cache. Later ones only have to fit memory.
	firstBuckets = 64
	laterBuckets = 16
	// lastRound ends the splitting, which cannot help once a few groups hold all the memory.
	lastRound = 4
)

// feed names the columns that one function, by its index, takes from a batch.
type feed struct {
	function int
	args     []int
}

func newAggregation(rt *pipeline.Runtime, s shape, round int) *aggregation {
	a := &aggregation{shape: s, rt: rt, round: round, tables: pipeline.NewLocal(rt, func() *table { return newTable(rt, s) })}
	a.early = a.newBuckets()
	a.late = a.newBuckets()
	return a
}

func (a *aggregation) newBuckets() *pipeline.Buckets {
	count := laterBuckets
	if a.round == 0 {
		count = firstBuckets
	}
	return pipeline.NewBuckets(a.rt, pipeline.Positions(len(a.keys)), count, a.round)
}

// allBuckets lists them in the order of their rows.
func (a *aggregation) allBuckets() pipeline.AlignedBuckets {
	all := pipeline.AlignedBuckets{a.early}
	for _, p := range a.passed {
		all = append(all, p.buckets)
	}
	return append(all, a.late)
}

// adder takes in rows whose keys are in the given columns. It is told how many are expected, or 0.
func (a *aggregation) adder(keyColumns []int, feeds []feed, expected float64) pipeline.Emit {
	passed := a.newPassedRows(keyColumns, feeds)
	a.passed = append(a.passed, passed)
	return func(worker int, batch *vec.Batch) error {
		t := a.tables.Get(worker)
		if t.bypass.on {
			return passed.add(worker, t, batch)
		}
		t.picked = vec.Batch{Cols: pipeline.Pick(t.picked.Cols, batch, keyColumns), Len: batch.Len}
		if err := t.add(t.group(&t.picked), batch, feeds); err != nil {
			return err
		}
		if t.bypass.consider(t, batch.Len, expected/float64(a.rt.Threads)) {
			return a.flush(worker, t)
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

// account makes room, if a table has outgrown memory.
func (a *aggregation) account(worker int, t *table) error {
	size := t.size()
	mustSpill := a.rt.MustSpill(t.memory, size)
	switch {
	case len(a.keys) == 0 && mustSpill && a.rt.Threads > 1 && size > a.rt.BatchBytes():
		return a.combine(t)
	case t.groups() == 1 || a.round == lastRound:
		return t.checkFits()
	case mustSpill && a.rt.WorthSpilling(t.groups(), size):
		return a.flush(worker, t)
	default:
		return nil
	}
}

// combine moves the one group of t to the table that all workers share.
func (a *aggregation) combine(t *table) error {
	resource.Lock(a.rt.Context, &a.combining)
	defer a.combining.Unlock()
	if a.combined == nil {
		a.combined = newTable(a.rt, a.shape)
	}
	return a.combined.absorb(t)
}

// flush empties a table into the buckets.
func (a *aggregation) flush(worker int, t *table) error {
	defer t.clear()
	t.flushed = t.flushed || t.groups() > 0
	buckets := a.early
	if t.bypass.over {
		buckets = a.late
	}
	return t.eachBatch(withStates, func(batch *vec.Batch) error { return buckets.Add(worker, batch) })
}

// release gives back all memory.
func (a *aggregation) release() {
	for _, buckets := range a.allBuckets() {
		buckets.Release()
	}
	for _, t := range a.allTables() {
		t.clear()
	}
}

// allTables starts with the combined one, which has the earliest rows.
func (a *aggregation) allTables() []*table {
	if a.combined == nil {
		return a.tables.All()
	}
	return append([]*table{a.combined}, a.tables.All()...)
}

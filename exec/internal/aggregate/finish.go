package aggregate

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
)

const (
	// fewTables is how many are still quicker searched one by one than dealt into buckets.
	fewTables = 4
	// fewBatches is how many batches of groups are not worth sharing between workers.
	fewBatches = 4
)

// finish combines the workers' tables, and emits one row for each group.
func (a *aggregation) finish(of stage, emit pipeline.Emit) error {
	defer func() {
		a.buckets.Release()
		for _, t := range a.tables.All() {
			t.clear()
		}
	}()
	tables := a.tables.All()
	slices.SortStableFunc(tables, func(x, y *table) int { return y.groups() - x.groups() })
	for len(tables) > 1 && tables[len(tables)-1].groups() <= fewBatches*a.rt.BatchRows {
		small := tables[len(tables)-1]
		if err := a.saveAll(small, tables[0].merge); err != nil {
			return err
		}
		small.clear()
		tables = tables[:len(tables)-1]
	}
	if slices.Contains(a.flushed, true) || len(tables) > fewTables {
		return a.finishBuckets(of, emit)
	}
	for i, t := range slices.Backward(tables) {
		if err := a.drain(t, tables[:i], of, emit); err != nil {
			return err
		}
		t.clear()
	}
	return nil
}

// drainer is one worker's state in drain.
type drainer struct {
	keys, saved, out    *vec.Batch
	scratch             keys.Scratch
	groups, ids, shared []int32
}

// drain hands each group of t to the first of others that has its key, and emits the rest. Nothing is inserted or copied aside.
func (a *aggregation) drain(t *table, others []*table, of stage, emit pipeline.Emit) error {
	drainers := pipeline.NewLocal(a.rt, func() *drainer {
		return &drainer{keys: vec.NewBatch(a.keys), saved: a.newBatch(states), out: a.newBatch(of)}
	})
	return a.rt.ParallelChunks(t.groups(), func(worker, from, to int) error {
		d := drainers.Get(worker)
		d.groups = vec.Sequence(d.groups, from, to)
		for _, other := range others {
			if err := d.handOver(t, other); err != nil {
				return err
			}
		}
		if err := t.read(d.groups, of, d.out); err != nil || d.out.Len == 0 {
			return err
		}
		return emit(worker, d.out)
	})
}

func (d *drainer) handOver(t, other *table) error {
	d.keys.Gather(t.grouper.Keys(), d.groups)
	d.ids, d.shared = vec.Resize(d.ids, len(d.groups)), d.shared[:0]
	other.grouper.Find(&d.scratch, d.keys, d.ids)
	own := d.groups[:0]
	for i, id := range d.ids {
		if id == keys.Missing {
			own = append(own, d.groups[i])
		} else {
			d.ids[len(d.shared)] = id
			d.shared = append(d.shared, d.groups[i])
		}
	}
	d.groups = own
	if err := t.read(d.shared, states, d.saved); err != nil {
		return err
	}
	return other.mergeInto(d.ids[:len(d.shared)], d.saved)
}

func (a *aggregation) finishBuckets(of stage, emit pipeline.Emit) error {
	// Each table goes to the buckets as its own worker, which keeps a group's states in the order of their rows.
	err := a.rt.Parallel(a.rt.Threads, func(_, owner int) error { return a.flush(owner, a.tables.Get(owner)) })
	if err == nil {
		err = a.buckets.Settle()
	}
	if err != nil {
		return err
	}
	return a.rt.Parallel(bucketCount, func(worker, bucket int) error {
		part := newAggregation(a.rt.Alone(), a.shape, a.round+1)
		if err := a.buckets.Drain(bucket, func(batch *vec.Batch) error { return part.merge(0, batch) }); err != nil {
			return err
		}
		return part.finish(of, func(_ int, batch *vec.Batch) error { return emit(worker, batch) })
	})
}

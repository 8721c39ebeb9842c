package aggregate

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/vec"
)

const (
	// fewTables is how many are still quicker searched one by one than split into buckets.
	fewTables = 4
	// fewBatches is how many batches of groups are not worth sharing between workers.
	fewBatches = 4
)

// finish combines the workers' tables, and emits one row for each group.
func (a *aggregation) finish(with content, emit pipeline.Emit) error {
	defer a.release()
	tables := a.allTables()
	if slices.ContainsFunc(tables, func(t *table) bool { return t.flushed }) || !a.hasRoomToMerge(tables) {
		return a.finishBuckets(with, emit)
	}
	tables, err := a.absorbSmall(tables)
	if err != nil {
		return err
	}
	if len(tables) > fewTables {
		return a.finishBuckets(with, emit)
	}
	for i, t := range slices.Backward(tables) {
		if err := a.drain(t, tables[:i], with, emit); err != nil {
			return err
		}
		t.clear()
	}
	return nil
}

// hasRoomToMerge reports whether states that grow could be copied from one table to another.
func (a *aggregation) hasRoomToMerge(tables []*table) bool {
	if len(tables) < 2 || len(a.keys) == 0 || !a.hasGrowingStates() {
		return true
	}
	size := 0
	for _, t := range tables {
		size += t.size()
	}
	copies := a.rt.Budget.Reserve()
	defer copies.Release()
	return a.rt.MayGrow(copies, size)
}

// absorbSmall merges small tables into the largest. It returns those that are left, the largest first.
func (a *aggregation) absorbSmall(tables []*table) ([]*table, error) {
	slices.SortStableFunc(tables, func(x, y *table) int { return y.groups() - x.groups() })
	large := min(len(tables), 1)
	for large < len(tables) && tables[large].groups() > fewBatches*a.rt.BatchRows {
		large++
	}
	for _, small := range tables[large:] {
		if err := tables[0].absorb(small); err != nil {
			return nil, err
		}
	}
	return tables[:large], nil
}

// drainer is one worker's state in drain.
type drainer struct {
	pacer            *pipeline.Pacer
	groups           []int32 // at hand, that no other table has so far
	shared, ids      []int32 // that another table has, and their ids there
	keys, saved, out *vec.Batch
	scratch          keys.Scratch
}

// drain hands each group of t to the first of others that has its key, and emits the rest. No key is inserted anywhere.
func (a *aggregation) drain(t *table, others []*table, with content, emit pipeline.Emit) error {
	pacer := t.newPacer() // each worker gets a copy
	drainers := pipeline.NewLocal(a.rt, func() *drainer {
		return &drainer{pacer: new(*pacer), keys: vec.NewBatch(a.keys), saved: a.newBatch(withStates), out: a.newBatch(with)}
	})
	return a.rt.ParallelChunks(t.groups(), func(worker, first, end int) error {
		d := drainers.Get(worker)
		return d.pacer.Run(end-first, nil, func(from, to int) (int, error) {
			d.groups = vec.Sequence(d.groups, first+from, first+to)
			for _, other := range others {
				if err := d.handOver(t, other); err != nil {
					return 0, err
				}
			}
			if err := t.read(d.groups, with, d.out); err != nil || d.out.Len == 0 {
				return ownBytes(d.saved), err
			}
			return ownBytes(d.saved) + ownBytes(d.out), emit(worker, d.out)
		})
	})
}

func (d *drainer) handOver(t, other *table) error {
	d.keys.Gather(t.grouper.Keys(), d.groups)
	d.ids = vec.Resize(d.ids, len(d.groups))
	other.grouper.Find(&d.scratch, d.keys, d.ids)
	d.shared = d.shared[:0]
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
	if err := t.read(d.shared, withStates, d.saved); err != nil {
		return err
	}
	return other.mergeInto(d.ids[:len(d.shared)], d.saved)
}

func (a *aggregation) finishBuckets(with content, emit pipeline.Emit) error {
	// Each table goes to the buckets as its own worker, which keeps a group's states in the order of their rows.
	err := a.rt.Parallel(a.rt.Threads, func(_, owner int) error { return a.flush(owner, a.tables.Get(owner)) })
	if err != nil {
		return err
	}
	buckets := a.allBuckets()
	if err := buckets.Seal(); err != nil {
		return err
	}
	parts := pipeline.NewLocal(a.rt, func() *aggregation { return newAggregation(a.rt.Alone(), a.shape, a.round+1) })
	defer func() {
		for _, part := range parts.All() {
			part.release()
		}
	}()
	return buckets.Drain(func(worker int, chunks [][]spill.Chunk) error {
		part := parts.Get(worker)
		if err := part.readBucket(a.passed, chunks); err != nil {
			return err
		}
		return part.finishBucket(with, func(batch *vec.Batch) error { return emit(worker, batch) })
	})
}

// readBucket takes in, on one worker, the chunks that one bucket has in each of another aggregation's allBuckets.
func (a *aggregation) readBucket(passed []*passedRows, chunks [][]spill.Chunk) error {
	merge := func(states *vec.Batch) error { return a.merge(0, states) }
	if err := spill.Each(a.rt.Context, chunks[0], merge); err != nil {
		return err
	}
	t := a.tables.Get(0)
	for i, p := range passed {
		err := spill.Each(a.rt.Context, chunks[1+i], func(rows *vec.Batch) error {
			if err := t.add(t.group(rows), rows, p.feeds); err != nil {
				return err
			}
			return a.account(0, t)
		})
		if err != nil {
			return err
		}
	}
	return spill.Each(a.rt.Context, chunks[1+len(passed)], merge)
}

// finishBucket emits the groups of a bucket, and leaves a ready for the next.
func (a *aggregation) finishBucket(with content, emit func(*vec.Batch) error) error {
	t := a.tables.Get(0)
	if !t.flushed {
		defer t.reset()
		return t.eachBatch(with, emit)
	}
	err := a.finish(with, func(_ int, batch *vec.Batch) error { return emit(batch) })
	t.flushed = false
	return err
}

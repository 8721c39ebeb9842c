package window

import (
	"github.com/minihive/minihive/internal/base/resource"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/vec"
)

// bucketWorker computes one bucket after another in the same memory.
type bucketWorker struct {
	rt         *pipeline.Runtime
	spec       Spec
	memory     *resource.Reservation
	unsorted   *vec.Batch
	partitions *keys.Grouper
	ids        []int32 // the partition of each row
	sorter     order.Sorter
	sheet      *sheet
}

func newBucketWorker(rt *pipeline.Runtime, spec Spec) *bucketWorker {
	return &bucketWorker{
		rt: rt, spec: spec, memory: rt.Budget.Reserve(), unsorted: vec.NewBatch(spec.Columns),
		partitions: keys.NewGrouper(pipeline.At(spec.Columns, spec.Partition)), sheet: newSheet(rt, spec),
	}
}

func (w *bucketWorker) Close() error {
	w.memory.Release()
	w.sheet.memory.Release()
	return nil
}

func (w *bucketWorker) run(chunks []spill.Chunk, emit func(*vec.Batch) error) error {
	rows, size := spill.Measure(chunks)
	// At worst each row is a partition, whose key is copied.
	needed := pipeline.AssemblySize(w.spec.Columns, rows, size) + size + 2*order.SortBytes*rows
	needed = max(needed, w.memory.Size())
	if !w.rt.WorthSpilling(rows, size) {
		w.memory.Resize(needed)
	} else if !w.rt.MayGrow(w.memory, needed) {
		w.Close()
		*w = *newBucketWorker(w.rt, w.spec) // which frees what earlier buckets left
		return sortAndCompute(w.rt, w.spec, w.rt.StreamOf(chunks), emit)
	}
	if err := w.rt.Assemble(w.unsorted, chunks); err != nil {
		return err
	}
	if err := w.numberPartitions(); err != nil {
		return err
	}
	sorted, ends, err := w.sorter.SortGroups(w.rt, w.spec.Order, w.unsorted, w.ids, w.partitions.Len())
	if err != nil {
		return err
	}
	w.sheet.view(w.unsorted, sorted, ends)
	return compute(w.sheet, emit)
}

// numberPartitions hashes the partition keys, which is cheaper than sorting by them.
func (w *bucketWorker) numberPartitions() error {
	columns := &vec.Batch{Cols: pipeline.Pick(nil, w.unsorted, w.spec.Partition), Len: w.unsorted.Len}
	w.partitions.Reset()
	w.ids = vec.Resize(w.ids, columns.Len)
	var slicer pipeline.Slicer
	return w.rt.Chunks(columns.Len, func(from, to int) error {
		copy(w.ids[from:], w.partitions.Group(slicer.Of(columns, from, to)))
		return nil
	})
}

// Package window runs window functions over partitions of any size.
package window

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// Spec describes calls over one window. The output is the Output columns of the input, and then the calls.
type Spec struct {
	Columns   []types.Type
	Partition []int
	Order     []order.Key
	Calls     []Call
	Output    []int
	// TopN and TopBy are as in [ir.Window].
	TopN  int64
	TopBy fn.ID
}

// Call is a window call, with the input columns that it reads: the arguments of an aggregate, or else the value that it
// picks and then any default.
type Call struct {
	ir.WindowCall
	Columns []int
}

// needsPeers reports whether a call can tell which rows tie in the window's order.
func (c Call) needsPeers() bool {
	if c.Aggregate != nil || c.Window.Framed {
		return c.Frame.Range && (c.Frame.Start.Kind != ir.Unbounded || c.Frame.End.Kind != ir.Unbounded)
	}
	return !slices.Contains([]fn.ID{fn.RowNumber, fn.Ntile, fn.Lag, fn.Lead}, c.Fn.ID)
}

// peerKeys are the keys that tell peers apart, or none if no call cares.
func (s Spec) peerKeys() []order.Key {
	if slices.ContainsFunc(s.Calls, Call.needsPeers) || s.TopN > 0 && s.TopBy != fn.RowNumber {
		return s.Order
	}
	return nil
}

func (s Spec) partitionKeys() []order.Key {
	list := make([]order.Key, len(s.Partition))
	for i, column := range s.Partition {
		list[i] = order.Key{Column: column}
	}
	return list
}

const bucketCount = 64

// Run splits the partitions into buckets, each of which one worker sorts and computes.
func Run(rt *pipeline.Runtime, spec Spec, input pipeline.Stream, emit pipeline.Emit) error {
	if spec.canDropEarly() {
		input = keepTopRows(rt, spec, input)
	}
	if len(spec.Partition) == 0 {
		return sortAndCompute(rt, spec, input, func(batch *vec.Batch) error { return emit(0, batch) })
	}
	buckets := pipeline.NewBuckets(rt, spec.Partition, bucketCount, 0)
	defer buckets.Release()
	if err := input(buckets.Add); err != nil {
		return err
	}
	if err := buckets.Seal(); err != nil {
		return err
	}
	workers := pipeline.NewLocal(rt, func() *bucketWorker { return newBucketWorker(rt.Alone(), spec) })
	defer workers.Close()
	return buckets.Drain(func(worker int, chunks []spill.Chunk) error {
		return workers.Get(worker).run(chunks, func(batch *vec.Batch) error { return emit(worker, batch) })
	})
}

// sortAndCompute takes any number of rows, as both the sort and the sheet can spill.
func sortAndCompute(rt *pipeline.Runtime, spec Spec, input pipeline.Stream, emit func(*vec.Batch) error) error {
	sort := order.Spec{Columns: spec.Columns, Keys: slices.Concat(spec.partitionKeys(), spec.Order)}
	sorted, err := order.Collect(rt, sort, input)
	if err != nil {
		return err
	}
	defer sorted.Release()
	rows := newSheet(rt, spec)
	defer rows.memory.Release()
	if sorted.Rows != nil && len(spec.Partition) == 0 {
		rows.view(sorted.Rows, sorted.Order, []int32{int32(len(sorted.Order))})
		return compute(rows, emit)
	}
	if err := sorted.Emit(rt.InPieces(rows.append)); err != nil {
		return err
	}
	sorted.Release()
	return compute(rows, emit)
}

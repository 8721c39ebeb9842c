// Package window runs window functions over partitions of any size.
package window

import (
	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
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
	TopN      int64
}

// Call is a window call, with the input columns that hold its arguments.
type Call struct {
	ir.WindowCall
	Columns []int
}

const bucketCount = 32

// Run deals the partitions into buckets, each of which one worker sorts and computes.
func Run(rt *pipeline.Runtime, spec Spec, input pipeline.Stream, emit pipeline.Emit) error {
	if len(spec.Partition) == 0 {
		return runSorted(rt, spec, input, func(batch *vec.Batch) error { return emit(0, batch) })
	}
	buckets := pipeline.NewBuckets(rt, spec.Partition, bucketCount, 0)
	defer buckets.Release()
	if err := input(buckets.Add); err != nil {
		return err
	}
	if err := buckets.Settle(); err != nil {
		return err
	}
	return rt.Parallel(bucketCount, func(worker, bucket int) error {
		drain := func(emit pipeline.Emit) error {
			return buckets.Drain(bucket, func(batch *vec.Batch) error { return emit(0, batch) })
		}
		return runSorted(rt.Alone(), spec, drain, func(batch *vec.Batch) error { return emit(worker, batch) })
	})
}

func runSorted(rt *pipeline.Runtime, spec Spec, input pipeline.Stream, emit func(*vec.Batch) error) error {
	rows := newSheet(rt, spec)
	defer rows.memory.Release()
	sort := order.Spec{Columns: spec.Columns, Keys: append(rows.partitionKeys, spec.Order...)}
	if err := order.Run(rt, sort, input, rows.append); err != nil || rows.len == 0 {
		return err
	}
	c := newComputer(rows, spec)
	return rt.Chunks(int(rows.len), func(from, _ int) error {
		batch, err := c.compute(int64(from))
		if err != nil || batch.Len == 0 {
			return err
		}
		return emit(batch)
	})
}

// computer goes through a sheet chunk by chunk.
type computer struct {
	Spec
	rows    *sheet
	current *cursor
	columns []column
	last    place
	places  []place
	out     vec.Batch
	top     []int32
	subset  pipeline.Subset
}

// place is where a row stands, and where its partition starts in the sheet.
type place struct {
	fn.Place
	base int64
}

// column lends a call's results for a chunk, whose rows stand at places.
type column func(chunk *vec.Batch, places []place) (*vec.Vector, error)

func newComputer(rows *sheet, spec Spec) *computer {
	c := &computer{Spec: spec, rows: rows, current: rows.newCursor()}
	for _, call := range spec.Calls {
		switch {
		case call.Aggregate != nil:
			c.columns = append(c.columns, newAggregator(rows, call, newFramer(rows, spec, call.Frame)).compute)
		case call.Window.Rank != nil:
			c.columns = append(c.columns, ranking(call))
		default:
			c.columns = append(c.columns, picking(rows, call, newFramer(rows, spec, call.Frame)))
		}
	}
	return c
}

func (c *computer) compute(from int64) (*vec.Batch, error) {
	chunk, _ := c.current.at(from)
	c.places = c.places[:0]
	for row := from; row < from+int64(chunk.Len); row++ {
		c.rows.advance(&c.last, row)
		c.places = append(c.places, c.last)
	}
	c.out = vec.Batch{Cols: pipeline.Pick(c.out.Cols, chunk, c.Output), Len: chunk.Len}
	for _, compute := range c.columns {
		results, err := compute(chunk, c.places)
		if err != nil {
			return nil, err
		}
		c.out.Cols = append(c.out.Cols, results)
	}
	if c.TopN == 0 {
		return &c.out, c.rows.err
	}
	c.top = c.top[:0]
	for i, at := range c.places {
		if at.PeerGroup < c.TopN {
			c.top = append(c.top, int32(i))
		}
	}
	return c.subset.Of(&c.out, pipeline.Positions(len(c.out.Cols)), c.top, false), c.rows.err
}

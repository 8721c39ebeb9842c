package pipeline

import (
	"time"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/ir"
)

// clock knows which operator a worker is in, and since when.
type clock struct {
	owner *ir.Actual
	since time.Time
}

// Meter counts the rows, time and spilled bytes of an operator, for EXPLAIN ANALYZE.
func (rt *Runtime) Meter(actual *ir.Actual, stream Stream) Stream {
	if rt.clocks == nil {
		rt.clocks = make([]clock, rt.Threads)
	}
	return func(emit Emit) error {
		consumer := rt.charge(0, actual)
		defer rt.charge(0, consumer)
		return stream(func(worker int, batch *vec.Batch) error {
			actual.Rows.Add(int64(batch.Len))
			producer := rt.charge(worker, consumer)
			defer rt.charge(worker, producer)
			return emit(worker, batch)
		})
	}
}

// charge bills a worker's time to owner from now on, and returns whom it billed so far.
func (rt *Runtime) charge(worker int, owner *ir.Actual) *ir.Actual {
	if rt.clocks == nil {
		return nil
	}
	previous := rt.clocks[worker]
	now := time.Now()
	if previous.owner != nil {
		previous.owner.Nanos.Add(int64(now.Sub(previous.since)))
		previous.owner.SpilledBytes.Add(rt.Disk.TakeWritten())
	}
	rt.clocks[worker] = clock{owner, now}
	return previous.owner
}

// Package op holds the operators that need no package of their own.
package op

import (
	"errors"
	"sync"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
)

// Limit skips offset rows, yields count, and then stops its input.
func Limit(rt *pipeline.Runtime, input pipeline.Stream, offset, count int64) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		if count == 0 {
			return nil
		}
		l := &limiter{rt: rt, emit: emit, toSkip: offset, toYield: count, reached: errors.New("the limit is reached")}
		err := input(l.take)
		if errors.Is(err, l.reached) {
			return nil
		}
		return err
	}
}

// limiter is shared by all workers.
type limiter struct {
	rt      *pipeline.Runtime
	emit    pipeline.Emit
	reached error // stops the input; each limit has its own, since they nest

	mutex   sync.Mutex
	toSkip  int64
	toYield int64
	slicer  pipeline.Slicer
}

func (l *limiter) take(worker int, batch *vec.Batch) error {
	resource.Lock(l.rt.Context, &l.mutex)
	defer l.mutex.Unlock()
	skipped := min(l.toSkip, int64(batch.Len))
	taken := min(l.toYield, int64(batch.Len)-skipped)
	l.toSkip -= skipped
	l.toYield -= taken
	if taken > 0 {
		if err := l.emit(worker, l.slicer.Of(batch, int(skipped), int(skipped+taken))); err != nil {
			return err
		}
	}
	if l.toYield == 0 {
		return l.reached
	}
	return nil
}

// Values yields rows of expressions that read no column.
func Values(rt *pipeline.Runtime, columns []types.Type, rows [][]*expr.Expr) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		batch := vec.NewBatch(columns)
		for i, row := range rows {
			if err := appendConstants(rt, batch, row); err != nil {
				return err
			}
			if i+1 < len(rows) && !rt.IsFull(batch) {
				continue
			}
			if err := rt.Yield(); err != nil {
				return err
			}
			if err := emit(0, batch); err != nil {
				return err
			}
			batch.Reset(0)
		}
		return nil
	}
}

func appendConstants(rt *pipeline.Runtime, batch *vec.Batch, row []*expr.Expr) error {
	for i, e := range row {
		value, err := eval.Constant(rt.Context, e)
		if err != nil {
			return err
		}
		batch.Cols[i].AppendValue(value)
	}
	batch.Len++
	return nil
}

// Concatenate yields the rows of each input in turn.
func Concatenate(inputs []pipeline.Stream) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		for _, input := range inputs {
			if err := input(emit); err != nil {
				return err
			}
		}
		return nil
	}
}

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

// Project computes exprs from input, whose columns are layout.
func Project(rt *pipeline.Runtime, input pipeline.Stream, layout []expr.ColID, exprs []*expr.Expr) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		projections := pipeline.NewLocal(rt, func() *eval.Projection { return eval.NewProjection(exprs, layout) })
		defer projections.Close()
		return input(func(worker int, batch *vec.Batch) error {
			out, err := projections.Get(worker).Eval(rt.Context, batch)
			if err != nil {
				return err
			}
			return emit(worker, out)
		})
	}
}

// Filter yields the output columns of the rows that pass all conjuncts.
func Filter(rt *pipeline.Runtime, input pipeline.Stream, layout []expr.ColID, conjuncts []*expr.Expr, output []int) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		filters := pipeline.NewLocal(rt, func() *eval.Filter { return eval.NewFilter(conjuncts, layout) })
		defer filters.Close()
		subsets := make([]pipeline.Subset, rt.Threads)
		return input(func(worker int, batch *vec.Batch) error {
			rows, err := filters.Get(worker).Select(rt.Context, batch)
			if err != nil || len(rows) == 0 {
				return err
			}
			return emit(worker, subsets[worker].Of(batch, output, rows, len(rows) == batch.Len))
		})
	}
}

// Limit skips offset rows, yields count, and then stops its input.
func Limit(rt *pipeline.Runtime, input pipeline.Stream, columns []types.Type, offset, count int64) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		if count == 0 {
			return nil
		}
		var mutex sync.Mutex
		part, satisfied := vec.NewBatch(columns), errors.New("the limit is reached")
		err := input(func(worker int, batch *vec.Batch) error {
			resource.Lock(rt.Context, &mutex)
			defer mutex.Unlock()
			from := min(offset, int64(batch.Len))
			taken := min(count, int64(batch.Len)-from)
			if offset, count = offset-from, count-taken; taken > 0 {
				part.Slice(batch, int(from), int(from+taken))
				if err := emit(worker, part); err != nil {
					return err
				}
			}
			if count == 0 {
				return satisfied
			}
			return nil
		})
		if errors.Is(err, satisfied) {
			return nil
		}
		return err
	}
}

// Values yields rows of expressions that read no column.
func Values(rt *pipeline.Runtime, columns []types.Type, rows [][]*expr.Expr) pipeline.Stream {
	return func(emit pipeline.Emit) error {
		batch := vec.NewBatch(columns)
		return rt.Chunks(len(rows), func(from, to int) error {
			batch.Reset(to - from)
			for i, row := range rows[from:to] {
				for c, e := range row {
					value, err := eval.Constant(rt.Context, e)
					if err != nil {
						return err
					}
					batch.Cols[c].SetValue(i, value)
				}
			}
			return emit(0, batch)
		})
	}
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

package fn

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// The adapters here supply the loop over a batch, so that a function says only what it does with one row.

// Stateless is the code of a function that writes its own kernel, which all workers can share.
func Stateless(kernel KernelFunc) Code {
	return func(Call) (func() Kernel, error) { return func() Kernel { return kernel }, nil }
}

// EachBatch is Stateless for a loop that is quick and cannot fail.
func EachBatch(compute func(args []*vec.Vector, out *vec.Vector)) Code {
	return Stateless(func(_ context.Context, args []*vec.Vector, out *vec.Vector) error {
		compute(args, out)
		return nil
	})
}

// Unary applies f to every slot, those of NULLs too.
func Unary[A, R vec.Fixed](f func(A) R) Code {
	return EachBatch(func(args []*vec.Vector, out *vec.Vector) {
		results := vec.Values[R](out)
		for i, a := range vec.Values[A](args[0])[:len(results)] {
			results[i] = f(a)
		}
	})
}

// UnaryOrNull is Unary for a function that has no answer for some arguments.
func UnaryOrNull[A, R vec.Fixed](f func(A) (R, bool)) Code {
	return EachBatch(func(args []*vec.Vector, out *vec.Vector) {
		results := vec.Values[R](out)
		for i, a := range vec.Values[A](args[0])[:len(results)] {
			result, ok := f(a)
			results[i] = result
			if !ok {
				out.SetNull(i)
			}
		}
	})
}

// Binary is Unary for two arguments.
func Binary[A, B, R vec.Fixed](f func(A, B) R) Code {
	return EachBatch(func(args []*vec.Vector, out *vec.Vector) {
		results := vec.Values[R](out)
		left := vec.Values[A](args[0])[:len(results)]
		right := vec.Values[B](args[1])[:len(results)]
		for i := range results {
			results[i] = f(left[i], right[i])
		}
	})
}

// EachRow is the code of a function that is called for the rows whose result is not already NULL.
func EachRow(f func(r *Row)) Code { return EachRowWith(func() func(*Row) { return f }) }

// EachRowWith is EachRow for a function that keeps state for each worker.
func EachRowWith(newFunc func() func(r *Row)) Code {
	return func(call Call) (func() Kernel, error) {
		return func() Kernel { return RowKernel(call, newFunc()) }, nil
	}
}

// RowKernel is one worker's kernel of EachRow.
func RowKernel(call Call, f func(r *Row)) Kernel { return &rowKernel{row: newRow(call), compute: f} }

type rowKernel struct {
	row     *Row
	compute func(*Row)
}

func (k *rowKernel) Eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	r := k.row
	r.Args = vec.Resize(r.Args, len(args)) // a lookup and a second step have one more than the call
	r.begin(ctx, args)
	r.Out = ColumnOf(out)
	rows := out.Len()
	for i := 0; i < rows && !r.Stopped(); i++ {
		if !out.IsNull(i) {
			r.Index = i
			k.compute(r)
		}
	}
	return r.end()
}

func (k *rowKernel) Close() error {
	k.row.watcher.stop()
	return nil
}

// MapText is EachRow for a function from one string to another.
func MapText(f func(string) string) Code { return EachRow(func(r *Row) { r.SetText(f(r.Text(0))) }) }

// Constantly is the code of a function whose result is known once it is bound.
func Constantly(value func(Call) types.Value) Code {
	return func(call Call) (func() Kernel, error) {
		known := value(call)
		return EachBatch(func(_ []*vec.Vector, out *vec.Vector) { out.Fill(known, out.Len()) })(call)
	}
}

// PassOn is the Code of a function whose result lies in memory exactly as its first argument does.
func PassOn(call Call) (func() Kernel, error) {
	return EachBatch(func(args []*vec.Vector, out *vec.Vector) { out.Slice(args[0], 0, out.Len()) })(call)
}

// AlwaysNull is the Code of a call that has no answer.
func AlwaysNull(call Call) (func() Kernel, error) {
	return EachBatch(func(_ []*vec.Vector, out *vec.Vector) { out.SetAllNull() })(call)
}

// Generates binds a table function that appends to out what one row generates.
func (c Call) Generates(columns []types.Field, generate func(r *Row, out []*vec.Vector)) *Table {
	newKernel := func() TableKernel {
		r := newRow(c)
		return func(ctx context.Context, args []*vec.Vector, rows int, out []*vec.Vector, sources []int32) ([]int32, error) {
			r.begin(ctx, args)
			defer r.watcher.stop()
			for r.Index = 0; r.Index < rows && !r.Stopped(); r.Index++ {
				before := out[0].Len()
				generate(r, out)
				for range out[0].Len() - before {
					sources = append(sources, int32(r.Index))
				}
			}
			return sources, r.end()
		}
	}
	return &Table{Params: c.Types(), Columns: columns, NewKernel: newKernel}
}

package fn

import (
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func describe(name string, args []*vec.Vector) Call {
	call := Call{Name: name, Args: make([]Arg, len(args))}
	for k, arg := range args {
		if call.Args[k].Type = arg.Type; arg.IsConstant() {
			call.Args[k].Constant = new(arg.Value(0))
		}
	}
	return call
}

// bindKernel binds a scalar function to vectors that already have the types that it wants.
func bindKernel(tb testing.TB, name string, args ...*vec.Vector) (Kernel, *vec.Vector) {
	bound, err := Lookup(name).Scalar(describe(name, args))
	must(tb, err)
	return bound.NewKernel(), vec.New(bound.Result)
}

func runKernel(tb testing.TB, kernel Kernel, out *vec.Vector, args ...*vec.Vector) *vec.Vector {
	out.Reset(args[0].Len())
	must(tb, kernel.Eval(tb.Context(), args, out))
	return out
}

func apply(tb testing.TB, name string, args ...*vec.Vector) *vec.Vector {
	kernel, out := bindKernel(tb, name, args...)
	return runKernel(tb, kernel, out, args...)
}

func constant(t types.Type, value types.Value, rows int) *vec.Vector {
	v := vec.New(t)
	v.Fill(value, rows)
	return v
}

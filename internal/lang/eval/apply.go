package eval

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// call picks the cheapest way that a function offers.
func (p *Projection) call(e *expr.Expr) step {
	if e.Fn.ID == fn.Index && e.Args[0].Op == expr.OpCall && e.Args[0].Bound.NewLookup != nil {
		collection := e.Args[0]
		return p.apply(e, slices.Concat(collection.Args, e.Args[1:]), collection.Bound.NewLookup())
	}
	if e.Bound.Shared == nil || e.Volatile() {
		return p.apply(e, e.Args, e.Bound.NewKernel())
	}
	first, err := e.SharedWork()
	if err != nil {
		return func(context.Context, *vec.Batch) (*vec.Vector, error) { return nil, err }
	}
	return p.apply(e, append(slices.Clone(e.Args), first), e.Bound.Shared.NewKernel())
}

// apply is the step that runs the kernel of e on operands.
func (p *Projection) apply(e *expr.Expr, operands []*expr.Expr, kernel fn.Kernel) step {
	*p.kernels = append(*p.kernels, kernel)
	slots := make([]int, len(operands))
	for i, operand := range operands {
		slots[i] = p.compile(operand)
	}
	args := make([]*vec.Vector, len(slots))
	var strictArgs []*vec.Vector // those whose NULLs are the result's
	if Strict(e) {
		strictArgs = args
	}
	out := vec.New(e.Type)
	return func(ctx context.Context, in *vec.Batch) (*vec.Vector, error) {
		for i, slot := range slots {
			arg, err := p.value(ctx, in, slot)
			if err != nil {
				return nil, err
			}
			args[i] = arg
		}
		out.Reset(in.Len)
		addNulls(out, strictArgs)
		if err := kernel.Eval(ctx, args, out); err != nil {
			return nil, err
		}
		addNulls(out, strictArgs) // again, in case the kernel has reset out
		return out, nil
	}
}

func addNulls(out *vec.Vector, args []*vec.Vector) {
	for _, arg := range args {
		out.AddNulls(arg)
	}
}

// Strict reports whether e is NULL whenever one of its arguments is. For an IN, that is its first argument.
func Strict(e *expr.Expr) bool {
	switch e.Op {
	case expr.OpCall:
		return !e.Fn.Has(fn.SeesNulls)
	case expr.OpCast, expr.OpField, expr.OpNot, expr.OpIn:
		return true
	default:
		return e.Op.IsComparison()
	}
}

// loop is a kernel that is quick, cannot fail and has nothing to close.
type loop func(args []*vec.Vector, out *vec.Vector)

func (run loop) Eval(_ context.Context, args []*vec.Vector, out *vec.Vector) error {
	run(args, out)
	return nil
}

func (loop) Close() error { return nil }

func kernelOf(e *expr.Expr) fn.Kernel {
	switch e.Op {
	case expr.OpCast:
		return castKernel(e.Args[0].Type, e.Type)
	case expr.OpField:
		return loop(func(args []*vec.Vector, out *vec.Vector) { out.Slice(args[0].Child(e.Index), 0, out.Len()) })
	case expr.OpNot:
		return loop(not)
	case expr.OpIsNull, expr.OpIsNotNull:
		return nullTest(e.Op == expr.OpIsNull)
	case expr.OpNullSafeEq:
		return loop(nullSafeEqual)
	default:
		return comparison(e.Op)
	}
}

func castKernel(from, to types.Type) fn.Kernel {
	newKernel, err := fn.Cast(from, to)
	if err != nil {
		return fn.KernelFunc(func(context.Context, []*vec.Vector, *vec.Vector) error { return err })
	}
	return newKernel()
}

func not(args []*vec.Vector, out *vec.Vector) {
	results := out.Bools()
	for i, b := range args[0].Bools() {
		results[i] = !b
	}
}

func nullTest(wantNull bool) loop {
	return func(args []*vec.Vector, out *vec.Vector) {
		valid := args[0].Validity()
		results := out.Bools()
		for i := range results {
			results[i] = valid.IsNull(i) == wantNull
		}
	}
}

func literal(e *expr.Expr) step {
	var constant Repeater
	return func(_ context.Context, in *vec.Batch) (*vec.Vector, error) {
		return constant.Repeat(e.Type, e.Value, in.Len), nil
	}
}

// Repeater makes constant vectors of any length, always of the same value, and fills them only when they grow.
type Repeater struct{ full, part *vec.Vector }

// Repeat lends n copies of value.
func (r *Repeater) Repeat(t types.Type, value types.Value, n int) *vec.Vector {
	if r.full == nil || r.full.Len() < n {
		r.full, r.part = vec.New(t), vec.New(t)
		r.full.Fill(value, n+n/8) // with room for a slightly longer batch
	}
	if r.part.Len() != n {
		r.part.Slice(r.full, 0, n)
	}
	return r.part
}

package eval

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// apply is the step that runs the kernel of e on operands.
func (p *Projection) apply(e *expr.Expr, operands []*expr.Expr, kernel fn.Kernel) step {
	slots := make([]int, len(operands))
	for i, operand := range operands {
		slots[i] = p.compile(operand)
	}
	args, out, strict := make([]*vec.Vector, len(slots)), vec.New(e.Type), Strict(e)
	return func(in *vec.Batch) (*vec.Vector, error) {
		out.Reset(in.Len)
		for i, slot := range slots {
			if args[i] = p.slots[slot]; strict {
				out.AddNulls(args[i])
			}
		}
		err := kernel(args, out)
		for _, arg := range args {
			if strict { // again, in case the kernel reset out
				out.AddNulls(arg)
			}
		}
		return out, err
	}
}

// Strict reports whether e is NULL whenever one of its arguments is. For an IN, that is its first argument.
func Strict(e *expr.Expr) bool {
	switch e.Op {
	case expr.OpCall:
		return !e.Fn.SeesNulls
	case expr.OpCast, expr.OpField, expr.OpNot, expr.OpIn:
		return true
	default:
		return e.Op.IsComparison()
	}
}

func kernelOf(e *expr.Expr) fn.Kernel {
	switch e.Op {
	case expr.OpCall:
		return e.Bound.NewKernel()
	case expr.OpCast:
		newKernel, err := fn.Cast(e.Args[0].Type, e.Type)
		if err != nil {
			return func([]*vec.Vector, *vec.Vector) error { return err }
		}
		return newKernel()
	case expr.OpField:
		return func(args []*vec.Vector, out *vec.Vector) error {
			out.Slice(args[0].Child(e.Index), 0, out.Len())
			return nil
		}
	case expr.OpNot:
		return not
	case expr.OpIsNull, expr.OpIsNotNull:
		return nullTest(e.Op == expr.OpIsNull)
	case expr.OpNullSafeEq:
		return nullSafeEqual
	default:
		return comparison(e.Op)
	}
}

func not(args []*vec.Vector, out *vec.Vector) error {
	result := out.Bools()
	for i, b := range args[0].Bools() {
		result[i] = !b
	}
	return nil
}

func nullTest(wantNull bool) fn.Kernel {
	return func(args []*vec.Vector, out *vec.Vector) error {
		valid, result := args[0].Validity(), out.Bools()
		for i := range result {
			result[i] = valid.IsNull(i) == wantNull
		}
		return nil
	}
}

func literal(e *expr.Expr) step {
	var constant Repeater
	return func(in *vec.Batch) (*vec.Vector, error) { return constant.Repeat(e.Type, e.Value, in.Len), nil }
}

// Repeater makes constant vectors of any length, always of the same value, and fills them only when they grow.
type Repeater struct{ full, part *vec.Vector }

// Repeat lends n copies of value.
func (r *Repeater) Repeat(t types.Type, value types.Value, n int) *vec.Vector {
	if r.full == nil || r.full.Len() < n {
		r.full, r.part = vec.New(t), vec.New(t)
		r.full.Fill(value, n+n/8)
	}
	if r.part.Len() != n {
		r.part.Slice(r.full, 0, n)
	}
	return r.part
}

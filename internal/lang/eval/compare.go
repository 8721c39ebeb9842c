package eval

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// comparison serves all six operators with two loops, by exchanging the operands and negating the result.
func comparison(op expr.Op) loop {
	negate := op == expr.OpNe || op == expr.OpGe || op == expr.OpLe
	switch op {
	case expr.OpEq, expr.OpNe:
		return func(args []*vec.Vector, out *vec.Vector) { equal(args[0], args[1], negate, out.Bools()) }
	case expr.OpLt, expr.OpGe:
		return func(args []*vec.Vector, out *vec.Vector) { less(args[0], args[1], negate, out.Bools()) }
	default:
		return func(args []*vec.Vector, out *vec.Vector) { less(args[1], args[0], negate, out.Bools()) }
	}
}

func bothNarrow(a, b *vec.Vector) (x, y []int64, ok bool) {
	x, aNarrow := a.Narrow()
	y, bNarrow := b.Narrow()
	return x, y, aNarrow && bNarrow
}

func equal(a, b *vec.Vector, negate bool, out []bool) {
	if x, y, ok := bothNarrow(a, b); ok {
		x, y = x[:len(out)], y[:len(out)]
		for i := range out {
			out[i] = (x[i] == y[i]) != negate
		}
		return
	}
	if a.Layout() != types.Views {
		ordered(a, b, 0, negate, out)
		return
	}
	x, y := a.Strings(), b.Strings()
	for i := range out {
		view := x.Views[i]
		if view.Len() <= vec.InlineLen || view.Head != y.Views[i].Head { // then the views alone decide
			out[i] = (view == y.Views[i]) != negate
		} else {
			out[i] = x.Equal(i, &y, i) != negate
		}
	}
}

func less(a, b *vec.Vector, negate bool, out []bool) {
	x, y, ok := bothNarrow(a, b)
	if !ok {
		ordered(a, b, -1, negate, out)
		return
	}
	x, y = x[:len(out)], y[:len(out)]
	for i := range out {
		out[i] = (x[i] < y[i]) != negate
	}
}

// ordered tests whether the three-way comparison of each pair is want.
func ordered(a, b *vec.Vector, want int, negate bool, out []bool) {
	switch a.Layout() {
	case types.Float64s:
		x, y := a.Float64s(), b.Float64s()
		for i := range out {
			out[i] = (types.CompareFloats(x[i], y[i]) == want) != negate
		}
	case types.Int128s:
		x, y := a.Int128s(), b.Int128s()
		for i := range out {
			order := vec.Bit(y[i].Less(x[i])) - vec.Bit(x[i].Less(y[i]))
			out[i] = (order == want) != negate
		}
	case types.Views:
		x, y := a.Strings(), b.Strings()
		for i := range out {
			out[i] = (x.Compare(i, &y, i) == want) != negate
		}
	default:
		for i := range out {
			out[i] = (vec.Compare(a, i, b, i) == want) != negate
		}
	}
}

func nullSafeEqual(args []*vec.Vector, out *vec.Vector) {
	a, b := args[0], args[1]
	results := out.Bools()
	equal(a, b, false, results)
	if !a.MayHaveNulls() && !b.MayHaveNulls() {
		return
	}
	for i := range results {
		if a.IsNull(i) || b.IsNull(i) {
			results[i] = a.IsNull(i) == b.IsNull(i)
		}
	}
}

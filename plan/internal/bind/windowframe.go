package bind

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// windowFrame binds ROWS or RANGE. Without one, a call sees the rows up to the last that ORDER BY does not tell from this one.
func (b *binder) windowFrame(spec windowSpec, w *ir.Window) ir.Frame {
	n := spec.frame
	if n == nil {
		if len(w.Order) == 0 {
			return ir.Frame{}
		}
		return ir.Frame{Range: true, End: ir.Bound{Kind: ir.CurrentRow}}
	}
	frame := ir.Frame{Range: n.Is(ast.WindowRange), Start: b.frameBound(n.Child(0)), End: b.frameBound(n.Child(1))}
	if endsBeforeStart(n.Child(0), n.Child(1)) {
		b.fail(diag.At(n.Pos, "this window frame ends before it starts"))
	}
	if frame.Range && (hasDistance(frame.Start) || hasDistance(frame.End)) {
		return b.rangeWithDistance(frame, w.Order, n)
	}
	return frame
}

func hasDistance(bound ir.Bound) bool {
	return bound.Kind == ir.Preceding || bound.Kind == ir.Following
}

func endsBeforeStart(start, end *ast.Node) bool {
	if start.Is(ast.Following) {
		return isUnbounded(start) || !end.Is(ast.Following)
	}
	return end.Is(ast.Preceding) && (isUnbounded(end) || start.Is(ast.Current))
}

func isUnbounded(bound *ast.Node) bool { return len(bound.Children) == 0 }

// rangeWithDistance checks that the distance can be measured on the order's key.
func (b *binder) rangeWithDistance(frame ir.Frame, order []expr.SortKey, n *ast.Node) ir.Frame {
	if len(order) != 1 {
		b.fail(diag.At(n.Pos, "RANGE with a distance needs exactly one ORDER BY key").Hint("use ROWS"))
		return frame
	}
	key := order[0].Expr.Type
	holdsCurrentRow := frame.Start.Kind != ir.Following && frame.End.Kind != ir.Preceding
	switch {
	case key.IsText() && holdsCurrentRow:
		// To Hive, strings that differ are further apart than any distance.
		frame.Start = withoutDistance(frame.Start)
		frame.End = withoutDistance(frame.End)
	case !key.IsNumeric() && !key.IsTemporal():
		b.fail(diag.At(n.Pos, "RANGE with a distance cannot be ordered by a %s", key).Hint("use ROWS"))
	}
	return frame
}

func withoutDistance(bound ir.Bound) ir.Bound {
	if hasDistance(bound) {
		return ir.Bound{Kind: ir.CurrentRow}
	}
	return bound
}

func (b *binder) frameBound(n *ast.Node) ir.Bound {
	switch {
	case n.Is(ast.Current):
		return ir.Bound{Kind: ir.CurrentRow}
	case isUnbounded(n):
		return ir.Bound{Kind: ir.Unbounded}
	case n.Is(ast.Preceding):
		return ir.Bound{Kind: ir.Preceding, Offset: b.count(n.Child(0), "PRECEDING")}
	default:
		return ir.Bound{Kind: ir.Following, Offset: b.count(n.Child(0), "FOLLOWING")}
	}
}

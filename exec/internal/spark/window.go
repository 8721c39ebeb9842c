package spark

import (
	"cmp"
	"fmt"

	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

func (r *renderer) window(op *ir.Op, window *ir.Window) string {
	// Spark wants an order, and "true" leaves all rows tied.
	over := clause("PARTITION BY ", list(window.Partition, r.key)) + " ORDER BY " + cmp.Or(list(window.Order, r.sortKey), "true")
	items := columns(op.Inputs[0].Cols())
	for _, call := range window.Calls {
		frame := ""
		if call.Aggregate != nil || call.Window.Framed {
			frame = r.frame(window, call.Frame)
		}
		sql := r.windowFunction(call) + " OVER (" + over + frame + ")"
		items = append(items, as(r.graph.Column(call.ID).Type, sql)+" AS "+column(call.ID))
	}
	return selectList(items) + " FROM " + r.relation(op.Inputs[0])
}

func (r *renderer) windowFunction(call ir.WindowCall) string {
	if call.Distinct {
		return r.refuse("DISTINCT in a window function")
	}
	if call.Aggregate != nil {
		const distinct = false
		return r.aggregate(call.Fn, distinct, call.Args)
	}
	name := call.Fn.Name
	nulls := ""
	if call.Window.IgnoreNulls {
		nulls = " IGNORE NULLS"
	}
	switch call.Fn.ID {
	case fn.RowNumber, fn.Rank, fn.DenseRank, fn.PercentRank, fn.CumeDist:
		return name + "()"
	case fn.FirstValue, fn.LastValue:
		return name + "(" + r.expr(call.Args[0]) + ")" + nulls
	case fn.Lag, fn.Lead, fn.Ntile:
		const mostArguments = 3 // a fourth only records IGNORE NULLS
		return name + "(" + list(call.Args[:min(len(call.Args), mostArguments)], r.expr) + ")" + nulls
	default:
		return r.refuse("the function %s", name)
	}
}

func (r *renderer) frame(window *ir.Window, frame ir.Frame) string {
	bounds := " BETWEEN " + bound(frame.Start, "PRECEDING") + " AND " + bound(frame.End, "FOLLOWING")
	if !frame.Range {
		return " ROWS" + bounds
	}
	hasOffset := frame.Start.Kind >= ir.Preceding || frame.End.Kind >= ir.Preceding
	if hasOffset && !window.Order[0].Expr.Type.IsNumeric() {
		return r.refuse("a RANGE frame over a %s", window.Order[0].Expr.Type)
	}
	return " RANGE" + bounds
}

// bound spells one end of a frame, which lies in the given direction if it is unbounded.
func bound(b ir.Bound, direction string) string {
	switch b.Kind {
	case ir.Unbounded:
		return "UNBOUNDED " + direction
	case ir.CurrentRow:
		return "CURRENT ROW"
	case ir.Preceding:
		return fmt.Sprint(b.Offset, " PRECEDING")
	default:
		return fmt.Sprint(b.Offset, " FOLLOWING")
	}
}

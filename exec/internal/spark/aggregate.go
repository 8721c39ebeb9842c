package spark

import (
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// aggregates have the same name and meaning on Spark.
var aggregates = []fn.ID{
	fn.Count, fn.Sum, fn.Avg, fn.Min, fn.Max, fn.VarPop, fn.VarSamp, fn.StddevPop, fn.StddevSamp, fn.CollectList, fn.CollectSet,
}

// groupBy aggregates once for each grouping set, because Spark's own GROUPING SETS give no total of an empty input.
func (r *renderer) groupBy(group *ir.GroupBy, from string) string {
	if len(group.Keys) > 0 {
		keys := []string{"*"}
		for i, key := range group.Keys {
			keys = append(keys, fmt.Sprintf("%s AS k%d", r.key(key.Expr), i))
		}
		from = "(" + selectList(keys) + " FROM " + from + ")"
	}
	if len(group.Sets) == 0 {
		return r.groupingSet(group, 0, from)
	}
	return strings.Join(each(group.Sets, func(set uint64) string { return r.groupingSet(group, set, from) }), " UNION ALL ")
}

func (r *renderer) groupingSet(group *ir.GroupBy, set uint64, from string) string {
	var items, keys []string
	for i, key := range group.Keys {
		value := fmt.Sprint("k", i)
		if leftOut := set>>(len(group.Keys)-1-i)&1 == 1; leftOut {
			value = r.expr(expr.Null(key.Expr.Type))
		} else {
			keys = append(keys, value)
		}
		items = append(items, value+" AS "+column(key.ID))
	}
	for _, call := range group.Aggs {
		items = append(items, r.as(call.Bound.Result, r.aggregate(call.Fn, call.Distinct, call.Args, ""))+" AS "+column(call.ID))
	}
	if group.GroupingID != 0 {
		items = append(items, fmt.Sprintf("%dL AS %s", set, column(group.GroupingID)))
	}
	if len(keys)+len(group.Aggs) == 0 {
		items = append(items, "count(*) AS unused") // makes it one row
	}
	return selectList(items) + " FROM " + from + clause(" GROUP BY ", strings.Join(keys, ", "))
}

func (r *renderer) aggregate(function *fn.Function, distinct bool, args []*expr.Expr, over string) string {
	arguments := list(args, r.expr)
	switch {
	case !slices.Contains(aggregates, function.ID):
		return r.refuse("the function %s", function.Name)
	case len(args) == 0:
		arguments = "*"
	case distinct:
		arguments = "DISTINCT " + arguments
	}
	return function.Name + "(" + arguments + ")" + over
}

func (r *renderer) window(op *ir.Op, window *ir.Window) string {
	items := columns(op.Inputs[0].Cols())
	order := list(window.Order, r.sortKey)
	if order == "" {
		order = "true" // Spark wants an order, and this one leaves all rows tied
	}
	over := " OVER (" + clause("PARTITION BY ", list(window.Partition, r.key)) + " ORDER BY " + order
	for _, call := range window.Calls {
		items = append(items, r.as(r.graph.Column(call.ID).Type, r.windowCall(window, call, over))+" AS "+column(call.ID))
	}
	return selectList(items) + " FROM " + r.relation(op.Inputs[0])
}

func (r *renderer) windowCall(window *ir.Window, call ir.WindowCall, over string) string {
	switch name := call.Fn.Name; {
	case call.Distinct:
		return r.refuse("DISTINCT in a window function")
	case call.Aggregate != nil:
		return r.aggregate(call.Fn, false, call.Args, over+r.frame(window, call.Frame)+")")
	case call.Window.Framed:
		return fmt.Sprintf("%s(%s, %t)%s%s)", name, r.expr(call.Args[0]), call.Window.IgnoreNulls, over, r.frame(window, call.Frame))
	case call.Window.IgnoreNulls:
		return r.refuse("%s with IGNORE NULLS", name)
	case call.Fn.ID == fn.Lag, call.Fn.ID == fn.Lead, call.Fn.ID == fn.Ntile:
		return name + "(" + list(call.Args, r.expr) + ")" + over + ")"
	default:
		return name + "()" + over + ")"
	}
}

func (r *renderer) frame(window *ir.Window, frame ir.Frame) string {
	bound := func(b ir.Bound, unbounded string) string {
		if frame.Range && b.Kind >= ir.Preceding && !window.Order[0].Expr.Type.IsNumeric() {
			r.refuse("a RANGE frame over a %s", window.Order[0].Expr.Type)
		}
		return [...]string{
			ir.Unbounded: "UNBOUNDED " + unbounded, ir.CurrentRow: "CURRENT ROW",
			ir.Preceding: fmt.Sprint(b.Offset, " PRECEDING"), ir.Following: fmt.Sprint(b.Offset, " FOLLOWING"),
		}[b.Kind]
	}
	unit := " ROWS"
	if frame.Range {
		unit = " RANGE"
	}
	return unit + " BETWEEN " + bound(frame.Start, "PRECEDING") + " AND " + bound(frame.End, "FOLLOWING")
}

// key spells an expression where Spark would take a bare integer for a column's position.
func (r *renderer) key(e *expr.Expr) string {
	if e.Op == expr.OpLiteral && e.Type == types.Int {
		return r.as(e.Type, r.expr(e))
	}
	return r.expr(e)
}

func (r *renderer) sortKey(key expr.SortKey) string {
	text := r.key(key.Expr)
	if key.Descending {
		text += " DESC"
	}
	if key.NullsFirst {
		return text + " NULLS FIRST"
	}
	return text + " NULLS LAST"
}

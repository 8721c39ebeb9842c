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
			keys = append(keys, r.key(key.Expr)+" AS "+keyName(i))
		}
		from = "(" + selectList(keys) + " FROM " + from + ")"
	}
	if len(group.Sets) == 0 {
		return r.groupingSet(group, 0, from)
	}
	return strings.Join(each(group.Sets, func(set uint64) string { return r.groupingSet(group, set, from) }), " UNION ALL ")
}

func keyName(i int) string { return fmt.Sprint("k", i) }

// groupingSet leaves out the keys whose bits are set. The last key has the lowest bit.
func (r *renderer) groupingSet(group *ir.GroupBy, set uint64, from string) string {
	var items, keys []string
	for i, key := range group.Keys {
		bit := len(group.Keys) - 1 - i
		if set&(1<<bit) != 0 {
			items = append(items, as(key.Expr.Type, "NULL")+" AS "+column(key.ID))
			continue
		}
		keys = append(keys, keyName(i))
		items = append(items, keyName(i)+" AS "+column(key.ID))
	}
	for _, call := range group.Aggs {
		items = append(items, as(call.Bound.Result, r.aggregate(call.Fn, call.Distinct, call.Args))+" AS "+column(call.ID))
	}
	if group.GroupingID != 0 {
		items = append(items, fmt.Sprintf("%dL AS %s", set, column(group.GroupingID)))
	}
	if len(keys)+len(group.Aggs) == 0 {
		items = append(items, "count(*) AS unused") // makes it one row
	}
	return selectList(items) + " FROM " + from + clause(" GROUP BY ", strings.Join(keys, ", "))
}

func (r *renderer) aggregate(function *fn.Function, distinct bool, args []*expr.Expr) string {
	switch {
	case !slices.Contains(aggregates, function.ID):
		return r.refuse("the function %s", function.Name)
	case len(args) == 0:
		return function.Name + "(*)"
	case distinct:
		return function.Name + "(DISTINCT " + list(args, r.expr) + ")"
	default:
		return function.Name + "(" + list(args, r.expr) + ")"
	}
}

// key spells an expression where Spark would take a bare integer for a column's position.
func (r *renderer) key(e *expr.Expr) string {
	if e.Op == expr.OpLiteral && e.Type == types.Int {
		return as(e.Type, r.expr(e))
	}
	return r.expr(e)
}

func (r *renderer) sortKey(key expr.SortKey) string {
	sql := r.key(key.Expr)
	if key.Descending {
		sql += " DESC"
	}
	if key.NullsFirst {
		return sql + " NULLS FIRST"
	}
	return sql + " NULLS LAST"
}

package bind

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// hypotheticalRank binds rank(a, …) WITHIN GROUP (ORDER BY x, …) and its kin: the rank that a row of those values would
// have in the group. Each comes down to counting the rows that sort before it.
func (b *binder) hypotheticalRank(name string, n *ast.Node, s *scope) *expr.Expr {
	inside := s.insideAggregate(name)
	args := b.callArguments(n, inside)
	order := n.Find(ast.WithinGroup).Child(0).List()
	switch {
	case !slices.Contains([]string{"rank", "dense_rank", "percent_rank", "cume_dist"}, name):
		return b.fail(diag.At(n.Pos, "%s takes no WITHIN GROUP", name))
	case !s.aggregates:
		return b.fail(misplacedAggregate(name, n.Pos, s.clause))
	case len(args) != len(order):
		return b.fail(diag.At(n.Pos, "%s needs an argument for each key of WITHIN GROUP", name))
	}
	tiesCount := name == "cume_dist"
	before := expr.Literal(types.Boolean, types.BoolValue(tiesCount))
	var keys []*expr.Expr
	for i, written := range slices.Backward(order) {
		key := b.sortKey(b.expr(written.Child(0), inside), written)
		tied := b.compare(expr.OpNullSafeEq, key.Expr, args[i], n)
		before = expr.Or(b.sortsBefore(key, args[i], n), expr.And(tied, before))
		keys = append(keys, key.Expr)
	}
	return b.rankFromCounts(n, &s.selection.group.GroupBy, before, keys)
}

// rankFromCounts computes a ranking function from the rows for which before is TRUE.
func (b *binder) rankFromCounts(n *ast.Node, group *ir.GroupBy, before *expr.Expr, keys []*expr.Expr) *expr.Expr {
	ifBefore := func(value *expr.Expr) *expr.Expr { return expr.Case(before, value, expr.Null(value.Type)) }
	plusOne := func(value *expr.Expr) *expr.Expr { return b.apply("+", n, value, integer(1)) }
	name := n.Child(0).Name()
	if name == "dense_rank" {
		distinctKeys := builtinAggregate(fn.Count, ifBefore(b.apply("struct", n, keys...)))
		distinctKeys.Distinct = true
		return plusOne(b.addAggregate(group, distinctKeys, n))
	}
	rowsBefore := b.addAggregate(group, builtinAggregate(fn.Count, ifBefore(expr.True)), n)
	if name == "rank" {
		return plusOne(rowsBefore)
	}
	rows := b.addAggregate(group, builtinAggregate(fn.Count), n)
	if name == "percent_rank" {
		return b.apply("/", n, rowsBefore, b.apply("greatest", n, rows, integer(1)))
	}
	return b.apply("/", n, plusOne(rowsBefore), plusOne(rows))
}

func (b *binder) sortsBefore(key expr.SortKey, value *expr.Expr, at *ast.Node) *expr.Expr {
	op := expr.OpLt
	if key.Descending {
		op = expr.OpGt
	}
	byValue := b.compare(op, key.Expr, value, at)
	if key.NullsFirst {
		return expr.Or(byValue, expr.And(expr.IsNull(key.Expr), expr.IsNotNull(value)))
	}
	return expr.Or(byValue, expr.And(expr.IsNotNull(key.Expr), expr.IsNull(value)))
}

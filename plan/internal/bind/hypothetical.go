package bind

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// hypotheticalRank binds rank(a, …) WITHIN GROUP (ORDER BY x, …) and its kin: the rank that a row of those values would
// have in the group. Each comes down to counting the rows that sort before it.
func (b *binder) hypotheticalRank(name string, n *ast.Node, s *scope) *expr.Expr {
	inside := s.insideAggregate(name)
	args, order := b.callArguments(n, inside), n.Find(ast.WithinGroup).Child(0).List()
	switch {
	case !slices.Contains([]string{"rank", "dense_rank", "percent_rank", "cume_dist"}, name):
		return b.fail(diag.At(n.Pos, "%s takes no WITHIN GROUP", name))
	case !s.aggregates:
		return b.fail(misplacedAggregate(name, n.Pos, s.clause))
	case len(args) != len(order):
		return b.fail(diag.At(n.Pos, "%s needs an argument for each key of WITHIN GROUP", name))
	}
	before, keys := expr.False, []*expr.Expr{}
	if name == "cume_dist" {
		before = expr.True // ties count too
	}
	for i, written := range slices.Backward(order) {
		key := b.sortKey(b.expr(written.Child(0), inside), written)
		tied := b.compare(expr.OpNullSafeEq, key.Expr, args[i], n)
		before, keys = expr.Or(b.sortsBefore(key, args[i], n), expr.And(tied, before)), append(keys, key.Expr)
	}
	count := func(distinct bool, args ...*expr.Expr) *expr.Expr {
		return b.addAggregate(&s.selection.group.GroupBy, builtin.ByID(fn.Count), args, distinct, n)
	}
	ifBefore := func(value *expr.Expr) *expr.Expr { return expr.Case(before, value, expr.Null(value.Type)) }
	next := func(value *expr.Expr) *expr.Expr { return b.apply("+", n, value, integer(1)) }
	switch name {
	case "rank":
		return next(count(false, ifBefore(expr.True)))
	case "dense_rank":
		return next(count(true, ifBefore(b.apply("struct", n, keys...))))
	case "percent_rank":
		return b.apply("/", n, count(false, ifBefore(expr.True)), b.apply("greatest", n, count(false), integer(1)))
	default:
		return b.apply("/", n, next(count(false, ifBefore(expr.True))), next(count(false)))
	}
}

func (b *binder) sortsBefore(key expr.SortKey, value *expr.Expr, at *ast.Node) *expr.Expr {
	op, byNull := expr.OpLt, expr.And(expr.IsNotNull(key.Expr), expr.IsNull(value))
	if key.Descending {
		op = expr.OpGt
	}
	if key.NullsFirst {
		byNull = expr.And(expr.IsNull(key.Expr), expr.IsNotNull(value))
	}
	return expr.Or(b.compare(op, key.Expr, value, at), byNull)
}

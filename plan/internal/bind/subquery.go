package bind

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/plan/internal/decorrelate"
)

// A subquery is bound where it is written, and stands in its expression as a column that does not exist yet. It is joined
// in when an operator first needs that column, which puts it on the right side of any GBY or PTF.

// subqueryRelation binds the query of a subquery expression, which must have that many columns unless width is 0.
func (b *binder) subqueryRelation(n *ast.Node, s *scope, width int) relation {
	if s.noSubqueries {
		b.fail(diag.At(n.Pos, "%s cannot hold a subquery", s.clause))
	}
	rel := b.query(n.Child(0), frame{outer: s, depth: s.depth + 1, ctes: s.ctes})
	if width > 0 && len(rel.columns) != width {
		b.fail(diag.At(n.Pos, "this subquery must have %s, but has %d", plural(width, "column"), len(rel.columns)))
	}
	return rel
}

// scalar registers a subquery that yields the values in its only row, and returns references to them.
func (b *binder) scalar(n *ast.Node, plan *ir.Op, values ...*expr.Expr) []*expr.Expr {
	sel := &ir.Select{}
	subquery := &decorrelate.Subquery{Pos: n.Pos}
	results := make([]*expr.Expr, len(values))
	for i, value := range values {
		results[i] = b.newColumn("", "_subquery", value.Type)
		sel.Outputs = append(sel.Outputs, ir.Output{ID: results[i].Col, Expr: value})
		b.subqueries[results[i].Col] = subquery
	}
	subquery.Plan = b.g.NewOp(sel, plan)
	return results
}

// maxCopiedNodes bounds the copies of an operand, which grow exponentially where such expressions are nested.
const maxCopiedNodes = 200_000

// repeatable prepares an operand that is written once but read several times, as in BETWEEN. A volatile one gets a
// column of its own, so that every copy has the same value.
func (b *binder) repeatable(operand *expr.Expr, copies int, at *ast.Node, s *scope) *expr.Expr {
	nodes := 0
	count := func(*expr.Expr) bool {
		nodes += copies
		return nodes > maxCopiedNodes
	}
	if operand.Any(count) {
		return b.fail(diag.At(at.Pos, "this expression is too large once its operand is written out for each use").
			Hint("compute the operand in a derived table"))
	}
	if s.noSubqueries || !operand.Volatile() {
		return operand
	}
	column := b.scalar(at, b.oneRow(), operand)[0]
	b.subqueries[column.Col].PerRow = true
	return column
}

func (b *binder) scalarSubquery(n *ast.Node, s *scope) *expr.Expr {
	rel := b.subqueryRelation(n, s, 1)
	if b.failed() {
		return placeholder()
	}
	return b.scalar(n, rel.op, rel.columns[0].value)[0]
}

// matchSubquery binds EXISTS, or IN and its operands.
func (b *binder) matchSubquery(n *ast.Node, s *scope) *expr.Expr {
	var operands []*expr.Expr
	if !n.Is(ast.Exists) {
		operands = b.row(n.Child(1), s)
	}
	rel := b.subqueryRelation(n, s, len(operands))
	if b.failed() {
		return placeholder()
	}
	mark := b.newColumn("", "_matched", types.Boolean)
	subquery := &decorrelate.Subquery{Pos: n.Pos, Plan: rel.op, Mark: mark.Col}
	for i, operand := range operands {
		left, right := b.comparable(operand, rel.columns[i].value, n)
		subquery.Tests = append(subquery.Tests, expr.Compare(expr.OpEq, left, right))
	}
	b.subqueries[mark.Col] = subquery
	return mark
}

// quantified binds ANY and ALL. "x < ALL (q)" is "NOT (x >= ANY (q))".
func (b *binder) quantified(n *ast.Node, s *scope) *expr.Expr {
	op := comparisons[n.Text]
	if !op.IsComparison() {
		return b.fail(diag.At(n.Pos, "%s cannot be used with ANY or ALL", n.Text))
	}
	if n.Is(ast.AllSubquery) {
		return expr.Not(b.some(op.Negate(), n, s))
	}
	return b.some(op, n, s)
}

// some compares an operand with the least and greatest values of a subquery, which is all that ANY needs to know.
func (b *binder) some(op expr.Op, n *ast.Node, s *scope) *expr.Expr {
	if op == expr.OpEq {
		return b.matchSubquery(n, s)
	}
	operand := b.repeatable(b.expr(n.Child(1), s), 2, n, s)
	rel := b.subqueryRelation(n, s, 1)
	if b.failed() {
		return placeholder()
	}
	operand, value := b.comparable(operand, rel.columns[0].value, n)
	group := &ir.GroupBy{}
	summaries := []*expr.Expr{
		b.addAggregate(group, builtinAggregate(fn.Min, value), n),
		b.addAggregate(group, builtinAggregate(fn.Max, value), n),
		b.addAggregate(group, builtinAggregate(fn.Count), n),
		b.addAggregate(group, builtinAggregate(fn.Count, value), n),
	}
	if b.failed() {
		return placeholder()
	}
	summaries = b.scalar(n, b.g.NewOp(group, b.g.NewExchange(rel.op)), summaries...)
	least := summaries[0]
	greatest := summaries[1]
	rows := summaries[2]
	values := summaries[3]
	var found []*expr.Expr
	if op != expr.OpLt && op != expr.OpLe {
		found = append(found, expr.Compare(op, operand, least))
	}
	if op != expr.OpGt && op != expr.OpGe {
		found = append(found, expr.Compare(op, operand, greatest))
	}
	unknown := expr.And(expr.Compare(expr.OpLt, values, rows), expr.Null(types.Boolean))
	return expr.And(expr.Compare(expr.OpGt, rows, integer(0)), expr.Or(append(found, unknown)...))
}

func (b *binder) needsSubquery(e *expr.Expr) bool {
	return len(b.subqueries) > 0 && e.Any(func(node *expr.Expr) bool { return b.subqueries[node.Col] != nil })
}

// attachSubqueries joins op with the subqueries that exprs still need.
func (b *binder) attachSubqueries(op *ir.Op, exprs ...*expr.Expr) *ir.Op {
	if len(b.subqueries) == 0 {
		return op
	}
	for _, id := range expr.Columns(exprs...).List() {
		if subquery := b.subqueries[id]; subquery != nil {
			op = b.joinSubquery(op, subquery, decorrelate.Attach)
		}
	}
	return op
}

type subqueryJoin func(*ir.Graph, *ir.Op, *decorrelate.Subquery) (*ir.Op, error)

func (b *binder) joinSubquery(op *ir.Op, subquery *decorrelate.Subquery, join subqueryJoin) *ir.Op {
	for _, id := range append(subquery.Plan.Cols(), subquery.Mark) {
		delete(b.subqueries, id)
	}
	op = b.attachSubqueries(op, subquery.Operands()...)
	if b.failed() {
		return op
	}
	joined, err := join(b.g, op, subquery)
	if err != nil {
		b.fail(err)
		return op
	}
	return joined
}

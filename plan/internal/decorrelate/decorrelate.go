// Package decorrelate turns a subquery into a join with the query around it.
//
// A subquery is correlated if it reads columns of that outer query. Where it does so only in predicates that can be
// pulled to its top, they become the join's condition (pull.go). Otherwise it is rewritten to run once for all the
// distinct values of those columns, and is joined back on them (domain.go). Subqueries are joined innermost first, so
// columns of queries further out are left in place, as if they were constants.
package decorrelate

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// Subquery is a bound subquery that is still to be joined.
type Subquery struct {
	Pos  diag.Pos
	Plan *ir.Op
	// Mark is the BOOLEAN column that answers an EXISTS or IN. A scalar subquery has none: it yields Plan's columns.
	Mark expr.ColID
	// Tests holds the equalities of an IN, each with the outer operand first and a value over Plan's columns second.
	Tests []*expr.Expr
	// PerRow marks a Plan that is a SEL without a FROM, which is to be computed anew for each outer row.
	PerRow bool
}

// Operands lists what is computed from the outer row alone, such as the left side of an IN.
func (s *Subquery) Operands() []*expr.Expr {
	if s.PerRow {
		return s.Plan.Exprs()
	}
	operands := make([]*expr.Expr, len(s.Tests))
	for i, test := range s.Tests {
		operands[i] = test.Args[0]
	}
	return operands
}

// Reads is every column that the subquery mentions, its own too.
func (s *Subquery) Reads() expr.ColSet { return Reads(s.Plan).Union(expr.Columns(s.Tests...)) }

// Reads is every column that plan, or an operator below it, mentions.
func Reads(plan *ir.Op) expr.ColSet {
	var exprs []*expr.Expr
	for _, op := range ir.Below(plan) {
		exprs = append(exprs, op.Exprs()...)
	}
	return expr.Columns(exprs...)
}

// Attach adds the subquery's answer to each row of outer.
func Attach(g *ir.Graph, outer *ir.Op, s *Subquery) (*ir.Op, error) {
	r := newRewriter(g, outer, s)
	if s.Mark == 0 {
		return r.scalar()
	}
	return r.match(&ir.Join{Type: ir.MarkJoin, In: s.Tests, Mark: s.Mark})
}

// Keep keeps the rows of outer for which an EXISTS or IN has the given answer.
func Keep(g *ir.Graph, outer *ir.Op, s *Subquery, answer bool) (*ir.Op, error) {
	if answer {
		return newRewriter(g, outer, s).match(&ir.Join{Type: ir.SemiJoin, On: s.Tests})
	}
	return newRewriter(g, outer, s).match(&ir.Join{Type: ir.AntiJoin, In: s.Tests})
}

// rewriter joins one subquery.
type rewriter struct {
	*Subquery
	g          *ir.Graph
	outer      *ir.Op
	outerCols  expr.ColSet
	correlated map[*ir.Op]bool // the operator, or one below it, reads outerCols
	consumers  ir.Consumers
}

func newRewriter(g *ir.Graph, outer *ir.Op, s *Subquery) *rewriter {
	ops := ir.Below(s.Plan)
	r := &rewriter{
		Subquery: s, g: g, outer: outer,
		outerCols:  outer.ColSet(),
		correlated: map[*ir.Op]bool{},
		consumers:  ir.ConsumersAmong(ops),
	}
	for _, op := range ops {
		below := slices.ContainsFunc(op.Inputs, func(input *ir.Op) bool { return r.correlated[input] })
		r.correlated[op] = below || r.readsOuter(op.Exprs()...)
	}
	return r
}

// shared reports whether op has several consumers in the subquery.
func (r *rewriter) shared(op *ir.Op) bool { return len(r.consumers[op]) > 1 }

func (r *rewriter) readsOuter(exprs ...*expr.Expr) bool {
	return expr.Columns(exprs...).Intersects(r.outerCols)
}

// match completes a semi, anti or mark join.
func (r *rewriter) match(join *ir.Join) (*ir.Op, error) {
	plan := r.Plan
	if len(r.Tests) == 0 {
		plan = r.existence(plan)
	}
	return r.joinWith(plan, join)
}

// joinWith joins the outer query with plan, under the conditions that take the place of its correlation.
func (r *rewriter) joinWith(plan *ir.Op, join *ir.Join) (*ir.Op, error) {
	inner, on, ok := r.pull(plan)
	if !ok {
		var err error
		inner, on, err = r.overDomain(plan)
		if err != nil {
			return nil, err
		}
	}
	join.On = slices.Concat(join.On, on)
	return r.join(join, r.outer, inner), nil
}

// existence drops the operators at the top of plan that have no bearing on whether it yields a row. It stops at an
// uncorrelated SEL, which may be what gives fresh ids to the columns of a shared operator.
func (r *rewriter) existence(plan *ir.Op) *ir.Op {
	for r.correlated[plan] {
		switch desc := plan.Desc.(type) {
		case *ir.Select, *ir.ReduceSink, *ir.Window:
		case *ir.Limit:
			if desc.Offset > 0 || desc.Count == 0 {
				return plan
			}
		default:
			return plan
		}
		plan = plan.Inputs[0]
	}
	return plan
}

func (r *rewriter) join(join *ir.Join, left, right *ir.Op) *ir.Op {
	join.Build = 1
	return r.g.NewOp(join, r.g.NewExchange(left), r.g.NewExchange(right))
}

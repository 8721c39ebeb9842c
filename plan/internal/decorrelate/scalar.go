package decorrelate

import (
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// scalar adds the columns of the subquery's only row, or NULLs if it has none.
func (r *rewriter) scalar() (*ir.Op, error) {
	if r.PerRow {
		return r.extend(r.outer, r.Plan.Desc.(*ir.Select).Outputs), nil
	}
	atLeastOne, atMostOne := rowBounds(r.Plan)
	if atLeastOne && atMostOne && !r.correlated[r.Plan] {
		return r.join(&ir.Join{Type: ir.InnerJoin}, r.outer, r.Plan), nil
	}
	if r.correlated[r.Plan] {
		if op, ok := r.groupedJoin(); ok {
			return op, nil
		}
	}
	if atMostOne {
		return r.joinWith(r.Plan, &ir.Join{Type: ir.LeftJoin})
	}
	return r.joinWith(r.Plan, &ir.Join{Type: ir.SingleJoin})
}

// rowBounds reports whether op is sure to yield at least one row, and at most one.
func rowBounds(op *ir.Op) (atLeastOne, atMostOne bool) {
	switch desc := op.Desc.(type) {
	case *ir.Values:
		return len(desc.Rows) >= 1, len(desc.Rows) <= 1
	case *ir.GroupBy:
		return keyless(desc), keyless(desc)
	case *ir.Select, *ir.ReduceSink, *ir.Window:
		return rowBounds(op.Inputs[0])
	case *ir.Filter:
		_, atMostOne = rowBounds(op.Inputs[0])
		return false, atMostOne
	case *ir.Limit:
		_, atMostOne = rowBounds(op.Inputs[0])
		return false, atMostOne || desc.Count <= 1
	default:
		return false, false
	}
}

func keyless(group *ir.GroupBy) bool { return len(group.Keys)+len(group.Sets) == 0 }

// groupedJoin handles the commonest correlated subquery, an aggregate without keys that is tied by equalities.
//
//	SEL 2 * n                       SEL outer.*, 2 * coalesce(n, 0)
//	  GBY n = count(*)       =>       JOIN left outer.k = k
//	    FIL k = outer.k                 outer
//	                                    GBY k; n = count(*)
//
// An outer row without a group still has an answer, so all that was above the GBY is computed after the join.
func (r *rewriter) groupedJoin() (*ir.Op, bool) {
	op := r.Plan
	results := r.g.PassOn(op.Cols())
	for op.Kind() == ir.SEL || op.Kind() == ir.FIL {
		if r.shared(op) || op.Volatile() {
			return nil, false
		}
		results = overInput(op, results)
		op = op.Inputs[0]
	}
	group, isGroup := op.Desc.(*ir.GroupBy)
	if !isGroup || !keyless(group) || r.readsOuter(op.Exprs()...) || r.shared(op) {
		return nil, false
	}
	input, preds, ok := r.pull(op.Inputs[0])
	if !ok {
		return nil, false
	}
	grouped, on, ok := r.regroup(group, input, preds)
	if !ok {
		return nil, false
	}
	defaults := r.overNoRows(group)
	for i := range results {
		results[i].Expr = results[i].Expr.Substitute(defaults)
	}
	join := r.join(&ir.Join{Type: ir.LeftJoin, On: on}, r.outer, grouped)
	return r.extend(join, results), true
}

// extend yields the outer columns of op, and results.
func (r *rewriter) extend(op *ir.Op, results []ir.Output) *ir.Op {
	return r.g.NewOp(&ir.Select{Outputs: append(r.g.PassOn(r.outer.Cols()), results...)}, op)
}

// overInput restates the results of a one-row SEL or FIL in terms of its input.
func overInput(op *ir.Op, results []ir.Output) []ir.Output {
	if filter, ok := op.Desc.(*ir.Filter); ok {
		for i, result := range results {
			results[i].Expr = expr.Case(filter.Pred, result.Expr, expr.Null(result.Expr.Type))
		}
		return results
	}
	definitions := op.Definitions(0)
	for i, result := range results {
		results[i].Expr = result.Expr.Substitute(definitions)
	}
	return results
}

// overNoRows maps each aggregate that is not NULL for no rows, such as count, to an expression that puts that value
// in place of an outer join's padding.
func (r *rewriter) overNoRows(group *ir.GroupBy) map[expr.ColID]*expr.Expr {
	defaults := map[expr.ColID]*expr.Expr{}
	for _, agg := range group.Aggs {
		accumulator := agg.Bound.NewAccumulator()
		out := vec.New(agg.Bound.Result)
		accumulator.Grow(1)
		out.Reset(1)
		if err := accumulator.Finish([]int32{0}, out); err == nil && !out.IsNull(0) {
			defaults[agg.ID] = expr.Coalesce(r.g.Ref(agg.ID), expr.Literal(agg.Bound.Result, out.Value(0)))
		}
	}
	return defaults
}

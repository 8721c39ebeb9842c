package decorrelate

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// pull rewrites op as a filter by preds over a plan that reads no outer column, if it can. It leaves op as it is.
//
//	SEL a                        preds: k = outer.k
//	  FIL k = outer.k     =>     SEL a, k
//	    TS                         TS
func (r *rewriter) pull(op *ir.Op) (plan *ir.Op, preds []*expr.Expr, ok bool) {
	if !r.correlated[op] {
		return op, nil, true
	}
	if join, isJoin := op.Desc.(*ir.Join); isJoin {
		return r.pullJoin(op, join)
	}
	computesFromOuter := op.Kind() != ir.FIL && r.readsOuter(op.Exprs()...)
	if len(op.Inputs) != 1 || computesFromOuter || r.shared(op) {
		return nil, nil, false
	}
	input, preds, ok := r.pull(op.Inputs[0])
	if !ok {
		return nil, nil, false
	}
	switch desc := op.Desc.(type) {
	case *ir.Filter:
		local, outer := r.split(desc.Pred.Conjuncts())
		if len(local) > 0 {
			input = r.g.NewOp(&ir.Filter{Pred: expr.And(local...)}, input)
		}
		return input, append(preds, outer...), !slices.ContainsFunc(outer, (*expr.Expr).Volatile)
	case *ir.Select:
		read := expr.Columns(preds...).Keep(input.Cols())
		missing := slices.DeleteFunc(read, op.ColSet().Has)
		return r.g.NewOp(&ir.Select{Outputs: slices.Concat(desc.Outputs, r.g.PassOn(missing))}, input), preds, true
	case *ir.ReduceSink:
		return r.g.NewOp(desc, input), preds, true
	case *ir.GroupBy:
		if len(desc.Keys) > 0 && len(desc.Sets) == 0 {
			return r.regroup(desc, input, preds)
		}
	}
	return nil, nil, false
}

// split sorts conjuncts by whether they read an outer column.
func (r *rewriter) split(conjuncts []*expr.Expr) (local, outer []*expr.Expr) {
	for _, e := range conjuncts {
		if r.readsOuter(e) {
			outer = append(outer, e)
		} else {
			local = append(local, e)
		}
	}
	return local, outer
}

// pullJoin pulls from all parts of an inner join, but from other joins only through a side that is never padded.
func (r *rewriter) pullJoin(op *ir.Op, join *ir.Join) (*ir.Op, []*expr.Expr, bool) {
	left, fromLeft, leftOK := r.pull(op.Inputs[0])
	right, fromRight, rightOK := r.pull(op.Inputs[1])
	local, fromOn := r.split(join.On)
	var allowed bool
	switch join.Type {
	case ir.InnerJoin:
		allowed = true
	case ir.RightJoin:
		allowed = len(fromLeft)+len(fromOn) == 0
	case ir.FullJoin:
	case ir.SingleJoin: // it must not see the rows that the predicates would have dropped, or it might fail for one of them
	default:
		allowed = len(fromRight)+len(fromOn) == 0 && !r.readsOuter(join.In...)
	}
	if !leftOK || !rightOK || !allowed {
		return nil, nil, false
	}
	pulled := *join
	pulled.On = local
	return r.g.NewOp(&pulled, left, right), slices.Concat(fromLeft, fromRight, fromOn), true
}

// regroup lifts preds over a GBY. Each must hold for all the rows of a group or none, so the inner side of an
// equality becomes a key.
func (r *rewriter) regroup(group *ir.GroupBy, input *ir.Op, preds []*expr.Expr) (*ir.Op, []*expr.Expr, bool) {
	keys := slices.Clone(group.Keys)
	inner := input.ColSet()
	lifted := make([]*expr.Expr, len(preds))
	for i, pred := range preds {
		if !expr.Columns(pred).Intersects(inner) {
			lifted[i] = pred
			continue
		}
		equalities, _ := ir.SplitKeys([]*expr.Expr{pred}, inner, r.outerCols)
		if len(equalities) == 0 {
			return nil, nil, false
		}
		key, outerSide := equalities[0].Sides[0], equalities[0].Sides[1]
		at := expr.Index(ir.OutputExprs(keys), key)
		if at < 0 {
			at = len(keys)
			keys = append(keys, ir.Output{ID: r.keyColumn(key), Expr: key})
		}
		lifted[i] = expr.Compare(pred.Op, outerSide, r.g.Ref(keys[at].ID))
	}
	return r.g.NewOp(&ir.GroupBy{Keys: keys, Aggs: group.Aggs}, input), lifted, true
}

func (r *rewriter) keyColumn(key *expr.Expr) expr.ColID {
	if key.Op == expr.OpColumn {
		return key.Col
	}
	return r.g.NewColumn(ir.Column{Name: "_key", Type: key.Type})
}

package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// MergeNeighbours is Hive's NonBlockingOpDeDupProc: a SEL takes in a SEL below it and, if filters is set, a FIL a FIL.
//
// Neither happens where it would call rand() more or less often, or where the lower one has other consumers.
func MergeNeighbours(g *ir.Graph, filters bool) {
	walk.Rewrite(g, func(op *ir.Op, consumers ir.Consumers) *ir.Op {
		switch {
		case len(op.Inputs) != 1 || op.Inputs[0].Kind() != op.Kind() || consumers.Shared(op.Inputs[0]):
			return op
		case op.Kind() == ir.SEL:
			return mergeSelects(op, op.Inputs[0])
		case op.Kind() == ir.FIL && filters:
			return mergeFilters(op, op.Inputs[0])
		default:
			return op
		}
	})
}

func mergeSelects(upper, lower *ir.Op) *ir.Op {
	definitions := lower.Definitions(0)
	if !lower.Volatile() && !repeatsWork(definitions, upper.Exprs()) {
		upper.RewriteExprs(func(e *expr.Expr) *expr.Expr { return e.Substitute(definitions) })
		upper.Inputs[0] = lower.Inputs[0]
	}
	return upper
}

func mergeFilters(upper, lower *ir.Op) *ir.Op {
	if upper.Volatile() || lower.Volatile() {
		return upper
	}
	filter := lower.Desc.(*ir.Filter)
	both := expr.And(filter.Pred, upper.Desc.(*ir.Filter).Pred)
	filter.Pred = expr.And(expr.Distinct(both.Conjuncts())...)
	return lower
}

// repeatsWork reports whether exprs read some computed column twice.
func repeatsWork(definitions map[expr.ColID]*expr.Expr, exprs []*expr.Expr) bool {
	var read expr.ColSet
	readsAgain := func(node *expr.Expr) bool {
		if node.Op != expr.OpColumn || len(definitions[node.Col].Args) == 0 {
			return false
		}
		again := read.Has(node.Col)
		read.Add(node.Col)
		return again
	}
	return slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.Any(readsAgain) })
}

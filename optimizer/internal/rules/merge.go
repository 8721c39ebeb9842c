package rules

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// MergeNeighbours is Hive's NonBlockingOpDeDupProc: a SEL takes in a SEL below it and, if filters is set, a FIL a FIL.
//
// Neither happens where it would call rand() more or less often, or where the lower one has other consumers.
func MergeNeighbours(g *ir.Graph, filters bool) {
	walk.Rewrite(g, func(op *ir.Op, consumers ir.Consumers) *ir.Op {
		if len(op.Inputs) != 1 || op.Inputs[0].Kind() != op.Kind() || consumers.Shared(op.Inputs[0]) {
			return op
		}
		switch below := op.Inputs[0]; {
		case op.Kind() == ir.SEL && !anyVolatile(below.Exprs()) && !repeatsWork(below.Definitions(0), op.Exprs()):
			definitions := below.Definitions(0)
			op.RewriteExprs(func(e *expr.Expr) *expr.Expr { return e.Substitute(definitions) })
			op.Inputs[0] = below.Inputs[0]
		case op.Kind() == ir.FIL && filters && !anyVolatile(op.Exprs()) && !anyVolatile(below.Exprs()):
			lower := below.Desc.(*ir.Filter)
			lower.Pred = expr.And(expr.Distinct(expr.And(lower.Pred, op.Desc.(*ir.Filter).Pred).Conjuncts())...)
			return below
		}
		return op
	})
}

// repeatsWork reports whether exprs read some computed column twice.
func repeatsWork(definitions map[expr.ColID]*expr.Expr, exprs []*expr.Expr) bool {
	var read expr.ColSet
	for _, e := range exprs {
		if e.Any(func(node *expr.Expr) bool {
			if node.Op != expr.OpColumn || len(definitions[node.Col].Args) == 0 {
				return false
			}
			defer read.Add(node.Col)
			return read.Has(node.Col)
		}) {
			return true
		}
	}
	return false
}

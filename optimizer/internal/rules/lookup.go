package rules

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// MakePointLookups is Hive's PointLookupOptimizer: fewest or more ORed equalities on one operand become an IN.
//
//	x = 1 OR y > 0 OR x = 2   =>   x IN (1, 2) OR y > 0
func MakePointLookups(g *ir.Graph, fewest int) {
	gather := func(e *expr.Expr) *expr.Expr { return gatherEqualities(e, max(fewest, 2)) }
	for op := range g.BottomUp() {
		if op.Kind() == ir.FIL || op.Kind() == ir.JOIN {
			op.RewriteExprs(func(e *expr.Expr) *expr.Expr { return e.Rewrite(gather) })
		}
	}
}

func gatherEqualities(or *expr.Expr, fewest int) *expr.Expr {
	if or.Op != expr.OpOr {
		return or
	}
	var operands expr.Set
	operandOf := map[int]int{}         // by branch, as a place in operands
	literals := map[int][]*expr.Expr{} // by operand
	for i, branch := range or.Args {
		operand, op, literal, ok := branch.AsBound()
		if ok && op == expr.OpEq && !operand.Volatile() {
			place := operands.Add(operand)
			operandOf[i] = place
			literals[place] = append(literals[place], literal)
		}
	}
	var branches []*expr.Expr
	gathered := map[int]bool{}
	for i, branch := range or.Args {
		place, isEquality := operandOf[i]
		switch {
		case !isEquality || len(literals[place]) < fewest:
			branches = append(branches, branch)
		case !gathered[place]:
			branches = append(branches, expr.In(operands.List()[place], literals[place]...))
			gathered[place] = true
		}
	}
	return expr.Or(branches...)
}

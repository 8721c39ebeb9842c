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
	for _, op := range g.Ops() {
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
	groups := make([]int, len(or.Args)) // the operand of each branch, or -1
	literals := make([][]*expr.Expr, len(or.Args))
	for i, branch := range or.Args {
		groups[i] = -1
		if operand, op, literal, ok := branch.AsBound(); ok && op == expr.OpEq && !operand.Volatile() {
			groups[i] = operands.Add(operand)
			literals[groups[i]] = append(literals[groups[i]], literal)
		}
	}
	var branches []*expr.Expr
	done := make([]bool, len(or.Args))
	for i, group := range groups {
		switch {
		case group < 0 || len(literals[group]) < fewest:
			branches = append(branches, or.Args[i])
		case !done[group]:
			branches, done[group] = append(branches, expr.In(operands.List()[group], literals[group]...)), true
		}
	}
	return expr.Or(branches...)
}

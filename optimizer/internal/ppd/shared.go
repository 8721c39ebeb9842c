package ppd

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// No consumer's filter passes a shared operator, which would narrow the others. But the CBO lets the operator drop the
// rows that every consumer drops:
//
//	FIL y = 1   FIL y = 2          FIL y = 1   FIL y = 2
//	      \     /            =>          \     /
//	        TS                       FIL y = 1 OR y = 2
//	                                        TS

// prepareSelect notes which rows of a shared input this consumer wants.
func prepareSelect(p *pusher, op *ir.Op, candidates []*expr.Expr) []*expr.Expr {
	below := op.Inputs[0]
	if p.mode != costBased || !p.consumers.Shared(below) {
		return candidates
	}
	var wanted []*expr.Expr
	for _, conjunct := range withoutRedundant(candidates) {
		if isSmall(conjunct) && rewriteObstacle(p, op, conjunct) == "" {
			wanted = append(wanted, rewritten(conjunct, p.definitions(op)[0])...)
		}
	}
	if len(wanted) > 0 {
		p.wanted[below] = append(p.wanted[below], expr.And(wanted...))
	}
	return candidates
}

// isSmall keeps a chain of CTEs, each read twice by the next, from doubling the OR at every step.
func isSmall(conjunct *expr.Expr) bool {
	const mostNodes = 128
	nodes := 0
	return !conjunct.Any(func(*expr.Expr) bool {
		nodes++
		return nodes > mostNodes
	})
}

// wantedByAny is the candidates of a shared operator. An OR with a branch that only refuses NULLs would drop too little to pay.
func (p *pusher) wantedByAny(op *ir.Op) []*expr.Expr {
	wanted := p.wanted[op]
	if len(wanted) == 0 || len(wanted) < len(p.consumers[op]) {
		return nil
	}
	conjuncts := expr.Factor(expr.Or(expr.Distinct(wanted)...))
	return slices.DeleteFunc(conjuncts, func(e *expr.Expr) bool {
		return e.Op == expr.OpOr && slices.ContainsFunc(e.Args, onlyRefusesNulls)
	})
}

func onlyRefusesNulls(pred *expr.Expr) bool {
	return !slices.ContainsFunc(pred.Conjuncts(), func(e *expr.Expr) bool { return e.Op != expr.OpIsNotNull })
}

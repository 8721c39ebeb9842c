package ppd

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// prepareFilter is R1: a filter's conjuncts join the candidates, and the filter goes, since all are placed anew.
//
// One that calls rand() stays whole: below a join it would be drawn for other rows. A sampling predicate stays on its
// scan, and takes in the candidates.
func prepareFilter(p *pusher, op *ir.Op, candidates []*expr.Expr) []*expr.Expr {
	filter := op.Desc.(*ir.Filter)
	switch {
	case filter.Sampling:
		filter.Pred = expr.And(expr.Distinct(append(filter.Pred.Conjuncts(), candidates...))...)
		return nil
	case p.volatile(op), p.mode == simple && !onScanOrWindow(op):
		return candidates
	}
	p.dissolved[op] = p.removeDuplicates
	return append(expr.Factor(filter.Pred), candidates...)
}

func filterObstacle(p *pusher, op *ir.Op, _ *expr.Expr) string {
	if p.volatile(op) {
		return "that filter is not deterministic"
	}
	return ""
}

func (p *pusher) volatile(filter *ir.Op) bool {
	return cached(p.volatility, filter, (*ir.Op).Volatile)
}

func onScanOrWindow(filter *ir.Op) bool {
	below := filter.Inputs[0]
	if below.Kind() == ir.TS {
		return true
	}
	for below.Kind() == ir.SEL {
		below = below.Inputs[0]
	}
	return below.Kind() == ir.PTF
}

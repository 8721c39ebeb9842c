package ppd

import (
	"fmt"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// Placements says of each conjunct of a finished plan why it is no lower, by asking the rules that stopped it.
func Placements(g *ir.Graph, settings conf.Settings) []ir.Placement {
	m := full
	if conf.CBO.Get(settings) {
		m = costBased
	}
	p := newPusher(g, settings, m)
	var placements []ir.Placement
	add := func(op *ir.Op, conjuncts []*expr.Expr, reason func(*expr.Expr) string) {
		for _, conjunct := range conjuncts {
			placements = append(placements, ir.Placement{Conjunct: conjunct, Op: op, Reason: reason(conjunct)})
		}
	}
	for op := range g.BottomUp() {
		switch desc := op.Desc.(type) {
		case *ir.TableScan:
			reason := "picks the partitions of " + desc.Table.FullName()
			add(op, desc.Partitions.Conjuncts, func(*expr.Expr) string { return reason })
		case *ir.Filter:
			add(op, desc.Pred.Conjuncts(), func(e *expr.Expr) string { return p.whyInFilter(op, e, settings) })
		case *ir.Join:
			_, rest := op.JoinKeys()
			add(op, rest, func(e *expr.Expr) string { return p.whyInJoin(op, e) })
		}
	}
	return placements
}

func (p *pusher) whyInFilter(op *ir.Op, conjunct *expr.Expr, settings conf.Settings) string {
	below := op.Inputs[0]
	stays := func(reason string) string { return fmt.Sprintf("stays above %s: %s", below, reason) }
	switch {
	case conjunct.Volatile():
		return stays("it is not deterministic")
	case below.Kind() == ir.TS:
		return whatScanDoes(below, settings)
	case p.volatile(op):
		return stays("its filter also has a call that is not deterministic")
	case p.mode == full && !conf.PPD.Get(settings):
		return stays(conf.PPD.Key + " is off")
	}
	if reason := processorFor(below.Kind()).obstacle(p, below, conjunct); reason != "" {
		return stays(reason)
	}
	if !conf.RemoveDuplicateFilters.Get(settings) {
		return stays("it is also tested lower, and " + conf.RemoveDuplicateFilters.Key + " is off")
	}
	return stays("it took this form after the filters had moved")
}

func whatScanDoes(op *ir.Op, settings conf.Settings) string {
	scan, ok := op.Desc.(*ir.TableScan)
	reached := "reached " + op.String()
	switch {
	case !ok:
		return reached
	case scan.ReaderFilters:
		return reached + ", whose reader skips by it"
	case scan.SamplePercent != 0:
		return reached + ", which skips nothing: it takes a sample first"
	}
	for _, setting := range []conf.Setting[bool]{conf.PPD, conf.PPDStorage, conf.IndexFilter} {
		if !setting.Get(settings) {
			return reached + ", which skips nothing: " + setting.Key + " is off"
		}
	}
	return reached
}

func (p *pusher) whyInJoin(op *ir.Op, conjunct *expr.Expr) string {
	join := op.Desc.(*ir.Join)
	const stays = "stays in the join's condition: "
	if conjunct.Volatile() {
		return stays + "it is not deterministic"
	}
	for side, input := range op.Inputs {
		switch {
		case !conjunct.Over(p.cols(input)):
		case join.DropsUnmatched(side):
			return stays + "no rule that moves it has run"
		default:
			return stays + p.sideName(expr.Columns(conjunct)) + " is the preserved side, so it only decides which rows match"
		}
	}
	return stays + "it reads both sides"
}

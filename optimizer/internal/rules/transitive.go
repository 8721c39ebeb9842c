package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/ppd"
)

// PropagateTransitively is Hive's PredicateTransitivePropagate. A filter on a key that already lies below one side of a
// join is copied to the other, if the join drops that side's unmatched rows.
//
//	JOIN a.k = b.k             JOIN a.k = b.k
//	  FIL a.k < 9       =>       FIL a.k < 9
//	  TS b                       FIL b.k < 9
func PropagateTransitively(g *ir.Graph) {
	for _, op := range g.Ops() {
		if op.Kind() != ir.JOIN {
			continue
		}
		var known [2][]*expr.Expr
		for side, input := range op.Inputs {
			for _, id := range expr.Columns(keySides(op, side)...).List() {
				known[side] = append(known[side], facts(input, id)...)
			}
		}
		for side := range op.Inputs {
			news := slices.DeleteFunc(expr.Distinct(ppd.Transfer(op, side, known[1-side])), expr.NewSet(known[side]...).Has)
			if len(news) > 0 {
				putUnder(g, op, side, &ir.Filter{Pred: expr.And(news...)})
			}
		}
	}
}

// facts lists the conjuncts over one column that are TRUE for every row of op. IS NOT NULL is left out: the joins that
// gain by it add it themselves.
func facts(op *ir.Op, id expr.ColID) []*expr.Expr {
	switch desc := op.Desc.(type) {
	case *ir.Filter:
		known, only := facts(op.Inputs[0], id), expr.SetOf(id)
		for _, conjunct := range desc.Pred.Conjuncts() {
			if !desc.Sampling && conjunct.Op != expr.OpIsNotNull && conjunct.Over(only) && !conjunct.Volatile() {
				known = append(known, conjunct)
			}
		}
		return known
	case *ir.Select:
		return renamedFacts(op, id)
	case *ir.GroupBy:
		if desc.StableKeys().Has(id) {
			return renamedFacts(op, id)
		}
	}
	if passesColumns(op) {
		for side, input := range op.Inputs {
			if join, ok := op.Desc.(*ir.Join); (!ok || !join.Pads(side)) && slices.Contains(input.Cols(), id) {
				return facts(input, id)
			}
		}
	}
	return nil
}

func renamedFacts(op *ir.Op, id expr.ColID) []*expr.Expr {
	definition := op.Definitions(0)[id]
	column := expr.Column(id, definition.Type)
	switch {
	case definition.Op == expr.OpLiteral && definition.Value.Valid && !definition.Type.IsNested():
		return []*expr.Expr{expr.Compare(expr.OpEq, column, definition)}
	case definition.Op != expr.OpColumn:
		return nil
	}
	known := facts(op.Inputs[0], definition.Col)
	for i, fact := range known {
		known[i] = fact.Substitute(map[expr.ColID]*expr.Expr{definition.Col: column})
	}
	return known
}

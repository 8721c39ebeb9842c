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
	finder := &factFinder{columns: ir.ColSets{}, known: map[columnAt][]*expr.Expr{}}
	for op := range g.BottomUp() {
		if op.Kind() != ir.JOIN {
			continue
		}
		var known [2][]*expr.Expr
		for side, input := range op.Inputs {
			for _, id := range expr.Columns(keySides(op, side)...).List() {
				known[side] = append(known[side], finder.facts(input, id)...)
			}
		}
		for side := range op.Inputs {
			transferred := expr.Distinct(ppd.Transfer(op, side, known[1-side]))
			if added := except(transferred, known[side]); len(added) > 0 {
				putUnder(g, op, side, &ir.Filter{Pred: expr.And(added...)})
			}
		}
	}
}

// factFinder finds what is known of the values of columns.
type factFinder struct {
	columns ir.ColSets
	known   map[columnAt][]*expr.Expr // of joins, below which nothing changes once they have been visited
}

// facts lists the conjuncts over one column that are TRUE for every row of op. IS NOT NULL is left out: the joins that
// gain by it add it themselves.
func (f *factFinder) facts(op *ir.Op, id expr.ColID) []*expr.Expr {
	switch desc := op.Desc.(type) {
	case *ir.Filter:
		known := f.facts(op.Inputs[0], id)
		only := expr.SetOf(id)
		for _, conjunct := range desc.Pred.Conjuncts() {
			if !desc.Sampling && conjunct.Op != expr.OpIsNotNull && conjunct.Over(only) && !conjunct.Volatile() {
				known = append(known, conjunct)
			}
		}
		return known
	case *ir.Select:
		return f.renamedFacts(op, id)
	case *ir.GroupBy:
		if desc.StableKeys().Has(id) {
			return f.renamedFacts(op, id)
		}
	case *ir.Join:
		return slices.Clone(f.joinFacts(op, id))
	}
	if passesColumns(op) && len(op.Inputs) > 0 && f.columns.Of(op.Inputs[0]).Has(id) {
		return f.facts(op.Inputs[0], id)
	}
	return nil
}

func (f *factFinder) joinFacts(op *ir.Op, id expr.ColID) []*expr.Expr {
	known, done := f.known[columnAt{op, id}]
	if done {
		return known
	}
	for side, input := range op.Inputs {
		if !op.Desc.(*ir.Join).Pads(side) && f.columns.Of(input).Has(id) {
			known = f.facts(input, id)
		}
	}
	f.known[columnAt{op, id}] = known
	return known
}

func (f *factFinder) renamedFacts(op *ir.Op, id expr.ColID) []*expr.Expr {
	definition := op.Definitions(0)[id]
	column := expr.Column(id, definition.Type)
	switch {
	case definition.Op == expr.OpLiteral && definition.Value.Valid && !definition.Type.IsNested():
		return []*expr.Expr{expr.Compare(expr.OpEq, column, definition)}
	case definition.Op != expr.OpColumn:
		return nil
	}
	known := f.facts(op.Inputs[0], definition.Col)
	for i, fact := range known {
		known[i] = fact.Substitute(map[expr.ColID]*expr.Expr{definition.Col: column})
	}
	return known
}

package lower

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/op"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// membership answers IN in three-valued logic with three mark joins, each of which hashes. The answer is TRUE if a row of
// the subquery is equal. Else it is NULL if a comparison is, which takes a NULL in the subquery's row or in the left one.
func (l *Lowerer) membership(desc *ir.Join, inputs [2]source, wanted expr.ColSet) source {
	left := inputs[0]
	spool := op.NewSpool(l.rt, inputs[1].stream)
	subquery := func() source { return source{spool.Reader(false), inputs[1].layout} }
	kept := wanted.Union(expr.Columns(slices.Concat(desc.On, desc.In)...))
	exists := func(rows source, conditions []*expr.Expr) *expr.Expr {
		mark := l.graph.NewColumn(ir.Column{Type: types.Boolean})
		step := &ir.Join{Type: ir.MarkJoin, On: slices.Concat(conditions, desc.On), Mark: mark, Build: 1}
		left = l.newJoin(step, [2]source{left, rows}).lower(kept)
		kept.Add(mark)
		return l.graph.Ref(mark)
	}
	all := expr.SetOf(inputs[1].layout...)
	equal := exists(subquery(), desc.In)
	nullRows := l.keep(subquery(), []*expr.Expr{anyNull(desc.In, 1)}, all)
	nullOnRight := exists(nullRows, unknownByRight(desc.In))
	// A constant key lets only the left rows that have a NULL find a match.
	flagged, at := l.arrange(subquery(), []*expr.Expr{expr.True}, all)
	leftHasNull := expr.Compare(expr.OpEq, anyNull(desc.In, 0), l.graph.Ref(flagged.layout[at[0]]))
	nullOnLeft := exists(flagged, append(unknownByLeft(desc.In), leftHasNull))

	if desc.Type == ir.AntiJoin {
		return l.keep(left, []*expr.Expr{expr.Not(equal), expr.Not(nullOnRight), expr.Not(nullOnLeft)}, wanted)
	}
	answer := expr.Case(equal, expr.True, expr.Or(nullOnRight, nullOnLeft), expr.Null(types.Boolean), expr.False)
	out, at := l.arrange(left, []*expr.Expr{answer}, wanted)
	out.layout[at[0]] = desc.Mark
	return out
}

// anyNull tests the operands on one side of equalities.
func anyNull(equalities []*expr.Expr, side int) *expr.Expr {
	var tests []*expr.Expr
	for _, equality := range equalities {
		tests = append(tests, expr.IsNull(equality.Args[side]))
	}
	return expr.Or(tests...)
}

// unknownByRight holds if no equality is FALSE, given that an operand on the right is NULL.
func unknownByRight(equalities []*expr.Expr) []*expr.Expr {
	return noneFalse(equalities, func(e *expr.Expr) []*expr.Expr {
		return []*expr.Expr{e, expr.IsNull(e.Args[0]), expr.IsNull(e.Args[1])}
	})
}

// unknownByLeft holds if no equality is FALSE, given that an operand on the left is NULL and none on the right.
func unknownByLeft(equalities []*expr.Expr) []*expr.Expr {
	return noneFalse(equalities, func(e *expr.Expr) []*expr.Expr { return []*expr.Expr{e, expr.IsNull(e.Args[0])} })
}

// noneFalse multiplies out the ways in which each equality may fail to be FALSE, so that every combination is a lookup
// that hashes. The equalities for which there would be too many are tested on the pairs that the lookups find.
//
//	a = x AND b IS NULL OR a IS NULL AND b = y OR …
func noneFalse(equalities []*expr.Expr, ways func(equality *expr.Expr) []*expr.Expr) []*expr.Expr {
	if len(equalities) == 1 { // the NULL that is given decides
		return nil
	}
	combinations := []*expr.Expr{expr.True}
	var tested []*expr.Expr
	for _, equality := range equalities {
		options := ways(equality)
		if len(combinations)*len(options) > ir.MaxLookups {
			tested = append(tested, expr.Or(options...))
			continue
		}
		var longer []*expr.Expr
		for _, combination := range combinations {
			for _, option := range options {
				longer = append(longer, expr.And(combination, option))
			}
		}
		combinations = longer
	}
	if len(tested) == 0 {
		combinations = combinations[1:] // all are equal, so nothing is NULL
	}
	return append([]*expr.Expr{expr.Or(combinations...)}, tested...)
}

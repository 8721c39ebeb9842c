package ppd

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// R3. A filter from above may sink to a side whose rows the join never pads with NULL. A conjunct of the join's own
// condition may sink to a side whose unmatched rows it drops.
//
//	join                    from above   from ON
//	inner                   both         both
//	left, single            left         right
//	right                   right        left
//	full                    neither      neither
//	semi                    left         both
//	anti, mark              left         right

func joinObstacle(p *pusher, op *ir.Op, conjunct *expr.Expr) string {
	join := op.Desc.(*ir.Join)
	for side, input := range op.Inputs {
		if conjunct.Over(p.cols(input)) && admitsFromAbove(join, side) {
			return ""
		}
	}
	read := expr.Columns(conjunct)
	switch {
	case join.Type == ir.InnerJoin && p.joinsCondition(op, conjunct):
		return ""
	case join.Type == ir.MarkJoin:
		return "it tests the result of the subquery"
	case join.Type == ir.FullJoin:
		return "both sides of a full join supply NULLs"
	case read.Intersects(p.cols(op.Inputs[0])) && read.Intersects(p.cols(op.Inputs[1])):
		return "it reads both sides"
	case join.Type == ir.SingleJoin:
		return "it tests a scalar subquery, which is NULL where it has no row"
	default:
		return p.sideName(read) + " is the null-supplying side"
	}
}

func admitsFromAbove(join *ir.Join, side int) bool { return join.Yields(side) && !join.Pads(side) }

// joinsCondition reports whether a conjunct over both sides of an inner join goes into its condition.
func (p *pusher) joinsCondition(op *ir.Op, conjunct *expr.Expr) bool {
	keys, _ := ir.SplitKeys([]*expr.Expr{conjunct}, p.cols(op.Inputs[0]), p.cols(op.Inputs[1]))
	return p.mode == costBased || len(keys) > 0
}

// sideName names the tables that columns come from.
func (p *pusher) sideName(columns expr.ColSet) string {
	var aliases []string
	for _, id := range columns.List() {
		if alias := p.g.Column(id).Table; alias != "" && !slices.Contains(aliases, alias) {
			aliases = append(aliases, alias)
		}
	}
	if len(aliases) == 0 {
		return "its input"
	}
	return strings.Join(aliases, " with ")
}

func prepareJoin(p *pusher, op *ir.Op, candidates []*expr.Expr) []*expr.Expr {
	if p.mode == costBased {
		p.rejectNulls(op, candidates)
	}
	for _, input := range op.Inputs {
		// An inner join's condition takes the candidates in, and forwardJoin finds what they imply there.
		if op.Desc.(*ir.Join).Type != ir.InnerJoin || p.mode != costBased {
			candidates = p.withImplied(op, candidates, p.cols(input), joinObstacle)
		}
	}
	return candidates
}

// rejectNulls stops a join from padding rows that the candidates would drop anyway.
//
//	FIL b.x > 0                    FIL b.x > 0
//	  JOIN left a.id = b.id   =>     JOIN inner a.id = b.id
//
// "b.x IS NULL" keeps padded rows. A single join stays, as it must still fail on a second match.
func (p *pusher) rejectNulls(op *ir.Op, candidates []*expr.Expr) {
	join := op.Desc.(*ir.Join)
	if join.Type != ir.LeftJoin && join.Type != ir.RightJoin && join.Type != ir.FullJoin {
		return
	}
	pads := func(side int) bool {
		return join.Pads(side) && !eval.RejectsNulls(expr.And(candidates...), p.cols(op.Inputs[side]))
	}
	left, right := pads(0), pads(1)
	switch {
	case !left && !right:
		join.Type = ir.InnerJoin
	case !left:
		join.Type = ir.LeftJoin
	case !right:
		join.Type = ir.RightJoin
	}
}

func forwardJoin(p *pusher, op *ir.Op, conjuncts []*expr.Expr) {
	if p.mode == simple {
		return
	}
	join := op.Desc.(*ir.Join)
	admitted := p.divideConjuncts(op, conjuncts)
	for side, input := range op.Inputs {
		if join.DropsUnmatched(side) {
			admitted[side] = append(admitted[side], implied(join.On, p.cols(input))...)
		}
		p.pass(input, admitted[side]...)
	}
	p.admitted[op] = admitted
	for _, input := range op.Inputs {
		if input.Kind() != ir.RS { // merged joins have none between them for R10 to fire on
			p.pass(input, p.transferred(input)...)
		}
	}
	if p.mode == costBased && (join.Type == ir.InnerJoin || join.Type == ir.SemiJoin) {
		p.requireKeys(op)
	}
}

// divideConjuncts sorts those from above and those of ON by the side that admits them. The rest become the join's condition.
func (p *pusher) divideConjuncts(op *ir.Op, fromAbove []*expr.Expr) (admitted [2][]*expr.Expr) {
	join := op.Desc.(*ir.Join)
	on := expr.Factor(expr.And(join.On...))
	for _, conjunct := range fromAbove {
		if side, ok := p.sideFor(op, conjunct, admitsFromAbove); ok {
			admitted[side] = append(admitted[side], conjunct)
		} else if !slices.ContainsFunc(on, func(e *expr.Expr) bool { return isMirror(e, conjunct) }) {
			on = append(on, conjunct)
		}
	}
	join.On = nil
	for _, conjunct := range expr.Distinct(on) {
		if side, ok := p.sideFor(op, conjunct, (*ir.Join).DropsUnmatched); ok {
			admitted[side] = append(admitted[side], conjunct)
		} else {
			join.On = append(join.On, conjunct)
		}
	}
	return admitted
}

// sideFor finds the input of a join that has all the columns of a conjunct, and admits it.
func (p *pusher) sideFor(op *ir.Op, conjunct *expr.Expr, admits func(*ir.Join, int) bool) (side int, ok bool) {
	for side, input := range op.Inputs {
		if admits(op.Desc.(*ir.Join), side) && conjunct.Over(p.cols(input)) && !conjunct.Volatile() {
			return side, true
		}
	}
	return 0, false
}

// isMirror reports whether a is b with its operands exchanged.
func isMirror(a, b *expr.Expr) bool {
	return (a.Op.IsComparison() || a.Op == expr.OpNullSafeEq) && a.Op.Mirror() == b.Op &&
		expr.Equal(a.Args[0], b.Args[1]) && expr.Equal(a.Args[1], b.Args[0])
}

// requireKeys adds IS NOT NULL for each column without which a key is NULL, and so matches nothing.
func (p *pusher) requireKeys(op *ir.Op) {
	for _, key := range p.columns.JoinKeys(op) {
		for side, operand := range key.Sides {
			for _, id := range expr.Columns(operand).List() {
				if !key.NullSafe && eval.NullWith(operand, expr.SetOf(id)) {
					p.pass(op.Inputs[side], expr.IsNotNull(p.g.Ref(id)))
				}
			}
		}
	}
}

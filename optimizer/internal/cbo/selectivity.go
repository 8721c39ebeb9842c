package cbo

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/meta"
)

// The shares of rows that tests are taken to keep when statistics cannot say.
const (
	rangeShare   = 1.0 / 3
	patternShare = 0.1
	otherShare   = 0.5
	// opaqueValues is the most values that an unknown function is taken to have when it is compared with constants.
	opaqueValues = 200
)

// filter applies conjuncts to p, which is still being made, and returns the share of the rows that pass. Each one sees the
// columns as those before have left them, so two ends of a range, or a test that is repeated, are not counted twice.
func (p *profile) filter(conjuncts []*expr.Expr) float64 {
	share := 1.0
	for _, e := range conjuncts {
		kept, tested := p.test(e)
		kept = min(max(kept, 0), 1)
		p.thin(kept)
		if e.Op == expr.OpOr {
			p.narrowToBranches(e)
		}
		if c := p.column(tested.id); c != nil && c.domain >= tested.domain {
			tested.tuples = c.tuples
			tested.distinct = min(tested.distinct, max(p.rows, 1))
			// The test may have been of a cast of the column, which has none of these.
			tested.width = c.width
			tested.reducible = c.reducible
			tested.origin = c.origin
			*c = tested
		}
		share *= kept
	}
	return share
}

// share is the share of p's rows for which e is TRUE.
func (p *profile) share(e *expr.Expr) float64 {
	share, _ := p.test(e)
	return min(max(share, 0), 1)
}

// test returns the share of the rows for which e is TRUE and, if e narrows one column, what is left of that.
func (p *profile) test(e *expr.Expr) (float64, column) {
	switch e.Op {
	case expr.OpLiteral:
		if e.IsTrue() {
			return 1, column{}
		}
		return 0, column{}
	case expr.OpAnd:
		return p.only(expr.Columns(e)).filter(e.Args), column{}
	case expr.OpOr:
		return p.testOr(e)
	case expr.OpNot:
		return p.present(e) * (1 - p.share(e.Args[0])/max(p.present(e), 1e-9)), column{}
	case expr.OpIsNull:
		c := p.derive(e.Args[0])
		share := c.nulls
		c.distinct, c.nulls = 1, 1
		return share, c
	case expr.OpIsNotNull:
		c := p.derive(e.Args[0])
		share := 1 - c.nulls
		c.nulls = 0
		return share, c
	case expr.OpIn:
		return p.testIn(e.Args[0], e.Args[1:])
	}
	if e.Op.IsComparison() || e.Op == expr.OpNullSafeEq {
		return p.testComparison(e)
	}
	return p.testByTrial(e, fallbackShare(e))
}

func fallbackShare(e *expr.Expr) float64 {
	if e.Op == expr.OpCall && (e.Fn.ID == fn.Like || e.Fn.ID == fn.Rlike) {
		return patternShare
	}
	return otherShare
}

// only is a copy of p with some of its columns.
func (p *profile) only(ids expr.ColSet) *profile {
	part := &profile{rows: p.rows}
	for i := range p.columns {
		if ids.Has(p.columns[i].id) {
			part.columns = append(part.columns, p.columns[i])
		}
	}
	return part
}

// present is the share of the rows in which a test of one column is not NULL.
func (p *profile) present(e *expr.Expr) float64 {
	if c := p.onlyColumn(e); c != nil && e.Args[0].Op != expr.OpIsNull {
		return 1 - c.nulls
	}
	return 1
}

func (p *profile) onlyColumn(e *expr.Expr) *column {
	if ids := expr.Columns(e).List(); len(ids) == 1 {
		return p.column(ids[0])
	}
	return nil
}

// testOr adds up branches that test one column, which seldom overlap, and takes others to be independent.
func (p *profile) testOr(e *expr.Expr) (float64, column) {
	sum, none := 0.0, 1.0
	for _, branch := range e.Args {
		share := p.share(branch)
		sum, none = sum+share, none*(1-share)
	}
	c := p.onlyColumn(e)
	if c == nil || sum >= 1 {
		return 1 - none, column{}
	}
	left := *c
	left.narrow(sum)
	return sum, left
}

// narrowToBranches leaves each column that all branches of an OR narrow only the values that one of them allows.
func (p *profile) narrowToBranches(or *expr.Expr) {
	ids := expr.Columns(or.Args[0])
	unhelpful := func(e *expr.Expr) bool { return e.Op == expr.OpOr || !expr.Columns(e).SubsetOf(ids) }
	var either *profile
	for _, branch := range or.Args {
		part := p.only(ids)
		part.filter(slices.DeleteFunc(branch.Conjuncts(), unhelpful))
		if either == nil {
			either = part
			continue
		}
		for i, c := range part.columns {
			sum := &either.columns[i]
			if c.low != sum.low || c.high != sum.high || !c.bounded {
				sum.domain += c.domain
				sum.low = min(sum.low, c.low)
				sum.high = max(sum.high, c.high)
			}
			sum.domain = max(sum.domain, c.domain)
		}
	}
	for _, sum := range either.columns {
		if c := p.column(sum.id); sum.domain < c.domain {
			c.domain = sum.domain
			c.distinct = min(c.distinct, sum.domain)
			c.low = sum.low
			c.high = sum.high
		}
	}
}

func (p *profile) testIn(operand *expr.Expr, items []*expr.Expr) (float64, column) {
	if p.isOpaque(operand, items...) {
		return p.testByTrial(expr.In(operand, items...), min(float64(len(items))/min(p.derive(operand).domain, opaqueValues), otherShare))
	}
	c := p.derive(operand)
	share := 0.0
	low := math.Inf(1)
	high := math.Inf(-1)
	for _, item := range items {
		value := p.derive(item)
		if item.Op == expr.OpLiteral {
			share += c.equal(item)
		} else {
			share += 1 / max(c.domain, value.domain)
		}
		c.bounded = c.bounded && value.bounded
		if c.bounded {
			low = min(low, value.low)
			high = max(high, value.high)
		}
	}
	share = min(share, 1) * (1 - c.nulls)
	if slices.ContainsFunc(items, func(item *expr.Expr) bool { return item.Op != expr.OpLiteral }) {
		return share, column{}
	}
	c.narrow(min(1, float64(len(items))/c.domain))
	c.distinct = min(c.domain, p.derive(operand).distinct)
	c.low, c.high = low, high
	return share, c
}

// isOpaque reports whether operand is a function whose values are unknown, compared with constants.
func (p *profile) isOpaque(operand *expr.Expr, others ...*expr.Expr) bool {
	return operand.Op != expr.OpColumn && !p.derive(operand).bounded && expr.Columns(others...).Empty()
}

// equal is the share of the column's values that equal a literal.
func (c *column) equal(literal *expr.Expr) float64 {
	at := meta.Position(literal.Type, literal.Value)
	if !literal.Value.Valid || c.bounded && (at < c.low || at > c.high) {
		return 0
	}
	if c.distinct < c.domain/2 { // the value is likely one of the few that are left
		return 1 / c.distinct
	}
	if c.source == nil || c.domain < float64(c.source.stats.CountDistinct) || !types.Alike(literal.Type, c.source.stats.ColType) {
		return 1 / c.domain
	}
	rest := 1.0
	for _, frequent := range c.source.stats.Frequent {
		if types.Compare(frequent.Value, literal.Value) == 0 {
			return frequent.Share
		}
		rest -= frequent.Share
	}
	return max(rest, 0) / max(c.domain-float64(len(c.source.stats.Frequent)), 1)
}

func (p *profile) testComparison(e *expr.Expr) (float64, column) {
	op := e.Op
	left := e.Args[0]
	right := e.Args[1]
	if left.Op == expr.OpLiteral {
		op, left, right = op.Mirror(), right, left
	}
	switch {
	case op == expr.OpEq || op == expr.OpNullSafeEq:
		return p.testIn(left, []*expr.Expr{right})
	case op == expr.OpNe:
		equal, _ := p.testIn(left, []*expr.Expr{right})
		return (1-p.derive(left).nulls)*(1-p.derive(right).nulls) - equal, column{}
	case p.isOpaque(left, right):
		return p.testByTrial(e, rangeShare)
	}
	c, bound := p.derive(left), p.derive(right)
	present := (1 - c.nulls) * (1 - bound.nulls)
	switch {
	case !c.bounded || !bound.bounded:
		return present * rangeShare, column{}
	case right.Op != expr.OpLiteral:
		return present * ordered(&c, op, &bound), column{}
	}
	low, high := c.interval(op, bound.low, left.Type)
	share := c.within(low, high)
	c.narrow(share)
	c.low, c.high = min(max(c.low, low), c.high), max(min(c.high, high), c.low)
	return present * share, c
}

// interval is the closed range of the positions that stand in relation op to at.
func (c *column) interval(op expr.Op, at float64, t types.Type) (low, high float64) {
	if c.source != nil {
		t = c.source.stats.ColType
	}
	step := meta.Step(t)
	switch op {
	case expr.OpLt:
		return math.Inf(-1), at - step
	case expr.OpLe:
		return math.Inf(-1), at
	case expr.OpGt:
		return at + step, math.Inf(1)
	default:
		return at, math.Inf(1)
	}
}

// ordered is the chance that a value of a stands in relation op to an independent value of b.
func ordered(a *column, op expr.Op, b *column) float64 {
	const points, floor = 8, 0.02
	below := 0.0
	for i := range points {
		below += a.within(math.Inf(-1), b.low+(b.high-b.low)*(float64(i)+0.5)/points) / points
	}
	if op == expr.OpGt || op == expr.OpGe {
		below = 1 - below
	}
	return max(below, floor)
}

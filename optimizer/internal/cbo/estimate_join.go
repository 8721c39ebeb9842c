package cbo

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/sample"
)

// antiFloor is the least share of its rows that an anti join is taken to keep: few people ask for what cannot exist.
const antiFloor = 0.05

// joinEstimate is how the rows of two inputs pair up.
type joinEstimate struct {
	joinShape
	keyedPair
	lineage
	estimator *estimator
	mark      expr.ColID
	basis     string
	passed    *sample.Sample // of the pairs that pass the condition, if samples can tell
	seen      [2]float64     // the share of each side's rows that samples have shown to have a match
	rest      float64        // the share of the pairs that pass the conjuncts that are not keys
	matched   [2]float64     // the share of each side's rows that have a match
}

// condition is the condition of a join, sorted into its keys and the rest.
type condition struct {
	keys     []ir.JoinKey
	residual []*expr.Expr
}

func splitCondition(join *ir.Join, left, right *profile) condition {
	keys, residual := ir.SplitKeys(slices.Concat(join.On, join.In), left.colSet(), right.colSet())
	return condition{keys, residual}
}

func (e *estimator) pairUp(join *ir.Join, on condition, left, right *profile, depth sampling) *joinEstimate {
	j := &joinEstimate{keyedPair: newKeyedPair(left, right, on.keys), mark: join.Mark, rest: 1, estimator: e}
	j.kind = join.Type
	j.keys = len(j.on)
	j.residual = len(on.residual)
	j.hasIn = len(join.In) > 0
	j.basis = j.formulaBasis()
	j.sign(on.residual)
	tested := expr.Columns(on.residual...)
	if len(on.residual) > 0 {
		j.rest = residualShare(on.residual, left.only(tested), right.only(tested))
	}
	var joined *sample.Join
	if depth != joinNoSamples {
		joined = e.joinAndTest(j, on.residual)
	}
	known, isKnown := e.knownRows(j)
	observed := !isKnown && depth != joinNoSamples && j.hasSampledKey()
	if observed {
		e.observe(j, joined, depth)
		j.basis = fromSample
	}
	j.pairs = max(left.rows*right.rows*j.chance, min(left.rows, right.rows, 1))
	if isKnown && j.kind == ir.InnerJoin && j.keys > 0 && j.rest > 0 {
		j.pairs = min(known/j.rest, left.rows*right.rows)
	}
	if len(on.residual) > 0 {
		j.planLookups(on)
	}
	for side, in := range j.inputs {
		j.sides[side] = joinSide{rows: in.rows, width: e.payload(in, tested), kept: 1}
		j.matchSide(side, isKnown || observed)
	}
	j.rows = j.result()
	if isKnown {
		j.rows = max(known, min(j.rows, 1))
	} else if observed {
		e.evidence.rows[j.signature] = j.rows
	}
	j.sample = j.resultSample()
	return j
}

// knownRows returns the rows of a join that an earlier run has counted, or samples have estimated in some order.
func (e *estimator) knownRows(j *joinEstimate) (float64, bool) {
	if rows, counted := e.runtimeRows(j.lineage); counted {
		j.basis = fromLastRun
		return rows, true
	}
	rows, observed := e.evidence.rows[j.signature]
	if observed {
		j.basis = fromSample
	}
	return rows, observed
}

// matchSide works out how many of one side's rows have a match, and what a runtime filter on it would save.
// If the pairs are more than a formula's guess, and the other side's key is unique, they say so themselves.
func (j *joinEstimate) matchSide(side int, trustPairs bool) {
	perRow := j.pairs / max(j.inputs[side].rows, 1)
	byPairs := trustPairs && len(j.columns) == 1 && j.columns[0][1-side].isUniqueIn(j.inputs[1-side])
	if byPairs {
		j.matched[side] = min(perRow, 1) * j.rest
	} else {
		j.matched[side] = max(matched(j.columns, side, perRow, j.rest), j.seen[side]*j.rest)
	}
	for k := range j.columns {
		kept := j.columns[k].found(side)
		if byPairs {
			kept = min(perRow, 1)
		}
		saving := (1 - afterFilter(kept)) * j.columns[k][side].reducible
		if saving > j.sides[side].saving && !j.on[k].NullSafe {
			j.sides[side].saving, j.sides[side].kept = saving, kept
		}
	}
}

// residualShare is the share of the pairs of rows that pass conjuncts.
func residualShare(conjuncts []*expr.Expr, left, right *profile) float64 {
	both := &profile{rows: max(left.rows*right.rows, 1), columns: slices.Concat(left.columns, right.columns)}
	share, others := 1.0, []*expr.Expr(nil)
	for _, e := range conjuncts {
		if e.Op == expr.OpOr {
			share *= min(1, both.share(e)/left.impliedShare(e)/right.impliedShare(e))
		} else {
			others = append(others, e)
		}
	}
	return share * both.filter(others)
}

// impliedShare is the share of p's rows that seem to pass what an OR across a join implies for them. That filter is
// below the join, so in truth they all do.
func (p *profile) impliedShare(or *expr.Expr) float64 {
	own := p.colSet()
	var branches []*expr.Expr
	for _, branch := range or.Args {
		tests := slices.DeleteFunc(branch.Conjuncts(), func(e *expr.Expr) bool { return !expr.Columns(e).SubsetOf(own) })
		if len(tests) == 0 {
			return 1
		}
		branches = append(branches, expr.And(tests...))
	}
	return max(p.share(expr.Or(branches...)), 1e-9)
}

// payload is the width of what a hash table of p's rows would hold.
func (e *estimator) payload(p *profile, tested expr.ColSet) float64 {
	width := p.unlisted
	for i := range p.columns {
		if c := &p.columns[i]; e.carried.Has(c.id) || tested.Has(c.id) {
			width += c.width
		}
	}
	return width
}

func (p *profile) colSet() expr.ColSet {
	var set expr.ColSet
	for i := range p.columns {
		set.Add(p.columns[i].id)
	}
	return set
}

func (j *joinEstimate) result() float64 {
	left := j.inputs[0].rows
	switch j.kind {
	case ir.SemiJoin:
		return left * j.matched[0]
	case ir.AntiJoin:
		return left * max(1-j.matched[0], antiFloor)
	case ir.MarkJoin, ir.SingleJoin:
		return left
	}
	rows := j.pairs * j.rest
	for i, in := range j.inputs {
		if preserves(j.kind, i) {
			rows += in.rows * (1 - j.matched[i])
		}
	}
	return rows
}

func (e *estimator) join(op *ir.Op, join *ir.Join) *profile {
	left := e.input(op.Inputs[0])
	right := e.input(op.Inputs[1])
	j := e.pairUp(join, splitCondition(join, left, right), left, right, joinAllSamples)
	price := j.cheapest(e.runtimeFilters)
	if join.Settled {
		price = j.price(join.Build, e.runtimeFilters)
	}
	e.builds[op] = price.build
	return j.profile(price)
}

func (j *joinEstimate) cost(price joinPrice) float64 {
	return j.inputs[0].cost + j.inputs[1].cost + price.total()
}

func (j *joinEstimate) profile(price joinPrice) *profile {
	left, right := j.inputs[0], j.inputs[1]
	p := &profile{lineage: j.lineage, rows: min(left.rows, 1), cost: j.cost(price), basis: j.basis, unlisted: left.unlisted}
	p.columns = j.appendSide(make([]column, 0, len(left.columns)+len(right.columns)), 0, price)
	switch j.kind {
	case ir.SemiJoin, ir.AntiJoin:
	case ir.MarkJoin:
		mark := unknown(types.Boolean, j.rows)
		mark.sign(j.signature - left.signature)
		p.add(j.mark, mark)
	default:
		p.columns = j.appendSide(p.columns, 1, price)
		p.unlisted += right.unlisted
	}
	if j.kind == ir.InnerJoin || j.kind == ir.SemiJoin {
		j.equateKeys(p)
	}
	if j.kind == ir.InnerJoin {
		j.mergeClasses(p)
	}
	p.setRows(j.rows)
	return p
}

// appendSide adds the columns of one input as they are after the join.
func (j *joinEstimate) appendSide(columns []column, side int, price joinPrice) []column {
	in, first := j.inputs[side], len(columns)
	columns = append(columns, in.columns...)
	share, padded := j.matched[side], 0.0
	switch {
	case j.kind == ir.AntiJoin:
		share = j.rows / max(in.rows, 1)
	case preserves(j.kind, side):
		share = 1
	}
	if preserves(j.kind, 1-side) {
		padded = min(j.inputs[1-side].rows*(1-j.matched[1-side])/max(j.rows, 1), 1)
	}
	hasUniqueKey := j.kind == ir.InnerJoin && len(j.columns) == 1 && j.columns[0][side].isKey() && j.columns[0][side].isUniqueIn(in)
	for i := first; i < len(columns); i++ {
		c := &columns[i]
		j.thinColumn(c, side, share)
		if hasUniqueKey {
			c.foreignKey = j.columns[0][1-side].origin
		}
		c.nulls += (1 - c.nulls) * padded
		if preserves(j.kind, 1-side) {
			c.origin = origin{} // its sample knows nothing of the padding
		}
		switch {
		case c.reducible == 0 || preserves(j.kind, 1-side):
			c.reducible = 0
		case side == price.build:
			c.reducible += price.buildWork + price.rowWork + j.probeLeft(price)
		default:
			c.reducible = max(c.reducible-price.saving, c.reducible*filterLeak) + price.rowWork
		}
	}
	return columns
}

// thinColumn keeps a share of one side's rows. Fewer values are left if rows pass or fail in bunches.
func (j *joinEstimate) thinColumn(c *column, side int, share float64) {
	rows := j.inputs[side].rows
	bunch := 1.0
	if len(j.columns) == 1 && share < nearlyAll && j.estimator.counting.Has(c.id) && c.origin != j.columns[0][side].origin {
		bunch = j.estimator.evidence.bunchSize(c, j.columns[0][side].origin)
	}
	c.keepBunches(c, rows, share, bunch)
	c.tuples = survivors(c.tuples, rows, share)
}

// probeLeft is the cost below the probe side that would shrink further with the build side.
func (j *joinEstimate) probeLeft(price joinPrice) float64 {
	if !price.filtered {
		return 0
	}
	kept := j.sides[1-price.build].kept
	return price.saving / (1 - afterFilter(kept)) * kept * (1 - filterLeak)
}

func (j *joinEstimate) equateKeys(p *profile) {
	for k, key := range j.on {
		merged := j.columns[k].merged()
		reducible := 0.0
		for _, side := range key.Sides {
			if c := p.column(side.Col); c != nil {
				reducible = max(reducible, c.reducible)
			}
		}
		for _, side := range key.Sides {
			if c := p.column(side.Col); c != nil {
				if merged.bounded {
					j.estimator.narrowAlong(p, c, merged.low, merged.high)
				}
				c.distinct = merged.distinct
				c.domain = merged.domain
				c.nulls = 0
				c.guessed = merged.guessed
				c.bounded = merged.bounded
				c.low = merged.low
				c.high = merged.high
				c.reducible = reducible
			}
		}
	}
}

func (j *joinEstimate) formulaBasis() string {
	switch {
	case j.kind == ir.MarkJoin || j.kind == ir.SingleJoin:
		return "rows of the left input"
	case len(j.on) == 0:
		return "product of the inputs"
	case slices.ContainsFunc(j.columns, func(k keyPair) bool { return k[0].guessed || k[1].guessed }):
		return "estimated distinct counts of the keys"
	default:
		return "distinct counts of the keys"
	}
}

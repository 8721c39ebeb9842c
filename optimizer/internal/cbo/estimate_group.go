package cbo

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// The tails of an aggregate, if the number of groups is known and if it is guessed.
const knownTail, guessedTail = 1e-4, 1e-2

func (e *estimator) groupBy(op *ir.Op, in *profile, group *ir.GroupBy) *profile {
	keys := ir.OutputExprs(group.Keys)
	p := project(in, group.Keys)
	p.basis = "distinct counts of the keys"
	p.rows = e.groups(in, keys)
	passes := 1.0
	if len(group.Sets) > 0 {
		p.block()
		p.rows = 0
		passes = float64(len(group.Sets))
		for _, set := range group.Sets {
			p.rows += e.groups(in, keysOfSet(keys, set))
		}
	}
	e.signNewRows(op, p, keys, int64(len(group.Sets)))
	if rows, known := e.runtimeRows(p.lineage); known {
		p.rows, p.basis = max(rows, 1), fromLastRun
		if len(keys) == 1 {
			p.columns[0].distinct = p.rows
		}
	}
	p.setRows(p.rows)
	keyWidth, perRow := p.width(), 0.0
	for _, agg := range group.Aggs {
		result := aggregated(in, agg, p.rows)
		if result.bell.tail > 0 && slices.ContainsFunc(p.columns[:len(keys)], func(key column) bool { return key.guessed }) {
			result.bell.tail = guessedTail
		}
		result.sign(hashText(p.signature+signAll(agg.Args, in), agg.Fn.Name))
		p.add(agg.ID, result)
		perRow += aggregateCost + work(agg.Args...)
		if agg.Distinct {
			perRow += buildCost * missFactor(in.rows, keyWidth)
		}
	}
	if group.GroupingID != 0 {
		p.add(group.GroupingID, column{distinct: passes, domain: passes, tuples: passes, width: 8})
	}
	miss := missFactor(p.rows, p.width())
	if len(keys) > 0 {
		perRow += probeCost*miss + copyByteCost*keyWidth
	}
	p.charge(in.rows*passes*perRow + 2*p.rows*(buildCost*miss+copyByteCost*p.width())) // workers' groups are merged
	return p
}

func keysOfSet(keys []*expr.Expr, set uint64) []*expr.Expr {
	var kept []*expr.Expr
	for i, key := range keys {
		if set>>(len(keys)-1-i)&1 == 0 {
			kept = append(kept, key)
		}
	}
	return kept
}

// groups is the number of different combinations of keys. Those that come from one table have no more combinations than
// it has rows left; beyond that, rows fall among the combinations at random.
func (e *estimator) groups(p *profile, keys []*expr.Expr) float64 {
	type part struct {
		scan           *scanned
		values, tuples float64
	}
	columns := make([]column, len(keys))
	for k, key := range keys {
		columns[k] = p.derive(key)
	}
	keyValues := e.evidence.keyValues(columns)
	var parts []part
	for k, key := range keys {
		origin := &columns[k]
		if only := p.onlyColumn(key); only != nil {
			origin = only
		}
		values := keyValues[k]
		if i := slices.IndexFunc(parts, func(other part) bool { return other.scan == origin.scan() }); i >= 0 && origin.source != nil {
			parts[i].values = max(min(parts[i].values*values, parts[i].tuples), parts[i].values, values)
		} else {
			parts = append(parts, part{origin.scan(), values, origin.tuples})
		}
	}
	combinations, most := 1.0, 1.0
	for _, part := range parts {
		combinations = min(combinations*part.values, maxRows)
		most = max(most, part.values)
	}
	return max(1, min(p.rows, max(most, -combinations*math.Expm1(-p.rows/combinations))))
}

// aggregated describes the results of an aggregate. The sizes of groups are taken to follow Poisson's law, which makes
// counts and sums nearly normal, so that HAVING can be estimated.
func aggregated(in *profile, agg ir.AggCall, groups float64) column {
	c := unknown(agg.Bound.Result, groups)
	size := max(in.rows/max(groups, 1), 1)
	if agg.Fn.ID == fn.Count {
		c.spreadAround(size, math.Sqrt(size))
		c.low = max(c.low, 0)
		c.domain = min(c.domain, c.high-c.low+1)
		c.distinct = min(c.distinct, c.domain)
		return c
	}
	if len(agg.Args) != 1 {
		return c
	}
	arg := in.derive(agg.Args[0])
	mean, spread := arg.moments()
	switch id := agg.Fn.ID; {
	case id == fn.Min || id == fn.Max:
		c.distinct = min(c.distinct, arg.distinct)
		c.domain = arg.domain
		c.bounded = arg.bounded
		c.low = arg.low
		c.high = arg.high
		c.width = arg.width
		c.extreme = 1 / size
	case id == fn.Avg && arg.bounded:
		c.spreadAround(mean, spread/math.Sqrt(size))
	case id == fn.Sum && arg.bounded:
		c.spreadAround(size*mean, math.Sqrt(size*(spread*spread+mean*mean)))
	}
	return c
}

// moments gives the mean and standard deviation of a bounded column.
func (c *column) moments() (mean, spread float64) {
	if c.bell.spread > 0 {
		return c.bell.mean, c.bell.spread
	}
	steps := c.source.histogram()
	if len(steps) < 2 || !c.bounded {
		return (c.low + c.high) / 2, (c.high - c.low) / math.Sqrt(12)
	}
	squares := 0.0
	for _, x := range steps {
		x = min(max(x, c.low), c.high)
		mean += x / float64(len(steps))
		squares += x * x / float64(len(steps))
	}
	return mean, math.Sqrt(max(squares-mean*mean, 0))
}

func (c *column) spreadAround(mean, spread float64) {
	const deviations = 6
	c.low = mean - deviations*spread
	c.high = mean + deviations*spread
	c.bell = bell{mean, spread, knownTail}
	c.bounded = isFinite(c.high - c.low)
}

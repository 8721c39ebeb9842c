package cbo

import (
	"math"
	"sort"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

// column is what is expected of one column of an operator's rows.
type column struct {
	id       expr.ColID
	distinct float64 // in these rows
	domain   float64 // the values that these were drawn from: only a test of the column itself narrows it
	nulls    float64 // as a share of the rows
	width    float64 // in bytes
	guessed  bool    // domain is an upper bound or a guess, not a count

	bounded   bool
	low, high float64 // on the scale of statistics.Position
	bell      bell    // the shape between them, if it is a sum of many values

	// extreme, for the min or max of groups, is the share of a group's rows that have that value.
	extreme float64

	origin
	bunchesLost float64 // the share of the rows that joins have dropped in whole bunches
	foreignKey  origin  // that its table was joined to by a unique key
	signature   uint64
	class       uint64 // the sum of the signatures of the columns that joins have made equal to it, and its own

	source *source // nil if the column is computed
	tuples float64 // how many different rows of the source table are left
	// reducible is the cost, at and below this operator, that shrinks with a runtime filter on the column. It is 0
	// if such a filter would reach no scan.
	reducible float64
}

// source is a column of a table as one scan reads it.
type source struct {
	scan  *scanned
	stats *meta.ColStatistics
	steps []float64 // the histogram's positions, once needed
}

// scanned identifies a scan.
type scanned struct{ rows float64 }

// bell is a normal distribution, or nothing if spread is 0.
type bell struct {
	mean, spread float64
	tail         float64 // the least share of any range: real sums stray further than the law says
}

// unknown is a column of which nothing is known.
func unknown(t types.Type, rows float64) column {
	distinct := max(rows, 1)
	if t.Kind == types.KindBoolean {
		distinct = min(distinct, 2)
	}
	return column{distinct: distinct, domain: distinct, tuples: distinct, width: widthOf(t), guessed: true}
}

func widthOf(t types.Type) float64 {
	switch t.Layout() {
	case types.Bools:
		return 1
	case types.Int64s, types.Float64s:
		return 8
	case types.Int128s:
		return 16
	default:
		return 32
	}
}

// thin drops rows at random, leaving the given share of them.
func (c *column) thin(rows, share float64) {
	c.distinct = survivors(c.distinct, rows, share)
	c.tuples = survivors(c.tuples, rows, share)
}

// survivors is how many of the distinct values in some rows are left in a random share of them.
func survivors(distinct, rows, share float64) float64 {
	if share >= 1 || distinct <= 1 {
		return distinct
	}
	return max(1, -distinct*math.Expm1(max(rows/distinct, 1)*math.Log1p(-share)))
}

// narrow keeps the given share of the column's values, and no NULL.
func (c *column) narrow(share float64) {
	c.distinct = max(1, c.distinct*share)
	c.domain = max(1, c.domain*share)
	c.nulls = 0
}

// within is the share of the values from low to high. The column must be bounded.
func (c *column) within(low, high float64) float64 {
	low = max(low, c.low)
	high = min(high, c.high)
	if low > high {
		return c.bell.tail
	}
	whole := c.mass(c.low, c.high)
	if whole <= 0 {
		return 1
	}
	return min(1, max(c.mass(low, high)/whole, 1/c.domain, c.bell.tail))
}

// mass is proportional to the number of values from low to high, both included.
func (c *column) mass(low, high float64) float64 {
	half := (c.high - c.low) / max(c.domain-1, 1) / 2 // half the gap between neighbouring values
	low, high = low-half, high+half
	if b := c.bell; b.spread > 0 {
		return math.Erf((high-b.mean)/b.spread/math.Sqrt2) - math.Erf((low-b.mean)/b.spread/math.Sqrt2)
	}
	if steps := c.source.histogram(); len(steps) > 1 {
		return rank(steps, high) - rank(steps, low)
	}
	return high - low
}

func (s *source) histogram() []float64 {
	if s == nil {
		return nil
	}
	if s.steps == nil {
		s.steps = make([]float64, len(s.stats.Histogram))
		for i, value := range s.stats.Histogram {
			s.steps[i] = meta.Position(s.stats.ColType, value)
		}
	}
	return s.steps
}

// rank interpolates the place of x among steps.
func rank(steps []float64, x float64) float64 {
	i := sort.SearchFloat64s(steps, x)
	switch i {
	case 0:
		return 0
	case len(steps):
		return float64(i - 1)
	default:
		return float64(i) - (steps[i]-x)/(steps[i]-steps[i-1])
	}
}

// profile is what is expected of an operator's rows. Once made it does not change.
type profile struct {
	lineage
	rows    float64
	cost    float64 // with all below, except shared operators
	basis   string
	missing []string
	columns []column
	// unlisted is the width of columns that the join search carries along without describing them.
	unlisted float64
}

func (p *profile) column(id expr.ColID) *column {
	for i := range p.columns {
		if p.columns[i].id == id {
			return &p.columns[i]
		}
	}
	return nil
}

// next starts the profile of an operator that passes p's columns on.
func (p *profile) next(basis string) *profile {
	return &profile{lineage: p.lineage, rows: p.rows, cost: p.cost, basis: basis, columns: append([]column(nil), p.columns...)}
}

// thin keeps a random share of the rows.
func (p *profile) thin(share float64) {
	for i := range p.columns {
		p.columns[i].thin(p.rows, share)
	}
	p.setRows(p.rows * share)
}

// setRows never takes rows to be none, unless there were none already: a zero would hide every other difference between plans.
func (p *profile) setRows(rows float64) {
	p.rows = min(max(rows, min(p.rows, 1)), maxRows)
	for i := range p.columns {
		c := &p.columns[i]
		c.distinct = min(c.distinct, max(p.rows, 1))
		c.tuples = min(c.tuples, max(p.rows, 1))
	}
}

// maxRows keeps products finite.
const maxRows = 1e18

// charge adds work that is proportional to the rows, and so shrinks with any runtime filter that reaches a scan.
func (p *profile) charge(work float64) {
	p.cost += work
	for i := range p.columns {
		if p.columns[i].reducible > 0 {
			p.columns[i].reducible += work
		}
	}
}

// block stops runtime filters from passing below.
func (p *profile) block() {
	for i := range p.columns {
		p.columns[i].reducible = 0
	}
}

func (p *profile) width() float64 {
	width := 0.0
	for i := range p.columns {
		width += p.columns[i].width
	}
	return width
}

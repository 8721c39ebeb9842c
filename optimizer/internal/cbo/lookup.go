package cbo

import (
	"math"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// lookupShape is how a join finds its pairs, if equal keys are not all that it can go by.
type lookupShape struct {
	lookups int     // 0 if they are
	ranges  int     // how many of the lookups search ranges
	found   float64 // the pairs that the lookups find
}

// planLookups follows the executor's plan for a condition. It needs j.pairs and j.rest, and may lower the latter.
func (j *joinEstimate) planLookups(on condition) {
	lookups := ir.Lookups(on.keys, on.residual, j.inputs[0].colSet(), j.inputs[1].colSet())
	if len(lookups) == 1 && len(lookups[0].Ranges) == 0 {
		return
	}
	if intervals := intervalSide(lookups[0].Ranges); intervals >= 0 && len(lookups) == 1 && len(on.keys) == 0 {
		// A table of intervals, such as address ranges or price bands, mostly puts each value in one of them.
		j.rest = min(j.rest, 1/max(j.inputs[intervals].rows, 1))
	}
	j.indexed = lookupShape{lookups: len(lookups), found: j.pairs * j.rest}
	for _, lookup := range lookups {
		if len(lookup.Ranges) > 0 {
			j.indexed.ranges++
		}
	}
}

// intervalSide returns the input with two columns between which a value of the other must lie, or else -1.
func intervalSide(ranges []ir.JoinRange) int {
	if len(ranges) != 2 || ranges[0].LeftIsLess() == ranges[1].LeftIsLess() {
		return -1
	}
	a, b := ranges[0].Sides, ranges[1].Sides
	for side := range a {
		if expr.Equal(a[1-side], b[1-side]) && !expr.Columns(a[side]).Intersects(expr.Columns(b[side])) {
			return side
		}
	}
	return -1
}

// pairWork is the cost of finding the pairs that pass the conjuncts that are not keys. The executor searches ranges only
// where that is cheaper than testing every pair of a key.
func (s *joinShape) pairWork(table, probe joinSide, miss float64) float64 {
	test := pairCost * float64(max(s.residual, 1))
	if s.indexed.lookups == 0 {
		return s.pairs * test
	}
	moreLookups := float64(s.indexed.lookups-1) * (table.rows*buildCost + probe.rows*probeCost) * miss
	search := sortCost(table.rows, table.width) + probe.rows*probeCost*miss*math.Log2(table.rows+1)/searchStepsPerProbe
	indexed := moreLookups + float64(s.indexed.ranges)*search + s.indexed.found*test
	return min(indexed, s.pairs*test)
}

// searchStepsPerProbe is how many steps of a binary search cost as much as looking a key up.
const searchStepsPerProbe = 2

package sample

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Range is the numbers from Low to High, both included.
type Range struct{ Low, High float64 }

var everything = Range{math.Inf(-1), math.Inf(1)}

// RangeAlong bounds the column y in the rows in which the column x lies within a range. That is only possible if they are
// integers or dates that rise together, as a calendar's days, weeks and years do. Otherwise the range is unbounded.
func (s *Scan) RangeAlong(x int, within Range, y int) Range {
	return rangeAlong(s.drawn.column(x), within, s.drawn.column(y))
}

func rangeAlong(x *vec.Vector, within Range, y *vec.Vector) Range {
	const leastRows = 100 // fewer might be in order by chance
	isCounted := func(v *vec.Vector) bool { return v != nil && (v.Type.IsInteger() || v.Type.Kind == types.KindDate) }
	if !isCounted(x) || !isCounted(y) || x.Len()-x.NullCount()-y.NullCount() < leastRows {
		return everything
	}
	lastBefore := math.Inf(-1)
	firstAfter := math.Inf(1)
	inside := Range{math.Inf(1), math.Inf(-1)}
	xs, ys := x.Int64s(), y.Int64s()
	for row := range xs {
		if x.IsNull(row) || y.IsNull(row) {
			continue
		}
		switch position, value := float64(xs[row]), float64(ys[row]); {
		case position < within.Low:
			lastBefore = max(lastBefore, value)
		case position > within.High:
			firstAfter = min(firstAfter, value)
		default:
			inside = Range{min(inside.Low, value), max(inside.High, value)}
		}
		if lastBefore > min(inside.Low, firstAfter) || inside.High > firstAfter {
			return everything
		}
	}
	return Range{lastBefore, firstAfter}
}

package meta

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
)

const secondsInDay = 24 * 60 * 60

// Position puts a value on a line, in order, so that ranges can be measured. Numbers stand at their value, dates and
// timestamps at their days since 1970, and text at the fraction that its first bytes spell.
func Position(t types.Type, value types.Value) float64 {
	switch {
	case t.IsFloating() && math.IsNaN(value.Float):
		return math.Inf(1)
	case t.IsFloating():
		return value.Float
	case t.Kind == types.KindDecimal:
		return value.Num.Float64(int(t.Scale))
	case t.Layout() == types.Int128s:
		return (float64(value.Num.Hi) + float64(value.Num.Lo)/1e9) / secondsInDay
	case t.Layout() == types.Views:
		position := 0.0
		for i := min(len(value.Str), 7) - 1; i >= 0; i-- {
			position = (position + float64(value.Str[i])) / 256
		}
		return position
	default:
		return float64(value.Int())
	}
}

// Step is the distance between the positions of neighbouring values of t, or 0 if they may be as close as they like.
func Step(t types.Type) float64 {
	switch {
	case t.Kind == types.KindDecimal:
		return math.Pow10(-int(t.Scale))
	case t.Layout() == types.Int64s || t.Kind == types.KindBoolean:
		return 1
	default:
		return 0
	}
}

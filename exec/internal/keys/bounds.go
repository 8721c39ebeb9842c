package keys

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Bounds returns the least and greatest value of v, a vector of int64s. If all rows are NULL, low is above high.
func Bounds(v *vec.Vector) (low, high int64) {
	low, high = math.MaxInt64, math.MinInt64
	valid := v.Validity()
	for i, x := range v.Int64s() {
		if !valid.IsNull(i) {
			low, high = min(low, x), max(high, x)
		}
	}
	return low, high
}

// Extremes is Bounds for any type. If all rows are NULL, so are both results.
func Extremes(v *vec.Vector) (low, high types.Value) {
	compare := func(i, j int) int { return vec.Compare(v, i, v, j) }
	switch v.Layout() {
	case types.Int64s:
		if least, greatest := Bounds(v); least <= greatest {
			return types.IntValue(least), types.IntValue(greatest)
		}
		return types.Null, types.Null
	case types.Views:
		text := v.Strings()
		compare = func(i, j int) int { return text.Compare(i, &text, j) }
	}
	least, greatest := -1, -1
	for i := range v.Len() {
		switch {
		case v.IsNull(i):
		case least < 0:
			least, greatest = i, i
		case compare(i, greatest) > 0:
			greatest = i
		case compare(i, least) < 0:
			least = i
		}
	}
	if least < 0 {
		return types.Null, types.Null
	}
	return v.Value(least), v.Value(greatest)
}

package decimal

import (
	"bytes"
	"math"
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Rounding says which neighbour a number goes to when it loses digits.
type Rounding int

// The ways to round.
const (
	HalfUp Rounding = iota // halves go away from zero
	HalfEven
	TowardZero
	Downward
	Upward
)

// Drop removes that many digits from the end of x.
func (mode Rounding) Drop(x types.Int128, digits int) types.Int128 {
	if digits > types.MaxPrecision {
		return types.Int128{}
	}
	unit := types.Pow10(digits)
	quotient, remainder := x.QuoRem(unit)
	if mode.roundsAway(quotient, remainder, unit) {
		return quotient.Add(types.Widen(int64(x.Sign())))
	}
	return quotient
}

// roundsAway reports whether a quotient that was cut toward zero must go one further from it.
func (mode Rounding) roundsAway(quotient, remainder, divisor types.Int128) bool {
	pastHalf := remainder.Abs().Compare(divisor.Sub(remainder.Abs()))
	switch mode {
	case HalfUp:
		return pastHalf >= 0
	case HalfEven:
		return pastHalf > 0 || pastHalf == 0 && quotient.Lo%2 == 1
	case Downward:
		return remainder.Sign() < 0
	case Upward:
		return remainder.Sign() > 0
	default:
		return false
	}
}

// Exact rounds an unscaled decimal of the scale `from` to that many digits, and gives it the scale `to`.
func (mode Rounding) Exact(x types.Int128, from, digits, to int) (types.Int128, bool) {
	if digits >= from {
		return x.Rescale(from, to)
	}
	return mode.Drop(x, from-digits).Rescale(digits, to)
}

// Float rounds the digits that f prints as, not its binary value.
func (mode Rounding) Float(f float64, digits int) float64 {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return f
	}
	if scaled, sure := roundScaled(f, digits); sure && (mode == HalfUp || mode == HalfEven) {
		return float64(scaled) / float64(types.NarrowPow10[digits])
	}
	x, scale := shortestDecimal(f)
	if scale <= digits {
		return f
	}
	var buffer [32]byte
	text := types.AppendDecimal(buffer[:0], mode.Drop(x, scale-digits), 0)
	text = strconv.AppendInt(append(text, 'e'), int64(-digits), 10)
	rounded, _ := strconv.ParseFloat(string(text), 64)
	return rounded
}

// Floats is Float for the values that are not NULL.
func (mode Rounding) Floats(results, values []float64, digits int, valid vec.Bitmap) {
	toNearest := mode == HalfUp || mode == HalfEven
	for i, f := range values[:len(results)] {
		if scaled, sure := roundScaled(f, digits); sure && toNearest {
			results[i] = float64(scaled) / float64(types.NarrowPow10[digits])
		} else if !valid.IsNull(i) {
			results[i] = mode.Float(f, digits)
		}
	}
}

// shortestDecimal returns what f prints as, as an unscaled decimal whose scale may be of any size and sign.
func shortestDecimal(f float64) (x types.Int128, scale int) {
	const fraction = 16 // a double prints as at most 17 digits
	var buffer [32]byte
	mantissa, rest, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], f, 'e', -1, 64), []byte("e"))
	x, _ = types.ParseDecimal(types.Decimal(fraction+1, fraction), mantissa)
	exponent, _ := strconv.Atoi(string(rest))
	return x, fraction - exponent
}

// OfFloat converts the digits that f prints as, not its binary value, so that 1.005 rounds up to 1.01.
func OfFloat(f float64, from, to types.Type) (types.Int128, bool) {
	if scaled, sure := roundScaled(f, int(to.Scale)); sure && from == types.Double {
		x := types.Widen(scaled)
		return x, x.Fits(int(to.Precision))
	}
	var buffer [32]byte
	return types.ParseDecimal(to, types.AppendFloat(buffer[:0], from, f))
}

// roundScaled returns the whole number nearest to f * 10^scale, unless that is so near a tie that rounding errors could matter.
func roundScaled(f float64, scale int) (rounded int64, sure bool) {
	const (
		largest = 1e13
		// relativeError is more than those of the product and of the digits that f prints as.
		relativeError = 1e-15
	)
	if scale < 0 || scale > types.MaxNarrowPrecision {
		return 0, false
	}
	scaled := f * float64(types.NarrowPow10[scale])
	nearest := math.RoundToEven(scaled)
	return int64(nearest), math.Abs(scaled) < largest && math.Abs(scaled-nearest) < 0.5-relativeError*math.Abs(scaled)
}

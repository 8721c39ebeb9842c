package fn

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Decimals are computed in int64s whenever the declared types, or else the values in the batch, prove that nothing overflows.
// The proofs count bits: a magnitude of n means that no value lies outside -2^n to 2^n.

// narrowBits is the greatest magnitude that is sure to fit an int64.
const narrowBits = 62

// digitBits is the magnitude of a number of that many digits.
func digitBits(digits int) int { return (digits*3322 + 999) / 1000 }

// magnitude returns how many bits the largest of values needs, its sign aside.
func magnitude(values []int64) int {
	var seen int64
	rest := values
	for ; len(rest) >= 8; rest = rest[8:] {
		seen |= rest[0] | rest[1] | rest[2] | rest[3] | rest[4] | rest[5] | rest[6] | rest[7]
	}
	for _, n := range rest {
		seen |= n
	}
	if seen < 0 { // a negative value has hidden the others, which is rare enough to pay for a second pass
		seen = 0
		for _, n := range values {
			seen |= n ^ n>>63
		}
	}
	return bits.Len64(uint64(seen))
}

// magnitudeOf is the magnitude of v, whose narrow values are given.
func magnitudeOf(v *vec.Vector, values []int64) int {
	if v.IsConstant() && len(values) > 0 {
		values = values[:1]
	}
	return magnitude(values)
}

// roomToScale reports whether the values of v, times 10^shift, have at most the given magnitude.
func roomToScale(v *vec.Vector, values []int64, shift, most int) bool {
	return digitBits(int(v.Type.AsDecimal().Precision)+shift) <= most || magnitudeOf(v, values)+digitBits(shift) <= most
}

func multiplyAdd(results, values []int64, factor, addend int64) {
	for i, n := range values[:len(results)] {
		results[i] = n*factor + addend
	}
}

// dropDigits divides by 10^digits, rounding HALF_UP.
func dropDigits(results, values []int64, digits int) {
	unit := types.NarrowPow10[digits]
	for i, n := range values[:len(results)] {
		results[i] = divideRound(n, unit)
	}
}

func divideRound(n, by int64) int64 {
	size, divisor, sign := uint64(max(n, -n)), uint64(max(by, -by)), (n^by)>>63
	return int64((size+divisor/2)/divisor) ^ sign - sign
}

// enforcePrecision makes NULL the values of out that have too many digits for its type.
func enforcePrecision(out *vec.Vector, values []int64) {
	if out.Type.Precision > types.MaxNarrowPrecision {
		return
	}
	limit := types.NarrowPow10[out.Type.Precision]
	for i, n := range values {
		if n >= limit || n <= -limit {
			out.SetNull(i)
		}
	}
}

// decimals reads integers or unscaled decimals, in whichever width they are stored.
type decimals struct {
	narrow []int64
	wide   []types.Int128
}

func decimalsOf(v *vec.Vector) decimals {
	if narrow, ok := v.Narrow(); ok {
		return decimals{narrow: narrow}
	}
	return decimals{wide: v.Int128s()}
}

func (d *decimals) at(i int) types.Int128 {
	if d.wide != nil {
		return d.wide[i]
	}
	return types.Widen(d.narrow[i])
}

// fillDecimals is the general path of every decimal operation. A result that out's type cannot hold is NULL.
func fillDecimals(out *vec.Vector, compute func(i int) (types.Int128, bool)) {
	results := columnOf(out)
	for i := range out.Len() {
		var x types.Int128
		if !out.IsNull(i) {
			var ok bool
			if x, ok = compute(i); !ok || !x.Fits(int(out.Type.Precision)) {
				x = types.Int128{}
				out.SetNull(i)
			}
		}
		if results.wides != nil {
			results.wides[i] = x
		} else {
			results.ints[i] = int64(x.Lo)
		}
	}
}

// boundedDecimal is DECIMAL(precision, scale). Past 38 digits the scale gives way, but only down to six.
func boundedDecimal(precision, scale int) types.Type {
	if excess := precision - types.MaxPrecision; excess > 0 {
		return types.Decimal(types.MaxPrecision, max(scale-excess, min(scale, 6)))
	}
	return types.Decimal(max(precision, 1), scale)
}

// digitsOf gives the digits before and after the point that an operand brings. An integer constant has only its own.
func digitsOf(arg Arg) (whole, scale int) {
	t := arg.Type.AsDecimal()
	if arg.Type.IsInteger() && arg.Constant != nil {
		for whole = 1; !arg.Constant.Num.Fits(whole); {
			whole++
		}
		return whole, 0
	}
	return int(t.Precision - t.Scale), int(t.Scale)
}

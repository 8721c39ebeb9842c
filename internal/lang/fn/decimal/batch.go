// Package decimal holds the steps that casts, arithmetic and aggregates of decimals share.
//
// Decimals are computed in int64s whenever the declared types, or else the values in the batch, prove that nothing
// overflows. The proofs count bits: a magnitude of n means that no value lies outside -2^n to 2^n.
package decimal

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// NarrowBits is the greatest magnitude that is sure to fit an int64.
const NarrowBits = 62

// digitBits is the magnitude of a number of that many digits.
func digitBits(digits int) int {
	const bitsPerThousandDigits = 3322
	return (digits*bitsPerThousandDigits + 999) / 1000
}

// Magnitude returns how many bits the largest of values needs, its sign aside.
func Magnitude(values []int64) int {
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
			seen |= n ^ (n >> 63)
		}
	}
	return bits.Len64(uint64(seen))
}

// Vector reads integers or unscaled decimals, in whichever width they are stored.
type Vector struct {
	*vec.Vector
	// Values is nil if they are stored in 128 bits.
	Values []int64
	wide   []types.Int128
}

// Of views a vector of integers or decimals.
func Of(v *vec.Vector) Vector {
	if narrow, ok := v.Narrow(); ok {
		return Vector{Vector: v, Values: narrow}
	}
	return Vector{Vector: v, wide: v.Int128s()}
}

// IsNarrow reports whether v.Values holds the values.
func (v *Vector) IsNarrow() bool { return v.wide == nil }

// At returns row i.
func (v *Vector) At(i int) types.Int128 {
	if v.wide != nil {
		return v.wide[i]
	}
	return types.Widen(v.Values[i])
}

// Magnitude is that of the values of a narrow vector.
func (v *Vector) Magnitude() int {
	if v.IsConstant() && len(v.Values) > 0 {
		return Magnitude(v.Values[:1])
	}
	return Magnitude(v.Values)
}

// CanScale reports whether the values of a narrow vector, times 10^shift, have at most the given magnitude.
func (v *Vector) CanScale(shift, magnitude int) bool {
	declaredDigits := int(v.Type.AsDecimal().Precision)
	return digitBits(declaredDigits+shift) <= magnitude || v.Magnitude()+digitBits(shift) <= magnitude
}

// MultiplyAdd sets results to values * factor + addend.
func MultiplyAdd(results, values []int64, factor, addend int64) {
	for i, n := range values[:len(results)] {
		results[i] = n*factor + addend
	}
}

// DropDigits divides by 10^digits, rounding HALF_UP.
func DropDigits(results, values []int64, digits int) {
	unit := types.NarrowPow10[digits]
	for i, n := range values[:len(results)] {
		results[i] = DivideRound(n, unit)
	}
}

// DivideRound returns n / by, rounded HALF_UP.
func DivideRound(n, by int64) int64 {
	divisor := Size(by)
	return WithSign((Size(n)+divisor/2)/divisor, n^by)
}

// Size is n without its sign.
func Size(n int64) uint64 { return uint64(max(n, -n)) }

// WithSign negates size if sign is negative, with no branch.
func WithSign(size uint64, sign int64) int64 {
	mask := sign >> 63
	return (int64(size) ^ mask) - mask
}

// Fill is the general path of every decimal operation. A result that out's type cannot hold is NULL.
func Fill(out *vec.Vector, compute func(i int) (types.Int128, bool)) {
	result := func(i int) types.Int128 {
		if out.IsNull(i) {
			return types.Int128{}
		}
		x, ok := compute(i)
		if !ok || !x.Fits(int(out.Type.Precision)) {
			out.SetNull(i)
			return types.Int128{}
		}
		return x
	}
	if out.Layout() == types.Int128s {
		results := out.Int128s()
		for i := range results {
			results[i] = result(i)
		}
		return
	}
	results := out.Int64s()
	for i := range results {
		results[i] = int64(result(i).Lo)
	}
}

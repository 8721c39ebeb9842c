package types

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"strconv"
)

// NarrowPow10 holds the powers of ten that fit an int64.
var NarrowPow10 = [MaxNarrowPrecision + 1]int64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

var widePow10 = func() (powers [MaxPrecision + 1]Int128) {
	powers[0] = Widen(1)
	for i := 1; i < len(powers); i++ {
		powers[i] = powers[i-1].Mul(Widen(10))
	}
	return powers
}()

// Pow10 is 10 to the power n, for n from 0 to MaxPrecision.
func Pow10(n int) Int128 { return widePow10[n] }

// Sign returns -1, 0 or 1.
func (x Int128) Sign() int { return x.Compare(Int128{}) }

// Abs returns x without its sign.
func (x Int128) Abs() Int128 { return x.NegIf(x.Hi < 0) }

// NegIf returns -x if negate is set, else x.
func (x Int128) NegIf(negate bool) Int128 {
	if negate {
		return x.Neg()
	}
	return x
}

// Fits reports whether x has at most that many digits.
func (x Int128) Fits(precision int) bool {
	size := x.Abs()
	return size.Hi >= 0 && size.Less(widePow10[precision])
}

// Product returns x * y, which cannot overflow.
func Product(x, y int64) Int128 {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	correction := (x>>63)&y + (y>>63)&x // for reading negative factors as unsigned
	return Int128{lo, int64(hi) - correction}
}

// Mul returns x * y, wrapping on overflow.
func (x Int128) Mul(y Int128) Int128 {
	hi, lo := bits.Mul64(x.Lo, y.Lo)
	return Int128{lo, int64(hi) + x.Hi*int64(y.Lo) + int64(x.Lo)*y.Hi}
}

// MulExact returns x * y, and reports whether that fits 128 bits.
func (x Int128) MulExact(y Int128) (Int128, bool) {
	large, small := x.Abs(), y.Abs()
	if small.Hi != 0 {
		large, small = small, large
	}
	hi, lo := bits.Mul64(large.Lo, small.Lo)
	lost, cross := bits.Mul64(uint64(large.Hi), small.Lo)
	hi, carry := bits.Add64(hi, cross, 0)
	fits := small.Hi == 0 && lost == 0 && carry == 0 && int64(hi) >= 0
	return Int128{lo, int64(hi)}.NegIf(signsDiffer(x, y)), fits
}

func signsDiffer(x, y Int128) bool { return x.Hi^y.Hi < 0 }

// QuoRem returns x / y, cut toward zero, and a remainder with the sign of x. y must not be zero.
func (x Int128) QuoRem(y Int128) (quotient, remainder Int128) {
	quotient, remainder = quoRemPositive(x.Abs(), y.Abs())
	return quotient.NegIf(signsDiffer(x, y)), remainder.NegIf(x.Hi < 0)
}

func quoRemPositive(x, y Int128) (quotient, remainder Int128) {
	if y.Hi == 0 {
		var hi uint64
		carry := uint64(x.Hi)
		if carry >= y.Lo {
			hi, carry = carry/y.Lo, carry%y.Lo
		}
		lo, rest := bits.Div64(carry, x.Lo, y.Lo)
		return Int128{lo, int64(hi)}, Int128{Lo: rest}
	}
	// Dividing by the top 64 bits of y gives the quotient or one more, so one less is never too much.
	// Halving x keeps that division from overflowing.
	shift := uint(bits.LeadingZeros64(uint64(y.Hi)))
	topOfY := uint64(y.Hi)<<shift | y.Lo>>(64-shift)
	guess, _ := bits.Div64(uint64(x.Hi)>>1, uint64(x.Hi)<<63|x.Lo>>1, topOfY)
	quotient = Int128{Lo: max(guess>>(63-shift), 1) - 1}
	remainder = x.Sub(quotient.Mul(y))
	if remainder.Less(y) {
		return quotient, remainder
	}
	return quotient.Add(Widen(1)), remainder.Sub(y)
}

// DivRound returns x / y, with halves rounded away from zero (HALF_UP). y must not be zero.
func (x Int128) DivRound(y Int128) Int128 {
	divisor := y.Abs()
	quotient, remainder := quoRemPositive(x.Abs(), divisor)
	if !remainder.Less(divisor.Sub(remainder)) {
		quotient = quotient.Add(Widen(1))
	}
	return quotient.NegIf(signsDiffer(x, y))
}

// Rescale changes an unscaled decimal from one scale to another, rounding HALF_UP, and reports whether it fits 128 bits.
func (x Int128) Rescale(from, to int) (Int128, bool) {
	switch {
	case from == to:
		return x, true
	case from-to > MaxPrecision:
		return Int128{}, true
	case from > to:
		return x.DivRound(widePow10[from-to]), true
	case to-from > MaxPrecision:
		return x, x == Int128{}
	default:
		return x.MulExact(widePow10[to-from])
	}
}

// ScaledQuotient returns x * 10^shift / y rounded HALF_UP, and reports whether y is not zero and the result fits 128 bits.
func ScaledQuotient(x, y Int128, shift int) (Int128, bool) {
	if y == (Int128{}) {
		return y, false
	}
	numerator, numeratorFits := x.Rescale(0, max(shift, 0))
	denominator, denominatorFits := y.Rescale(0, max(-shift, 0))
	if numeratorFits && denominatorFits {
		return numerator.DivRound(denominator), true
	}
	return BigQuotient(x.Big(), y.Big(), shift)
}

// BigQuotient is ScaledQuotient for numbers of any size, which it may change. y must not be zero.
func BigQuotient(x, y *big.Int, shift int) (Int128, bool) {
	negative := x.Sign() != y.Sign()
	x.Abs(x).Mul(x, BigPow10(max(shift, 0)))
	y.Abs(y).Mul(y, BigPow10(max(-shift, 0)))
	x.Add(x, new(big.Int).Rsh(y, 1)) // half of the divisor makes the division round
	x.Quo(x, y)
	quotient, fits := FromBig(x)
	return quotient.NegIf(negative), fits
}

// BigPow10 is 10 to the power n.
func BigPow10(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// Big converts x to a number of any size.
func (x Int128) Big() *big.Int {
	n := big.NewInt(x.Hi)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(x.Lo))
}

// FromBig converts n, and reports whether it fits.
func FromBig(n *big.Int) (Int128, bool) {
	if n.BitLen() > 127 {
		return Int128{}, false
	}
	var raw [16]byte
	n.FillBytes(raw[:])
	size := Int128{Lo: binary.BigEndian.Uint64(raw[8:]), Hi: int64(binary.BigEndian.Uint64(raw[:]))}
	return size.NegIf(n.Sign() < 0), true
}

// Float64 returns the double nearest to the decimal whose unscaled value is x.
func (x Int128) Float64(scale int) float64 {
	const exactInDouble = 1 << doubleMantissaBits
	n, narrow := x.Narrow()
	if narrow && scale <= MaxNarrowPrecision && n > -exactInDouble && n < exactInDouble {
		return float64(n) / float64(NarrowPow10[scale]) // both are exact, so this rounds once
	}
	var buffer [48]byte
	f, _ := strconv.ParseFloat(borrow(AppendDecimal(buffer[:0], x, scale)), 64)
	return f
}

// AsDecimal is the DECIMAL type that holds every value of t, an integer or decimal type.
func (t Type) AsDecimal() Type {
	if t.Kind == KindDecimal {
		return t
	}
	return Decimal(integerDigits[t.Kind], 0)
}

var integerDigits = [...]int{KindVoid: 1, KindTinyInt: 3, KindSmallInt: 5, KindInt: 10, KindBigInt: 19}

// Wrap drops the bits of n that the integer type t lacks, as Java's casts do.
func (t Type) Wrap(n int64) int64 {
	spare := 64 - t.Bits()
	return n << spare >> spare
}

// Bits is the width of the integer type t.
func (t Type) Bits() uint { return 8 << (t.Kind - KindTinyInt) }

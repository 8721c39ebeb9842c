package types

import (
	"cmp"
	"math/bits"
)

// Int128 is a two's-complement integer, laid out as Arrow's decimal128.
type Int128 struct {
	Lo uint64
	Hi int64
}

// Widen converts an int64.
func Widen(x int64) Int128 { return Int128{uint64(x), x >> 63} }

// Narrow converts to an int64, and reports whether x fits one.
func (x Int128) Narrow() (int64, bool) { return int64(x.Lo), x.Hi == int64(x.Lo)>>63 }

// Add returns x + y, wrapping on overflow.
func (x Int128) Add(y Int128) Int128 {
	lo, carry := bits.Add64(x.Lo, y.Lo, 0)
	hi, _ := bits.Add64(uint64(x.Hi), uint64(y.Hi), carry)
	return Int128{lo, int64(hi)}
}

// AddExact returns x + y, and reports whether that fits 128 bits.
func (x Int128) AddExact(y Int128) (Int128, bool) {
	sum := x.Add(y)
	return sum, !signsDiffer(sum, x) || !signsDiffer(sum, y)
}

// Sub returns x - y, wrapping on overflow.
func (x Int128) Sub(y Int128) Int128 {
	lo, borrow := bits.Sub64(x.Lo, y.Lo, 0)
	hi, _ := bits.Sub64(uint64(x.Hi), uint64(y.Hi), borrow)
	return Int128{lo, int64(hi)}
}

// Neg returns -x.
func (x Int128) Neg() Int128 { return Int128{}.Sub(x) }

// Less reports whether x < y.
func (x Int128) Less(y Int128) bool { return x.Hi < y.Hi || x.Hi == y.Hi && x.Lo < y.Lo }

// Compare returns -1, 0 or 1 as x is below, equal to or above y.
func (x Int128) Compare(y Int128) int {
	if x.Hi != y.Hi {
		return cmp.Compare(x.Hi, y.Hi)
	}
	return cmp.Compare(x.Lo, y.Lo)
}

package fn

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
)

// castNumber converts a number to another number, or to BOOLEAN.
func castNumber(from, to types.Type) Code {
	switch {
	case from.IsFloating():
		return castFloat(from, to)
	case to == types.Boolean:
		return EachRow(func(r *Row) { r.SetBool(r.Wide(0).Sign() != 0) })
	case to.Kind == types.KindDecimal:
		return castToDecimal(from, to)
	case to.IsFloating():
		return EachBatch(exactToFloat)
	case from.Kind == types.KindDecimal:
		return EachRow(func(r *Row) {
			whole, _ := r.Wide(0).QuoRem(types.Pow10(int(from.Scale)))
			n, fits := whole.Narrow()
			r.SetIntOrNull(n, fits && to.Wrap(n) == n)
		})
	case from.Kind < to.Kind:
		return PassOn
	default:
		return Unary(to.Wrap)
	}
}

func castFloat(from, to types.Type) Code {
	switch {
	case to == types.Double:
		return PassOn
	case to == types.Float:
		return Unary(func(f float64) float64 { return float64(float32(f)) })
	case to == types.Boolean:
		return Unary(func(f float64) bool { return f != 0 })
	case to.IsInteger():
		return Unary(func(f float64) int64 { return JavaInteger(f, to) })
	default:
		return EachRow(func(r *Row) { r.SetWideOrNull(decimal.OfFloat(r.Float(0), from, to)) })
	}
}

// JavaInteger is Java's cast to the integer type t, which reaches the smaller types by way of INT.
func JavaInteger(f float64, t types.Type) int64 {
	if t != types.BigInt {
		f = min(max(f, math.MinInt32), math.MaxInt32)
	}
	return t.Wrap(JavaLong(f))
}

// JavaLong is Java's (long), which Go leaves to the processor when f is out of range.
func JavaLong(f float64) int64 {
	switch {
	case math.IsNaN(f):
		return 0
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	default:
		return int64(f)
	}
}

// A DOUBLE holds every whole number of this many digits or bits.
const (
	doubleDigits = 15
	doubleBits   = 53
)

// exactToFloat converts integers and decimals.
func exactToFloat(args []*vec.Vector, out *vec.Vector) {
	source := decimal.Of(args[0])
	scale := int(source.Type.Scale)
	results := out.Float64s()
	switch {
	case source.IsNarrow() && scale == 0:
		for i, n := range source.Values[:len(results)] {
			results[i] = float64(n)
		}
	case dividesExactly(&source):
		unit := float64(types.NarrowPow10[scale])
		for i, n := range source.Values[:len(results)] {
			results[i] = float64(n) / unit
		}
	default:
		for i := range results {
			if !out.IsNull(i) {
				results[i] = source.At(i).Float64(scale)
			}
		}
	}
	FitFloats(out)
}

// dividesExactly reports whether doubles hold both the unscaled values and their unit, so that a quotient is rounded once.
func dividesExactly(v *decimal.Vector) bool {
	if !v.IsNarrow() || v.Type.Scale > types.MaxNarrowPrecision {
		return false
	}
	return v.Type.Precision <= doubleDigits || v.Magnitude() <= doubleBits
}

// FitFloats rounds the values of a FLOAT vector to single precision. It leaves other vectors as they are.
func FitFloats(v *vec.Vector) {
	if v.Type.Kind != types.KindFloat {
		return
	}
	values := v.Float64s()
	for i, f := range values {
		values[i] = float64(float32(f))
	}
}

func castToDecimal(from, to types.Type) Code {
	digits := from.AsDecimal()
	shift := int(to.Scale) - int(digits.Scale)
	widens := shift >= 0 && to.Precision-to.Scale >= digits.Precision-digits.Scale
	if widens && types.Alike(from, to) {
		return PassOn
	}
	return EachBatch(func(args []*vec.Vector, out *vec.Vector) {
		source := decimal.Of(args[0])
		switch {
		case source.IsNarrow() && shift >= 0 && source.CanScale(shift, decimal.NarrowBits):
			results := out.ResetNarrow(out.Len())
			decimal.MultiplyAdd(results, source.Values, types.NarrowPow10[shift], 0)
			if !widens {
				enforcePrecision(out, results)
			}
		case source.IsNarrow() && shift < 0 && -shift <= types.MaxNarrowPrecision:
			results := out.ResetNarrow(out.Len())
			decimal.DropDigits(results, source.Values, -shift)
			enforcePrecision(out, results)
		default:
			decimal.Fill(out, func(i int) (types.Int128, bool) { return source.At(i).Rescale(int(digits.Scale), int(to.Scale)) })
		}
	})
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

package fn

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// castNumber converts a number to another number, or to BOOLEAN.
func castNumber(from, to types.Type) code {
	switch {
	case from.IsFloating():
		return castFloat(from, to)
	case to == types.Boolean:
		return eachRow(func(r *row) { r.setBool(r.wide(0).Sign() != 0) })
	case to.Kind == types.KindDecimal:
		return castToDecimal(from.AsDecimal(), to)
	case to.IsFloating():
		return eachBatch(exactToFloat)
	case from.Kind == types.KindDecimal:
		return eachRow(func(r *row) {
			whole, _ := r.wide(0).QuoRem(types.Pow10(int(from.Scale)))
			n, fits := whole.Narrow()
			r.setIntOrNull(n, fits && to.Wrap(n) == n)
		})
	case from.Kind < to.Kind:
		return passOn
	default:
		return unary(to.Wrap)
	}
}

func castFloat(from, to types.Type) code {
	switch {
	case to == types.Double:
		return passOn
	case to == types.Float:
		return unary(func(f float64) float64 { return float64(float32(f)) })
	case to == types.Boolean:
		return unary(func(f float64) bool { return f != 0 })
	case to.IsInteger():
		return unary(func(f float64) int64 { return javaInteger(f, to) })
	default:
		return eachRow(func(r *row) { r.setWideOrNull(decimalOfFloat(r.float(0), from, to)) })
	}
}

// javaInteger is Java's cast to the integer type t, which reaches the smaller types by way of INT.
func javaInteger(f float64, t types.Type) int64 {
	if t != types.BigInt {
		f = min(max(f, math.MinInt32), math.MaxInt32)
	}
	return t.Wrap(saturate(f))
}

// saturate is Java's (long), which Go leaves to the processor when f is out of range.
func saturate(f float64) int64 {
	switch {
	case f != f:
		return 0
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	default:
		return int64(f)
	}
}

// decimalOfFloat converts the digits that f prints as, not its binary value, so that 1.005 rounds up to 1.01.
func decimalOfFloat(f float64, from, to types.Type) (types.Int128, bool) {
	var buffer [32]byte
	if scaled, sure := roundScaled(f, int(to.Scale)); sure && from == types.Double {
		x := types.Widen(int64(scaled))
		return x, x.Fits(int(to.Precision))
	}
	return types.ParseDecimal(to, types.AppendFloat(buffer[:0], from, f))
}

// roundScaled returns the whole number nearest to f * 10^scale, unless that is so near a tie that rounding errors could matter.
func roundScaled(f float64, scale int) (rounded float64, sure bool) {
	if scale < 0 || scale > types.MaxNarrowPrecision {
		return 0, false
	}
	scaled := f * float64(types.NarrowPow10[scale])
	rounded = math.RoundToEven(scaled)
	return rounded, math.Abs(scaled) < 1e13 && math.Abs(scaled-rounded) < 0.49
}

// exactToFloat converts integers and decimals.
func exactToFloat(args []*vec.Vector, out *vec.Vector) {
	results, scale := out.Float64s(), int(args[0].Type.Scale)
	values, narrow := args[0].Narrow()
	switch {
	case narrow && scale == 0:
		for i, n := range values[:len(results)] {
			results[i] = float64(n)
		}
	case narrow && scale <= types.MaxNarrowPrecision && (args[0].Type.Precision <= 15 || magnitude(values) <= 53):
		unit := float64(types.NarrowPow10[scale])
		for i, n := range values[:len(results)] {
			results[i] = float64(n) / unit
		}
	default:
		source := decimalsOf(args[0])
		for i := range results {
			if !out.IsNull(i) {
				results[i] = source.at(i).Float64(scale)
			}
		}
	}
	fitFloats(out)
}

// fitFloats rounds the values of a FLOAT vector to single precision.
func fitFloats(v *vec.Vector) {
	if v.Type.Kind == types.KindFloat {
		values := v.Float64s()
		for i, f := range values {
			values[i] = float64(float32(f))
		}
	}
}

func castToDecimal(from, to types.Type) code {
	shift := int(to.Scale) - int(from.Scale)
	widens := shift >= 0 && to.Precision-to.Scale >= from.Precision-from.Scale
	return eachBatch(func(args []*vec.Vector, out *vec.Vector) {
		values, narrow := args[0].Narrow()
		switch {
		case widens && shift == 0 && args[0].Type.Kind == types.KindDecimal && from.Layout() == to.Layout():
			out.Slice(args[0], 0, out.Len())
		case narrow && shift >= 0 && roomToScale(args[0], values, shift, narrowBits):
			results := out.ResetNarrow(out.Len())
			multiplyAdd(results, values, types.NarrowPow10[shift], 0)
			if !widens {
				enforcePrecision(out, results)
			}
		case narrow && shift < 0 && -shift <= types.MaxNarrowPrecision:
			results := out.ResetNarrow(out.Len())
			dropDigits(results, values, -shift)
			enforcePrecision(out, results)
		default:
			source := decimalsOf(args[0])
			fillDecimals(out, func(i int) (types.Int128, bool) { return source.at(i).Rescale(int(from.Scale), int(to.Scale)) })
		}
	})
}

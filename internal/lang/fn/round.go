package fn

import (
	"bytes"
	"context"
	"math"
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func roundingFunctions() []*Function {
	return []*Function{{
		Name:   "round",
		ID:     Round,
		Doc:    "round(a[, digits]) rounds to that many digits after the point, or before it if negative. Halves go away from zero.",
		Scalar: takes(aNumber).optional(anInt).then(halfUp.bind),
	}, {
		Name:   "bround",
		Doc:    "bround(a[, digits]) is round, except that halves go to the even neighbour.",
		Scalar: takes(aNumber).optional(anInt).then(halfEven.bind),
	}, {
		Name: "trunc",
		Doc: "trunc(a[, digits]) cuts a number toward zero. trunc(date, unit) is the first day of a date's year (YYYY, YY, YEAR), " +
			"quarter (Q, QUARTER) or month (MM, MON, MONTH), as a string.",
		Traits: SeesNulls, // NULL digits are none
		Scalar: nullIfFirstIs(overloads(
			takes(only("a number", types.Type.IsNumeric, types.Double)).optional(anInteger).then(towardZero.bind),
			takes(aDate, aString).returns(types.String, eachRow(truncateDate)))),
	}, {
		Name:   "floor",
		ID:     Floor,
		Doc:    "floor(a) is the greatest whole number that is not above a.",
		Scalar: takes(aNumber).then(func(call Call) (*Scalar, error) { return toWhole(call, downward, math.Floor) }),
	}, {
		Name:    "ceil",
		ID:      Ceil,
		Aliases: []string{"ceiling"},
		Doc:     "ceil(a) is the least whole number that is not below a.",
		Scalar:  takes(aNumber).then(func(call Call) (*Scalar, error) { return toWhole(call, upward, math.Ceil) }),
	}}
}

func nullIfFirstIs(bind binder) binder {
	return func(call Call) (*Scalar, error) {
		bound, err := bind(call)
		if err != nil {
			return nil, err
		}
		return &Scalar{bound.Signature, func() Kernel {
			kernel := bound.NewKernel()
			return KernelFunc(func(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
				out.AddNulls(args[0])
				return kernel.Eval(ctx, args, out)
			})
		}}, nil
	}
}

type rounding int

const (
	halfUp rounding = iota
	halfEven
	towardZero
	downward
	upward
)

// drop removes that many digits from the end of x.
func (mode rounding) drop(x types.Int128, digits int) types.Int128 {
	if digits > types.MaxPrecision {
		return types.Int128{}
	}
	unit := types.Pow10(digits)
	quotient, remainder := x.QuoRem(unit)
	half := remainder.Abs().Compare(unit.Sub(remainder.Abs()))
	away := [...]bool{
		halfUp:   half >= 0,
		halfEven: half > 0 || half == 0 && quotient.Lo&1 == 1,
		downward: remainder.Sign() < 0,
		upward:   remainder.Sign() > 0,
	}[mode]
	return quotient.Add(types.Widen(int64(vec.Bit(away) * x.Sign())))
}

// exact rounds an unscaled decimal to that many digits, and gives it the scale `to`.
func (mode rounding) exact(x types.Int128, from, digits, to int) (types.Int128, bool) {
	if digits < from {
		x, from = mode.drop(x, from-digits), digits
	}
	return x.Rescale(from, to)
}

// float rounds the digits that f prints as, not its binary value.
func (mode rounding) float(f float64, digits int) float64 {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return f
	}
	if scaled, sure := roundScaled(f, digits); sure && mode <= halfEven {
		return float64(int64(scaled)) / float64(types.NarrowPow10[digits])
	}
	const fraction = 16 // a double prints as at most 17 digits
	var buffer [32]byte
	mantissa, rest, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], f, 'e', -1, 64), []byte("e"))
	x, _ := types.ParseDecimal(types.Decimal(fraction+1, fraction), mantissa)
	exponent, _ := strconv.Atoi(asText(rest))
	if fraction-exponent <= digits {
		return f
	}
	text := append(types.AppendDecimal(buffer[:0], mode.drop(x, fraction-exponent-digits), 0), 'e')
	rounded, _ := strconv.ParseFloat(asText(strconv.AppendInt(text, int64(-digits), 10)), 64)
	return rounded
}

// digitsArgument stops at more digits than any type has, so that sums of digits cannot overflow.
func digitsArgument(n int64) int { return int(min(max(n, -400), 400)) }

func (mode rounding) bind(call Call) (*Scalar, error) {
	t := call.Args[0].Type
	switch {
	case t.IsFloating():
		return call.gives(t, eachRow(func(r *row) {
			rounded := mode.float(r.float(0), digitsArgument(r.intOr(1, 0)))
			if t == types.Float {
				rounded = float64(float32(rounded))
			}
			r.setFloat(rounded)
		}))
	case t.IsInteger():
		return call.gives(t, eachRow(func(r *row) {
			rounded, _ := mode.exact(r.wide(0), 0, digitsArgument(r.intOr(1, 0)), 0)
			r.setInt(t.Wrap(int64(rounded.Lo)))
		}))
	}
	digits, constant := 0, len(call.Args) == 1 || call.Args[1].Constant != nil
	if !constant {
		digits = int(t.Scale)
	} else if len(call.Args) > 1 {
		digits = digitsArgument(call.Args[1].Constant.Int())
	}
	scale := min(max(digits, 0), types.MaxPrecision)
	whole := int(t.Precision-t.Scale) + vec.Bit(digits < int(t.Scale) || !constant)
	result := types.Decimal(min(max(whole+scale, 1), types.MaxPrecision), scale)
	if constant && mode == halfUp && digits == scale {
		return call.gives(result, castToDecimal(t, result))
	}
	return call.gives(result, eachRow(func(r *row) {
		r.setDecimal(mode.exact(r.wide(0), int(t.Scale), digitsArgument(r.intOr(1, 0)), scale))
	}))
}

func toWhole(call Call, mode rounding, float func(float64) float64) (*Scalar, error) {
	switch t := call.Args[0].Type; {
	case t.IsInteger():
		return call.gives(types.BigInt, passOn)
	case t.IsFloating():
		return call.gives(types.BigInt, unary(func(f float64) int64 { return saturate(float(f)) }))
	default:
		result := types.Decimal(min(int(t.Precision-t.Scale)+1, types.MaxPrecision), 0)
		return call.gives(result, eachRow(func(r *row) { r.setDecimal(mode.drop(r.wide(0), int(t.Scale)), true) }))
	}
}

package numeric

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/datetime"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func roundingFunctions() []*fn.Function {
	onlyNumber := param.Only("a number", types.Type.IsNumeric, types.Double)
	return []*fn.Function{{
		Name:   "round",
		ID:     fn.Round,
		Doc:    "round(a[, digits]) rounds to that many digits after the point, or before it if negative. Halves go away from zero.",
		Scalar: fn.Takes(param.Number).Optional(param.Int).Then(rounder(decimal.HalfUp)),
	}, {
		Name:   "bround",
		Doc:    "bround(a[, digits]) is round, except that halves go to the even neighbour.",
		Scalar: fn.Takes(param.Number).Optional(param.Int).Then(rounder(decimal.HalfEven)),
	}, {
		Name: "trunc",
		Doc: "trunc(a[, digits]) cuts a number toward zero. trunc(date, unit) is the first day of a date's year (YYYY, YY, YEAR), " +
			"quarter (Q, QUARTER) or month (MM, MON, MONTH), as a string.",
		Traits: fn.SeesNulls, // NULL digits are none
		Scalar: fn.Overloads(
			fn.Takes(onlyNumber).Optional(param.AnyInteger).Then(rounder(decimal.TowardZero)),
			fn.Takes(param.Date, param.String).Returns(types.String, fn.EachRow(datetime.Truncate))),
	}, {
		Name:   "floor",
		ID:     fn.Floor,
		Doc:    "floor(a) is the greatest whole number that is not above a.",
		Scalar: fn.Takes(param.Number).Then(toWhole(decimal.Downward, math.Floor)),
	}, {
		Name:    "ceil",
		ID:      fn.Ceil,
		Aliases: []string{"ceiling"},
		Doc:     "ceil(a) is the least whole number that is not below a.",
		Scalar:  fn.Takes(param.Number).Then(toWhole(decimal.Upward, math.Ceil)),
	}}
}

// rounder binds a function of a number and, perhaps, how many digits to keep.
func rounder(mode decimal.Rounding) fn.Binder {
	return func(call fn.Call) (*fn.Scalar, error) {
		t := call.Args[0].Type
		digits, constant := constantDigits(call)
		switch {
		case t == types.Double && constant:
			return call.Gives(t, fn.EachBatch(func(args []*vec.Vector, out *vec.Vector) {
				out.AddNulls(args[0])
				mode.Floats(out.Float64s(), args[0].Float64s(), digits, out.Validity())
			}))
		case t.IsFloating():
			return call.Gives(t, withDigits(func(r *fn.Row, digits int) {
				rounded := mode.Float(r.Float(0), digits)
				if t == types.Float {
					rounded = float64(float32(rounded))
				}
				r.SetFloat(rounded)
			}))
		case t.IsInteger():
			return call.Gives(t, withDigits(func(r *fn.Row, digits int) {
				rounded, _ := mode.Exact(r.Wide(0), 0, digits, 0)
				r.SetInt(t.Wrap(int64(rounded.Lo)))
			}))
		default:
			return roundDecimal(call, mode)
		}
	}
}

// withDigits passes on the NULLs of the first argument itself, because trunc sees them.
func withDigits(round func(r *fn.Row, digits int)) fn.Code {
	return fn.EachRow(func(r *fn.Row) {
		if r.IsNull(0) {
			r.SetNull()
			return
		}
		round(r, clampDigits(r.IntOr(1, 0)))
	})
}

// clampDigits stops at more digits than any type has, so that sums of digits cannot overflow.
func clampDigits(n int64) int {
	const beyondAnyType = 400
	return int(min(max(n, -beyondAnyType), beyondAnyType))
}

// constantDigits returns how many digits a call keeps, if that is the same for all rows.
func constantDigits(call fn.Call) (digits int, constant bool) {
	switch {
	case len(call.Args) == 1:
		return 0, true
	case call.Args[1].Constant == nil:
		return 0, false
	default:
		return clampDigits(call.Args[1].Constant.Int()), true
	}
}

func roundDecimal(call fn.Call, mode decimal.Rounding) (*fn.Scalar, error) {
	t := call.Args[0].Type
	digits, constant := constantDigits(call)
	if !constant {
		digits = int(t.Scale)
	}
	whole := int(t.Precision - t.Scale)
	if digits < int(t.Scale) || !constant {
		whole++ // for a carry
	}
	scale := min(max(digits, 0), types.MaxPrecision)
	result := types.Decimal(min(max(whole+scale, 1), types.MaxPrecision), scale)
	if constant && mode == decimal.HalfUp && digits == scale {
		return call.Gives(result, fn.Conversion(t, result))
	}
	return call.Gives(result, withDigits(func(r *fn.Row, digits int) {
		r.SetDecimalOrNull(mode.Exact(r.Wide(0), int(t.Scale), digits, scale))
	}))
}

// toWhole binds floor or ceil.
func toWhole(mode decimal.Rounding, roundFloat func(float64) float64) fn.Binder {
	return func(call fn.Call) (*fn.Scalar, error) {
		t := call.Args[0].Type
		switch {
		case t.IsInteger():
			return call.Gives(types.BigInt, fn.PassOn)
		case t.IsFloating():
			return call.Gives(types.BigInt, fn.Unary(func(f float64) int64 { return fn.JavaLong(roundFloat(f)) }))
		default:
			result := types.Decimal(min(int(t.Precision-t.Scale)+1, types.MaxPrecision), 0)
			return call.Gives(result, fn.EachRow(func(r *fn.Row) { r.SetDecimalOrNull(mode.Drop(r.Wide(0), int(t.Scale)), true) }))
		}
	}
}

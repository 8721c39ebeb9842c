package arithmetic

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

var signed = param.Param{
	Wants:   "a number or an interval",
	Accepts: func(t types.Type) bool { return param.IsNumberOrText(t) || t.IsInterval() },
	To:      types.Double,
	Keeps:   func(t types.Type) bool { return t.IsNumeric() || t.IsInterval() },
}

func bindPositive(call fn.Call) (*fn.Scalar, error) { return call.Gives(call.Args[0].Type, fn.PassOn) }

func bindNegative(call fn.Call) (*fn.Scalar, error) {
	t := call.Args[0].Type
	switch {
	case t == types.DayTime:
		return call.Gives(t, fn.Unary(func(x types.Int128) types.Int128 { return types.Seconds(-x.Hi, -int64(x.Lo)) }))
	case t.IsFloating():
		return call.Gives(t, fn.Unary(func(f float64) float64 { return -f }))
	default:
		negate := func(results, values []int64) { decimal.MultiplyAdd(results, values, -1, 0) }
		return call.Gives(t, changeSigns(negate, types.Int128.Neg))
	}
}

func bindAbs(call fn.Call) (*fn.Scalar, error) {
	t := call.Args[0].Type
	switch {
	case t.IsFloating():
		return call.Gives(types.Double, fn.Unary(math.Abs))
	case t.Kind < types.KindInt:
		return call.Gives(types.Int, changeSigns(dropSigns, types.Int128.Abs))
	default:
		return call.Gives(t, changeSigns(dropSigns, types.Int128.Abs))
	}
}

func dropSigns(results, values []int64) {
	for i, n := range values[:len(results)] {
		results[i] = max(n, -n)
	}
}

// changeSigns is the code for integers and decimals, given a loop for those in int64s and a function for wider ones.
func changeSigns(narrow func(results, values []int64), wide func(types.Int128) types.Int128) fn.Code {
	return fn.EachBatch(func(args []*vec.Vector, out *vec.Vector) {
		source := decimal.Of(args[0])
		if source.IsNarrow() && (out.Layout() == types.Int64s || source.Magnitude() <= decimal.NarrowBits) {
			narrow(out.ResetNarrow(out.Len()), source.Values)
			fitIntegers(out)
			return
		}
		decimal.Fill(out, func(i int) (types.Int128, bool) { return wide(source.At(i)), true })
	})
}

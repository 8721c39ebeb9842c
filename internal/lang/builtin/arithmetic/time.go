package arithmetic

import (
	"context"
	"errors"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// timeSum binds the addition of an interval if sign is 1, and its subtraction if sign is -1.
func timeSum(sign int64) fn.Binder {
	date := param.Exactly("a date", types.Date)
	addCounts := fn.Binary(func(a, b int64) int64 { return a + sign*b })
	addSeconds := fn.Binary(func(a, b types.Int128) types.Int128 { return shiftTime(a, b, sign) })
	addMonthsToDate := fn.Binary(func(days, months int64) int64 { return types.AddMonths(days, sign*months) })
	addMonthsToTimestamp := fn.Binary(func(t types.Int128, months int64) types.Int128 {
		t.Hi += (types.AddMonths(t.Days(), sign*months) - t.Days()) * types.SecondsPerDay
		return t
	})
	return onlyForTimes(fn.Overloads(
		fn.Takes(date, param.AnyInteger).Returns(types.Date, addCounts),
		fn.Takes(date, param.YearMonth).Returns(types.Date, addMonthsToDate),
		fn.Takes(param.YearMonth, param.YearMonth).Returns(types.YearMonth, addCounts),
		fn.Takes(param.DayTime, param.DayTime).Returns(types.DayTime, addSeconds),
		fn.Takes(param.Timestamp, param.DayTime).Returns(types.Timestamp, addSeconds),
		fn.Takes(param.Timestamp, param.YearMonth).Returns(types.Timestamp, addMonthsToTimestamp),
	))
}

func timeDifference() fn.Binder {
	difference := fn.Binary(func(a, b types.Int128) types.Int128 { return shiftTime(a, b, -1) })
	return onlyForTimes(fn.Takes(param.Temporal, param.Temporal).Returns(types.DayTime, difference))
}

func shiftTime(t, by types.Int128, sign int64) types.Int128 {
	return types.Seconds(t.Hi+sign*by.Hi, int64(t.Lo)+sign*int64(by.Lo))
}

var errNoTime = errors.New("no operand is a time or an interval")

// onlyForTimes keeps a bare NULL, which every parameter accepts, from turning NULL + 1 into a date.
func onlyForTimes(bind fn.Binder) fn.Binder {
	isTime := func(arg fn.Arg) bool { return arg.Type.IsTemporal() || arg.Type.IsInterval() }
	return func(call fn.Call) (*fn.Scalar, error) {
		if !slices.ContainsFunc(call.Args, isTime) {
			return nil, errNoTime
		}
		return bind(call)
	}
}

// swapped binds a function of two arguments with them exchanged.
func swapped(bind fn.Binder) fn.Binder {
	return fn.Takes(param.Any, param.Any).Then(func(call fn.Call) (*fn.Scalar, error) {
		slices.Reverse(call.Args)
		bound, err := bind(call)
		if err != nil {
			return nil, err
		}
		slices.Reverse(bound.Params)
		newKernel := func() fn.Kernel { return &swappedKernel{Kernel: bound.NewKernel()} }
		return &fn.Scalar{Signature: bound.Signature, NewKernel: newKernel}, nil
	})
}

type swappedKernel struct {
	fn.Kernel
	args [2]*vec.Vector
}

func (k *swappedKernel) Eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	k.args = [2]*vec.Vector{args[1], args[0]}
	return k.Kernel.Eval(ctx, k.args[:], out)
}

package fn

import (
	"context"
	"errors"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

var (
	aYearMonth = exactly("a year-month interval", types.YearMonth)
	aDayTime   = exactly("a day-time interval", types.DayTime)
	aTrueDate  = exactly("a date", types.Date)
	aTrueTime  = param{wants: "a date or a timestamp", accepts: types.Type.IsTemporal, to: types.Timestamp}
)

// timeSum binds the addition of an interval if sign is 1, and its subtraction if sign is -1.
func timeSum(sign int64) binder {
	addCounts := dyadic(func(a, b int64) int64 { return a + sign*b })
	addSeconds := dyadic(func(a, b types.Int128) types.Int128 { return shiftTime(a, b, sign) })
	return onlyForTimes(overloads(
		takes(aTrueDate, anInteger).returns(types.Date, addCounts),
		takes(aTrueDate, aYearMonth).returns(types.Date, dyadic(func(days, months int64) int64 {
			return types.AddMonths(days, sign*months)
		})),
		takes(aYearMonth, aYearMonth).returns(types.YearMonth, addCounts),
		takes(aDayTime, aDayTime).returns(types.DayTime, addSeconds),
		takes(aTimestamp, aDayTime).returns(types.Timestamp, addSeconds),
		takes(aTimestamp, aYearMonth).returns(types.Timestamp, dyadic(func(t types.Int128, months int64) types.Int128 {
			t.Hi += (types.AddMonths(t.Days(), sign*months) - t.Days()) * types.SecondsPerDay
			return t
		})),
	))
}

var timeDifference = onlyForTimes(takes(aTrueTime, aTrueTime).returns(types.DayTime, dyadic(func(a, b types.Int128) types.Int128 {
	return shiftTime(a, b, -1)
})))

func shiftTime(t, by types.Int128, sign int64) types.Int128 {
	return types.Seconds(t.Hi+sign*by.Hi, int64(t.Lo)+sign*int64(by.Lo))
}

// onlyForTimes keeps a bare NULL, which every parameter accepts, from turning NULL + 1 into a date.
func onlyForTimes(bind binder) binder {
	return func(call Call) (*Scalar, error) {
		if !slices.ContainsFunc(call.Args, func(arg Arg) bool { return arg.Type.IsTemporal() || arg.Type.IsInterval() }) {
			return nil, errNoTime
		}
		return bind(call)
	}
}

var errNoTime = errors.New("no operand is a time or an interval")

// swapped binds a function of two arguments with them exchanged.
func swapped(bind binder) binder {
	return takes(anything, anything).then(func(call Call) (*Scalar, error) {
		slices.Reverse(call.Args)
		bound, err := bind(call)
		if err != nil {
			return nil, err
		}
		slices.Reverse(bound.Params)
		return &Scalar{bound.Signature, func() Kernel {
			kernel, exchanged := bound.NewKernel(), make([]*vec.Vector, 2)
			return KernelFunc(func(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
				exchanged[0], exchanged[1] = args[1], args[0]
				return kernel.Eval(ctx, exchanged, out)
			})
		}}, nil
	})
}

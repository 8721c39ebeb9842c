package datetime

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// BindInterval binds INTERVAL (amount) unit, for the amount and the unit's name.
func BindInterval(call fn.Call) (*fn.Scalar, error) {
	inBillionths := types.Decimal(21, 9)
	amount := param.Param{Wants: "a number", Accepts: param.IsNumberOrText, To: inBillionths}
	return fn.Takes(amount, param.String).Then(bindUnit)(call)
}

func bindUnit(call fn.Call) (*fn.Scalar, error) {
	switch call.Args[1].Constant.Str {
	case "year":
		return call.Gives(types.YearMonth, monthsInterval(monthsPerYear))
	case "month":
		return call.Gives(types.YearMonth, monthsInterval(1))
	case "day":
		return call.Gives(types.DayTime, secondsInterval(types.SecondsPerDay))
	case "hour":
		return call.Gives(types.DayTime, secondsInterval(types.SecondsPerHour))
	case "minute":
		return call.Gives(types.DayTime, secondsInterval(types.SecondsPerMinute))
	default:
		return call.Gives(types.DayTime, secondsInterval(1))
	}
}

func splitAmount(r *fn.Row) (whole, billionths int64) {
	quotient, remainder := r.Wide(0).QuoRem(types.Widen(types.NanosPerSecond))
	return int64(quotient.Lo), int64(remainder.Lo)
}

func monthsInterval(monthsPerUnit int64) fn.Code {
	return fn.EachRow(func(r *fn.Row) {
		whole, billionths := splitAmount(r)
		months := whole * monthsPerUnit
		r.SetIntOrNull(months, billionths == 0 && months == types.Int.Wrap(months))
	})
}

func secondsInterval(secondsPerUnit int64) fn.Code {
	return fn.EachRow(func(r *fn.Row) {
		whole, billionths := splitAmount(r)
		// Only seconds may have a fraction.
		r.SetWideOrNull(types.Seconds(whole*secondsPerUnit, billionths), billionths == 0 || secondsPerUnit == 1)
	})
}

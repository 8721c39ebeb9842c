package datetime

import (
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

const (
	monthsPerQuarter = 3
	monthsPerYear    = 12
)

// floorFunctions starts with those that `floor(timestamp TO unit)` calls.
func floorFunctions() []*fn.Function {
	return []*fn.Function{
		floor("year", floorToMonths(monthsPerYear)),
		floor("quarter", floorToMonths(monthsPerQuarter)),
		floor("month", floorToMonths(1)),
		floor("week", floorToMonday),
		floor("day", floorToSeconds(types.SecondsPerDay)),
		floor("hour", floorToSeconds(types.SecondsPerHour)),
		floor("minute", floorToSeconds(types.SecondsPerMinute)),
		floor("second", floorToSeconds(1)),
		{
			Name: "tumbling_window",
			Doc: "tumbling_window(timestamp, interval[, origin]) is the start of the window of that length which holds a timestamp. " +
				"One window starts at the origin, by default 1970-01-01.",
			Scalar: fn.Takes(param.Timestamp, param.DayTime).Optional(param.Timestamp).
				Returns(types.Timestamp, fn.EachRow(tumblingWindow)),
		},
	}
}

func floor(unit string, start func(types.Int128) types.Int128) *fn.Function {
	return &fn.Function{
		Name:   "floor_" + unit,
		Doc:    "floor_" + unit + "(timestamp) is the start of a timestamp's " + unit + ".",
		Scalar: fn.Takes(param.Timestamp).Returns(types.Timestamp, fn.Unary(start)),
	}
}

func floorToMonths(months int) func(types.Int128) types.Int128 {
	return func(t types.Int128) types.Int128 { return types.Midnight(startOfPeriod(t.Days(), months)) }
}

func floorToSeconds(seconds int64) func(types.Int128) types.Int128 {
	return func(t types.Int128) types.Int128 { return types.Int128{Hi: t.Hi - t.SecondOfDay()%seconds} }
}

func floorToMonday(t types.Int128) types.Int128 {
	sinceMonday := int64(types.Weekday(t.Days() - 1))
	return types.Midnight(t.Days() - sinceMonday)
}

// startOfPeriod is the first day of the period of that many months that holds a date.
func startOfPeriod(days int64, months int) int64 {
	year, month, _ := types.CivilFromDays(days)
	return types.DaysFromCivil(year, month-(month-1)%months, 1)
}

// Truncate is trunc(date, unit), which shares its name with the function that cuts numbers.
func Truncate(r *fn.Row) {
	months := monthsIn(r.TextOr(1, ""))
	if r.IsNull(0) || months == 0 {
		r.SetNull()
		return
	}
	setDateText(r, startOfPeriod(r.Int(0), months))
}

func monthsIn(unit string) int {
	switch strings.ToUpper(unit) {
	case "MM", "MON", "MONTH":
		return 1
	case "Q", "QUARTER":
		return monthsPerQuarter
	case "YY", "YYYY", "YEAR":
		return monthsPerYear
	default:
		return 0
	}
}

// tumblingWindow counts in milliseconds, as Hive does.
func tumblingWindow(r *fn.Row) {
	length := epochMillis(r.Wide(1))
	if length <= 0 {
		r.Failf("wants an interval of at least a millisecond")
		return
	}
	var origin int64
	if r.Has(2) {
		origin = epochMillis(r.Wide(2))
	}
	millis := epochMillis(r.Wide(0))
	_, intoWindow := types.FloorDiv(millis-origin, length)
	r.SetWide(types.TimestampOf(time.UnixMilli(millis - intoWindow).UTC()))
}

func epochMillis(t types.Int128) int64 { return t.Time().UnixMilli() }

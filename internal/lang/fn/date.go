package fn

import (
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
)

func dateFunctions() []*Function {
	return append(floorFunctions(), []*Function{{
		Name:   "year",
		ID:     Year,
		Traits: Monotonic,
		Doc:    "year(date) is the year of a date, or the whole years of an interval.",
		Scalar: overloads(
			takes(aYearMonth).returns(types.Int, unary(func(months int64) int64 { return months / 12 })),
			takes(aDate).returns(types.Int, eachBatch(years))),
	}, {
		Name:   "quarter",
		ID:     Quarter,
		Doc:    "quarter(date) is the quarter of a date, from 1 to 4.",
		Scalar: datePart(func(days int64) int { return (monthOf(days) + 2) / 3 }),
	}, {
		Name: "month",
		ID:   Month,
		Doc:  "month(date) is the month of a date, from 1 to 12, or the months of an interval beyond its years.",
		Scalar: overloads(
			takes(aYearMonth).returns(types.Int, unary(func(months int64) int64 { return months % 12 })),
			datePart(monthOf)),
	}, {
		Name:    "day",
		ID:      Day,
		Aliases: []string{"dayofmonth"},
		Doc:     "day(date) is the day of the month, or the whole days of an interval.",
		Scalar:  overloads(intervalPart(types.SecondsPerDay, 1<<31), datePart(dayOf)),
	}, {
		Name:   "dayofweek",
		ID:     DayOfWeek,
		Doc:    "dayofweek(date) is 1 for a Sunday, up to 7 for a Saturday.",
		Scalar: datePart(func(days int64) int { return int(weekdayOf(days)) + 1 }),
	}, {
		Name: "weekofyear",
		ID:   WeekOfYear,
		Doc:  "weekofyear(date) is the ISO week: weeks start on Monday, and the first has four days or more.",
		Scalar: datePart(func(days int64) int {
			_, week := midnight(days).Time().ISOWeek()
			return week
		}),
	}, {
		Name:   "hour",
		ID:     Hour,
		Doc:    "hour(timestamp) is the hour of a timestamp or an interval, from 0 to 23.",
		Scalar: clockPart(3600, 24),
	}, {
		Name:   "minute",
		ID:     Minute,
		Doc:    "minute(timestamp) is the minute of a timestamp or an interval.",
		Scalar: clockPart(60, 60),
	}, {
		Name:   "second",
		ID:     Second,
		Doc:    "second(timestamp) is the whole seconds of a timestamp's or an interval's minute.",
		Scalar: clockPart(1, 60),
	}, {
		Name:   "to_date",
		ID:     ToDate,
		Traits: Monotonic,
		Doc:    "to_date(timestamp) is the date of a timestamp or a string.",
		Scalar: takes(aDate).returns(types.Date, passOn),
	}, {
		Name:   "date_add",
		ID:     DateAdd,
		Doc:    "date_add(date, days) is the date that many days later.",
		Scalar: takes(aDate, anInt).returns(types.Date, loopOver(neverNull(add[int64]))),
	}, {
		Name:   "date_sub",
		ID:     DateSub,
		Doc:    "date_sub(date, days) is the date that many days earlier.",
		Scalar: takes(aDate, anInt).returns(types.Date, loopOver(neverNull(subtract[int64]))),
	}, {
		Name:   "datediff",
		ID:     DateDiff,
		Doc:    "datediff(end, start) counts the days from one date to another.",
		Scalar: takes(aDate, aDate).returns(types.Int, loopOver(neverNull(subtract[int64]))),
	}, {
		Name: "add_months",
		Doc:  "add_months(date, n[, pattern]) is the date n months later, as a string. A month's last day stays a last day.",
		Scalar: takes(aTimestamp, anInt).optional(aString).returns(types.String,
			withPatternOr(2, "yyyy-MM-dd", javatime.Compile, formatting(addMonths))),
	}, {
		Name: "months_between",
		Doc: "months_between(end, start[, round]) counts the months between two times, taking 31 days for a part of one. " +
			"It is rounded to 8 digits unless round is false.",
		Scalar: takes(aTimestamp, aTimestamp).optional(aBoolean).returns(types.Double, eachRow(monthsBetween)),
	}, {
		Name:   "last_day",
		ID:     LastDay,
		Doc:    "last_day(date) is the last day of a date's month, as a string.",
		Scalar: takes(aDate).returns(types.String, eachRow(func(r *row) { setDateText(r, lastDay(r.int(0))) })),
	}, {
		Name:   "next_day",
		Doc:    "next_day(date, weekday) is the first later date on a weekday such as 'TU', 'Tue' or 'Tuesday', as a string.",
		Scalar: takes(aDate, aString).returns(types.String, eachRow(nextDay)),
	}}...)
}

func years(args []*vec.Vector, out *vec.Vector) {
	results := out.Int64s()
	for i, days := range args[0].Int64s()[:len(results)] {
		results[i] = int64(types.YearFromDays(days))
	}
}

func datePart(part func(days int64) int) binder {
	return takes(aDate).returns(types.Int, unary(func(days int64) int64 { return int64(part(days)) }))
}

// intervalPart counts units of that many seconds in a day-time interval, modulo limit.
func intervalPart(unit, limit int64) binder {
	return takes(aDayTime).returns(types.Int, unary(func(t types.Int128) int64 {
		return (t.Hi + int64(vec.Bit(t.Hi < 0 && t.Lo > 0))) / unit % limit
	}))
}

func clockPart(unit, limit int64) binder {
	part := func(t types.Int128) int64 { return secondOfDay(t) / unit % limit }
	return overloads(
		intervalPart(unit, limit),
		takes(only("a string", types.Type.IsText, types.String)).returns(types.Int, eachRow(func(r *row) {
			t, ok := types.ParseTimestamp(r.bytes(0))
			if !ok && strings.Contains(r.text(0), ":") { // a time of day alone
				t, ok = types.ParseTimestamp(append(append(r.buffer(), "1970-01-01 "...), r.bytes(0)...))
			}
			r.setIntOrNull(part(t), ok)
		})),
		takes(aTimestamp).returns(types.Int, unary(part)))
}

func secondOfDay(t types.Int128) int64 { return t.Hi - t.Days()*types.SecondsPerDay }

func midnight(days int64) types.Int128 { return types.Int128{Hi: days * types.SecondsPerDay} }

func monthOf(days int64) int {
	_, month, _ := types.CivilFromDays(days)
	return month
}

func dayOf(days int64) int {
	_, _, day := types.CivilFromDays(days)
	return day
}

func weekdayOf(days int64) time.Weekday {
	_, day := types.FloorDiv(days+int64(time.Thursday), 7)
	return time.Weekday(day)
}

func lastDay(days int64) int64 {
	year, month, day := types.CivilFromDays(days)
	return days + int64(types.DaysInMonth(year, month)-day)
}

// startOfPeriod is the first day of the period of that many months that holds a date.
func startOfPeriod(days int64, months int) int64 {
	year, month, _ := types.CivilFromDays(days)
	return types.DaysFromCivil(year, (month-1)/months*months+1, 1)
}

func setDateText(r *row, days int64) { r.setBuffer(types.AppendDate(r.buffer(), days)) }

func truncateDate(r *row) {
	switch strings.ToUpper(r.textOr(1, "")) {
	case "MM", "MON", "MONTH":
		setDateText(r, startOfPeriod(r.int(0), 1))
	case "Q", "QUARTER":
		setDateText(r, startOfPeriod(r.int(0), 3))
	case "YY", "YYYY", "YEAR":
		setDateText(r, startOfPeriod(r.int(0), 12))
	default:
		r.setNull()
	}
}

func addMonths(r *row) time.Time {
	start := r.wide(0).Days()
	end := types.AddMonths(start, r.int(1))
	if start == lastDay(start) {
		end = lastDay(end)
	}
	return shiftTime(r.wide(0), midnight(end-start), 1).Time()
}

func monthsBetween(r *row) {
	end, start := r.wide(0), r.wide(1)
	endYear, endMonth, endDay := types.CivilFromDays(end.Days())
	startYear, startMonth, startDay := types.CivilFromDays(start.Days())
	months := float64(12*(endYear-startYear) + endMonth - startMonth)
	if endDay != startDay && (end.Days() != lastDay(end.Days()) || start.Days() != lastDay(start.Days())) {
		seconds := int64(endDay-startDay)*types.SecondsPerDay + secondOfDay(end) - secondOfDay(start)
		months += float64(seconds) / (31 * types.SecondsPerDay)
	}
	if !r.has(2) || r.bool(2) {
		months = halfUp.float(months, 8)
	}
	r.setFloat(months)
}

func nextDay(r *row) {
	for days := r.int(0) + 1; days <= r.int(0)+7; days++ {
		name := weekdayOf(days).String()
		if slices.ContainsFunc([]string{name, name[:2], name[:3]}, func(form string) bool { return strings.EqualFold(form, r.text(1)) }) {
			setDateText(r, days)
			return
		}
	}
	r.setNull()
}

// floorFunctions are what `floor(timestamp TO unit)` calls.
func floorFunctions() []*Function {
	floor := func(unit string, start func(types.Int128) types.Int128) *Function {
		return &Function{
			Name:   "floor_" + unit,
			Doc:    "floor_" + unit + "(timestamp) is the start of a timestamp's " + unit + ".",
			Scalar: takes(aTimestamp).returns(types.Timestamp, unary(start)),
		}
	}
	months := func(n int) func(types.Int128) types.Int128 {
		return func(t types.Int128) types.Int128 { return midnight(startOfPeriod(t.Days(), n)) }
	}
	seconds := func(n int64) func(types.Int128) types.Int128 {
		return func(t types.Int128) types.Int128 { return types.Int128{Hi: t.Hi - secondOfDay(t)%n} }
	}
	monday := func(t types.Int128) types.Int128 { return midnight(t.Days() - int64(weekdayOf(t.Days()-1))) }
	return []*Function{
		floor("year", months(12)), floor("quarter", months(3)), floor("month", months(1)), floor("week", monday),
		floor("day", seconds(types.SecondsPerDay)), floor("hour", seconds(3600)), floor("minute", seconds(60)), floor("second", seconds(1)),
	}
}

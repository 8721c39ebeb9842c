// Package datetime holds the functions of dates, timestamps and time zones.
package datetime

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return slices.Concat(dateFunctions(), floorFunctions(), clockFunctions())
}

func dateFunctions() []*fn.Function {
	return []*fn.Function{{
		Name:   "year",
		ID:     fn.Year,
		Traits: fn.Monotonic,
		Doc:    "year(date) is the year of a date, or the whole years of an interval.",
		Scalar: fn.Overloads(
			fn.Takes(param.YearMonth).Returns(types.Int, fn.Unary(func(months int64) int64 { return months / 12 })),
			fn.Takes(param.Date).Returns(types.Int, fn.EachBatch(years))),
	}, {
		Name:   "quarter",
		ID:     fn.Quarter,
		Doc:    "quarter(date) is the quarter of a date, from 1 to 4.",
		Scalar: datePart(func(days int64) int { return (monthOf(days) + 2) / 3 }),
	}, {
		Name: "month",
		ID:   fn.Month,
		Doc:  "month(date) is the month of a date, from 1 to 12, or the months of an interval beyond its years.",
		Scalar: fn.Overloads(
			fn.Takes(param.YearMonth).Returns(types.Int, fn.Unary(func(months int64) int64 { return months % 12 })),
			datePart(monthOf)),
	}, {
		Name:    "day",
		ID:      fn.Day,
		Aliases: []string{"dayofmonth"},
		Doc:     "day(date) is the day of the month, or the whole days of an interval.",
		Scalar:  fn.Overloads(intervalPart(types.SecondsPerDay, math.MaxInt32), datePart(dayOf)),
	}, {
		Name:   "dayofweek",
		ID:     fn.DayOfWeek,
		Doc:    "dayofweek(date) is 1 for a Sunday, up to 7 for a Saturday.",
		Scalar: datePart(func(days int64) int { return int(types.Weekday(days)) + 1 }),
	}, {
		Name:   "weekofyear",
		ID:     fn.WeekOfYear,
		Doc:    "weekofyear(date) is the ISO week: weeks start on Monday, and the first has four days or more.",
		Scalar: datePart(isoWeek),
	}, {
		Name:   "hour",
		ID:     fn.Hour,
		Doc:    "hour(timestamp) is the hour of a timestamp or an interval, from 0 to 23.",
		Scalar: clockPart(types.SecondsPerHour, 24),
	}, {
		Name:   "minute",
		ID:     fn.Minute,
		Doc:    "minute(timestamp) is the minute of a timestamp or an interval.",
		Scalar: clockPart(types.SecondsPerMinute, 60),
	}, {
		Name:   "second",
		ID:     fn.Second,
		Doc:    "second(timestamp) is the whole seconds of a timestamp's or an interval's minute.",
		Scalar: clockPart(1, 60),
	}, {
		Name:   "to_date",
		ID:     fn.ToDate,
		Traits: fn.Monotonic,
		Doc:    "to_date(timestamp) is the date of a timestamp or a string.",
		Scalar: fn.Takes(param.Date).Returns(types.Date, fn.PassOn),
	}, {
		Name:   "date_add",
		ID:     fn.DateAdd,
		Doc:    "date_add(date, days) is the date that many days later.",
		Scalar: fn.Takes(param.Date, param.Int).Returns(types.Date, addDays(1)),
	}, {
		Name:   "date_sub",
		ID:     fn.DateSub,
		Doc:    "date_sub(date, days) is the date that many days earlier.",
		Scalar: fn.Takes(param.Date, param.Int).Returns(types.Date, addDays(-1)),
	}, {
		Name:   "datediff",
		ID:     fn.DateDiff,
		Doc:    "datediff(end, start) counts the days from one date to another.",
		Scalar: fn.Takes(param.Date, param.Date).Returns(types.Int, addDays(-1)),
	}, {
		Name: "add_months",
		ID:   fn.AddMonths,
		Doc:  "add_months(date, n[, pattern]) is the date n months later, as a string. A month's last day stays a last day.",
		Scalar: fn.Takes(param.Timestamp, param.Int).Optional(param.String).
			Returns(types.String, fn.WithPatternOr(2, "yyyy-MM-dd", javatime.Options{}.NewFormatter, addMonths)),
	}, {
		Name: "months_between",
		Doc: "months_between(end, start[, round]) counts the months between two times, taking 31 days for a part of one. " +
			"It is rounded to 8 digits unless round is false.",
		Scalar: fn.Takes(param.Timestamp, param.Timestamp).Optional(param.Boolean).
			Returns(types.Double, fn.EachRow(monthsBetween)),
	}, {
		Name:   "last_day",
		ID:     fn.LastDay,
		Doc:    "last_day(date) is the last day of a date's month, as a string.",
		Scalar: fn.Takes(param.Date).Returns(types.String, fn.EachRow(func(r *fn.Row) { setDateText(r, lastDay(r.Int(0))) })),
	}, {
		Name:   "next_day",
		ID:     fn.NextDay,
		Doc:    "next_day(date, weekday) is the first later date on a weekday such as 'TU', 'Tue' or 'Tuesday', as a string.",
		Scalar: fn.Takes(param.Date, param.String).Returns(types.String, fn.EachRow(nextDay)),
	}, {
		Name: "datetime_legacy_hybrid_calendar",
		Doc:  "datetime_legacy_hybrid_calendar(time) is a date or timestamp as Hive 2 shows it: in the Julian calendar before October 15, 1582.",
		Scalar: fn.Overloads(
			fn.Takes(param.Exactly("a date", types.Date)).Returns(types.Date, fn.UnaryOrNull(hybridDate)),
			fn.Takes(param.Timestamp).Returns(types.Timestamp, fn.UnaryOrNull(hybridTimestamp))),
	}}
}

func years(args []*vec.Vector, out *vec.Vector) {
	results := out.Int64s()
	for i, days := range args[0].Int64s()[:len(results)] {
		results[i] = int64(types.YearFromDays(days))
	}
}

func datePart(part func(days int64) int) fn.Binder {
	return fn.Takes(param.Date).Returns(types.Int, fn.Unary(func(days int64) int64 { return int64(part(days)) }))
}

// addDays adds the second argument to the first if sign is 1, and subtracts it if sign is -1.
func addDays(sign int64) fn.Code {
	return fn.EachBatch(func(args []*vec.Vector, out *vec.Vector) {
		results := out.Int64s()
		x := args[0].Int64s()[:len(results)]
		y := args[1].Int64s()[:len(results)]
		for i := range results {
			results[i] = x[i] + sign*y[i]
		}
	})
}

// intervalPart counts units of that many seconds in a day-time interval, modulo limit.
func intervalPart(unit, limit int64) fn.Binder {
	return fn.Takes(param.DayTime).Returns(types.Int, fn.Unary(func(t types.Int128) int64 {
		seconds := t.Hi
		if seconds < 0 && t.Lo > 0 { // cuts toward zero
			seconds++
		}
		return seconds / unit % limit
	}))
}

func clockPart(unit, limit int64) fn.Binder {
	part := func(t types.Int128) int64 { return int64(uint32(t.SecondOfDay()) / uint32(unit) % uint32(limit)) }
	partOfText := func(r *fn.Row) {
		t, ok := types.CastTimestamp(r.Bytes(0))
		if !ok && strings.Contains(r.Text(0), ":") { // a time of day alone
			withDate := append(r.Buffer(), "1970-01-01 "...)
			t, ok = types.ParseTimestamp(append(withDate, r.Bytes(0)...))
		}
		r.SetIntOrNull(part(t), ok)
	}
	return fn.Overloads(
		intervalPart(unit, limit),
		fn.Takes(param.Only("a string", types.Type.IsText, types.String)).Returns(types.Int, fn.EachRow(partOfText)),
		fn.Takes(param.Timestamp).Returns(types.Int, fn.Unary(part)))
}

func monthOf(days int64) int {
	_, month, _ := types.CivilFromDays(days)
	return month
}

func dayOf(days int64) int {
	_, _, day := types.CivilFromDays(days)
	return day
}

// isoWeek counts the weeks of the year in which a week's Thursday lies.
func isoWeek(days int64) int {
	thursday := days - int64(types.Weekday(days-1)) + 3
	return int(thursday-types.DaysFromCivil(types.YearFromDays(thursday), 1, 1))/7 + 1
}

func lastDay(days int64) int64 {
	year, month, day := types.CivilFromDays(days)
	return days + int64(types.DaysInMonth(year, month)-day)
}

func isLastDay(days int64) bool { return days == lastDay(days) }

func setDateText(r *fn.Row, days int64) { r.SetBuffer(types.AppendDate(r.Buffer(), days)) }

func addMonths(r *fn.Row, pattern *javatime.Formatter) {
	t := r.Wide(0)
	year, month, day := types.CivilFromDays(t.Days())
	isLast := day == types.DaysInMonth(year, month)
	years, sinceJanuary := types.FloorDiv(int64(month-1)+r.Int(1), 12)
	year += int(years)
	month = int(sinceJanuary) + 1
	if last := types.DaysInMonth(year, month); isLast || day > last {
		day = last
	}
	t.Hi = types.DaysFromCivil(year, month, day)*types.SecondsPerDay + t.SecondOfDay()
	setFormatted(r, pattern, t, time.UTC)
}

func monthsBetween(r *fn.Row) {
	const secondsPerMonth, roundedDigits = 31 * types.SecondsPerDay, 8
	end, start := r.Wide(0), r.Wide(1)
	endYear, endMonth, endDay := types.CivilFromDays(end.Days())
	startYear, startMonth, startDay := types.CivilFromDays(start.Days())
	months := float64(12*(endYear-startYear) + endMonth - startMonth)
	whole := endDay == startDay || isLastDay(end.Days()) && isLastDay(start.Days())
	if !whole {
		seconds := int64(endDay-startDay)*types.SecondsPerDay + end.SecondOfDay() - start.SecondOfDay()
		months += float64(seconds) / secondsPerMonth
	}
	if !r.Has(2) || r.Bool(2) {
		months = decimal.HalfUp.Float(months, roundedDigits)
	}
	r.SetFloat(months)
}

func nextDay(r *fn.Row) {
	today := r.Int(0)
	for days := today + 1; days <= today+7; days++ {
		if namesWeekday(r.Text(1), types.Weekday(days)) {
			setDateText(r, days)
			return
		}
	}
	r.SetNull()
}

// namesWeekday accepts a weekday's name, and its first two or three letters.
func namesWeekday(text string, weekday time.Weekday) bool {
	name := weekday.String()
	return strings.EqualFold(text, name) || strings.EqualFold(text, name[:2]) || strings.EqualFold(text, name[:3])
}

// hybridDate has no answer for a leap day that only the Julian calendar has.
func hybridDate(days int64) (int64, bool) {
	year, month, day := javatime.HybridDate(days)
	return types.DaysFromCivil(year, month, day), day <= types.DaysInMonth(year, month)
}

func hybridTimestamp(t types.Int128) (types.Int128, bool) {
	days, ok := hybridDate(t.Days())
	t.Hi = days*types.SecondsPerDay + t.SecondOfDay()
	return t, ok
}

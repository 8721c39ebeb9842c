package javatime

import "github.com/minihive/minihive/internal/data/types"

// calendar is a way to name days.
type calendar uint8

const (
	gregorian calendar = iota
	julian
	hybrid // Julian until the day before gregorianStart, as java.util.GregorianCalendar is
)

const (
	gregorianYear    = 1582
	gregorianStart   = -141427 // 1582-10-15
	julianMarchZero  = -719470 // the first of March in the Julian year 0
	daysPerFourYears = 1461
	leapYear         = 2000 // any year after which three common ones follow
)

// days returns the DATE of a year, a month from 1 to 12, and a day, which may run past the month's end.
func (c calendar) days(year, month, day int) int64 {
	days := types.DaysFromCivil(year, month, day)
	if c == gregorian || c == hybrid && days >= gregorianStart {
		return days
	}
	// The Julian calendar repeats after four years, within which it agrees with the Gregorian years from 2000 on.
	cycles, inCycle := types.FloorDiv(int64(year), 4)
	sinceMarch := types.DaysFromCivil(leapYear+int(inCycle), month, day) - types.DaysFromCivil(leapYear, 3, 1)
	return julianMarchZero + cycles*daysPerFourYears + sinceMarch
}

// date is the inverse of days.
func (c calendar) date(days int64) (year, month, day int) {
	if c == gregorian || c == hybrid && days >= gregorianStart {
		return types.CivilFromDays(days)
	}
	cycles, sinceMarch := types.FloorDiv(days-julianMarchZero, daysPerFourYears)
	year, month, day = types.CivilFromDays(types.DaysFromCivil(leapYear, 3, 1) + sinceMarch)
	return year - leapYear + 4*int(cycles), month, day
}

// HybridDate returns what java.util's calendar calls a DATE. That is the Julian calendar before October 15, 1582.
func HybridDate(days int64) (year, month, day int) { return hybrid.date(days) }

// HybridDays is the inverse of HybridDate.
func HybridDays(year, month, day int) int64 { return hybrid.days(year, month, day) }

// Weeks are American: they start on Sunday, and the first of a year or a month is the one that holds its first day.

// weekStart returns the Sunday on or before a DATE.
func weekStart(days int64) int64 { return days - int64(types.Weekday(days)) }

// weekNumber counts the weeks from the one that holds first, which is week 1.
func weekNumber(first, days int64) int64 { return (weekStart(days)-weekStart(first))/7 + 1 }

// dayInWeek returns a day of week n, counted as weekNumber does. The weekday counts from 0 for Sunday.
func dayInWeek(first, n, weekday int64) int64 { return weekStart(first) + 7*(n-1) + weekday }

// civil is a local time taken apart.
type civil struct {
	calendar         calendar
	days             int64
	year, month, day int
	seconds, nanos   int64 // since midnight
	offset           int64
}

func (c calendar) civil(local types.Int128) civil {
	t := civil{calendar: c, days: local.Days(), seconds: local.SecondOfDay(), nanos: int64(local.Lo)}
	t.year, t.month, t.day = c.date(t.days)
	return t
}

func (t *civil) get(f field) int64 {
	if f.isOfDate() {
		return t.dateField(f)
	}
	return t.clockField(f)
}

func (t *civil) dateField(f field) int64 {
	switch f {
	case era:
		return int64(min(max(t.year, 0), 1))
	case year:
		return int64(t.year)
	case yearOfEra:
		return inEra(t.year)
	case quarter:
		return int64(t.month+2) / 3
	case month:
		return int64(t.month)
	case dayOfYear:
		return t.days - t.calendar.days(t.year, 1, 1) + 1
	case dayOfMonth:
		return int64(t.day)
	case dayOfWeek:
		return int64(types.Weekday(t.days-1)) + 1
	case dayOfLocalWeek:
		return int64(types.Weekday(t.days)) + 1
	case dayOfAlignedWeek:
		return int64(t.day-1)%7 + 1
	case alignedWeek:
		return int64(t.day-1)/7 + 1
	case weekOfMonth:
		return weekNumber(t.days-int64(t.day-1), t.days)
	case weekOfYear:
		return weekNumber(t.calendar.days(t.weekYear(), 1, 1), t.days)
	case weekYear:
		return int64(t.weekYear())
	default:
		return inEra(t.weekYear())
	}
}

// inEra turns the year 0 into 1 BC, and so on.
func inEra(year int) int64 { return int64(max(year, 1-year)) }

func (t *civil) weekYear() int {
	saturday := weekStart(t.days) + 6
	year, _, _ := t.calendar.date(saturday)
	return year
}

func (t *civil) clockField(f field) int64 {
	hour := t.seconds / types.SecondsPerHour
	switch f {
	case halfOfDay:
		return hour / 12
	case hourOfDay:
		return hour
	case clockHourOfDay:
		return (hour+23)%24 + 1
	case hourOfHalf:
		return hour % 12
	case clockHourOfHalf:
		return (hour+11)%12 + 1
	case minute:
		return t.seconds / types.SecondsPerMinute % 60
	case second:
		return t.seconds % 60
	case milliOfSecond:
		return t.nanos / types.NanosPerMilli
	case nanoOfSecond:
		return t.nanos
	case milliOfDay:
		return t.seconds*1000 + t.nanos/types.NanosPerMilli
	case nanoOfDay:
		return t.seconds*types.NanosPerSecond + t.nanos
	default:
		return t.offset
	}
}

// fieldSet holds the fields that a text has given, and the order in which it gave them.
type fieldSet struct {
	values [fieldCount]int64
	order  [fieldCount]uint16 // from 1; 0 for a field that is not set
	count  uint16
}

func (s *fieldSet) has(f field) bool { return s.order[f] != 0 }

func (s *fieldSet) set(f field, value int64) {
	s.count++
	s.values[f] = value
	s.order[f] = s.count
}

// getOr returns a field, or absent if it is not set.
func (s *fieldSet) getOr(f field, absent int64) int64 {
	if !s.has(f) {
		return absent
	}
	return s.values[f]
}

// take removes a field, and returns it, or 0 if it is not set.
func (s *fieldSet) take(f field) int64 {
	value := s.getOr(f, 0)
	s.order[f] = 0
	return value
}

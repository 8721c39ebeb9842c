package types

import "time"

// Lengths of time.
const (
	SecondsPerDay  = 86400
	NanosPerSecond = 1_000_000_000
)

// The Gregorian calendar repeats every era of 400 years. Counting years from March puts each leap day last, and
// starting many eras before year 0 keeps every number positive.
const (
	daysPerEra  = 146097
	erasBefore  = 1 << 20
	daysToEpoch = 719468 + erasBefore*daysPerEra
)

// DaysFromCivil returns the DATE of a year, a month from 1 to 12, and a day, which may run past the month's end.
func DaysFromCivil(year, month, day int) int64 {
	y, m := uint64(year+400*erasBefore), uint64(month-3)
	if month <= 2 {
		y, m = y-1, m+12
	}
	return int64(y*365+y/4-y/100+y/400+(153*m+2)/5) + int64(day) - 1 - daysToEpoch
}

// yearFromMarch returns the year in whose March or later months a DATE lies, and the days since that March began.
func yearFromMarch(days int64) (year, day int) {
	quarters := 4*uint64(days+daysToEpoch) + 3
	inCentury := uint32(quarters%daysPerEra) | 3
	return int(100*(quarters/daysPerEra)) + int(inCentury/1461) - 400*erasBefore, int(inCentury % 1461 / 4)
}

const daysFromMarchToJanuary = 306

// YearFromDays returns the year of a DATE.
func YearFromDays(days int64) int {
	year, day := yearFromMarch(days)
	return year - (daysFromMarchToJanuary-1-day)>>31
}

// CivilFromDays returns the year, month and day of a DATE.
func CivilFromDays(days int64) (year, month, day int) {
	year, sinceMarch := yearFromMarch(days)
	month = (5*sinceMarch + 2) / 153
	day = sinceMarch - (153*month+2)/5 + 1
	if sinceMarch >= daysFromMarchToJanuary {
		return year + 1, month - 9, day
	}
	return year, month + 3, day
}

// DaysInMonth is the length of a month from 1 to 12.
func DaysInMonth(year, month int) int {
	if month != 2 {
		return 30 + (month+month>>3)&1
	}
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return 28
}

// AddMonths moves a DATE by whole months, to the month's last day if it lacks the same day.
func AddMonths(days, months int64) int64 {
	year, month, day := CivilFromDays(days)
	years, inYear := FloorDiv(int64(month-1)+months, 12)
	year, month = year+int(years), int(inYear)+1
	return DaysFromCivil(year, month, min(day, DaysInMonth(year, month)))
}

// FloorDiv divides by a positive number, rounding down, so that the remainder is never negative.
func FloorDiv(n, by int64) (quotient, remainder int64) {
	quotient, remainder = n/by, n%by
	return quotient + remainder>>63, remainder + remainder>>63&by
}

// Seconds makes a TIMESTAMP or day-time interval of seconds and nanoseconds of any size and sign.
func Seconds(seconds, nanos int64) Int128 {
	carry, nanos := FloorDiv(nanos, NanosPerSecond)
	return Int128{uint64(nanos), seconds + carry}
}

// TimestampOf returns what a clock in t's zone shows at t.
func TimestampOf(t time.Time) Int128 {
	_, offset := t.Zone()
	return Int128{uint64(t.Nanosecond()), t.Unix() + int64(offset)}
}

// Time returns the moment at which a clock in UTC shows the TIMESTAMP x.
func (x Int128) Time() time.Time { return time.Unix(x.Hi, int64(x.Lo)).UTC() }

// Days returns the DATE of the TIMESTAMP x.
func (x Int128) Days() int64 {
	days, _ := FloorDiv(x.Hi, SecondsPerDay)
	return days
}

package types

import "time"

// Lengths of time.
const (
	SecondsPerMinute = 60
	SecondsPerHour   = 3600
	SecondsPerDay    = 86400
	NanosPerMilli    = 1_000_000
	NanosPerSecond   = 1_000_000_000
)

// The Gregorian calendar repeats every era of 400 years. Counting years from March puts each leap day last, and
// starting many eras before year 0 keeps every number positive.
const (
	yearsPerEra            = 400
	daysPerEra             = 146097
	daysPerFourYears       = 1461
	daysPerFiveMonths      = 153 // from March on, the lengths of the months repeat after five
	daysFromMarchToJanuary = 306
	erasBefore             = 1 << 20
	daysToEpoch            = 719468 + erasBefore*daysPerEra
)

// DaysFromCivil returns the DATE of a year, a month from 1 to 12, and a day, which may run past the month's end.
func DaysFromCivil(year, month, day int) int64 {
	years := uint64(year + yearsPerEra*erasBefore)
	sinceMarch := uint64(month - 3)
	if month <= 2 {
		years--
		sinceMarch += 12
	}
	leapDays := years/4 - years/100 + years/400
	daysBeforeMonth := (daysPerFiveMonths*sinceMarch + 2) / 5
	return int64(years*365+leapDays+daysBeforeMonth) + int64(day) - 1 - daysToEpoch
}

// yearFromMarch returns the year in whose March or later months a DATE lies, and the days since that March began.
// It counts in quarters of days, in which a century and a year each have one length.
func yearFromMarch(days int64) (year, day int) {
	quarters := 4*uint64(days+daysToEpoch) + 3
	inCentury := uint32(quarters%daysPerEra) | 3
	year = int(100*(quarters/daysPerEra)) + int(inCentury/daysPerFourYears) - yearsPerEra*erasBefore
	return year, int(inCentury % daysPerFourYears / 4)
}

// YearFromDays returns the year of a DATE.
func YearFromDays(days int64) int {
	year, sinceMarch := yearFromMarch(days)
	return year - (daysFromMarchToJanuary-1-sinceMarch)>>31 // adds 1 from January on, with no branch
}

// CivilFromDays returns the year, month and day of a DATE.
func CivilFromDays(days int64) (year, month, day int) {
	year, sinceMarch := yearFromMarch(days)
	month = (5*sinceMarch + 2) / daysPerFiveMonths
	day = sinceMarch - (daysPerFiveMonths*month+2)/5 + 1
	if sinceMarch >= daysFromMarchToJanuary {
		return year + 1, month - 9, day
	}
	return year, month + 3, day
}

// Weekday returns the day of the week of a DATE.
func Weekday(days int64) time.Weekday {
	_, weekday := FloorDiv(days+int64(time.Thursday), 7) // 1970 began on a Thursday
	return time.Weekday(weekday)
}

// DaysInMonth is the length of a month from 1 to 12.
func DaysInMonth(year, month int) int {
	if month != 2 {
		return 30 + (month+month/8)&1 // the odd months are long, and from August on the even ones
	}
	if year%4 == 0 && (year%100 != 0 || year%400 == 0) {
		return 29
	}
	return 28
}

// IsDate reports whether there is such a day.
func IsDate(year, month, day int) bool {
	const shortestMonth = 28
	return month >= 1 && month <= 12 && day >= 1 && (day <= shortestMonth || day <= DaysInMonth(year, month))
}

// AddMonths moves a DATE by whole months, to the month's last day if it lacks the same day.
func AddMonths(days, months int64) int64 {
	year, month, day := CivilFromDays(days)
	years, sinceJanuary := FloorDiv(int64(month-1)+months, 12)
	year += int(years)
	month = int(sinceJanuary) + 1
	return DaysFromCivil(year, month, min(day, DaysInMonth(year, month)))
}

// FloorDiv divides by a positive number, rounding down, so that the remainder is never negative.
func FloorDiv(n, by int64) (quotient, remainder int64) {
	quotient, remainder = n/by, n%by
	negative := remainder >> 63 // all ones, or 0
	return quotient + negative, remainder + negative&by
}

// Seconds makes a TIMESTAMP or day-time interval of seconds and nanoseconds of any size and sign.
func Seconds(seconds, nanos int64) Int128 {
	carry, nanos := FloorDiv(nanos, NanosPerSecond)
	return Int128{uint64(nanos), seconds + carry}
}

// Midnight returns the TIMESTAMP at which a DATE begins.
func Midnight(days int64) Int128 { return Int128{Hi: days * SecondsPerDay} }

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

// SecondOfDay returns the whole seconds since the day of the TIMESTAMP x began.
func (x Int128) SecondOfDay() int64 {
	_, seconds := FloorDiv(x.Hi, SecondsPerDay)
	return seconds
}

// Nanos returns the TIMESTAMP or day-time interval x as one number of nanoseconds.
func (x Int128) Nanos() Int128 { return Product(x.Hi, NanosPerSecond).Add(Int128{Lo: x.Lo}) }

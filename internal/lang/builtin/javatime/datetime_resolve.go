package javatime

import "github.com/minihive/minihive/internal/data/types"

// resolver makes a date and a time of day of the fields that a text gave, by DateTimeFormatter's rules. It takes out
// the fields that it uses. Those that are left must agree with the result.
type resolver struct {
	fieldSet
	style  ResolverStyle
	failed bool

	hasDate, hasClock bool
	days              int64
	seconds, nanos    int64 // since midnight, and perhaps beyond the day's end
}

const (
	largestOffset = 18 * types.SecondsPerHour
	largestYear   = 400_000_000 // that types can count the days of
	// largestLenient keeps the sums of lenient fields from overflowing.
	largestLenient = 1 << 40
	nanosPerDay    = types.SecondsPerDay * types.NanosPerSecond
)

// bounds returns the range of a field that is a number.
func (f field) bounds() (least, most int64) {
	switch f {
	case year, weekYear:
		return -largestYear, largestYear
	case yearOfEra:
		return 1, largestYear
	case dayOfYear:
		return 1, 366
	case dayOfMonth:
		return 1, 31
	case weekOfMonth:
		return 0, 6
	case weekOfYear:
		return 1, 53
	case hourOfDay:
		return 0, 23
	case clockHourOfDay:
		return 1, 24
	case hourOfHalf:
		return 0, 11
	case clockHourOfHalf:
		return 1, 12
	case minute, second:
		return 0, 59
	case nanoOfSecond:
		return 0, types.NanosPerSecond - 1
	case milliOfDay:
		return 0, nanosPerDay/types.NanosPerMilli - 1
	case nanoOfDay:
		return 0, nanosPerDay - 1
	case offsetSeconds:
		return -largestOffset, largestOffset
	default:
		return nameRange(f)
	}
}

func (r *resolver) require(ok bool) {
	if !ok {
		r.failed = true
	}
}

// takeValid takes a field that must be in its range, whatever the style.
func (r *resolver) takeValid(f field) int64 {
	least, most := f.bounds()
	value := r.take(f)
	r.require(value >= least && value <= most)
	return value
}

// takeChecked takes a field that must be in its range unless the style is lenient.
func (r *resolver) takeChecked(f field) int64 {
	if r.style != Lenient {
		return r.takeValid(f)
	}
	value := r.take(f)
	r.require(max(value, -value) < largestLenient || f == nanoOfDay)
	return value
}

func (r *resolver) derive(f field, value int64) { r.require(r.agree(f, value)) }

func (r *resolver) timestamp() types.Int128 {
	return types.Seconds(r.days*types.SecondsPerDay+r.seconds, r.nanos)
}

// resolve reports whether the fields name a date, and do not contradict each other.
func (r *resolver) resolve() bool {
	r.resolveYear()
	r.resolveDay()
	r.resolveWeek()
	r.resolveHour()
	r.resolveDayFractions()
	r.resolveClock()
	if r.hasClock && r.has(offsetSeconds) {
		r.takeValid(offsetSeconds)
	}
	return r.hasDate && !r.failed && r.leftoversAgree()
}

func (r *resolver) resolveYear() {
	if !r.has(yearOfEra) || r.style == Strict && !r.has(era) && !r.has(year) { // a strict year needs its era
		return
	}
	n := r.takeChecked(yearOfEra)
	beforeChrist := r.getOr(year, 1) <= 0
	if r.has(era) {
		beforeChrist = r.take(era) == 0
	}
	if beforeChrist {
		n = 1 - n
	}
	r.derive(year, n)
}

func (r *resolver) setDate(days int64) {
	r.require(!r.hasDate || r.days == days)
	r.require(max(days, -days) < largestYear*365)
	r.hasDate = true
	r.days = days
}

// takeMonthStart takes the year and the month, and returns that month's first day.
func (r *resolver) takeMonthStart() int64 {
	newYear := types.DaysFromCivil(int(r.takeValid(year)), 1, 1)
	return types.AddMonths(newYear, r.takeChecked(month)-1)
}

func (r *resolver) resolveDay() {
	switch {
	case r.has(year) && r.has(month) && r.has(dayOfMonth):
		first := r.takeMonthStart()
		r.setDate(r.within(first, types.AddMonths(first, 1), r.takeChecked(dayOfMonth), r.style))
	case r.has(year) && r.has(dayOfYear):
		first := types.DaysFromCivil(int(r.takeValid(year)), 1, 1)
		day := r.takeChecked(dayOfYear)
		r.setDate(r.within(first, types.AddMonths(first, 12), day, max(r.style, Strict))) // no 366th day is cut back
	}
}

// within returns day n, from 1, of the period that runs from first up to end.
func (r *resolver) within(first, end, n int64, style ResolverStyle) int64 {
	days := first + n - 1
	if style == Smart {
		return min(days, end-1)
	}
	r.require(days < end || style == Lenient)
	return days
}

func (r *resolver) resolveWeek() {
	if r.has(dayOfLocalWeek) {
		r.set(dayOfWeek, (r.takeValid(dayOfLocalWeek)+5)%7+1)
	}
	switch {
	case !r.has(dayOfWeek):
	case r.has(year) && r.has(month) && r.has(weekOfMonth):
		first := r.takeMonthStart()
		days := dayInWeek(first, r.takeChecked(weekOfMonth), r.take(dayOfWeek)%7)
		r.require(r.style != Strict || days >= first && days < types.AddMonths(first, 1))
		r.setDate(days)
	case !r.has(year) && r.has(weekYear) && r.has(weekOfYear):
		first := types.DaysFromCivil(int(r.takeValid(weekYear)), 1, 1)
		week := r.takeChecked(weekOfYear)
		if r.style != Lenient {
			week = min(week, weekNumber(first, types.AddMonths(first, 12))-1)
		}
		r.setDate(dayInWeek(first, week, r.take(dayOfWeek)%7))
	}
}

func (r *resolver) resolveHour() {
	r.resolveClockHour(clockHourOfDay, hourOfDay)
	r.resolveClockHour(clockHourOfHalf, hourOfHalf)
	if r.has(halfOfDay) && r.has(hourOfHalf) {
		r.derive(hourOfDay, 12*r.take(halfOfDay)+r.takeChecked(hourOfHalf))
	}
}

// resolveClockHour turns an hour that counts from 1 into one that counts from 0.
func (r *resolver) resolveClockHour(clockHour, hour field) {
	if !r.has(clockHour) {
		return
	}
	_, last := clockHour.bounds()
	n := r.values[clockHour]
	if n == last || n == 0 && r.style == Smart {
		r.take(clockHour)
		r.derive(hour, 0)
		return
	}
	r.derive(hour, r.takeChecked(clockHour))
}

func (r *resolver) resolveDayFractions() {
	if r.has(nanoOfDay) {
		nanos := r.takeChecked(nanoOfDay)
		r.deriveClock(nanos / types.NanosPerSecond)
		r.derive(nanoOfSecond, nanos%types.NanosPerSecond)
	}
	if r.has(milliOfDay) {
		millis := r.takeChecked(milliOfDay)
		r.deriveClock(millis / 1000)
		r.derive(nanoOfSecond, millis%1000*types.NanosPerMilli+r.getOr(nanoOfSecond, 0)%types.NanosPerMilli)
	}
}

func (r *resolver) deriveClock(seconds int64) {
	r.derive(hourOfDay, seconds/types.SecondsPerHour)
	r.derive(minute, seconds/types.SecondsPerMinute%60)
	r.derive(second, seconds%60)
}

// resolveClock needs the hour, and no field may be missing between that and the smallest one.
func (r *resolver) resolveClock() {
	hasFraction := r.has(nanoOfSecond)
	hasSecond := r.has(second)
	if r.style != Strict && r.has(halfOfDay) && !r.has(hourOfDay) && !r.has(minute) && !hasSecond && !hasFraction {
		r.set(hourOfDay, 12*r.take(halfOfDay)+6) // the middle of that half
	}
	if !r.has(hourOfDay) || hasFraction && !hasSecond || hasSecond && !r.has(minute) {
		return
	}
	r.hasClock = true
	r.nanos = r.takeChecked(nanoOfSecond)
	r.seconds = r.takeChecked(minute)*types.SecondsPerMinute + r.takeChecked(second)
	if r.style == Smart && r.values[hourOfDay] == 24 && r.seconds == 0 && r.nanos == 0 {
		r.seconds = r.take(hourOfDay) * types.SecondsPerHour
		return
	}
	r.seconds += r.takeChecked(hourOfDay) * types.SecondsPerHour
}

// leftoversAgree checks the fields that made neither the date nor the clock, such as a weekday beside a full date.
func (r *resolver) leftoversAgree() bool {
	date := gregorian.civil(types.Midnight(r.days))
	clock := gregorian.civil(r.timestamp())
	for f := range fieldCount {
		switch {
		case !r.has(f):
		case f.isOfDate():
			r.require(r.values[f] == date.get(f))
		case f.isOfClock() && r.hasClock:
			r.require(r.values[f] == clock.get(f))
		case f.isOfClock():
			r.takeChecked(f)
		}
	}
	return !r.failed
}

package javatime

import (
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

const yearsBeforeNow = 80

// simpleParser reads as a lenient SimpleDateFormat does. It ignores what follows the pattern's end, and carries a field
// that is out of range over into the next.
type simpleParser struct {
	tokens       []token
	centuryStart time.Time // of the hundred years in which a year of two digits lies
}

// simpleReading is what a text has given so far.
type simpleReading struct {
	fieldSet
	rest      string
	zone      *time.Location
	daylight  daylight
	shortYear bool
}

// daylight is what a zone's name says about summer time.
type daylight uint8

const (
	asOnThatDay daylight = iota
	standardTime
	summerTime
)

func (p *simpleParser) parse(text string, zone *time.Location) (time.Time, bool) {
	r := simpleReading{rest: text, zone: zone}
	for i := range p.tokens {
		if !p.read(&r, i) {
			return time.Time{}, false
		}
	}
	t, ok := r.instant()
	if ok && r.shortYear && r.values[r.yearField()] == int64(p.centuryStart.Year()) && t.Before(p.centuryStart) {
		r.values[r.yearField()] += 100
		return r.instant()
	}
	return t, ok
}

func (p *simpleParser) read(r *simpleReading, i int) (ok bool) {
	t := p.tokens[i]
	if t.letter == 0 {
		r.rest, ok = strings.CutPrefix(r.rest, t.literal)
		return ok
	}
	if t.isSimpleNumber() {
		return p.readNumber(r, t, abutsNumber(p.tokens, i))
	}
	if t.isZone() {
		r.rest = strings.TrimLeft(r.rest, blanks)
		return r.readZone(t)
	}
	var value int64
	value, r.rest, ok = cutAnyName(r.rest, t.simpleField())
	r.set(t.simpleField(), value)
	return ok
}

// blanks may stand before a number or a zone.
const blanks = " \t"

// abutsNumber reports whether a number follows token i with nothing between. The token then reads only its own width.
func abutsNumber(tokens []token, i int) bool {
	return i+1 < len(tokens) && tokens[i+1].isSimpleNumber()
}

func (p *simpleParser) readNumber(r *simpleReading, t token, abuts bool) bool {
	const longDigits = 18
	end := len(r.rest)
	if abuts {
		end = t.width
	}
	if end > len(r.rest) {
		return false
	}
	unsigned, negative := strings.CutPrefix(strings.TrimLeft(r.rest[:end], blanks), "-")
	n, digits, unread := cutNumber(unsigned, longDigits)
	r.rest = r.rest[end-len(unread):]
	if negative {
		n = -n
	}
	n = int64(int32(n))
	if t.isYear() && t.width <= 2 && digits == 2 && !negative {
		_, sinceStart := types.FloorDiv(n-int64(p.centuryStart.Year()), 100)
		n = int64(p.centuryStart.Year()) + sinceStart
		r.shortYear = true
	}
	r.setNumber(t.simpleField(), n)
	return digits > 0
}

func (r *simpleReading) setNumber(f field, n int64) {
	switch {
	case f == clockHourOfDay && n == 24, f == clockHourOfHalf && n == 12:
		r.setNumber(f, 0)
	case f == clockHourOfDay:
		r.set(hourOfDay, n)
	case f == clockHourOfHalf:
		r.set(hourOfHalf, n)
	default:
		r.set(f, n)
	}
}

func (r *simpleReading) readZone(t token) bool {
	if t.letter == 'X' {
		if rest, found := strings.CutPrefix(r.rest, "Z"); found {
			return r.setOffset(0, rest)
		}
		return r.readOffset(r.rest, 2, [...]string{1: noMinutes, 2: "", 3: ":"}[t.width])
	}
	if sign, _ := cutSign(r.rest); sign != 0 {
		return r.readOffset(r.rest, 2, "")
	}
	if rest, found := cutFold(r.rest, "GMT"); found {
		if sign, _ := cutSign(rest); sign == 0 {
			return r.setOffset(0, rest)
		}
		return r.readOffset(rest, 1, ":")
	}
	return r.readZoneName()
}

// noMinutes stands for the separator in an offset that has only hours.
const noMinutes = "none"

func (r *simpleReading) readOffset(text string, leastHourDigits int, separator string) bool {
	sign, text := cutSign(text)
	hours, digits, text := cutNumber(text, 2)
	if sign == 0 || digits < leastHourDigits || hours > 23 {
		return false
	}
	if separator == noMinutes {
		return r.setOffset(sign*hours*types.SecondsPerHour, text)
	}
	text, separated := strings.CutPrefix(text, separator)
	minutes, digits, text := cutNumber(text, 2)
	offset := sign * (hours*types.SecondsPerHour + minutes*types.SecondsPerMinute)
	return separated && digits == 2 && minutes < 60 && r.setOffset(offset, text)
}

func (r *simpleReading) setOffset(offset int64, rest string) bool {
	r.zone = time.FixedZone("", int(offset))
	r.daylight = asOnThatDay
	r.rest = rest
	return true
}

func (r *simpleReading) readZoneName() bool {
	named, found := cutZoneName(r.rest, fullName, r.zone)
	if !found {
		named, found = cutZoneName(r.rest, shortName, r.zone)
	}
	r.zone = named.zone
	r.daylight = named.daylight
	r.rest = named.rest
	return found
}

// yearField is that of the two kinds of year which the text gave last.
func (r *simpleReading) yearField() field {
	if r.order[weekYearOfEra] > r.order[yearOfEra] {
		return weekYearOfEra
	}
	return yearOfEra
}

func (r *simpleReading) instant() (time.Time, bool) {
	const mostYears = 292_000_000 // beyond which Java's milliseconds overflow
	year := r.getOr(r.yearField(), 1970)
	if r.yearField() == yearOfEra && r.getOr(era, 1) == 0 {
		year = 1 - year
	}
	if max(year, -year) > mostYears {
		return time.Time{}, false
	}
	seconds := r.hour()*types.SecondsPerHour + r.getOr(minute, 0)*types.SecondsPerMinute + r.getOr(second, 0)
	clock := types.Seconds(seconds, r.getOr(milliOfSecond, 0)*types.NanosPerMilli)
	days := r.date(gregorian, int(year)) + clock.Days()
	if days < gregorianStart || year < gregorianYear {
		days = r.date(julian, int(year)) + clock.Days()
	}
	local := types.Int128{Lo: clock.Lo, Hi: days*types.SecondsPerDay + clock.SecondOfDay()}
	return legacyInstant(local, r.zone, r.daylight), true
}

// lastOf says when the later of two fields was given, or 0 unless both were.
func (r *simpleReading) lastOf(a, b field) uint16 {
	if !r.has(a) || !r.has(b) {
		return 0
	}
	return max(r.order[a], r.order[b])
}

func (r *simpleReading) hour() int64 {
	if r.order[hourOfDay] > r.lastOf(hourOfHalf, halfOfDay) {
		return r.values[hourOfDay]
	}
	return r.getOr(hourOfHalf, 0) + 12*r.getOr(halfOfDay, 0)
}

// dayField picks the field that decides the day: of the ways to name one, that which the text completed last.
func (r *simpleReading) dayField() field {
	weeks := [...]field{weekOfMonth, alignedWeek, weekOfYear}
	week := weeks[0]
	for _, f := range weeks {
		if r.order[f] > r.order[week] {
			week = f
		}
	}
	day := dayOfMonth
	if r.order[dayOfYear] > r.order[dayOfMonth] {
		day = dayOfYear
	}
	switch {
	case r.order[day] > r.lastOf(week, dayOfWeek):
		return day
	case r.has(week):
		return week
	case r.has(dayOfWeek):
		return alignedWeek
	default:
		return dayOfMonth
	}
}

func (r *simpleReading) date(c calendar, year int) int64 {
	newYear := c.days(year, 1, 1)
	years, sinceJanuary := types.FloorDiv(r.getOr(month, 1)-1, 12)
	first := c.days(year+int(years), int(sinceJanuary)+1, 1)
	weeks, sinceMonday := types.FloorDiv(r.getOr(dayOfWeek, 7)-1, 7)
	weekday := (sinceMonday + 1) % 7
	if r.yearField() == weekYearOfEra {
		return dayInWeek(newYear, r.getOr(weekOfYear, 1)+weeks, weekday)
	}
	if weeks != 0 { // Java takes a weekday that is out of range as if it counted from Sunday
		weekday = sinceMonday
	}
	switch r.dayField() {
	case dayOfMonth:
		return first + r.getOr(dayOfMonth, 1) - 1
	case dayOfYear:
		return newYear + r.values[dayOfYear] - 1
	case weekOfYear:
		return dayInWeek(newYear, r.values[weekOfYear], weekday)
	case weekOfMonth:
		return dayInWeek(first, r.values[weekOfMonth], weekday)
	}
	n := r.getOr(alignedWeek, 1)
	if n < 0 { // counts back from the month's end
		first += int64(types.DaysInMonth(year+int(years), int(sinceJanuary)+1))
		n++
	}
	last := first + 7*n - 1
	return weekStart(last-weekday) + weekday
}

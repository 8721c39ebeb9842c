package javatime

import (
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

// tolerantParser reads times as people write them. Like SimpleDateFormat it takes numbers of any width, and ignores what
// follows the pattern's end. Like DateTimeFormatter it refuses a field that is out of range, and knows only the Gregorian
// calendar. It takes a zone in any form for any zone letter.
type tolerantParser []token

// newTolerantParser reports false for a pattern with letters that only DateTimeFormatter can read.
func newTolerantParser(tokens []token) (tolerantParser, bool) {
	tokens = slices.Clone(tokens)
	for i, t := range tokens {
		if t.letter == 'u' && t.width == 4 {
			tokens[i].letter = 'y'
		}
		if t.letter != 0 && t.letter != 'Q' && strings.IndexByte(simpleLetters, t.letter) < 0 {
			return nil, false
		}
	}
	return tokens, true
}

// tolerantReading is what a text has given so far.
type tolerantReading struct {
	fieldSet
	rest string
	zone *time.Location
}

func (p tolerantParser) parse(text string, zone *time.Location) (time.Time, bool) {
	r := tolerantReading{rest: text, zone: zone}
	for i := range p {
		if !r.read(p, i) {
			return time.Time{}, false
		}
	}
	days, validDate := r.date()
	seconds, validClock := r.clock()
	local := types.Seconds(days*types.SecondsPerDay+seconds, r.getOr(nanoOfSecond, 0))
	return Instant(local, r.zone), validDate && validClock
}

func (r *tolerantReading) read(tokens []token, i int) (ok bool) {
	t := &tokens[i]
	switch {
	case t.letter == 0:
		r.rest, ok = strings.CutPrefix(r.rest, t.literal)
		return ok
	case t.isSimpleNumber():
		return r.readNumber(t, abutsNumber(tokens, i))
	case t.isZone():
		return r.readZone()
	default:
		var value int64
		value, r.rest, ok = cutAnyName(r.rest, t.simpleField())
		r.set(t.simpleField(), value)
		return ok
	}
}

func (r *tolerantReading) readNumber(t *token, abuts bool) bool {
	const milliDigits = 3
	maxDigits := fractionDigits
	if abuts {
		maxDigits = min(t.width, maxDigits)
	}
	n, digits, rest := cutNumber(strings.TrimLeft(r.rest, blanks), maxDigits)
	r.rest = rest
	switch {
	case t.letter == 'S': // milliseconds, unless there are more digits than those
		r.set(nanoOfSecond, n*types.NarrowPow10[fractionDigits-max(digits, milliDigits)])
	case t.isYear() && t.width <= 2 && digits == 2:
		r.set(t.simpleField(), shortYearBase+n)
	default:
		r.set(t.simpleField(), n)
	}
	return digits > 0
}

// abbreviations are the zone names that stand for one offset, in hours.
var abbreviations = [...]struct {
	name  string
	hours int
}{
	{"EST", -5}, {"EDT", -4}, {"CST", -6}, {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7}, {"CET", 1}, {"CEST", 2},
}

func (r *tolerantReading) readZone() (ok bool) {
	if zone, rest, ok := cutOffset(r.rest); ok {
		r.zone = zone
		r.rest = rest
		return true
	}
	name, _, _ := strings.Cut(r.rest, " ")
	r.rest = r.rest[len(name):]
	if r.isOwnZone(name) {
		return true
	}
	for _, known := range abbreviations {
		if known.name == name {
			r.zone = time.FixedZone(name, types.SecondsPerHour*known.hours)
			return true
		}
	}
	r.zone, ok = Zone(name)
	return ok
}

// isOwnZone reports whether an abbreviation is that of the reader's zone all year round: CST is in China too.
func (r *tolerantReading) isOwnZone(name string) bool {
	year := r.getOr(yearOfEra, shortYearBase)
	month := r.getOr(month, 1)
	day := r.getOr(dayOfMonth, 1)
	noon := time.Date(int(year), time.Month(month), int(day), 12, 0, 0, 0, r.zone)
	own, _ := noon.Zone()
	return own == name && noon.IsDST() == noon.AddDate(0, 6, 0).IsDST()
}

func (r *tolerantReading) date() (days int64, valid bool) {
	year := int(r.getOr(yearOfEra, r.getOr(weekYearOfEra, 1970)))
	if r.getOr(era, 1) == 0 {
		year = 1 - year
	}
	switch {
	case r.has(dayOfYear) && !r.has(dayOfMonth):
		days = types.DaysFromCivil(year, 1, int(r.values[dayOfYear]))
		return days, types.YearFromDays(days) == year
	case r.has(weekOfYear) && !r.has(dayOfMonth):
		week := r.values[weekOfYear]
		return dayInWeek(types.DaysFromCivil(year, 1, 1), week, r.getOr(dayOfWeek, 0)%7), week >= 1 && week <= 53
	}
	month := int(r.getOr(month, 3*r.getOr(quarter, 1)-2))
	day := int(r.getOr(dayOfMonth, 1))
	valid = month >= 1 && month <= 12 && day >= 1 && day <= types.DaysInMonth(year, month)
	return types.DaysFromCivil(year, month, day), valid
}

func (r *tolerantReading) clock() (seconds int64, valid bool) {
	hour := r.hour()
	minute := r.getOr(minute, 0)
	second := r.getOr(second, 0)
	return hour*types.SecondsPerHour + minute*types.SecondsPerMinute + second, hour < 24 && minute < 60 && second < 60
}

func (r *tolerantReading) hour() int64 {
	noonOrMidnight := 12 * r.getOr(halfOfDay, 0)
	switch {
	case r.has(hourOfDay):
		return r.values[hourOfDay]
	case r.has(clockHourOfDay):
		return r.values[clockHourOfDay] % 24
	case r.getOr(clockHourOfHalf, 0) == 12:
		return noonOrMidnight
	default:
		return (noonOrMidnight + r.getOr(hourOfHalf, r.getOr(clockHourOfHalf, 0))) % 24
	}
}

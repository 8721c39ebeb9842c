package sqltime

import (
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

// reading is what a text has given so far.
type reading struct {
	rest     string
	thisYear int
	fields   [monthName]int
}

// absent marks a field for which 0 would be a value.
const absent = -1

// Parse reads all of text. A short year is completed from thisYear.
func (p Pattern) Parse(text string, thisYear int) (types.Int128, bool) {
	r := reading{rest: strings.TrimSpace(text), thisYear: thisYear}
	r.fields[year], r.fields[dayOfYear] = absent, absent
	for _, t := range p {
		if !r.read(t) {
			return types.Int128{}, false
		}
	}
	days, validDate := r.date()
	seconds, validClock := r.clock()
	t := types.Seconds(days*types.SecondsPerDay+seconds, int64(r.fields[fraction]))
	return t, validDate && validClock && r.rest == ""
}

func (r *reading) date() (days int64, valid bool) {
	f := &r.fields
	if f[year] == absent {
		return 0, false
	}
	if f[dayOfYear] != absent {
		days = types.DaysFromCivil(f[year], 1, f[dayOfYear])
		return days, types.YearFromDays(days) == f[year]
	}
	valid = f[month] >= 1 && f[month] <= 12 && f[day] >= 1 && f[day] <= types.DaysInMonth(f[year], f[month])
	return types.DaysFromCivil(f[year], f[month], f[day]), valid
}

func (r *reading) clock() (seconds int64, valid bool) {
	f := &r.fields
	hour := f[hour24] + f[hour12]%12 + f[meridiem]
	seconds = int64(hour*types.SecondsPerHour + f[minute]*types.SecondsPerMinute + f[second] + f[secondOfDay])
	return seconds, f[hour12] <= 12 && f[minute] < 60 && f[second] < 60 && seconds < types.SecondsPerDay
}

func (r *reading) skip(text string) (found bool) {
	r.rest, found = cutFold(r.rest, text)
	return found
}

func (r *reading) read(t token) bool {
	switch t.field {
	case literal:
		return r.skip(t.text)
	case separators: // any run of them matches any other
		before := len(r.rest)
		r.rest = strings.TrimLeft(r.rest, separatorChars)
		return len(r.rest) < before
	case meridiem:
		if r.skip("PM") || r.skip("P.M.") {
			r.fields[meridiem] = 12
			return true
		}
		return r.skip("AM") || r.skip("A.M.")
	case monthName:
		for m := time.January; m <= time.December; m++ {
			if name := m.String(); r.skip(name[:min(len(name), t.width)]) {
				r.fields[month] = int(m)
				return true
			}
		}
		return false
	default:
		return r.readNumber(t)
	}
}

func (r *reading) readNumber(t token) bool {
	n, digits := 0, 0
	for digits < min(t.width, len(r.rest)) && r.rest[digits] >= '0' && r.rest[digits] <= '9' {
		n = 10*n + int(r.rest[digits]-'0')
		digits++
	}
	r.rest = r.rest[digits:]
	switch t.field {
	case fraction:
		r.fields[fraction] = n * int(types.NarrowPow10[fractionDigits-digits])
	case year, roundedYear:
		r.fields[year] = r.thisYear - r.thisYear%int(types.NarrowPow10[digits]) + n
		if t.field == roundedYear && digits == 2 { // the century that brings it nearest, by halves
			r.fields[year] += 100 * (r.thisYear%100/50 - n/50)
		}
	default:
		r.fields[t.field] = n
	}
	return digits > 0
}

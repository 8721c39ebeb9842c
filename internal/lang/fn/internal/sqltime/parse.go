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

// Parse reads all of text. A short year is completed from thisYear.
func (p Pattern) Parse(text string, thisYear int) (types.Int128, bool) {
	r := reading{rest: strings.TrimSpace(text), thisYear: thisYear}
	r.fields[year], r.fields[dayOfYear] = -1, -1
	for _, t := range p {
		if !r.read(t) {
			return types.Int128{}, false
		}
	}
	f := &r.fields
	days := types.DaysFromCivil(f[year], f[month], f[day])
	valid := f[month] >= 1 && f[month] <= 12 && f[day] >= 1 && f[day] <= types.DaysInMonth(f[year], f[month])
	if f[dayOfYear] >= 0 {
		days = types.DaysFromCivil(f[year], 1, f[dayOfYear])
		valid = types.YearFromDays(days) == f[year]
	}
	seconds := int64(3600*(f[hour24]+f[hour12]%12+f[meridiem]) + 60*f[minute] + f[second] + f[secondOfDay])
	valid = valid && f[year] >= 0 && f[hour12] <= 12 && f[minute] < 60 && f[second] < 60 && seconds < types.SecondsPerDay
	return types.Seconds(days*types.SecondsPerDay+seconds, int64(f[fraction])), valid && r.rest == ""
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
	for ; digits < t.width && r.rest != "" && r.rest[0]-'0' <= 9; digits++ {
		n, r.rest = 10*n+int(r.rest[0]-'0'), r.rest[1:]
	}
	switch t.field {
	case fraction:
		r.fields[fraction] = n * int(types.NarrowPow10[9-digits])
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

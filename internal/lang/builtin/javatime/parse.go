package javatime

import (
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

// reading is what a text has given so far.
type reading struct {
	rest   string
	fields ['z' + 1]int32 // by pattern letter
	seen   uint64         // a bit for each letter
	zone   *time.Location
}

func (r *reading) set(letter byte, n int) {
	r.fields[letter], r.seen = int32(n), r.seen|1<<(letter-'A')
}

// get returns a field, or absent if the pattern lacks it.
func (r *reading) get(letter byte, absent int) int {
	if r.seen&(1<<(letter-'A')) == 0 {
		return absent
	}
	return int(r.fields[letter])
}

// Parse reads a time from the start of text, in the given zone unless the text names one. What follows is ignored.
func (p *Pattern) Parse(text string, zone *time.Location) (time.Time, bool) {
	r := reading{rest: text, zone: zone}
	for n, part := range p.parts {
		var ok bool
		switch {
		case part.letter == 0:
			r.rest, ok = strings.CutPrefix(r.rest, part.literal)
		case part.isNumber():
			ok = r.number(part, n+1 < len(p.parts) && p.parts[n+1].isNumber())
		case part.isZone():
			ok = r.readZone()
		default:
			ok = r.name(part)
		}
		if !ok {
			return time.Time{}, false
		}
	}
	days, validDate := r.date()
	seconds, validClock := r.clock()
	return Instant(types.Seconds(days*types.SecondsPerDay+seconds, int64(r.get('S', 0))), r.zone), validDate && validClock
}

func cutNumber(text string, maxDigits int) (n, digits int, rest string) {
	for digits < min(len(text), maxDigits) && text[digits]-'0' <= 9 {
		n, digits = 10*n+int(text[digits]-'0'), digits+1
	}
	return n, digits, text[digits:]
}

// number reads all digits that there are, unless another number follows with nothing between.
func (r *reading) number(p part, abuts bool) bool {
	maxDigits := 9
	if abuts {
		maxDigits = min(p.width, maxDigits)
	}
	n, digits, rest := cutNumber(strings.TrimLeft(r.rest, " \t"), maxDigits)
	switch {
	case p.isYear() && p.width <= 2 && digits == 2:
		n += 2000
	case p.letter == 'S':
		n *= fractionUnit(digits)
	case p.letter == 'L':
		p.letter = 'M'
	}
	r.rest = rest
	r.set(p.letter, n)
	return digits > 0
}

func (r *reading) name(p part) bool {
	switch p.letter {
	case 'G':
		return r.oneOf('G', 2, func(n int) string { return [...]string{"BC", "AD"}[n-1] })
	case 'a':
		return r.oneOf('a', 2, func(n int) string { return [...]string{"AM", "PM"}[n-1] })
	case 'E':
		return r.oneOf('u', 7, func(n int) string { return time.Weekday(n % 7).String() })
	default:
		return r.oneOf('M', 12, func(n int) string { return time.Month(n).String() })
	}
}

// oneOf reads one of the names numbered from 1 to count, whole or as its first three letters.
func (r *reading) oneOf(letter byte, count int, nameOf func(int) string) bool {
	for n := 1; n <= count; n++ {
		name := nameOf(n)
		for _, form := range [...]string{name, name[:min(len(name), 3)]} {
			if len(r.rest) >= len(form) && strings.EqualFold(r.rest[:len(form)], form) {
				r.rest = r.rest[len(form):]
				r.set(letter, n)
				return true
			}
		}
	}
	return false
}

// abbreviations are the zone names that stand for one offset, in hours.
var abbreviations = [...]struct {
	name  string
	hours int
}{
	{"EST", -5}, {"EDT", -4}, {"CST", -6}, {"CDT", -5}, {"MST", -7}, {"MDT", -6}, {"PST", -8}, {"PDT", -7}, {"CET", 1}, {"CEST", 2},
}

func (r *reading) readZone() (ok bool) {
	if zone, rest, ok := cutOffset(r.rest); ok {
		r.zone, r.rest = zone, rest
		return true
	}
	name, _, _ := strings.Cut(r.rest, " ")
	r.rest = r.rest[len(name):]
	noon := time.Date(r.get('y', 2000), time.Month(r.get('M', 1)), r.get('d', 1), 12, 0, 0, 0, r.zone)
	if local, _ := noon.Zone(); local == name && !observesDST(noon) {
		return true // an abbreviation means the reader's own zone first: CST is in China too
	}
	for _, known := range abbreviations {
		if known.name == name {
			r.zone = time.FixedZone(name, 3600*known.hours)
			return true
		}
	}
	zone, ok := Zone(name)
	r.zone = zone
	return ok && name != ""
}

// observesDST reports whether t's zone has another offset half a year later.
func observesDST(t time.Time) bool { return t.IsDST() != t.AddDate(0, 6, 0).IsDST() }

func (r *reading) date() (days int64, valid bool) {
	year := r.get('y', r.get('Y', 1970))
	if r.get('G', 2) == 1 {
		year = 1 - year
	}
	month, day := r.get('M', 3*r.get('Q', 1)-2), r.get('d', 1)
	first, hasDay := types.DaysFromCivil(year, 1, 1), r.get('d', -1) >= 0
	if ordinal := r.get('D', -1); ordinal >= 0 && !hasDay {
		return first + int64(ordinal-1), types.YearFromDays(first+int64(ordinal-1)) == year
	}
	if week := r.get('w', -1); week >= 0 && !hasDay {
		return first + int64(7*(week-1)-weekday(first)+r.get('u', 7)%7), week >= 1 && week <= 53
	}
	return types.DaysFromCivil(year, month, day), month >= 1 && month <= 12 && day >= 1 && day <= types.DaysInMonth(year, month)
}

func (r *reading) clock() (seconds int64, valid bool) {
	hour := r.get('K', r.get('h', 0))
	if r.get('h', 0) == 12 {
		hour = 0
	}
	hour = r.get('H', r.get('k', hour+12*(r.get('a', 1)-1))%24)
	minute, second := r.get('m', 0), r.get('s', 0)
	return int64(3600*hour + 60*minute + second), hour < 24 && minute < 60 && second < 60
}

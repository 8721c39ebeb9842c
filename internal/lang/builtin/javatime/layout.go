package javatime

import (
	"math"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

// layout is a pattern in which each field has a fixed place, such as dd/MMM/yyyy:HH:mm:ss. It serves the ordinary times,
// on which all dialects agree, and declines all others.
type layout struct {
	// template has the literal bytes, and a 0 for each other. A byte of a text may differ from it, by XOR, up to its limit.
	template []byte
	limits   []byte
	// The places of the fields, or absent.
	year, month, monthName, day, hour, minute, second, milli int
	// An offset such as +0800 or +08:00 can only end a layout, which then serves only for reading.
	offsetSign int
}

const (
	absent = -1
	// From firstYear on, java.util's calendar and zones are those of java.time.
	firstYear, lastYear = 1901, 9999
	monthNames          = "JanFebMarAprMayJunJulAugSepOctNovDec"
	nameBytes           = len("Jan")
)

// newLayout returns nil for a pattern that is not as simple as that.
func newLayout(tokens []token) *layout {
	l := &layout{nil, nil, absent, absent, absent, absent, absent, absent, absent, absent, absent}
	for _, t := range tokens {
		if l.offsetSign != absent || !l.addToken(t) {
			return nil
		}
	}
	if l.month != absent && l.monthName != absent {
		return nil
	}
	return l
}

func (l *layout) addToken(t token) bool {
	if t.letter == 0 {
		return l.addLiteral(t)
	}
	switch letters := strings.Repeat(string(t.letter), t.width); letters {
	case "yyyy":
		return l.addField(&l.year, "0000")
	case "MM":
		return l.addField(&l.month, "00")
	case "MMM":
		return l.addField(&l.monthName, "???")
	case "dd":
		return l.addField(&l.day, "00")
	case "HH":
		return l.addField(&l.hour, "00")
	case "mm":
		return l.addField(&l.minute, "00")
	case "ss":
		return l.addField(&l.second, "00")
	case "SSS":
		return l.addField(&l.milli, "000")
	case "Z":
		return l.addField(&l.offsetSign, "?0000")
	case "XXX":
		return l.addField(&l.offsetSign, "?00:00")
	default:
		return false
	}
}

// addLiteral refuses what a parser could take for a part of the field before it, or for a part of the pattern's syntax.
func (l *layout) addLiteral(t token) bool {
	c := t.literal[0]
	followsName := l.monthName != absent && l.monthName+nameBytes == len(l.template)
	l.template = append(l.template, c)
	l.limits = append(l.limits, 0)
	return !isDigit(c) && !(followsName && isLetter(c)) && !t.is("[") && !t.is("]")
}

// addField takes a shape with a 0 for each digit, and a ? for any byte. It refuses a field that comes twice.
func (l *layout) addField(place *int, shape string) bool {
	isNew := *place == absent
	*place = len(l.template)
	l.template = append(l.template, shape...)
	for _, c := range shape {
		switch c {
		case '0':
			l.limits = append(l.limits, 9)
		case '?':
			l.limits = append(l.limits, math.MaxUint8)
		default:
			l.limits = append(l.limits, 0)
		}
	}
	return isNew
}

func putPair(text []byte, place, n int) {
	if place != absent {
		tens := uint32(n) / 10
		text[place+1] = byte('0' + uint32(n) - 10*tens)
		text[place] = byte('0' + tens)
	}
}

// append leaves an offset as it is in the template.
func (l *layout) append(dst []byte, local types.Int128) ([]byte, bool) {
	const firstSecond, endSecond = -2177452800, 253402300800 // of firstYear, and after lastYear
	if local.Hi < firstSecond || local.Hi >= endSecond {
		return dst, false
	}
	dst = append(dst, l.template...)
	text := dst[len(dst)-len(l.template):]
	year, month, day := types.CivilFromDays(local.Days())
	seconds := int(local.SecondOfDay())
	if l.year != absent {
		putPair(text, l.year, year/100)
		putPair(text, l.year+2, year%100)
	}
	if l.monthName != absent {
		copy(text[l.monthName:], monthNames[nameBytes*(month-1):][:nameBytes])
	}
	putPair(text, l.month, month)
	putPair(text, l.day, day)
	putPair(text, l.hour, seconds/types.SecondsPerHour)
	putPair(text, l.minute, seconds/types.SecondsPerMinute%60)
	putPair(text, l.second, seconds%60)
	if l.milli != absent {
		millis := int(local.Lo / types.NanosPerMilli)
		putPair(text, l.milli, millis/10)
		text[l.milli+2] = byte('0' + millis%10)
	}
	return dst, true
}

func (l *layout) fits(text string) bool {
	if len(text) != len(l.template) {
		return false
	}
	limits := l.limits[:len(text)]
	excess := 0
	for i, c := range l.template {
		excess |= int(limits[i]) - int(text[i]^c)
	}
	return excess >= 0
}

func pairOr(text string, place, otherwise int) int {
	if place == absent {
		return otherwise
	}
	return 10*int(text[place]-'0') + int(text[place+1]-'0')
}

// parse returns the whole seconds of a local time.
func (l *layout) parse(text string) (seconds int64, ok bool) {
	if l.year == absent || !l.fits(text) {
		return 0, false
	}
	year := 100*pairOr(text, l.year, 0) + pairOr(text, l.year+2, 0)
	month, day := pairOr(text, l.month, 1), pairOr(text, l.day, 1)
	if l.monthName != absent {
		month = monthNamed(text[l.monthName:][:nameBytes])
	}
	hour, minute, second := pairOr(text, l.hour, 0), pairOr(text, l.minute, 0), pairOr(text, l.second, 0)
	if year < firstYear || !types.IsDate(year, month, day) || hour >= 24 || minute >= 60 || second >= 60 {
		return 0, false
	}
	clock := hour*types.SecondsPerHour + minute*types.SecondsPerMinute + second
	return types.DaysFromCivil(year, month, day)*types.SecondsPerDay + int64(clock), true
}

// monthsByLetters finds a month by the sum of the second and third letters of its name, which differs for each.
var monthsByLetters = [32]uint8{
	('a' + 'n') % 32: 1, ('e' + 'b') % 32: 2, ('a' + 'r') % 32: 3, ('p' + 'r') % 32: 4, ('a' + 'y') % 32: 5, ('u' + 'n') % 32: 6,
	('u' + 'l') % 32: 7, ('u' + 'g') % 32: 8, ('e' + 'p') % 32: 9, ('c' + 't') % 32: 10, ('o' + 'v') % 32: 11, ('e' + 'c') % 32: 12,
}

// monthNamed returns 0 for anything but a name such as Jan.
func monthNamed(name string) int {
	month := int(monthsByLetters[(name[1]+name[2])%32])
	if month == 0 || monthNames[nameBytes*(month-1):][:nameBytes] != name {
		return 0
	}
	return month
}

// offset reads that of a text which fits.
func (l *layout) offset(text string) (seconds int64, ok bool) {
	sign, _ := cutSign(text[l.offsetSign:])
	hours, minutes := pairOr(text, l.offsetSign+1, 0), pairOr(text, len(text)-2, 0)
	seconds = int64(hours*types.SecondsPerHour + minutes*types.SecondsPerMinute)
	return sign * seconds, sign != 0 && minutes < 60 && seconds <= largestOffset
}

// parseUnix is parse for the second since 1970 in UTC.
func (l *layout) parseUnix(text string, zone *time.Location, offsets *Offsets) (int64, bool) {
	local, ok := l.parse(text)
	if !ok {
		return 0, false
	}
	if l.offsetSign == absent {
		offset, steady := offsets.steady(zone, local)
		return local - offset, steady
	}
	offset, ok := l.offset(text)
	_, steady := offsets.steady(zone, local-offset)
	return local - offset, ok && steady
}

// agreesWith reports whether a pattern's own parsers read a sample as the layout does. The dialects differ in which fields
// they can do without.
func (l *layout) agreesWith(p *Pattern) bool {
	sample := time.Date(2013, time.November, 24, 15, 46, 57, 0, time.FixedZone("", 7*types.SecondsPerHour))
	text, _ := p.Append(nil, sample)
	want, parsed := p.Parse(string(text), time.UTC)
	got, ok := l.parseUnix(string(text), time.UTC, &Offsets{})
	return parsed && ok && got == want.Unix()
}

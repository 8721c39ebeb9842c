package javatime

import (
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

// dateTimeParser reads as DateTimeFormatter does: all of the text must fit the pattern exactly, apart from its case.
type dateTimeParser struct {
	elements []element
	style    ResolverStyle
}

// dateTimeReading is what a text has given so far.
type dateTimeReading struct {
	fieldSet
	rest string
	zone *time.Location
}

func (p *dateTimeParser) parse(text string, zone *time.Location) (time.Time, bool) {
	r := dateTimeReading{rest: text, zone: zone}
	if !r.readAll(p.elements) || r.rest != "" {
		return time.Time{}, false
	}
	resolved := resolver{fieldSet: r.fieldSet, style: p.style}
	if !resolved.resolve() {
		return time.Time{}, false
	}
	if !resolved.hasClock { // Hive then takes the date alone, in its own zone
		return Instant(types.Midnight(resolved.days), zone), true
	}
	if r.has(offsetSeconds) {
		r.zone = time.FixedZone("", int(r.values[offsetSeconds]))
	}
	t := Instant(resolved.timestamp(), r.zone)
	if r.zone != zone { // Hive goes by way of the local time, which in a repeated hour is the earlier moment
		t = Instant(types.TimestampOf(t.In(zone)), zone)
	}
	return t, true
}

func (r *dateTimeReading) readAll(elements []element) bool {
	for i := range elements {
		if !r.read(&elements[i]) {
			return false
		}
	}
	return true
}

func (r *dateTimeReading) read(e *element) bool {
	switch e.kind {
	case literalKind:
		return r.skip(e.text)
	case numberKind, shortYearKind, fractionKind:
		return r.readNumber(e)
	case nameKind:
		value, rest, found := cutName(r.rest, e.field, e.length)
		r.rest = rest
		return found && r.agree(e.field, value)
	case offsetKind:
		offset, ok := r.readOffset(e.offset, e.text)
		return ok && r.agree(offsetSeconds, offset)
	case gmtOffsetKind:
		offset, ok := r.readGMTOffset(e.length)
		return ok && r.agree(offsetSeconds, offset)
	case optionalKind:
		before := *r
		if !r.readAll(e.children) {
			*r = before
		}
		return true
	case paddedKind:
		return r.readPadded(e)
	default:
		return r.readZone(e)
	}
}

func (r *dateTimeReading) skip(text string) (found bool) {
	r.rest, found = cutFold(r.rest, text)
	return found
}

// agree sets a field, and reports whether it had no other value so far.
func (s *fieldSet) agree(f field, value int64) bool {
	agrees := s.getOr(f, value) == value
	s.set(f, value)
	return agrees
}

func (r *dateTimeReading) readNumber(e *element) bool {
	sign, unsigned := cutSign(r.rest)
	_, available, _ := cutNumber(unsigned, e.maxWidth+e.reserved)
	n, digits, rest := cutNumber(unsigned, max(e.minWidth, available-e.reserved))
	if digits < e.minWidth || n < 0 || !e.allowsSign(sign, n, digits) {
		return false
	}
	r.rest = rest
	switch {
	case e.kind == shortYearKind:
		return r.agree(e.field, shortYearBase+n)
	case e.kind == fractionKind:
		return r.agree(e.field, n*types.NarrowPow10[fractionDigits-digits])
	case sign < 0:
		return r.agree(e.field, -n)
	default:
		return r.agree(e.field, n)
	}
}

// shortYearBase is what a year of two digits counts from.
const shortYearBase = 2000

func (e *element) allowsSign(sign, n int64, digits int) bool {
	switch {
	case sign < 0:
		return e.sign != noSign && n != 0
	case e.sign == plusIfWider:
		return (sign > 0) == (digits > e.minWidth)
	default:
		return sign == 0
	}
}

func (r *dateTimeReading) readPadded(e *element) bool {
	if len(r.rest) < e.minWidth {
		return false
	}
	after := r.rest[e.minWidth:]
	r.rest = strings.TrimLeft(r.rest[:e.minWidth], " ")
	ok := r.readAll(e.children) && r.rest == ""
	r.rest = after
	return ok
}

// readPair reads a separator and two digits that make less than 60. It takes nothing unless all that is there.
func (r *dateTimeReading) readPair(separator string) (int64, bool) {
	text, separated := strings.CutPrefix(r.rest, separator)
	n, digits, rest := cutNumber(text, 2)
	if !separated || digits < 2 || n >= 60 {
		return 0, false
	}
	r.rest = rest
	return n, true
}

func (r *dateTimeReading) readOffset(layout offsetLayout, zero string) (int64, bool) {
	if zero != "" && r.skip(zero) {
		return 0, true
	}
	var sign int64
	sign, r.rest = cutSign(r.rest)
	hours, hasHours := r.readPair("")
	seconds, ok := r.readAfterHours(layout)
	return sign * (hours*types.SecondsPerHour + seconds), sign != 0 && hasHours && hours < 24 && ok
}

// readAfterHours returns the minutes and seconds of an offset, in seconds.
func (r *dateTimeReading) readAfterHours(layout offsetLayout) (int64, bool) {
	minutes, hasMinutes := r.readPair(layout.separator)
	if !hasMinutes {
		return 0, layout.minutes != always
	}
	if layout.seconds == never {
		return minutes * types.SecondsPerMinute, true
	}
	seconds, _ := r.readPair(layout.separator)
	return minutes*types.SecondsPerMinute + seconds, true
}

func (r *dateTimeReading) readGMTOffset(length nameLength) (int64, bool) {
	if !r.skip("GMT") {
		return 0, false
	}
	sign, unsigned := cutSign(r.rest)
	if sign == 0 {
		return 0, true
	}
	hours, digits, rest := cutNumber(unsigned, 2)
	r.rest = rest
	seconds, hasMinutes := r.readAfterHours(fullOffset)
	complete := digits == 2 && hasMinutes || digits > 0 && length == shortName
	return sign * (hours*types.SecondsPerHour + seconds), complete
}

// readZone reads an offset, perhaps after UTC, GMT or UT; or a zone's ID; or, if the element is for that, its name.
func (r *dateTimeReading) readZone(e *element) bool {
	prefixed := r.skip("UTC") || r.skip("GMT") || r.skip("UT")
	if sign, _ := cutSign(r.rest); sign != 0 || prefixed {
		return r.readFixedZone(prefixed)
	}
	zone, rest, found := cutZoneID(r.rest)
	if e.kind == zoneNameKind {
		if named, ok := cutZoneName(r.rest, e.length, time.UTC); ok && len(named.rest) <= len(rest) {
			zone = named.zone
			rest = named.rest
			found = true
		}
	}
	if !found {
		r.zone = time.UTC
		return r.skip("Z")
	}
	r.zone = zone
	r.rest = rest
	return true
}

func (r *dateTimeReading) readFixedZone(mayBeEmpty bool) bool {
	before := r.rest
	offset, ok := r.readOffset(fullOffset, "")
	if !ok {
		r.rest = before
		r.zone = time.UTC
		return mayBeEmpty
	}
	r.zone = time.FixedZone("", int(offset))
	return max(offset, -offset) <= largestOffset
}

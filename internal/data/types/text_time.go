package types

import (
	"bytes"
	"strconv"
)

const (
	yearDigits     = 4
	fractionDigits = 9
)

// fieldReader takes numbers and separators from the front of a text, and remembers whether any was missing.
type fieldReader struct {
	rest   []byte
	failed bool
}

func (r *fieldReader) require(ok bool) {
	if !ok {
		r.failed = true
	}
}

func (r *fieldReader) done() bool { return !r.failed && len(r.rest) == 0 }

func (r *fieldReader) skip(separator byte) bool {
	found := len(r.rest) > 0 && r.rest[0] == separator
	if found {
		r.rest = r.rest[1:]
	}
	return found
}

// number reads at least one digit, and leaves those after the first maxDigits.
func (r *fieldReader) number(maxDigits int) int {
	n, digits := 0, 0
	for digits < min(maxDigits, len(r.rest)) && isDigit(r.rest[digits]) {
		n = n*10 + int(r.rest[digits]-'0')
		digits++
	}
	r.require(digits > 0)
	r.rest = r.rest[digits:]
	return n
}

// between reads a number of one or two digits that must lie in a range.
func (r *fieldReader) between(least, most int) int {
	n := r.number(2)
	r.require(n >= least && n <= most)
	return n
}

// date reads y-M-d.
func (r *fieldReader) date() int64 {
	year := r.number(yearDigits)
	r.require(r.skip('-'))
	month := r.between(1, 12)
	r.require(r.skip('-'))
	day := r.between(1, DaysInMonth(year, month))
	return DaysFromCivil(year, month, day)
}

// clock reads H[:m[:s[.fraction]]].
func (r *fieldReader) clock() (seconds, nanos int64) {
	seconds = int64(SecondsPerHour * r.between(0, 23))
	if !r.skip(':') {
		return seconds, 0
	}
	seconds += int64(SecondsPerMinute * r.between(0, 59))
	if !r.skip(':') {
		return seconds, 0
	}
	seconds += int64(r.between(0, 59))
	if !r.skip('.') {
		return seconds, 0
	}
	before := len(r.rest)
	fraction := int64(r.number(fractionDigits))
	digits := before - len(r.rest)
	return seconds, fraction * NarrowPow10[fractionDigits-digits]
}

// timestamp reads y-M-d, then perhaps a space or T and a time of day.
func (r *fieldReader) timestamp() (t Int128, hasClock bool) {
	midnight := Midnight(r.date())
	if !r.skip(' ') && !r.skip('T') {
		return midnight, false
	}
	seconds, nanos := r.clock()
	return Int128{uint64(nanos), midnight.Hi + seconds}, true
}

// endsInZone reports whether all went well, and nothing is left but perhaps a time zone.
func (r *fieldReader) endsInZone() bool { return r.done() || !r.failed && isZone(trim(r.rest)) }

// isZone reports whether text has the shape of Z, +08:00, GMT-3 or Asia/Tokyo.
func isZone(text []byte) bool {
	for _, name := range [...]string{"Z", "UTC", "GMT"} {
		text = bytes.TrimPrefix(text, []byte(name))
	}
	r := fieldReader{rest: text}
	if !r.skip('+') && !r.skip('-') {
		return len(text) == 0 || text[0] >= 'A' && text[0] <= 'Z' && bytes.IndexByte(text, '/') > 0
	}
	r.number(len("HHmm"))
	if r.skip(':') {
		r.between(0, 59)
	}
	return r.done()
}

// ParseDate reads y-M-d from the start of text, and as Hive 4 does ignores what follows.
func ParseDate(text []byte) (days int64, ok bool) {
	if days, ok := usualDate(text); ok {
		return days, true
	}
	text = trim(text)
	r := fieldReader{rest: text}
	days = r.date()
	if len(r.rest) > 0 && isDigit(r.rest[0]) {
		// After a short year, more digits mean that the date is written the other way round, as 03-08-2024 is.
		r.require(bytes.IndexByte(text, '-') == yearDigits)
	}
	return days, !r.failed
}

// ParseTimestamp reads y-M-d, then perhaps a space or T and a time of day. It ignores a zone after that.
func ParseTimestamp(text []byte) (Int128, bool) {
	if t, ok := usualTimestamp(withoutZ(text)); ok {
		return t, true
	}
	r := fieldReader{rest: trim(text)}
	t, hasClock := r.timestamp()
	return t, r.done() || hasClock && r.endsInZone()
}

// ParseHiveTimestamp takes only what Hive's Timestamp.valueOf does: a date, perhaps with a time of day and no zone.
// After a space the time needs its seconds, and after a T its minutes.
func ParseHiveTimestamp(text []byte) (Int128, bool) {
	if t, ok := usualTimestamp(text); ok {
		return t, true
	}
	r := fieldReader{rest: trim(text)}
	t, hasClock := r.timestamp()
	colons := bytes.Count(text, []byte(":"))
	return t, r.done() && (!hasClock || colons == 2 || colons == 1 && bytes.IndexByte(text, 'T') >= 0)
}

// CastTimestamp is ParseTimestamp with the allowances that Hive's CAST makes. It drops the digits of a fraction after
// the ninth, and reads a date that something other than a time follows as that day's midnight.
func CastTimestamp(text []byte) (Int128, bool) {
	if t, ok := usualTimestamp(withoutZ(text)); ok {
		return t, true
	}
	r := fieldReader{rest: trim(text)}
	t, hasClock := r.timestamp()
	if r.done() {
		return t, true
	}
	if hasClock && bytes.IndexByte(text, '.') >= 0 {
		_, r.rest = cutDigits(r.rest)
	}
	if hasClock && r.endsInZone() {
		return t, true
	}
	days, ok := ParseDate(text)
	return Midnight(days), ok
}

// ParseYearMonth reads the interval [-]y-M, as months.
func ParseYearMonth(text []byte) (months int64, ok bool) {
	const mostYearDigits = 9
	text, negative := cutSign(trim(text))
	r := fieldReader{rest: text}
	years := r.number(mostYearDigits)
	r.require(r.skip('-'))
	months = int64(12*years + r.between(0, 11))
	if negative {
		return -months, r.done()
	}
	return months, r.done()
}

// ParseDayTime reads the interval [-]d H:m:s[.fraction].
func ParseDayTime(text []byte) (Int128, bool) {
	const mostDayDigits = 10
	text, negative := cutSign(trim(text))
	r := fieldReader{rest: text}
	days := int64(r.number(mostDayDigits))
	r.require(r.skip(' '))
	seconds, nanos := r.clock()
	seconds += days * SecondsPerDay
	if negative {
		return Seconds(-seconds, -nanos), r.done()
	}
	return Seconds(seconds, nanos), r.done()
}

// AppendPadded writes n, which is not negative, with leading zeros up to width.
func AppendPadded(dst []byte, n int64, width int) []byte {
	switch {
	case width == 2 && n < 100:
		return append(dst, byte('0'+n/10), byte('0'+n%10))
	case width == 4 && n < 10000:
		high, low := uint32(n)/100, uint32(n)%100
		return append(dst, byte('0'+high/10), byte('0'+high%10), byte('0'+low/10), byte('0'+low%10))
	}
	for ; width > 1 && (width > len(NarrowPow10) || n < NarrowPow10[width-1]); width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, n, 10)
}

// appendPair writes a separator and two digits.
func appendPair(dst []byte, separator byte, n int) []byte {
	return append(dst, separator, byte('0'+n/10), byte('0'+n%10))
}

// AppendDate writes yyyy-MM-dd.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := CivilFromDays(days)
	if year < 0 {
		dst = append(dst, '-')
		year = -year
	}
	dst = AppendPadded(dst, int64(year), yearDigits)
	dst = appendPair(dst, '-', month)
	return appendPair(dst, '-', day)
}

// appendClock writes a space and HH:mm:ss.
func appendClock(dst []byte, x Int128) []byte {
	seconds := int(x.SecondOfDay())
	dst = appendPair(dst, ' ', seconds/SecondsPerHour)
	dst = appendPair(dst, ':', seconds/SecondsPerMinute%60)
	return appendPair(dst, ':', seconds%60)
}

func appendFraction(dst []byte, x Int128) []byte {
	return AppendPadded(append(dst, '.'), int64(x.Lo), fractionDigits)
}

// AppendTimestamp writes yyyy-MM-dd HH:mm:ss, and a fraction without trailing zeros if there is one.
func AppendTimestamp(dst []byte, x Int128) []byte {
	dst = AppendDate(dst, x.Days())
	dst = appendClock(dst, x)
	if x.Lo == 0 {
		return dst
	}
	return bytes.TrimRight(appendFraction(dst, x), "0")
}

func appendYearMonth(dst []byte, months int64) []byte {
	if months < 0 {
		dst = append(dst, '-')
		months = -months
	}
	dst = strconv.AppendInt(dst, months/12, 10)
	dst = append(dst, '-')
	return strconv.AppendInt(dst, months%12, 10)
}

func appendDayTime(dst []byte, x Int128) []byte {
	if x.Hi < 0 {
		dst = append(dst, '-')
		x = Seconds(-x.Hi, -int64(x.Lo))
	}
	dst = strconv.AppendInt(dst, x.Days(), 10)
	dst = appendClock(dst, x)
	return appendFraction(dst, x)
}

package types

import (
	"bytes"
	"strconv"
)

// fieldReader takes numbers and separators from the front of a text, and remembers whether any was missing.
type fieldReader struct {
	rest   []byte
	failed bool
}

func (r *fieldReader) number(maxDigits int) (n int) {
	digits, rest := cutDigits(r.rest)
	r.rest, r.failed = rest, r.failed || len(digits) == 0 || len(digits) > maxDigits
	for _, digit := range digits {
		n = n*10 + int(digit-'0')
	}
	return n
}

func (r *fieldReader) skip(separator byte) bool {
	found := len(r.rest) > 0 && r.rest[0] == separator
	if found {
		r.rest = r.rest[1:]
	}
	return found
}

// after reads a separator and then a number below limit.
func (r *fieldReader) after(separator byte, limit int) int {
	r.failed = !r.skip(separator) || r.failed
	return r.below(limit)
}

func (r *fieldReader) below(limit int) int {
	n := r.number(2)
	r.failed = r.failed || n >= limit
	return n
}

func (r *fieldReader) date() int64 {
	year := r.number(4)
	month := r.after('-', 13)
	day := r.after('-', DaysInMonth(year, month)+1)
	r.failed = r.failed || month == 0 || day == 0
	return DaysFromCivil(year, month, day)
}

// clock reads H[:m[:s[.fraction]]].
func (r *fieldReader) clock() (seconds, nanos int64) {
	if seconds = int64(3600 * r.below(24)); r.skip(':') {
		seconds += int64(60 * r.below(60))
	}
	if !r.skip(':') {
		return seconds, 0
	}
	if seconds += int64(r.below(60)); r.skip('.') {
		before := len(r.rest)
		nanos = int64(r.number(9))
		nanos *= NarrowPow10[max(9-before+len(r.rest), 0)]
	}
	return seconds, nanos
}

func (r *fieldReader) done() bool { return !r.failed && len(r.rest) == 0 }

// ParseDate reads y-M-d, and ignores a time of day after it.
func ParseDate(text []byte) (days int64, ok bool) {
	r := fieldReader{rest: trim(text)}
	days = r.date()
	return days, !r.failed && (len(r.rest) == 0 || r.skip(' ') || r.skip('T'))
}

// ParseTimestamp reads y-M-d, then perhaps a space or T and a time of day. It ignores a zone after that.
func ParseTimestamp(text []byte) (Int128, bool) {
	r := fieldReader{rest: trim(text)}
	midnight := r.date() * SecondsPerDay
	if !r.skip(' ') && !r.skip('T') {
		return Int128{Hi: midnight}, r.done()
	}
	seconds, nanos := r.clock()
	return Int128{uint64(nanos), midnight + seconds}, r.done() || !r.failed && isZone(trim(r.rest))
}

// isZone reports whether text has the shape of Z, +08:00, GMT-3 or Asia/Tokyo.
func isZone(text []byte) bool {
	for _, name := range [...]string{"Z", "UTC", "GMT"} {
		text = bytes.TrimPrefix(text, []byte(name))
	}
	r := fieldReader{rest: text}
	if r.skip('+') || r.skip('-') {
		if r.number(4); r.skip(':') {
			r.below(60)
		}
		return r.done()
	}
	return len(text) == 0 || text[0] >= 'A' && text[0] <= 'Z' && bytes.IndexByte(text, '/') > 0
}

// ParseYearMonth reads the interval [-]y-M, as months.
func ParseYearMonth(text []byte) (months int64, ok bool) {
	text, negative := cutSign(trim(text))
	r := fieldReader{rest: text}
	if months = int64(12*r.number(9) + r.after('-', 12)); negative {
		months = -months
	}
	return months, r.done()
}

// ParseDayTime reads the interval [-]d H:m:s[.fraction].
func ParseDayTime(text []byte) (Int128, bool) {
	text, negative := cutSign(trim(text))
	r := fieldReader{rest: text}
	days := int64(r.number(10))
	spaced := r.skip(' ')
	seconds, nanos := r.clock()
	if seconds += days * SecondsPerDay; negative {
		seconds, nanos = -seconds, -nanos
	}
	return Seconds(seconds, nanos), spaced && r.done()
}

// AppendPadded writes n, which is not negative, with leading zeros up to width.
func AppendPadded(dst []byte, n int64, width int) []byte {
	for ; width > 1 && (width > len(NarrowPow10) || n < NarrowPow10[width-1]); width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, n, 10)
}

func appendPair(dst []byte, separator byte, n int) []byte {
	return append(dst, separator, byte('0'+n/10), byte('0'+n%10))
}

// AppendDate writes yyyy-MM-dd.
func AppendDate(dst []byte, days int64) []byte {
	year, month, day := CivilFromDays(days)
	if year < 0 {
		dst, year = append(dst, '-'), -year
	}
	return appendPair(appendPair(AppendPadded(dst, int64(year), 4), '-', month), '-', day)
}

// appendDaysAndClock writes the whole days of x with appendDays, and then the rest as HH:mm:ss.fffffffff.
func appendDaysAndClock(dst []byte, x Int128, appendDays func([]byte, int64) []byte) []byte {
	days, rest := FloorDiv(x.Hi, SecondsPerDay)
	seconds := int(rest)
	dst = appendPair(appendPair(appendPair(appendDays(dst, days), ' ', seconds/3600), ':', seconds/60%60), ':', seconds%60)
	return AppendPadded(append(dst, '.'), int64(x.Lo), 9)
}

// AppendTimestamp writes yyyy-MM-dd HH:mm:ss, and a fraction without trailing zeros if there is one.
func AppendTimestamp(dst []byte, x Int128) []byte {
	if dst = appendDaysAndClock(dst, x, AppendDate); x.Lo == 0 {
		return dst[:len(dst)-len(".000000000")]
	}
	return bytes.TrimRight(dst, "0")
}

func appendYearMonth(dst []byte, months int64) []byte {
	if months < 0 {
		dst, months = append(dst, '-'), -months
	}
	return strconv.AppendInt(append(strconv.AppendInt(dst, months/12, 10), '-'), months%12, 10)
}

func appendDayTime(dst []byte, x Int128) []byte {
	if x.Hi < 0 {
		dst, x = append(dst, '-'), Seconds(-x.Hi, -int64(x.Lo))
	}
	return appendDaysAndClock(dst, x, func(dst []byte, days int64) []byte { return strconv.AppendInt(dst, days, 10) })
}

// Package sqltime writes and reads times by the SQL:2016 patterns of CAST's FORMAT clause.
package sqltime

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

// field is the part of a time that a token stands for.
type field int

const (
	literal field = iota
	separators
	year
	roundedYear
	month
	day
	dayOfYear
	hour24
	hour12
	minute
	second
	secondOfDay
	fraction
	meridiem
	monthName
	// The rest can only be written.
	dayName
	dayOfWeek
	quarter
	weekOfYear
	weekOfMonth
	isoYear
	isoWeek
	isoDay
)

type token struct {
	text     string // as the pattern spells it
	field    field
	width    int
	unpadded bool
}

// knownTokens lists each token before any that it starts with. It is a function so that start-up need not build it.
func knownTokens() []token {
	var known []token
	add := func(f field, width int, texts ...string) {
		for _, text := range texts {
			known = append(known, token{text: text, field: f, width: cmp.Or(width, len(text))})
		}
	}
	add(year, 0, "YYYY", "YYY", "YY", "Y")
	add(roundedYear, 0, "RRRR", "RR")
	add(monthName, 9, "MONTH")
	add(monthName, 3, "MON")
	add(month, 2, "MM")
	add(minute, 2, "MI")
	add(dayOfYear, 3, "DDD")
	add(day, 2, "DD")
	add(dayName, 9, "DAY")
	add(dayName, 3, "DY")
	add(dayOfWeek, 1, "D")
	add(hour24, 2, "HH24")
	add(hour12, 2, "HH12", "HH")
	add(secondOfDay, 5, "SSSSS")
	add(second, 2, "SS")
	for width := 1; width <= fractionDigits; width++ {
		add(fraction, width, fmt.Sprint("FF", width))
	}
	add(fraction, fractionDigits, "FF")
	add(meridiem, 0, "AM", "PM", "A.M.", "P.M.")
	add(quarter, 1, "Q")
	add(weekOfYear, 2, "WW")
	add(weekOfMonth, 1, "W")
	add(isoWeek, 2, "IW")
	add(isoDay, 1, "ID")
	add(isoYear, 0, "IYYY", "IYY", "IY", "I")
	add(literal, 0, "T", "Z")
	return known
}

const (
	separatorChars = "-./,';: "
	fractionDigits = 9
)

// Pattern is a compiled pattern.
type Pattern []token

// Compile reads a pattern such as "YYYY-MM-DD HH24:MI".
func Compile(source string) (Pattern, error) {
	var p Pattern
	known := knownTokens()
	for rest := source; rest != ""; {
		after, unpadded := cutFold(rest, "FM")
		next, size := cutToken(after, known)
		if size == 0 {
			return nil, fmt.Errorf("minihive cannot honour the pattern %q from %q on", source, rest)
		}
		next.unpadded = unpadded
		p = append(p, next)
		rest = after[size:]
	}
	return p, nil
}

// cutToken returns the token that text starts with, and its length, which is 0 if there is none.
func cutToken(text string, known []token) (token, int) {
	if run := len(text) - len(strings.TrimLeft(text, separatorChars)); run > 0 {
		return token{text: text[:run], field: separators}, run
	}
	for end := 1; strings.HasPrefix(text, `"`) && end < len(text); end++ {
		if text[end] == '"' && text[end-1] != '\\' {
			return token{text: strings.ReplaceAll(text[1:end], `\"`, `"`)}, end + 1
		}
	}
	for _, t := range known {
		if _, found := cutFold(text, t.text); found {
			if t.field != literal {
				t.text = text[:len(t.text)]
			}
			return t, len(t.text)
		}
	}
	return token{}, 0
}

func cutFold(text, prefix string) (rest string, found bool) {
	if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
		return text[len(prefix):], true
	}
	return text, false
}

// Append writes t.
func (p Pattern) Append(dst []byte, t time.Time) []byte {
	for _, token := range p {
		switch token.field {
		case literal, separators:
			dst = append(dst, token.text...)
		case meridiem:
			dst = append(dst, token.inCase(t.Format("PM")[:1]+token.text[1:], false)...)
		case monthName:
			dst = append(dst, token.name(t.Month().String())...)
		case dayName:
			dst = append(dst, token.name(t.Weekday().String())...)
		default:
			dst = token.appendNumber(dst, t)
		}
	}
	return dst
}

// inCase gives text the case of the token's first letter, unless it is a name and the token is written like one.
func (t token) inCase(text string, isName bool) string {
	switch {
	case isLower(t.text[0]):
		return strings.ToLower(text)
	case isName && isLower(t.text[1]):
		return text
	default:
		return strings.ToUpper(text)
	}
}

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }

func (t token) name(full string) string {
	name := t.inCase(full[:min(len(full), t.width)], true)
	if t.unpadded {
		return name
	}
	return name + strings.Repeat(" ", t.width-len(name))
}

func (t token) appendNumber(dst []byte, at time.Time) []byte {
	if t.field == fraction {
		return t.appendFraction(dst, int64(at.Nanosecond()))
	}
	n := int64(t.field.of(at))
	n = max(n, -n) % types.NarrowPow10[t.width]
	if t.unpadded {
		return types.AppendPadded(dst, n, 1)
	}
	return types.AppendPadded(dst, n, t.width)
}

func (t token) appendFraction(dst []byte, nanos int64) []byte {
	width := t.width
	n := nanos / types.NarrowPow10[fractionDigits-width]
	dropsZeros := strings.EqualFold(t.text, "FF")
	for dropsZeros && width > 1 && n%10 == 0 {
		n /= 10
		width--
	}
	return types.AppendPadded(dst, n, width)
}

// of returns a field that is written as a whole number.
func (f field) of(at time.Time) int {
	weekYear, week := at.ISOWeek()
	hours, minutes, seconds := at.Clock()
	return [...]int{
		year:        at.Year(),
		roundedYear: at.Year(),
		month:       int(at.Month()),
		day:         at.Day(),
		dayOfYear:   at.YearDay(),
		hour24:      hours,
		hour12:      (hours+11)%12 + 1,
		minute:      minutes,
		second:      seconds,
		secondOfDay: hours*types.SecondsPerHour + minutes*types.SecondsPerMinute + seconds,
		dayOfWeek:   int(at.Weekday()) + 1,
		quarter:     (int(at.Month()) + 2) / 3,
		weekOfYear:  (at.YearDay() + 6) / 7,
		weekOfMonth: (at.Day() + 6) / 7,
		isoYear:     weekYear,
		isoWeek:     week,
		isoDay:      (int(at.Weekday())+6)%7 + 1,
	}[f]
}

// Readable reports whether the pattern has only tokens that Parse reads.
func (p Pattern) Readable() bool {
	return !slices.ContainsFunc(p, func(t token) bool { return t.field > monthName })
}

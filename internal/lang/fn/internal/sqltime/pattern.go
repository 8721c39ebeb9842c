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
	for width := 1; width <= 9; width++ {
		add(fraction, width, fmt.Sprint("FF", width))
	}
	add(fraction, 9, "FF")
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

const separatorChars = "-./,';: "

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
		p, rest = append(p, next), after[size:]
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
			dst = append(append(dst, t.Format("PM")[0]|token.text[0]&' '), token.inCase(token.text[1:], false)...)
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
	case t.text[0] >= 'a':
		return strings.ToLower(text)
	case isName && t.text[1] >= 'a':
		return text
	default:
		return strings.ToUpper(text)
	}
}

func (t token) name(full string) string {
	name := t.inCase(full[:min(len(full), t.width)], true)
	if t.unpadded {
		return name
	}
	return name + strings.Repeat(" ", t.width-len(name))
}

func (t token) appendNumber(dst []byte, at time.Time) []byte {
	weekYear, week := at.ISOWeek()
	hours, minutes, seconds := at.Clock()
	n, width := int64([...]int{
		year: at.Year(), roundedYear: at.Year(), month: int(at.Month()), day: at.Day(), dayOfYear: at.YearDay(),
		hour24: hours, hour12: (hours+11)%12 + 1, minute: minutes, second: seconds, secondOfDay: 3600*hours + 60*minutes + seconds,
		fraction: at.Nanosecond(), dayOfWeek: int(at.Weekday()) + 1, quarter: (int(at.Month()) + 2) / 3,
		weekOfYear: (at.YearDay() + 6) / 7, weekOfMonth: (at.Day() + 6) / 7,
		isoYear: weekYear, isoWeek: week, isoDay: (int(at.Weekday())+6)%7 + 1,
	}[t.field]), t.width
	if t.field == fraction {
		n /= types.NarrowPow10[9-width]
		for t.text[len(t.text)-1] > '9' && width > 1 && n%10 == 0 { // a bare FF has no trailing zeros
			n, width = n/10, width-1
		}
	}
	if n = max(n, -n) % types.NarrowPow10[width]; t.unpadded && t.field != fraction {
		width = 1
	}
	return types.AppendPadded(dst, n, width)
}

// Readable reports whether the pattern has only tokens that Parse reads.
func (p Pattern) Readable() bool {
	return !slices.ContainsFunc(p, func(t token) bool { return t.field > monthName })
}

package javatime

import (
	"strings"
	"time"
)

type nameLength uint8

const (
	shortName  nameLength = iota // Jan
	fullName                     // January
	narrowName                   // J
)

// nameRange returns the values that a field has names for.
func nameRange(f field) (first, last int64) {
	switch f {
	case era, halfOfDay:
		return 0, 1
	case quarter:
		return 1, 4
	case month:
		return 1, 12
	default:
		return 1, 7
	}
}

var (
	eraNames = [...][2]string{
		shortName: {"BC", "AD"}, fullName: {"Before Christ", "Anno Domini"}, narrowName: {"B", "A"},
	}
	quarterNames = [...][4]string{
		shortName:  {"Q1", "Q2", "Q3", "Q4"},
		fullName:   {"1st quarter", "2nd quarter", "3rd quarter", "4th quarter"},
		narrowName: {"1", "2", "3", "4"},
	}
	halfNames = [...]string{"AM", "PM"}
)

func nameOf(f field, value int64, length nameLength) string {
	switch f {
	case era:
		return eraNames[length][value]
	case quarter:
		return quarterNames[length][value-1]
	case halfOfDay:
		return halfNames[value]
	case month:
		return length.cut(time.Month(value).String())
	default:
		return length.cut(time.Weekday(value % 7).String())
	}
}

func (length nameLength) cut(full string) string {
	switch length {
	case shortName:
		return full[:3]
	case narrowName:
		return full[:1]
	default:
		return full
	}
}

// cutName takes a name of a field off the start of text, in any case. Of equal narrow names the last counts, as in Java.
func cutName(text string, f field, length nameLength) (value int64, rest string, found bool) {
	first, last := nameRange(f)
	for value := last; value >= first; value-- {
		if rest, found := cutFold(text, nameOf(f, value, length)); found {
			return value, rest, true
		}
	}
	return 0, text, false
}

// cutAnyName is cutName for a month or a weekday in full, or else any name in short.
func cutAnyName(text string, f field) (value int64, rest string, found bool) {
	if f == month || f == dayOfWeek {
		if value, rest, found := cutName(text, f, fullName); found {
			return value, rest, true
		}
	}
	return cutName(text, f, shortName)
}

// cutFold is strings.CutPrefix in any case.
func cutFold(text, prefix string) (rest string, found bool) {
	if len(text) < len(prefix) || text[:len(prefix)] != prefix && !strings.EqualFold(text[:len(prefix)], prefix) {
		return text, false
	}
	return text[len(prefix):], true
}

// cutNumber takes up to maxDigits digits off the start of text, and says how many there were.
func cutNumber(text string, maxDigits int) (n int64, digits int, rest string) {
	for digits < min(len(text), maxDigits) && isDigit(text[digits]) {
		n = 10*n + int64(text[digits]-'0')
		digits++
	}
	return n, digits, text[digits:]
}

// cutSign takes a plus or a minus off the start of text, and returns 1 or -1 for it, or else 0.
func cutSign(text string) (sign int64, rest string) {
	switch {
	case strings.HasPrefix(text, "+"):
		return 1, text[1:]
	case strings.HasPrefix(text, "-"):
		return -1, text[1:]
	default:
		return 0, text
	}
}

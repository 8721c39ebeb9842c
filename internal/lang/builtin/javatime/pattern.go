// Package javatime writes and reads times by the patterns of Java's SimpleDateFormat, in English, and finds Java's time zones.
package javatime

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/data/types"
)

// Pattern is a compiled pattern.
type Pattern struct{ parts []part }

// part is a run of one pattern letter, or else literal text.
type part struct {
	letter  byte
	width   int
	literal string
}

const letters = "GyYMLwWDdFEuaHkKhmsSzZXQ"

// Compile reads a pattern such as "yyyy-MM-dd'T'HH:mm".
func Compile(source string) (*Pattern, error) {
	p, quoted := &Pattern{}, false
	for rest := source; rest != ""; {
		c, size := rest[0], 1
		switch {
		case strings.HasPrefix(rest, "''"):
			p.parts, size = append(p.parts, part{literal: "'"}), 2
		case c == '\'':
			quoted = !quoted
		case quoted || c|' ' < 'a' || c|' ' > 'z':
			p.parts = append(p.parts, part{literal: rest[:1]})
		case !strings.Contains(letters, rest[:1]):
			return nil, fmt.Errorf("the date pattern %q has the unknown letter %c; put plain text in single quotes", source, c)
		default:
			if size = len(rest) - len(strings.TrimLeft(rest, rest[:1])); c == 'u' && size == 4 {
				c = 'y' // the year, in Java's newer patterns
			}
			p.parts = append(p.parts, part{letter: c, width: size})
		}
		rest = rest[size:]
	}
	if quoted {
		return nil, fmt.Errorf("the date pattern %q has a quote that is not closed", source)
	}
	return p, nil
}

// HasZone reports whether the pattern shows the time zone.
func (p *Pattern) HasZone() bool { return slices.ContainsFunc(p.parts, part.isZone) }

func (p part) isZone() bool  { return p.letter == 'z' || p.letter == 'Z' || p.letter == 'X' }
func (p part) isMonth() bool { return p.letter == 'M' || p.letter == 'L' }
func (p part) isYear() bool  { return p.letter == 'y' || p.letter == 'Y' }

func (p part) isNumber() bool {
	return p.letter != 0 && !p.isZone() && p.letter != 'G' && p.letter != 'E' && p.letter != 'a' && (!p.isMonth() || p.width < 3)
}

// Append writes t.
func (p *Pattern) Append(dst []byte, t time.Time) []byte {
	local := types.TimestampOf(t)
	c := civil{days: local.Days(), nanos: int(local.Lo)}
	c.year, c.month, c.day = types.CivilFromDays(c.days)
	c.seconds = int(local.Hi - c.days*types.SecondsPerDay)
	for _, part := range p.parts {
		switch {
		case part.letter == 0:
			dst = append(dst, part.literal...)
		case part.isNumber():
			dst = types.AppendPadded(dst, int64(c.number(part)), part.width)
		default:
			dst = append(dst, part.name(t)...)
		}
	}
	return dst
}

// civil is a local time taken apart.
type civil struct {
	days                             int64
	year, month, day, seconds, nanos int
}

// weekday is 0 for a Sunday.
func weekday(days int64) int {
	_, day := types.FloorDiv(days+int64(time.Thursday), 7)
	return int(day)
}

// week is the year and the number of c's week. Weeks start on Sunday, and the first holds January 1.
func (c *civil) week() (year, week int) {
	saturday := c.days + int64(6-weekday(c.days))
	year = types.YearFromDays(saturday)
	return year, int(saturday-types.DaysFromCivil(year, 1, 1))/7 + 1
}

func (c *civil) number(p part) int {
	hour := c.seconds / 3600
	switch p.letter {
	case 'y', 'Y':
		return c.yearOfEra(p)
	case 'M', 'L':
		return c.month
	case 'Q':
		return (c.month + 2) / 3
	case 'w':
		_, week := c.week()
		return week
	case 'W':
		return (c.day + 12 - weekday(c.days)) / 7
	case 'D':
		return int(c.days-types.DaysFromCivil(c.year, 1, 1)) + 1
	case 'd':
		return c.day
	case 'F':
		return (c.day + 6) / 7
	case 'u':
		return weekday(c.days-1) + 1
	case 'H':
		return hour
	case 'k':
		return (hour+23)%24 + 1
	case 'K':
		return hour % 12
	case 'h':
		return (hour+11)%12 + 1
	case 'm':
		return c.seconds / 60 % 60
	case 's':
		return c.seconds % 60
	default:
		return c.nanos / fractionUnit(p.width)
	}
}

// fractionUnit is the nanoseconds in what a run of S counts: milliseconds, unless it has more digits than those.
func fractionUnit(width int) int { return int(types.NarrowPow10[9-min(max(width, 3), 9)]) }

func (c *civil) yearOfEra(p part) int {
	year := c.year
	if p.letter == 'Y' {
		year, _ = c.week()
	}
	if year = max(year, 1-year); p.width == 2 {
		return year % 100
	}
	return year
}

func (p part) name(t time.Time) string {
	var name string
	switch p.letter {
	case 'G':
		return [...]string{"BC", "AD"}[min(max(t.Year(), 0), 1)]
	case 'a':
		return t.Format("PM")
	case 'Z':
		return t.Format("-0700")
	case 'X':
		return t.Format([...]string{"Z07", "Z0700", "Z07:00"}[min(p.width, 3)-1])
	case 'z':
		if name, _ = t.Zone(); name == "" || name[0] < 'A' {
			return t.Format("GMT-07:00")
		}
		return name
	case 'E':
		name = t.Weekday().String()
	default:
		name = t.Month().String()
	}
	if p.width < 4 {
		return name[:3]
	}
	return name
}

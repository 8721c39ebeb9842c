// Package javatime writes and reads times by Java's date patterns, in English, and finds Java's time zones.
//
// Java has two pattern languages, which Hive chooses between: DateTimeFormatter's and the older SimpleDateFormat's. Each
// compiles to the same elements, which one printer writes. They read text by very different rules, so each has a parser.
package javatime

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Dialect is a pattern language.
type Dialect int

const (
	// Mixed takes the patterns of both classes. It reads text tolerantly, and if that fails as DateTimeFormatter does.
	Mixed Dialect = iota
	// DateTime is DateTimeFormatter, as Hive 4 sets it up.
	DateTime
	// Simple is a lenient SimpleDateFormat, whose calendar is the Julian one before October 1582.
	Simple
)

// ResolverStyle says what DateTimeFormatter does with a field that is out of range.
type ResolverStyle int

const (
	// Smart cuts a day from 29 to 31 back to the month's last, and takes 24:00 for the next midnight.
	Smart ResolverStyle = iota
	// Strict refuses it.
	Strict
	// Lenient carries it over into the next larger field.
	Lenient
)

// Options says how to compile a pattern.
type Options struct {
	Dialect Dialect
	Style   ResolverStyle
	// Now places a year of two digits for SimpleDateFormat: in the 80 years before it, or the 20 after.
	Now time.Time
}

// Pattern is a compiled pattern. It is safe for concurrent use.
type Pattern struct {
	elements []element
	calendar calendar
	parsers  []parser // of which the first that succeeds counts
	hasZone  bool
}

// A parser reads a time, in the given zone unless the text names one.
type parser interface {
	parse(text string, zone *time.Location) (time.Time, bool)
}

// Compile reads a pattern such as "yyyy-MM-dd'T'HH:mm", in the Mixed dialect.
func Compile(source string) (*Pattern, error) { return Options{}.Compile(source) }

// Compile reads a pattern.
func (o Options) Compile(source string) (*Pattern, error) {
	p, err := o.compile(source)
	if err != nil {
		return nil, fmt.Errorf("the date pattern %.200q %w", source, err)
	}
	return p, nil
}

func (o Options) compile(source string) (*Pattern, error) {
	tokens, err := tokenize(source)
	if err != nil {
		return nil, err
	}
	p := &Pattern{hasZone: slices.ContainsFunc(tokens, token.isZone)}
	switch o.Dialect {
	case DateTime:
		p.elements, err = dateTimeElements(tokens)
		p.parsers = []parser{&dateTimeParser{p.elements, o.Style}}
	case Simple:
		p.elements, err = simpleElements(tokens)
		p.calendar = hybrid
		p.parsers = []parser{&simpleParser{tokens, o.Now.AddDate(-yearsBeforeNow, 0, 0)}}
	default:
		p.elements, err = mixedElements(tokens)
		p.parsers = o.mixedParsers(tokens)
	}
	return p, err
}

func (o Options) mixedParsers(tokens []token) []parser {
	var parsers []parser
	if tolerant, ok := newTolerantParser(tokens); ok {
		parsers = append(parsers, tolerant)
	}
	if elements, err := dateTimeElements(tokens); err == nil {
		parsers = append(parsers, &dateTimeParser{elements, o.Style})
	}
	return parsers
}

// HasZone reports whether the pattern shows the time zone.
func (p *Pattern) HasZone() bool { return p.hasZone }

// Parse reads a time, in the given zone unless the text names one.
func (p *Pattern) Parse(text string, zone *time.Location) (time.Time, bool) {
	for _, parser := range p.parsers {
		if t, ok := parser.parse(text, zone); ok {
			return t, true
		}
	}
	return time.Time{}, false
}

// token is a run of one pattern letter, or else one byte of text.
type token struct {
	letter  byte
	width   int
	literal string
	quoted  bool
}

func (t token) isZone() bool { return t.letter != 0 && strings.IndexByte("zZXxOV", t.letter) >= 0 }

// is reports whether t is a punctuation mark outside quotes.
func (t token) is(mark string) bool { return t.literal == mark && !t.quoted }

// maxPatternBytes bounds the depth of optional sections, and the work on each value.
const maxPatternBytes = 4096

func tokenize(source string) ([]token, error) {
	if len(source) > maxPatternBytes {
		return nil, fmt.Errorf("is longer than %d bytes", maxPatternBytes)
	}
	var tokens []token
	quoted := false
	for rest := source; rest != ""; {
		size := 1
		switch {
		case strings.HasPrefix(rest, "''"):
			tokens = append(tokens, token{literal: "'", quoted: true})
			size = 2
		case rest[0] == '\'':
			quoted = !quoted
		case quoted || !isLetter(rest[0]):
			tokens = append(tokens, token{literal: rest[:1], quoted: quoted})
		default:
			size = len(rest) - len(strings.TrimLeft(rest, rest[:1]))
			tokens = append(tokens, token{letter: rest[0], width: size})
		}
		rest = rest[size:]
	}
	if quoted {
		return nil, errors.New("has a quote that is not closed")
	}
	return tokens, nil
}

func isLetter(c byte) bool { return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool  { return c >= '0' && c <= '9' }

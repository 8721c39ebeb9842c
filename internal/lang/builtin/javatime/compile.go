package javatime

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

func unknownLetter(t token) error {
	return fmt.Errorf("has the unknown letter %c; put plain text in single quotes", t.letter)
}

func badWidth(t token) error {
	return fmt.Errorf("cannot have the letter %c %d times", t.letter, t.width)
}

// numberFields gives the field of each letter that means one number in both dialects.
var numberFields = ['z' + 1]field{
	'M': month, 'L': month, 'Q': quarter, 'q': quarter, 'D': dayOfYear, 'd': dayOfMonth, 'w': weekOfYear, 'W': weekOfMonth,
	'H': hourOfDay, 'k': clockHourOfDay, 'K': hourOfHalf, 'h': clockHourOfHalf, 'm': minute, 's': second,
}

// dateTimeElements compiles a pattern of DateTimeFormatter.
func dateTimeElements(tokens []token) ([]element, error) {
	isReserved := func(t token) bool { return t.is("{") || t.is("}") || t.is("#") }
	if i := slices.IndexFunc(tokens, isReserved); i >= 0 {
		return nil, fmt.Errorf("has the reserved sign %s; put it in single quotes", tokens[i].literal)
	}
	c := compiler{rest: tokens, letter: dateTimeElement}
	elements, closed := c.section()
	if closed {
		return nil, errors.New("has a ] that closes nothing")
	}
	return elements, c.err
}

// mixedElements compiles a pattern of either class, for printing.
func mixedElements(tokens []token) ([]element, error) {
	c := compiler{rest: tokens, letter: mixedElement}
	elements, closed := c.section()
	for closed { // by a ] that closes nothing, which is text
		var more []element
		more, closed = c.section()
		elements = slices.Concat(elements, []element{{text: "]"}}, more)
	}
	return elements, c.err
}

// mixedElement prefers DateTimeFormatter's meaning, except for the three letters that old scripts use otherwise.
func mixedElement(t token) (element, error) {
	hasOldMeaning := t.letter == 'u' && t.width == 1 || t.letter == 'S' && t.width < 3 || t.letter == 'F'
	if hasOldMeaning {
		return simpleElement(t)
	}
	e, err := dateTimeElement(t)
	if err == nil {
		return e, nil
	}
	if e, oldErr := simpleElement(t); oldErr == nil {
		return e, nil
	}
	return e, err
}

// compiler reads the structure of a pattern: optional sections and padding.
type compiler struct {
	rest   []token
	letter func(token) (element, error)
	err    error
}

func (c *compiler) next() token {
	t := c.rest[0]
	c.rest = c.rest[1:]
	return t
}

// section reads up to a ], and reports whether there was one. The end of the pattern closes all sections.
func (c *compiler) section() (elements []element, closed bool) {
	for len(c.rest) > 0 && !closed {
		t := c.next()
		switch {
		case t.is("]"):
			closed = true
		case t.is("["):
			children, _ := c.section()
			elements = append(elements, element{kind: optionalKind, children: children})
		case t.letter == 'p':
			elements = append(elements, c.padded(t.width))
		case t.letter != 0:
			elements = append(elements, c.element(t))
		default:
			elements = appendLiteral(elements, t.literal)
		}
	}
	reserveDigits(elements)
	return elements, closed
}

func (c *compiler) element(t token) element {
	e, err := c.letter(t)
	if c.err == nil {
		c.err = err
	}
	return e
}

func (c *compiler) padded(width int) element {
	if len(c.rest) == 0 || c.rest[0].letter == 0 {
		c.err = errors.New("has a p that no letter follows; put plain text in single quotes")
		return element{}
	}
	return element{kind: paddedKind, minWidth: width, children: []element{c.element(c.next())}}
}

func appendLiteral(elements []element, text string) []element {
	if last := len(elements) - 1; last >= 0 && elements[last].kind == literalKind {
		elements[last].text += text
		return elements
	}
	return append(elements, element{kind: literalKind, text: text})
}

// reserveDigits lets the first of several numbers in a row leave room for the others, if those have fixed widths.
func reserveDigits(elements []element) {
	var first *element
	for i := range elements {
		e := &elements[i]
		switch {
		case !e.isDigits():
			first = nil
		case first == nil:
			first = e
		case e.minWidth == e.maxWidth && e.sign == noSign:
			first.reserved += e.maxWidth
		default:
			first.reserved = 0
			first = e
		}
	}
}

// mostLetters is how often DateTimeFormatter allows a letter in a row, or 0 if it does not know the letter.
func mostLetters(letter byte) int {
	switch letter {
	case 'a', 'F', 'W':
		return 1
	case 'd', 'h', 'H', 'k', 'K', 'm', 's', 'w', 'V':
		return 2
	case 'D':
		return 3
	case 'z', 'O':
		return 4
	case 'G', 'M', 'L', 'Q', 'q', 'E', 'e', 'c', 'Z', 'X', 'x':
		return 5
	case 'S':
		return 9
	case 'u', 'y', 'Y', 'A', 'n', 'N':
		return anyWidth
	default:
		return 0
	}
}

func dateTimeElement(t token) (element, error) {
	most := mostLetters(t.letter)
	isGap := t.letter == 'V' && t.width == 1 || t.letter == 'c' && t.width == 2 || t.letter == 'O' && t.width%3 != 1
	switch {
	case most == 0:
		return element{}, unknownLetter(t)
	case t.width > most || isGap:
		return element{}, badWidth(t)
	case t.isZone():
		return dateTimeZone(t), nil
	default:
		return dateTimeField(t), nil
	}
}

func dateTimeField(t token) element {
	switch t.letter {
	case 'G':
		return name(era, t.nameLength())
	case 'u':
		return dateTimeYear(year, t.width)
	case 'y':
		return dateTimeYear(yearOfEra, t.width)
	case 'Y':
		return dateTimeYear(weekYear, t.width)
	case 'D':
		return dateTimeNumber(dayOfYear, t.width, 3)
	case 'F':
		return dateTimeNumber(dayOfAlignedWeek, t.width, 1)
	case 'w':
		return number(weekOfYear, t.width, 2, noSign)
	case 'W':
		return number(weekOfMonth, 1, 1, noSign)
	case 'E', 'e', 'c':
		if t.letter != 'E' && t.width <= 2 {
			return number(dayOfLocalWeek, t.width, t.width, noSign)
		}
		return name(dayOfWeek, t.nameLength())
	case 'a':
		return name(halfOfDay, shortName)
	case 'S':
		return element{kind: fractionKind, field: nanoOfSecond, minWidth: t.width, maxWidth: t.width}
	case 'A':
		return number(milliOfDay, t.width, anyWidth, noSign)
	case 'n':
		return number(nanoOfSecond, t.width, anyWidth, noSign)
	case 'N':
		return number(nanoOfDay, t.width, anyWidth, noSign)
	}
	if t.width > 2 {
		return name(numberFields[t.letter], t.nameLength())
	}
	return dateTimeNumber(numberFields[t.letter], t.width, 2)
}

func (t token) nameLength() nameLength {
	switch t.width {
	case 4:
		return fullName
	case 5:
		return narrowName
	default:
		return shortName
	}
}

// dateTimeNumber makes a number of any width for one letter, and else one that has at most maxWidth digits.
func dateTimeNumber(f field, width, maxWidth int) element {
	if width == 1 {
		return number(f, 1, anyWidth, minusOnly)
	}
	return number(f, width, maxWidth, noSign)
}

func dateTimeYear(f field, width int) element {
	switch {
	case width == 2:
		return shortYear(f)
	case width < 4:
		return number(f, width, anyWidth, minusOnly)
	default:
		return number(f, width, anyWidth, plusIfWider)
	}
}

// isoOffsets are the layouts of X to XXXXX.
var isoOffsets = [...]offsetLayout{
	1: {unlessZero, never, ""},
	2: {always, never, ""},
	3: {always, never, ":"},
	4: {always, unlessZero, ""},
	5: {always, unlessZero, ":"},
}

func offset(layout offsetLayout, zero string) element {
	return element{kind: offsetKind, field: offsetSeconds, offset: layout, text: zero}
}

func dateTimeZone(t token) element {
	switch {
	case t.letter == 'V':
		return element{kind: zoneIDKind}
	case t.letter == 'z':
		return element{kind: zoneNameKind, length: t.nameLength()}
	case t.letter == 'O', t.letter == 'Z' && t.width == 4:
		return element{kind: gmtOffsetKind, field: offsetSeconds, length: t.nameLength()}
	case t.letter == 'Z' && t.width < 4:
		return offset(isoOffsets[2], "+0000")
	case t.letter == 'x':
		layout := isoOffsets[t.width]
		return offset(layout, string(layout.append(nil, 0)))
	default:
		return offset(isoOffsets[t.width], "Z")
	}
}

const simpleLetters = "GyYMLwWDdFEuaHkKhmsSzZX"

// simpleElements compiles a pattern of SimpleDateFormat, for printing.
func simpleElements(tokens []token) ([]element, error) {
	var elements []element
	for _, t := range tokens {
		if t.letter == 0 {
			elements = appendLiteral(elements, t.literal)
			continue
		}
		e, err := simpleElement(t)
		if err != nil {
			return nil, err
		}
		elements = append(elements, e)
	}
	return elements, nil
}

func simpleElement(t token) (element, error) {
	switch {
	case strings.IndexByte(simpleLetters, t.letter) < 0:
		return element{}, unknownLetter(t)
	case t.letter == 'X' && t.width > 3:
		return element{}, badWidth(t)
	case t.letter == 'X' && t.width == 1:
		return offset(offsetLayout{}, "Z"), nil
	case t.letter == 'X':
		return offset(isoOffsets[t.width], "Z"), nil
	case t.letter == 'Z':
		return offset(isoOffsets[2], "+0000"), nil
	case t.letter == 'z':
		return element{kind: zoneNameKind, length: t.simpleNameLength(), text: "GMT"}, nil
	case !t.isSimpleNumber():
		return name(t.simpleField(), t.simpleNameLength()), nil
	case t.isYear() && t.width == 2:
		return shortYear(t.simpleField()), nil
	default:
		return number(t.simpleField(), t.width, max(t.width, anyWidth), minusOnly), nil
	}
}

func (t token) isYear() bool { return t.letter == 'y' || t.letter == 'Y' }

func (t token) isSimpleNumber() bool {
	switch t.letter {
	case 0, 'G', 'E', 'a', 'z', 'Z', 'X':
		return false
	case 'M', 'L':
		return t.width < 3
	default:
		return true
	}
}

func (t token) simpleNameLength() nameLength {
	if t.width < 4 || t.letter == 'G' {
		return shortName
	}
	return fullName
}

func (t token) simpleField() field {
	switch t.letter {
	case 'G':
		return era
	case 'y':
		return yearOfEra
	case 'Y':
		return weekYearOfEra
	case 'F':
		return alignedWeek
	case 'E', 'u':
		return dayOfWeek
	case 'a':
		return halfOfDay
	case 'S':
		return milliOfSecond
	default:
		return numberFields[t.letter]
	}
}

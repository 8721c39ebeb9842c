package javatime

// field is a number that a time has.
type field uint8

const (
	era field = iota // 0 for BC, 1 for AD
	year
	yearOfEra
	quarter
	month
	dayOfYear
	dayOfMonth
	dayOfWeek        // from 1 for Monday
	dayOfLocalWeek   // from 1 for Sunday, with which an American week starts
	dayOfAlignedWeek // in weeks that start with the month
	alignedWeek      // which such weekday of the month it is
	weekOfMonth
	weekOfYear
	weekYear      // the year that the week belongs to: that of its Saturday
	weekYearOfEra // the same, counted back from 1 for BC

	halfOfDay // 0 for AM, 1 for PM
	hourOfDay
	clockHourOfDay // from 1 to 24
	hourOfHalf
	clockHourOfHalf // from 1 to 12
	minute
	second
	milliOfSecond
	nanoOfSecond
	milliOfDay
	nanoOfDay

	offsetSeconds
	fieldCount
)

func (f field) isOfDate() bool  { return f < halfOfDay }
func (f field) isOfClock() bool { return f >= halfOfDay && f < offsetSeconds }

type kind uint8

const (
	literalKind   kind = iota
	numberKind         // a field in digits
	shortYearKind      // the last two digits of a year
	fractionKind       // the first digits of the nanoseconds
	nameKind           // a field in words
	offsetKind         // such as +01:00
	gmtOffsetKind      // such as GMT+1
	zoneIDKind         // such as Europe/Paris
	zoneNameKind       // such as CET
	optionalKind       // children, which a text may leave out
	paddedKind         // one child, after spaces up to minWidth
)

// element is one part of a compiled pattern.
type element struct {
	kind  kind
	field field
	text  string // of a literal; or what stands for an offset of 0

	minWidth, maxWidth int
	sign               signRule
	// reserved is how many digits a number leaves to those of fixed width that follow it directly, as in yyyyMMdd.
	reserved int

	length nameLength
	offset offsetLayout

	children []element
}

type signRule uint8

const (
	noSign      signRule = iota
	minusOnly            // a minus for a negative number
	plusIfWider          // that, and a plus for a number of more than minWidth digits
)

// offsetLayout says what follows the hours of an offset.
type offsetLayout struct {
	minutes, seconds presence
	separator        string
}

type presence uint8

const (
	never presence = iota
	unlessZero
	always
)

// anyWidth is the most digits that a number can have.
const anyWidth = 19

func number(f field, minWidth, maxWidth int, sign signRule) element {
	return element{kind: numberKind, field: f, minWidth: minWidth, maxWidth: maxWidth, sign: sign}
}

func shortYear(f field) element {
	return element{kind: shortYearKind, field: f, minWidth: 2, maxWidth: 2}
}

func name(f field, length nameLength) element {
	return element{kind: nameKind, field: f, length: length}
}

func (e *element) isDigits() bool {
	return e.kind == numberKind || e.kind == shortYearKind || e.kind == fractionKind
}

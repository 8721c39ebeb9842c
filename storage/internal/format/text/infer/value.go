package infer

import (
	"bytes"
	"math"
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
)

// kinds is a set of kinds of value.
type kinds uint16

const (
	boolean    kinds = 1 << iota
	integer          // that fits a BIGINT
	bigInteger       // that does not
	fraction
	scientific // with an exponent, or NaN or Infinity
	date
	timestamp
	localised // a number or a date as some countries write it, which others would read otherwise
	text
	array
	object

	numbers = integer | bigInteger | fraction | scientific
)

// shape is what some values need of their type.
type shape struct {
	kinds        kinds
	whole, scale int  // the most digits before and after the point
	inexact      bool // a DOUBLE would change some digit
}

func (s *shape) add(other shape) {
	s.kinds |= other.kinds
	s.whole = max(s.whole, other.whole)
	s.scale = max(s.scale, other.scale)
	s.inexact = s.inexact || other.inexact
}

func (s shape) isOnly(allowed kinds) bool { return s.kinds&^allowed == 0 }

// scalarType is the first that holds the values.
func (s shape) scalarType() types.Type {
	if s.kinds == 0 {
		return types.String
	}
	candidates := []types.Type{types.Boolean, types.BigInt, types.Date, types.Timestamp}
	if !s.isOnly(integer | bigInteger) {
		candidates = append(candidates, types.Double)
	}
	candidates = append(candidates, types.Decimal(types.MaxPrecision, min(s.scale, types.MaxPrecision)))
	for _, t := range candidates {
		if s.fits(t) {
			return t
		}
	}
	return types.String
}

func (s shape) fits(t types.Type) bool {
	switch t.Kind {
	case types.KindBoolean:
		return s.isOnly(boolean)
	case types.KindBigInt:
		return s.isOnly(integer)
	case types.KindDouble:
		return s.isOnly(numbers) && !s.inexact
	case types.KindDecimal:
		return s.isOnly(numbers&^scientific) && s.scale <= int(t.Scale) && s.whole <= int(t.Precision-t.Scale)
	case types.KindDate:
		return s.isOnly(date)
	case types.KindTimestamp:
		return s.isOnly(date | timestamp)
	default:
		return t.Kind == types.KindString
	}
}

// Holds reports whether an inferred type holds a CSV cell, or a JSON number, with nothing lost.
func Holds(t types.Type, cell []byte) bool { return shapeOf(cell).fits(t) }

func shapeOf(cell []byte) shape {
	cell = Trim(cell)
	if len(cell) == 0 {
		return shape{}
	}
	if number, ok := shapeOfNumber(cell); ok {
		return number
	}
	switch {
	case isDigit(cell[0]):
		return shape{kinds: kindOfDigits(cell)}
	case bytes.EqualFold(cell, []byte("true")) || bytes.EqualFold(cell, []byte("false")):
		return shape{kinds: boolean}
	case string(cell) == "NaN" || string(cell) == "Infinity" || string(cell) == "-Infinity":
		return shape{kinds: scientific}
	case cell[0] == '-' && kindOfDigits(cell[1:]) == localised:
		return shape{kinds: localised}
	default:
		return shape{kinds: text}
	}
}

// Trim drops the spaces around a cell that is not text.
func Trim(cell []byte) []byte {
	for len(cell) > 0 && cell[0] == ' ' {
		cell = cell[1:]
	}
	for len(cell) > 0 && cell[len(cell)-1] == ' ' {
		cell = cell[:len(cell)-1]
	}
	return cell
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func cutDigits(cell []byte) (digits, rest []byte) {
	n := 0
	for n < len(cell) && isDigit(cell[n]) {
		n++
	}
	return cell[:n], cell[n:]
}

// shapeOfNumber takes neither a leading zero nor a plus sign, which mark a code or a telephone number.
func shapeOfNumber(cell []byte) (shape, bool) {
	const alwaysExact, alwaysBigInt = 15, 18 // digits
	whole, rest := cutDigits(bytes.TrimPrefix(cell, []byte("-")))
	number := shape{kinds: integer, whole: len(whole)}
	if len(rest) > 1 && rest[0] == '.' && isDigit(rest[1]) {
		var digits []byte
		digits, rest = cutDigits(rest[1:])
		number.kinds = fraction
		number.scale = len(digits)
	}
	if number.whole+number.scale == 0 || len(whole) > 1 && whole[0] == '0' {
		return shape{}, false
	}
	if len(rest) > 0 {
		if !isExponent(rest) {
			return shape{}, false
		}
		number.kinds = scientific
	}
	if number.kinds == integer && number.whole > alwaysBigInt {
		if _, fits := types.ParseInt(types.BigInt, cell); !fits {
			number.kinds = bigInteger
		}
	}
	number.inexact = (number.kinds == scientific || number.whole+number.scale > alwaysExact) && !survivesAsDouble(cell)
	return number, true
}

func isExponent(rest []byte) bool {
	if rest[0] != 'e' && rest[0] != 'E' {
		return false
	}
	_, err := strconv.ParseInt(string(rest[1:]), 10, 16)
	return err == nil
}

// survivesAsDouble reports whether the nearest DOUBLE is printed with the same digits.
func survivesAsDouble(number []byte) bool {
	f, _ := types.ParseFloat(types.Double, number)
	var printed, theirs, ours [32]byte
	shortest := strconv.AppendFloat(printed[:0], f, 'e', -1, 64)
	return !math.IsInf(f, 0) && bytes.Equal(significantDigits(theirs[:0], number), significantDigits(ours[:0], shortest))
}

func significantDigits(digits, number []byte) []byte {
	for _, c := range number {
		if c == 'e' || c == 'E' {
			break
		}
		if isDigit(c) {
			digits = append(digits, c)
		}
	}
	return bytes.Trim(digits, "0")
}

// kindOfDigits is for a cell that starts with a digit, and is no plain number.
func kindOfDigits(cell []byte) kinds {
	const longest = "0000-00-00 00:00:00.000000000"
	const dateLength, minutesLength, secondsLength = 10, 16, 19
	switch n := len(cell); {
	case !follows(cell, longest):
	case n == dateLength:
		if _, exists := types.ParseDate(cell); exists {
			return date
		}
	case n == minutesLength || n >= secondsLength:
		if _, exists := types.ParseTimestamp(cell); exists {
			return timestamp
		}
	}
	if len(bytes.Trim(cell, "0123456789,./-: ")) > 0 {
		return text
	}
	isNumber := bytes.Contains(cell, []byte(",")) && !bytes.ContainsAny(cell, "/-:")
	if isNumber || isLocalDate(cell) {
		return localised
	}
	return text
}

// follows reports whether cell is spelt like the start of a pattern, in which 0 is any digit and a space may be a T.
func follows(cell []byte, pattern string) bool {
	if len(cell) > len(pattern) {
		return false
	}
	for i, c := range cell {
		if c != pattern[i] && (pattern[i] != '0' || !isDigit(c)) && (pattern[i] != ' ' || c != 'T') {
			return false
		}
	}
	return true
}

// isLocalDate knows such dates as 31.01.2024, 1/31/24 and 2024/01/31, perhaps with a time.
func isLocalDate(cell []byte) bool {
	day, _, _ := bytes.Cut(cell, []byte(" "))
	for _, mark := range []string{"/", ".", "-"} {
		if bytes.Count(day, []byte(mark)) != 2 {
			continue
		}
		parts := bytes.Split(day, []byte(mark))
		hasYear := len(parts[0]) == 4 && len(parts[2]) <= 2 || len(parts[2]) == 4 && len(parts[0]) <= 2
		return len(parts[1]) <= 2 && (hasYear || mark == "/")
	}
	return false
}

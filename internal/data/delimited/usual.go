package delimited

import (
	"encoding/binary"

	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Absent is a cell that stands for NULL.
var Absent = bytescan.Span{From: -1, To: -1}

// ParseUsual fills v, which has been reset, from those cells of text that are spelt as a program would write them.
// All kinds of text table agree on those. It appends to unusual the rows that it leaves for the caller's own rules.
// Strings borrow from text.
func ParseUsual(unusual []int32, v *vec.Vector, text []byte, cells []bytescan.Span) []int32 {
	setAbsentNull(v, cells)
	switch t := v.Type; {
	case t.Kind == types.KindString:
		setStrings(v, text, cells)
		return unusual
	case t.IsInteger():
		return parseIntegers(unusual, v, text, cells)
	case t.Kind == types.KindDecimal && t.Layout() == types.Int64s:
		return parseEach(unusual, v.Int64s(), text, cells, func(cell []byte) (int64, bool) { return usualDecimal(cell, t) })
	case t.Kind == types.KindDouble:
		return parseEach(unusual, v.Float64s(), text, cells, usualDouble)
	case t.Kind == types.KindDate:
		return parseEach(unusual, v.Int64s(), text, cells, usualDate)
	case t.Kind == types.KindTimestamp:
		return parseEach(unusual, v.Int128s(), text, cells, usualTimestamp)
	case t.Kind == types.KindBoolean:
		return parseEach(unusual, v.Bools(), text, cells, usualBoolean)
	default:
		return AppendPresent(unusual, v, cells)
	}
}

// AppendPresent is ParseUsual for a caller to which no cell is usual.
func AppendPresent(unusual []int32, v *vec.Vector, cells []bytescan.Span) []int32 {
	for row, cell := range cells {
		if cell == Absent {
			v.SetNull(row)
		} else {
			unusual = append(unusual, int32(row))
		}
	}
	return unusual
}

func setAbsentNull(v *vec.Vector, cells []bytescan.Span) {
	for row, cell := range cells {
		if cell.From < 0 {
			v.SetNull(row)
		}
	}
}

func setStrings(v *vec.Vector, text []byte, cells []bytescan.Span) {
	buffer := v.AddBuffer(text)
	views := vec.Values[vec.View](v)
	for row, cell := range cells {
		switch {
		case cell.Len() > vec.InlineLen:
			views[row] = vec.BufferView(cell.In(text), buffer, int(cell.From))
		case cell.From >= 0:
			views[row] = vec.InlineView(cell.In(text))
		}
	}
}

func parseEach[T any](unusual []int32, values []T, text []byte, cells []bytescan.Span, parse func([]byte) (T, bool)) []int32 {
	for row, cell := range cells {
		if cell.From < 0 {
			continue
		}
		value, ok := parse(cell.In(text))
		values[row] = value
		if !ok {
			unusual = append(unusual, int32(row))
		}
	}
	return unusual
}

func parseIntegers(unusual []int32, v *vec.Vector, text []byte, cells []bytescan.Span) []int32 {
	limit := uint64(1) << (v.Type.Bits() - 1)
	return parseEach(unusual, v.Int64s(), text, cells, func(cell []byte) (int64, bool) {
		digits, sign := cutMinus(cell)
		size, ok := parseDigits(digits)
		return sign * int64(size), ok && size < limit
	})
}

func cutMinus(text []byte) (rest []byte, sign int64) {
	if len(text) > 0 && text[0] == '-' {
		return text[1:], -1
	}
	return text, 1
}

// Digits are read eight at a time, as the bytes of a word.
const (
	wordBytes  = 8
	everyByte  = 0x0101010101010101
	zeroDigits = '0' * everyByte
)

// parseDigits reads from 1 to 16 digits. It needs a word of memory after them, and does not branch on their exact number.
func parseDigits(digits []byte) (uint64, bool) {
	n := len(digits)
	if n == 0 || n > 2*wordBytes || cap(digits) < wordBytes {
		return 0, false
	}
	first := binary.LittleEndian.Uint64(digits[:wordBytes]) ^ zeroDigits
	if n <= wordBytes {
		first <<= 8 * (wordBytes - n) // which leaves leading zeros
		return wordValue(first), areDigits(first)
	}
	first <<= 8 * (2*wordBytes - n)
	last := binary.LittleEndian.Uint64(digits[n-wordBytes:]) ^ zeroDigits
	return wordValue(first)*1e8 + wordValue(last), areDigits(first) && areDigits(last)
}

// areDigits reports whether every byte of word is at most 9.
func areDigits(word uint64) bool {
	const toTopBit, topBits = (0x80 - 10) * everyByte, 0x80 * everyByte
	return (word+toTopBit|word)&topBits == 0
}

// wordValue joins digits into pairs, pairs into fours, and fours into the number.
func wordValue(word uint64) uint64 {
	word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
	word = (word*100 + word>>16) & 0x0000ffff0000ffff
	return (word*10000 + word>>32) & 0xffffffff
}

// usualNumber reads digits that may have a minus before them and a point among them. A double holds the result exactly.
func usualNumber(text []byte) (unscaled int64, scale int, ok bool) {
	const maxLength = 15
	text, sign := cutMinus(text)
	if len(text) == 0 || len(text) > maxLength {
		return 0, 0, false
	}
	for at, c := range text {
		switch {
		case c-'0' <= 9:
			unscaled = unscaled*10 + int64(c-'0')
		case c == '.' && scale == 0 && at < len(text)-1:
			scale = len(text) - 1 - at
		default:
			return 0, 0, false
		}
	}
	return sign * unscaled, scale, true
}

func usualDecimal(text []byte, t types.Type) (int64, bool) {
	unscaled, scale, ok := usualNumber(text)
	missing := int(t.Scale) - scale
	if !ok || missing < 0 {
		return 0, false
	}
	limit := types.NarrowPow10[int(t.Precision)-missing]
	return unscaled * types.NarrowPow10[missing], unscaled < limit && unscaled > -limit
}

// usualDouble divides two exact numbers, which rounds rightly. It leaves out zero, which may be negative.
func usualDouble(text []byte) (float64, bool) {
	unscaled, scale, ok := usualNumber(text)
	return float64(unscaled) / float64(types.NarrowPow10[scale]), ok && (unscaled != 0 || text[0] != '-')
}

func usualBoolean(text []byte) (value, ok bool) {
	value = string(text) == "true"
	return value, value || string(text) == "false"
}

const (
	dateBytes      = len("2024-01-31")
	timestampBytes = len("2024-01-31 23:59:59")
	nanoDigits     = 9
)

// pairs reads three pairs of digits with a mark between them, such as 24-01-31.
func pairs(text []byte, mark uint64) (a, b, c int, ok bool) {
	const markBytes = 1<<16 | 1<<40
	word := binary.LittleEndian.Uint64(text) ^ (zeroDigits&^(0xff*markBytes) | mark*markBytes)
	ok = areDigits(word) && word&(0xff*markBytes) == 0
	word = word*10 + word>>8
	return int(byte(word)), int(byte(word >> 24)), int(byte(word >> 48)), ok
}

func usualDate(text []byte) (days int64, ok bool) {
	if len(text) != dateBytes || text[0]-'0' > 9 || text[1]-'0' > 9 {
		return 0, false
	}
	year, month, day, ok := pairs(text[2:], '-')
	year += 1000*int(text[0]-'0') + 100*int(text[1]-'0')
	if !ok || month < 1 || month > 12 || day < 1 || day > types.DaysInMonth(year, month) {
		return 0, false
	}
	return types.DaysFromCivil(year, month, day), true
}

func usualTimestamp(text []byte) (types.Int128, bool) {
	if len(text) < timestampBytes || text[dateBytes] != ' ' {
		return types.Int128{}, false
	}
	days, isDate := usualDate(text[:dateBytes])
	hour, minute, second, isClock := pairs(text[dateBytes+1:], ':')
	nanos, isFraction := usualFraction(text[timestampBytes:])
	seconds := days*types.SecondsPerDay + int64((hour*60+minute)*60+second)
	return types.Int128{Lo: nanos, Hi: seconds}, isDate && isClock && isFraction && hour < 24 && minute < 60 && second < 60
}

func usualFraction(text []byte) (nanos uint64, ok bool) {
	if len(text) == 0 {
		return 0, true
	}
	digits := text[1:]
	if text[0] != '.' || len(digits) > nanoDigits {
		return 0, false
	}
	nanos, ok = parseDigits(digits)
	return nanos * uint64(types.NarrowPow10[nanoDigits-len(digits)]), ok
}

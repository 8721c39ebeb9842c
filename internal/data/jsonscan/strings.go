package jsonscan

import (
	"bytes"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Each of shortEscapes, after a backslash, stands for the control character in the same place of shortEscaped.
const (
	shortEscapes = "bfnrt"
	shortEscaped = "\b\f\n\r\t"

	unitDigits = 4 // after \u
)

// appendUnescaped needs a text whose escapes a parser has checked.
func appendUnescaped(dst, text []byte, rules escapes) []byte {
	for {
		at := bytes.IndexByte(text, '\\')
		if at < 0 {
			return append(dst, text...)
		}
		dst = append(dst, text[:at]...)
		c := text[at+1]
		text = text[at+2:]
		switch {
		case c == 'u':
			dst, text = appendCodePoint(dst, text)
		case c == 'n' || c == 't' || c == 'r' || c == 'b' || c == 'f':
			dst = append(dst, shortEscaped[strings.IndexByte(shortEscapes, c)])
		case rules == looseEscapes && c == 'a':
			dst = append(dst, "\a\t"...) // OpenX adds the tab
		case rules == looseEscapes && c == 'v':
			dst = append(dst, '\t')
		default:
			dst = append(dst, c)
		}
	}
}

// appendCodePoint reads the digits after \u, and those of a second escape if the two are a surrogate pair.
func appendCodePoint(dst, text []byte) (extended, rest []byte) {
	first, _ := codeUnit(text)
	text = text[unitDigits:]
	if !utf16.IsSurrogate(first) {
		return utf8.AppendRune(dst, first), text
	}
	if digits, found := bytes.CutPrefix(text, []byte(`\u`)); found {
		second, _ := codeUnit(digits)
		if char := utf16.DecodeRune(first, second); char != utf8.RuneError {
			return utf8.AppendRune(dst, char), digits[unitDigits:]
		}
	}
	return append(dst, '?'), text // as Java encodes half a pair
}

func codeUnit(text []byte) (unit rune, valid bool) {
	if len(text) < unitDigits {
		return 0, false
	}
	for _, c := range text[:unitDigits] {
		switch {
		case c-'0' <= 9:
			unit = unit<<4 | rune(c-'0')
		case lower(c)-'a' <= 'f'-'a':
			unit = unit<<4 | rune(lower(c)-'a'+10)
		default:
			return 0, false
		}
	}
	return unit, true
}

// AppendQuoted writes text as a JSON string, with the escapes that Hive's library uses.
func AppendQuoted(dst, text []byte) []byte {
	const digits = "0123456789ABCDEF"
	dst = append(dst, '"')
	written := 0
	for at, c := range text {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		dst = append(dst, text[written:at]...)
		written = at + 1
		switch short := strings.IndexByte(shortEscaped, c); {
		case c >= ' ':
			dst = append(dst, '\\', c)
		case short >= 0:
			dst = append(dst, '\\', shortEscapes[short])
		default:
			dst = append(dst, '\\', 'u', '0', '0', digits[c>>4], digits[c&0xf])
		}
	}
	dst = append(dst, text[written:]...)
	return append(dst, '"')
}

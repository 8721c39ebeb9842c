// Package chars counts and skips the characters of UTF-8 text.
package chars

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/lang/fn"
)

// HighBits masks the top bit of each byte of a word. Those are all 0 in ASCII.
const HighBits = 0x8080808080808080

// Word returns the eight bytes of text at a place, with the first one lowest.
func Word(text string, at int) uint64 { return binary.LittleEndian.Uint64(fn.AsBytes(text[at : at+8])) }

// Count returns the number of characters in text. A byte that is not UTF-8 counts as one.
func Count(text string) int64 {
	if len(text) < 8 {
		return int64(utf8.RuneCountInString(text))
	}
	count := len(text)
	for at := 0; at < len(text); {
		start := min(at, len(text)-8)
		high := Word(text, start) & HighBits >> (8 * (at - start) & 63)
		if high == 0 {
			at += 8
			continue
		}
		at += bits.TrailingZeros64(high) / 8
		for at < len(text) && text[at] >= utf8.RuneSelf {
			_, size := utf8.DecodeRuneInString(text[at:])
			at += size
			count -= size - 1
		}
	}
	return int64(count)
}

// Skip returns the length in bytes of the first n characters of text, or of all of it if it has fewer.
func Skip(text string, n int64) int {
	at := 0
	for n >= 8 && at+8 <= len(text) && Word(text, at)&HighBits == 0 {
		at += 8
		n -= 8
	}
	// One word can show that the rest are ASCII, and the byte after them too.
	if n > 0 && n < 8 && len(text) >= 8 && Word(text, min(at, len(text)-8))&HighBits == 0 {
		return min(at+int(n), len(text))
	}
	for ; n > 0 && at < len(text); n-- {
		at++
		for at < len(text) && !utf8.RuneStart(text[at]) {
			at++
		}
	}
	return at
}

// First returns the first n characters of text.
func First(text string, n int64) string { return text[:Skip(text, n)] }

// IsLetterOrDigit is Java's test of that name.
func IsLetterOrDigit(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) }

// ToUpper is Java's toUpperCase.
func ToUpper(s string) string { return strings.ToUpper(strings.ReplaceAll(s, "ß", "SS")) }

// AppendUTF16 appends text in Java's characters.
func AppendUTF16(dst []uint16, text string) []uint16 {
	for _, c := range text {
		dst = utf16.AppendRune(dst, c)
	}
	return dst
}

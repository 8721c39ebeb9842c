// Package chars counts and skips the characters of UTF-8 text.
package chars

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/lang/fn"
)

// HighBits masks the top bit of each byte of a word. Those are all 0 in ASCII.
const HighBits = 0x8080808080808080

// Count returns the number of characters in text.
func Count(text string) int64 { return int64(utf8.RuneCountInString(text)) }

// Skip returns the length in bytes of the first n characters of text, or of all of it if it has fewer.
func Skip(text string, n int64) int {
	at := 0
	for n >= 8 && at+8 <= len(text) && binary.LittleEndian.Uint64(fn.AsBytes(text[at:at+8]))&HighBits == 0 {
		at += 8
		n -= 8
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

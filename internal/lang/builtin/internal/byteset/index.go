package byteset

import (
	"math/bits"
	"strings"
)

// Index is strings.Index, and faster on texts of a line or so.
func Index(text, needle string) int {
	const longText = 4096 // on which checking every place that has the needle's ends could take quadratic time
	if len(needle) < 2 || len(text) > longText {
		return strings.Index(text, needle)
	}
	for from := 0; from+len(needle) <= len(text); {
		start, end, places := findEnds(needle, text[from:])
		for ; places != 0; places &= places - 1 {
			at := from + start + bits.TrailingZeros32(places)
			if text[at:at+len(needle)] == needle {
				return at
			}
		}
		from += end
	}
	return -1
}

// findEndsPortable is findMembersPortable for the places at which text has the first and the last byte of a needle.
// The text is at least as long as the needle.
func findEndsPortable(needle, text string) (start, end int, places uint32) {
	last := len(needle) - 1
	for at := 0; ; at++ {
		skipped := strings.IndexByte(text[at:len(text)-last], needle[0])
		if skipped < 0 {
			return len(text), len(text), 0
		}
		at += skipped
		if text[at+last] == needle[last] {
			return at, at + 1, 1
		}
	}
}

// Package bytescan finds where a few chosen bytes occur in a text, many bytes at a time.
//
// The parsers of lines, CSV and JSON first list the bytes that matter to them, and then step from one to the next. They
// never look at what lies between.
package bytescan

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// Span is the part of a text from one offset up to another.
type Span struct{ From, To int32 }

// Len is the number of bytes in the span.
func (s Span) Len() int { return int(s.To - s.From) }

// In returns the span's bytes.
func (s Span) In(text []byte) []byte { return text[s.From:s.To] }

// Set is the bytes to look for. For fewer than three, repeat one.
type Set [3]byte

const (
	blockBytes = 64
	// chunkBytes is how much is searched before the list is given more room.
	chunkBytes = 4096
)

// Find appends to places the offsets in text, which is shorter than 2 GB, of the bytes of the set that lie in span.
func Find(places []int32, text []byte, span Span, set Set) []int32 {
	for from := span.From; from < span.To; from += chunkBytes {
		chunk := text[from : from+min(chunkBytes, span.To-from)]
		places = slices.Grow(places, len(chunk)+blockBytes)
		n := find(places[len(places):cap(places)], chunk, from, &set)
		places = places[:len(places)+n]
	}
	return places
}

// findPortable writes the offsets in text, plus base, to the start of places, and returns how many there are.
func findPortable(places []int32, text []byte, base int32, set *Set) int {
	const wordBytes, everyByte = 8, 0x0101010101010101
	a := uint64(set[0]) * everyByte
	b := uint64(set[1]) * everyByte
	c := uint64(set[2]) * everyByte
	n, at := 0, 0
	for ; at+wordBytes <= len(text); at += wordBytes {
		word := binary.LittleEndian.Uint64(text[at:])
		found := zeroBytes(word^a) | zeroBytes(word^b) | zeroBytes(word^c)
		for ; found != 0; found &= found - 1 {
			places[n] = base + int32(at+bits.TrailingZeros64(found)/8)
			n++
		}
	}
	for ; at < len(text); at++ {
		if text[at] == set[0] || text[at] == set[1] || text[at] == set[2] {
			places[n] = base + int32(at)
			n++
		}
	}
	return n
}

// zeroBytes sets the top bit of each byte of word that is zero, and no other.
func zeroBytes(word uint64) uint64 {
	const lowBits = 0x7f7f7f7f7f7f7f7f
	return ^(word&lowBits + lowBits | word | lowBits)
}

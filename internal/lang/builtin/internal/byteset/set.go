// Package byteset searches texts for any sets of bytes, 32 bytes at a time where the processor can.
package byteset

import (
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
)

// Set has a bit for each byte. The low half of the byte and its top bit pick an element, and the other three bits pick
// the bit. A vector instruction can look that up for many bytes at once.
type Set [32]uint8

func element(c byte) byte { return c&15 | c>>7<<4 }
func bit(c byte) uint8    { return 1 << (c >> 4 & 7) }

const words = len(Set{}) / 8

func (s *Set) word(i int) uint64          { return binary.LittleEndian.Uint64(s[8*i:]) }
func (s *Set) setWord(i int, word uint64) { binary.LittleEndian.PutUint64(s[8*i:], word) }

// Of is the set of the bytes of a text.
func Of(members string) (s Set) {
	for _, c := range []byte(members) {
		s.Add(c)
	}
	return s
}

// NonASCII is the set of the bytes that have their top bit set.
func NonASCII() (s Set) {
	s.setWord(2, math.MaxUint64)
	s.setWord(3, math.MaxUint64)
	return s
}

// All is the set of every byte.
func All() Set { return Set{}.Complement() }

// Add makes c a member.
func (s *Set) Add(c byte) { s[element(c)] |= bit(c) }

// Has reports whether c is a member.
func (s *Set) Has(c byte) bool { return s[element(c)&31]&bit(c) != 0 }

// Members yields them in no particular order.
func (s *Set) Members() iter.Seq[byte] {
	return func(yield func(byte) bool) {
		for i, rest := range s {
			for ; rest != 0; rest &= rest - 1 {
				if !yield(byte(i>>4<<7 | bits.TrailingZeros8(rest)<<4 | i&15)) {
					return
				}
			}
		}
	}
}

// Union is the set of the members of either.
func (s Set) Union(other Set) Set {
	for i := range words {
		s.setWord(i, s.word(i)|other.word(i))
	}
	return s
}

// Complement is the set of all other bytes.
func (s Set) Complement() Set {
	for i := range words {
		s.setWord(i, ^s.word(i))
	}
	return s
}

// Overlaps reports whether the sets have a member in common.
func (s Set) Overlaps(other Set) bool { return s.Complement().Union(other.Complement()) != All() }

// Table is a Set in the form that is quickest for one byte at a time.
type Table [256]bool

// Table lists the members.
func (s Set) Table() *Table {
	var t Table
	for c := range s.Members() {
		t[c] = true
	}
	return &t
}

// Places yields those of the members in text.
func (s *Set) Places(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; from < len(text); {
			start, end, places := findMembers(s, text[from:])
			for ; places != 0; places &= places - 1 {
				if !yield(from + start + bits.TrailingZeros32(places)) {
					return
				}
			}
			from += end
		}
	}
}

// Index returns the place of the first member in text, or the length of text if there is none.
func (s *Set) Index(text string) int {
	start, _, places := findMembers(s, text)
	return min(start+bits.TrailingZeros32(places), len(text))
}

// findMembersPortable skips to a block of text that has members. It returns the block's bounds, and a bit for each member
// in it. If there is none, both bounds are the length of text.
func findMembersPortable(s *Set, text string) (start, end int, places uint32) {
	for at := range len(text) {
		if s.Has(text[at]) {
			return at, at + 1, 1
		}
	}
	return len(text), len(text), 0
}

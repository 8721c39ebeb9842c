package byteset

import "math/bits"

// MaxWidth is the most sets that a Finder takes.
const MaxWidth = 4

// Finder lists the places in a text at which a member of each of a few sets follows in turn. It serves one goroutine.
type Finder struct {
	sets  [MaxWidth]Set
	width int
	// If literal is set, the Finder looks for its first and last bytes instead.
	literal string

	// The block of the text that was searched last has a bit for each place found.
	start, end int
	places     uint32
}

// NewFinder takes from one to MaxWidth sets.
func NewFinder(sets ...Set) Finder {
	f := Finder{sets: [MaxWidth]Set{All(), All(), All(), All()}, width: len(sets)}
	copy(f.sets[:], sets)
	return f
}

// NewLiteralFinder finds every place at which a text of two bytes or more starts, and perhaps a few others.
func NewLiteralFinder(literal string) Finder { return Finder{literal: literal, width: len(literal)} }

// Reset must be called before each new text.
func (f *Finder) Reset() { f.end = 0 }

// Next returns the first place from `from` on, or -1. Within one text, `from` must not fall.
func (f *Finder) Next(text string, from int) int {
	if from < f.end {
		if ahead := f.places >> (max(from-f.start, 0) & 31); ahead != 0 {
			return max(from, f.start) + bits.TrailingZeros32(ahead)
		}
		from = f.end
	}
	if from+f.width > len(text) {
		return -1
	}
	var start, end int
	switch {
	case f.literal != "":
		start, end, f.places = findEnds(f.literal, text[from:])
	case f.width == 1:
		start, end, f.places = findMembers(&f.sets[0], text[from:])
	default:
		start, end, f.places = findSequences(&f.sets, f.width, text[from:])
	}
	f.start = from + start
	f.end = from + end
	if f.places == 0 {
		return -1
	}
	return f.start + bits.TrailingZeros32(f.places)
}

// findSequencesPortable is findMembersPortable for the places at which the first width sets match in turn.
func findSequencesPortable(sets *[MaxWidth]Set, width int, text string) (start, end int, places uint32) {
	for at := 0; at+width <= len(text); at++ {
		matched := 0
		for matched < width && sets[matched].Has(text[at+matched]) {
			matched++
		}
		if matched == width {
			return at, at + 1, 1
		}
	}
	return len(text), len(text), 0
}

package byteset

import "math/bits"

// Finder lists the places in a text at which something may start. It serves one goroutine.
type Finder struct {
	// It looks for the first and last bytes of literal if that is set, else for the sequences if they are wider than one
	// byte, and else for the members of set.
	literal   string
	sequences Sequences
	set       Set
	width     int

	// The block of the text that was searched last has a bit for each place found.
	start, end int
	places     uint32
}

// NewSetFinder finds the members of a set.
func NewSetFinder(set Set) Finder { return Finder{set: set, width: 1} }

// NewSequenceFinder finds the places at which the sequences match. They are at least two bytes wide.
func NewSequenceFinder(sequences Sequences) Finder {
	return Finder{sequences: sequences, width: sequences.width}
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
		start, end, f.places = findMembers(&f.set, text[from:])
	default:
		start, end, f.places = findSequences(&f.sequences, text[from:])
	}
	f.start = from + start
	f.end = from + end
	if f.places == 0 {
		return -1
	}
	return f.start + bits.TrailingZeros32(f.places)
}

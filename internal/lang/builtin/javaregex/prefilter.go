package javaregex

import (
	"math"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
)

// prefilter skips the places at which no match can start. It searches for a landmark: a few rare bytes that every match has.
// For (\w+)@host that is "@hos", and a match can then start only in the word before.
type prefilter struct {
	landmark byteset.Finder
	// What a match has before its landmark is from least to most bytes of the alphabet.
	least, most int
	alphabet    *byteset.Table
}

// newPrefilter returns nil if the pattern can match without any character.
func newPrefilter(tree *node) *prefilter {
	const (
		mostTried = 32
		// A landmark inside a match costs more than one at its start, and so must be this much rarer.
		rarerBy = 4
	)
	terms := tree.terms(nil)
	f := &prefilter{}
	before := &node{kind: sequenceNode}
	bestShare := math.Inf(1)
	for i := range min(len(terms), mostTried) {
		if landmark, share, ok := landmarkAt(terms[i], terms[i+1:]); ok && rarerBy*share < bestShare {
			f.landmark, bestShare = landmark, share
			before.parts = terms[:i]
		}
	}
	if math.IsInf(bestShare, 1) {
		return nil
	}
	alphabet := before.alphabet()
	f.alphabet = alphabet.Table()
	f.least, f.most = before.length()
	if alphabet.Overlaps(byteset.NonASCII()) {
		f.most = capped(int64(f.most) * utf8.UTFMax)
	}
	return f
}

// landmarkAt makes a landmark of the start of a term, and guesses at what share of the places in a text it is found.
func landmarkAt(term *node, after []*node) (landmark byteset.Finder, share float64, ok bool) {
	alternatives := []*node{term}
	if term.kind == choiceNode {
		alternatives = term.parts
	}
	rest := (&node{kind: sequenceNode, parts: after}).prefix()
	var all prefix
	var starts [][byteset.MaxWidth]byteset.Set
	for _, alternative := range alternatives {
		start := alternative.prefix().then(rest)
		starts = append(starts, start.sets)
		all = all.or(start)
	}
	width := all.width()
	if width == 0 {
		return landmark, 0, false
	}
	sequences := byteset.NewSequences(width, starts...)
	switch {
	case width == 1:
		landmark = byteset.NewSetFinder(all.sets[0])
	case len(term.text) >= width:
		landmark = byteset.NewLiteralFinder(term.text)
	default:
		landmark = byteset.NewSequenceFinder(sequences)
	}
	return landmark, sequences.Share(byteFrequency), true
}

// terms appends the nodes that every match of n goes through in turn.
func (n *node) terms(list []*node) []*node {
	switch n.kind {
	case sequenceNode:
		for _, part := range n.parts {
			list = part.terms(list)
		}
		return list
	case groupNode:
		return n.body.terms(list)
	default:
		return append(list, n)
	}
}

// byteFrequency is a rough one for logs, URLs and names.
func byteFrequency(c byte) float64 {
	switch {
	case c == ' ':
		return 0.08
	case c >= '0' && c <= '9', c == '.', c == '/', c == ',':
		return 0.03
	case c >= 'a' && c <= 'z':
		return 0.02
	default:
		return 0.004
	}
}

// next returns the first range of places, from `from` on, at which a match may start.
func (f *prefilter) next(text string, from int) (first, last int, found bool) {
	if f.least > len(text)-from {
		return 0, 0, false
	}
	landmark := f.landmark.Next(text, from+f.least)
	if landmark < 0 {
		return 0, 0, false
	}
	first = landmark
	floor := max(from, landmark-f.most)
	for first > floor && f.alphabet[text[first-1]] {
		first--
	}
	return first, landmark - f.least, true
}

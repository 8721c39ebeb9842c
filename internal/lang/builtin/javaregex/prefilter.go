package javaregex

import (
	"math/bits"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
)

// prefix says which bytes the matches of a node can start with.
type prefix struct {
	sets [byteset.MaxWidth]byteset.Set // for each place
	// lengths has a bit for each length, in bytes, that a match can have. The last stands for all that fill the sets.
	lengths uint
}

const (
	canBeEmpty = 1
	fillsSets  = 1 << byteset.MaxWidth
)

func (p prefix) or(other prefix) prefix {
	for k := range p.sets {
		p.sets[k] = p.sets[k].Union(other.sets[k])
	}
	p.lengths |= other.lengths
	return p
}

func (p prefix) then(next prefix) prefix {
	joined := prefix{sets: p.sets, lengths: p.lengths & fillsSets}
	for length := range byteset.MaxWidth {
		if p.lengths&(1<<length) == 0 {
			continue
		}
		for k := length; k < byteset.MaxWidth; k++ {
			joined.sets[k] = joined.sets[k].Union(next.sets[k-length])
		}
		joined.lengths |= next.lengths << length
	}
	if joined.lengths > fillsSets {
		joined.lengths = joined.lengths%fillsSets | fillsSets
	}
	return joined
}

// required returns the sets of the places that every match has.
func (p *prefix) required() []byteset.Set { return p.sets[:bits.TrailingZeros(p.lengths)] }

func (n *node) prefix() prefix {
	empty := prefix{lengths: canBeEmpty}
	switch n.kind {
	case sequenceNode:
		p := empty
		for i := 0; i < len(n.parts) && p.lengths != fillsSets; i++ {
			p = p.then(n.parts[i].prefix())
		}
		return p
	case choiceNode:
		var p prefix
		for _, part := range n.parts {
			p = p.or(part.prefix())
		}
		return p
	case literalNode:
		width := min(len(n.text), byteset.MaxWidth)
		p := prefix{lengths: 1 << width}
		for k := range width {
			p.sets[k].Add(n.text[k])
		}
		return p
	case setNode:
		return n.set.prefix()
	case repeatNode:
		return n.body.prefix().repeated(n.least, n.most)
	case groupNode, atomicNode:
		return n.body.prefix()
	case referenceNode:
		return anyChar().prefix().repeated(0, unbounded)
	default:
		return empty
	}
}

func (s charSet) prefix() prefix {
	p := prefix{lengths: 1 << 1}
	p.sets[0] = s.firstBytes()
	if s.isASCII() {
		return p
	}
	for k := 1; k < utf8.UTFMax; k++ {
		p.sets[k] = nonASCIIBytes()
		p.lengths |= 2 << k
	}
	return p
}

func (p prefix) repeated(least, most int) prefix {
	all := prefix{lengths: canBeEmpty}
	for count := range min(most, byteset.MaxWidth) {
		if count == least {
			p.lengths |= canBeEmpty
		}
		all = all.then(p)
	}
	return all
}

// alphabet returns the bytes that a match of n can hold.
func (n *node) alphabet() (bytes byteset.Set) {
	switch n.kind {
	case sequenceNode, choiceNode:
		for _, part := range n.parts {
			bytes = bytes.Union(part.alphabet())
		}
		return bytes
	case literalNode:
		return byteset.Of(n.text)
	case setNode:
		if n.set.isASCII() {
			return n.set.firstBytes()
		}
		return n.set.firstBytes().Union(nonASCIIBytes())
	case repeatNode, groupNode, atomicNode:
		return n.body.alphabet()
	case referenceNode:
		return byteset.All()
	default:
		return bytes
	}
}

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
	var best []byteset.Set
	before := &node{kind: sequenceNode}
	for i := range min(len(terms), mostTried) {
		rest := (&node{kind: sequenceNode, parts: terms[i:]}).prefix()
		sets := rest.required()
		if len(sets) > 0 && (best == nil || rarerBy*frequency(sets) < frequency(best)) {
			best = sets
			before.parts = terms[:i]
		}
	}
	if best == nil {
		return nil
	}
	alphabet := before.alphabet()
	f := &prefilter{landmark: byteset.NewFinder(best...), alphabet: alphabet.Table()}
	if next := terms[len(before.parts)]; len(next.text) >= len(best) && len(best) > 1 { // for which there is a quicker search
		f.landmark = byteset.NewLiteralFinder(next.text)
	}
	f.least, f.most = before.length()
	if alphabet.Overlaps(nonASCIIBytes()) {
		f.most = capped(int64(f.most) * utf8.UTFMax)
	}
	return f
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

// frequency guesses at what share of the places in a text the sets match.
func frequency(sets []byteset.Set) float64 {
	product := 1.0
	for i := range sets {
		sum := 0.0
		for c := range 256 {
			if sets[i].Has(byte(c)) {
				sum += byteFrequency(byte(c))
			}
		}
		product *= min(sum, 1)
	}
	return product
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

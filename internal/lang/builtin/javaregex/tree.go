package javaregex

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// node is a part of a parsed pattern.
type node struct {
	kind  nodeKind
	parts []*node // of a sequence or a choice
	body  *node   // of a repeat, a group or a look-around

	text        string
	set         charSet
	least, most int // repetitions
	greed       greed
	group       int
	anchor      *anchor
	negated     bool // for a look-around
	lastFolded  rune // a reference ignores the case of the characters up to this one
}

type nodeKind uint8

const (
	sequenceNode nodeKind = iota
	choiceNode
	literalNode
	setNode // one character out of a set
	repeatNode
	groupNode
	atomicNode
	aheadNode
	behindNode
	anchorNode
	referenceNode
)

type greed uint8

const (
	greedy greed = iota
	lazy
	possessive
)

// unbounded stands for a count or a length that has no limit.
const unbounded = math.MaxInt32

func literal(text string) *node { return &node{kind: literalNode, text: text} }
func oneOf(set charSet) *node   { return &node{kind: setNode, set: set} }
func atomic(body *node) *node   { return &node{kind: atomicNode, body: body} }
func anchored(a anchor) *node   { return &node{kind: anchorNode, anchor: &a} }

// sequence joins neighbouring characters into literals.
func sequence(parts ...*node) *node {
	var joined []*node
	var text strings.Builder
	endLiteral := func() {
		if text.Len() > 0 {
			joined = append(joined, literal(text.String()))
			text.Reset()
		}
	}
	for _, part := range parts {
		switch {
		case part.isPlainChar():
			text.WriteRune(part.set[0][0])
		case part.kind == sequenceNode && len(part.parts) == 0:
		default:
			endLiteral()
			joined = append(joined, part)
		}
	}
	endLiteral()
	if len(joined) == 1 {
		return joined[0]
	}
	return &node{kind: sequenceNode, parts: joined}
}

// isPlainChar reports whether n matches just one sequence of bytes. U+FFFD also matches a byte that is not UTF-8.
func (n *node) isPlainChar() bool {
	return n.kind == setNode && n.set.isSingle() && utf8.ValidRune(n.set[0][0]) && n.set[0][0] != utf8.RuneError
}

// asSet returns the characters that n matches, if it always matches just one.
func (n *node) asSet() (charSet, bool) {
	if n.kind == literalNode && utf8.RuneCountInString(n.text) == 1 {
		return single([]rune(n.text)[0]), true
	}
	return n.set, n.kind == setNode
}

// choice makes a set of alternatives that are single characters.
func choice(parts ...*node) *node {
	if len(parts) == 1 {
		return parts[0]
	}
	var all charSet
	for _, part := range parts {
		set, isSet := part.asSet()
		if !isSet {
			return &node{kind: choiceNode, parts: parts}
		}
		all = append(all, set...)
	}
	return oneOf(all.union(nil))
}

func repeat(body *node, least, most int, g greed) *node {
	if set, isSet := body.asSet(); isSet {
		body = oneOf(set)
	} else if g == possessive { // Java goes back into no repetition either
		return atomic(repeat(atomic(body), least, most, greedy))
	}
	return &node{kind: repeatNode, body: body, least: least, most: most, greed: g}
}

func (n *node) isEndlessRun() bool {
	return n.kind == repeatNode && n.body.kind == setNode && n.most == unbounded
}

// withoutOptionalEnds returns a pattern that has a match in the same texts, such as bot for .*bot.*
func (n *node) withoutOptionalEnds() *node {
	isOptional := func(term *node) bool { return term.kind == repeatNode && term.least == 0 && term.greed != possessive }
	terms := n.terms(nil)
	for len(terms) > 0 && isOptional(terms[0]) {
		terms = terms[1:]
	}
	for len(terms) > 0 && isOptional(terms[len(terms)-1]) {
		terms = terms[:len(terms)-1]
	}
	if len(terms) != 1 || terms[0].kind != choiceNode {
		return sequence(terms...)
	}
	var alternatives []*node
	for _, alternative := range terms[0].parts {
		alternatives = append(alternatives, alternative.withoutOptionalEnds())
	}
	return choice(alternatives...)
}

// any reports whether test holds for n or a node within it.
func (n *node) any(test func(*node) bool) bool {
	inPart := func(part *node) bool { return part.any(test) }
	return test(n) || n.body != nil && inPart(n.body) || slices.ContainsFunc(n.parts, inPart)
}

func (n *node) hasReferences() bool {
	return n.any(func(n *node) bool { return n.kind == referenceNode })
}

// length bounds the number of characters that n matches.
func (n *node) length() (least, most int) {
	switch n.kind {
	case sequenceNode:
		for _, part := range n.parts {
			partLeast, partMost := part.length()
			least = capped(int64(least) + int64(partLeast))
			most = capped(int64(most) + int64(partMost))
		}
		return least, most
	case choiceNode:
		least = unbounded
		for _, part := range n.parts {
			partLeast, partMost := part.length()
			least = min(least, partLeast)
			most = max(most, partMost)
		}
		return least, most
	case literalNode:
		count := utf8.RuneCountInString(n.text)
		return count, count
	case setNode:
		return 1, 1
	case repeatNode:
		least, most = n.body.length()
		return capped(int64(least) * int64(n.least)), capped(int64(most) * int64(n.most))
	case groupNode, atomicNode:
		return n.body.length()
	case referenceNode:
		return 0, unbounded
	default:
		return 0, 0
	}
}

func capped(n int64) int { return int(min(n, unbounded)) }

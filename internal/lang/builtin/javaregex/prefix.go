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

// width is the number of places that every match has.
func (p prefix) width() int { return bits.TrailingZeros(p.lengths) }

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
		p.sets[k] = byteset.NonASCII()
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
		return n.set.firstBytes().Union(byteset.NonASCII())
	case repeatNode, groupNode, atomicNode:
		return n.body.alphabet()
	case referenceNode:
		return byteset.All()
	default:
		return bytes
	}
}

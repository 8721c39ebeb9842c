// Package jsonscan checks JSON in one pass, and notes where each value lies. It converts and copies nothing, so a caller
// pays only for the values that it then asks for.
package jsonscan

import (
	"bytes"
	"iter"
	"unsafe"

	"github.com/minihive/minihive/internal/data/bytescan"
)

// MaxDepth is how deeply objects and arrays may nest, as in Hive's parser.
const MaxDepth = 1000

// Kind is what a value is.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	False
	True
	Integer
	Float // a number with a fraction or an exponent
	String
	Array
	Object
)

// IsNested reports whether k is Array or Object.
func (k Kind) IsNested() bool { return k >= Array }

// Node is a value on a Tape.
type Node int32

// None is no value. Its kind is Null.
const None Node = 0

// escapes says whether the text of a string has escapes, and by whose rules.
type escapes uint8

const (
	noEscapes escapes = iota
	jsonEscapes
	looseEscapes
)

// entry describes a value. Those of its members or elements follow it.
type entry struct {
	key         bytescan.Span // if it is a member; without the quotes
	text        bytescan.Span // without the quotes. ParseLoose leaves it empty for a nested value.
	end         Node          // what follows its last descendant. While it is being parsed, its parent.
	kind        Kind
	keyEscapes  escapes
	textEscapes escapes
}

// Tape lists the values of one or more JSON documents that lie in one text. It serves one goroutine.
type Tape struct {
	text    []byte
	entries []entry
	places  []int32 // of the quotes and backslashes of the document that is being parsed

	keyBuffer, textBuffer []byte
}

// Reset forgets all nodes, and prepares to parse parts of text.
func (t *Tape) Reset(text []byte) {
	t.text = text
	t.entries = append(t.entries[:0], entry{})
}

// Source is the text that Reset was given.
func (t *Tape) Source() []byte { return t.text }

// End is the node that the next value to be parsed will have.
func (t *Tape) End() Node { return Node(len(t.entries)) }

// MemoryFor is about the most that a tape takes for a text.
func MemoryFor(text []byte) int {
	const placeBytes, roomToGrow = 4, 2
	count := func(c byte) int { return bytes.Count(text, []byte{c}) }
	values := 1 + count(',') + count('[') + count('{')
	return roomToGrow * (values*int(unsafe.Sizeof(entry{})) + (count('"')+count('\\'))*placeBytes)
}

// Kind is that of a node.
func (t *Tape) Kind(n Node) Kind { return t.entries[n].kind }

// Children yields the members of an object or the elements of an array. Other values have none.
func (t *Tape) Children(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		entries := t.entries
		end := entries[n].end
		for child := n + 1; child < end && yield(child); {
			child = entries[child].end
		}
	}
}

// Element finds an element by its index, if n is an array.
func (t *Tape) Element(n Node, index int) Node {
	if t.Kind(n) != Array {
		return None
	}
	for child := range t.Children(n) {
		if index == 0 {
			return child
		}
		index--
	}
	return None
}

// Key lends, until it is called again, the key of a member.
func (t *Tape) Key(n Node) []byte {
	e := &t.entries[n]
	if e.keyEscapes == noEscapes {
		return e.key.In(t.text)
	}
	t.keyBuffer = appendUnescaped(t.keyBuffer[:0], e.key.In(t.text), e.keyEscapes)
	return t.keyBuffer
}

// Text lends, until it is called again, the characters of a string, or any other value that is not nested as it is written.
func (t *Tape) Text(n Node) []byte {
	e := &t.entries[n]
	if e.textEscapes == noEscapes {
		return e.text.In(t.text)
	}
	t.textBuffer = appendUnescaped(t.textBuffer[:0], e.text.In(t.text), e.textEscapes)
	return t.textBuffer
}

// Span returns where a value that is not nested is written, and whether those very bytes are its Text.
func (t *Tape) Span(n Node) (span bytescan.Span, isText bool) {
	e := &t.entries[n]
	return e.text, e.textEscapes == noEscapes
}

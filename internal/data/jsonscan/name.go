package jsonscan

import (
	"encoding/binary"

	"github.com/minihive/minihive/internal/data/bytescan"
)

const wordBytes = 8

// Name is a key to look for. Its first bytes are compared as one word.
type Name struct {
	Text       string
	head, mask uint64
}

// NameOf prepares a key.
func NameOf(key string) Name {
	name := Name{Text: key}
	for i := min(len(key), wordBytes) - 1; i >= 0; i-- {
		name.head = name.head<<8 | uint64(key[i])
		name.mask = name.mask<<8 | 0xff
	}
	return name
}

// mayBe looks at the length and the first word of a key that has no escapes. words has a word to spare after the key.
func (name *Name) mayBe(key bytescan.Span, words []byte) bool {
	return int(key.To-key.From) == len(name.Text) && binary.LittleEndian.Uint64(words[key.From:key.From+wordBytes])&name.mask == name.head
}

func (t *Tape) hasSpareWord() bool { return cap(t.text)-len(t.text) >= wordBytes }

// HasKey reports whether the member n has that key.
func (t *Tape) HasKey(n Node, name *Name) bool { return string(t.Key(n)) == name.Text }

// Member finds the value of a key, if n is an object. If the key comes twice the later counts, as in Hive.
func (t *Tape) Member(n Node, name *Name) Node {
	if t.Kind(n) != Object {
		return None
	}
	entries := t.entries[:t.entries[n].end]
	text := t.text
	byWords := t.hasSpareWord()
	found := None
	for child := n + 1; int(child) < len(entries); {
		e := &entries[child]
		if e.keyEscapes != noEscapes || !byWords {
			return t.memberByText(n, name)
		}
		if name.mayBe(e.key, text) {
			found = child
		}
		child = e.end
	}
	if found != None && len(name.Text) > wordBytes && !t.HasKey(found, name) {
		return t.memberByText(n, name)
	}
	return found
}

func (t *Tape) memberByText(object Node, name *Name) Node {
	found := None
	for child := range t.Children(object) {
		if t.HasKey(child, name) {
			found = child
		}
	}
	return found
}

// MatchKeys fills members, which is as long as names, if an object has just those keys in that order. It may report false
// even then, as it does if a key has escapes.
func (t *Tape) MatchKeys(object Node, names []Name, members []Node) bool {
	entries, text := t.entries[:t.entries[object].end], t.text
	if !t.hasSpareWord() {
		return false
	}
	child := object + 1
	for i := range names {
		if int(child) >= len(entries) {
			return false
		}
		e, name := &entries[child], &names[i]
		if e.keyEscapes != noEscapes || !name.mayBe(e.key, text) || len(name.Text) > wordBytes && string(e.key.In(text)) != name.Text {
			return false
		}
		members[i] = child
		child = e.end
	}
	return int(child) == len(entries)
}

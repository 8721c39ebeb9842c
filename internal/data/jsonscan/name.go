package jsonscan

import "encoding/binary"

const wordBytes = 8

// Name is a key to look for. Its first bytes are compared as one word.
type Name struct {
	Text       string
	head, mask uint64
}

// NameOf prepares a key.
func NameOf(key string) Name {
	var head [wordBytes]byte
	length := copy(head[:], key)
	return Name{Text: key, head: binary.LittleEndian.Uint64(head[:]), mask: 1<<(8*length) - 1}
}

// Member finds the value of a key, if n is an object. If the key comes twice the later counts, as in Hive.
func (t *Tape) Member(n Node, name *Name) Node {
	entries := t.entries
	if entries[n].kind != Object {
		return None
	}
	found := None
	for child, end := n+1, entries[n].end; child < end; {
		e := &entries[child]
		if (e.key.Len() == len(name.Text) || e.keyEscapes != noEscapes) && t.HasKey(child, name) {
			found = child
		}
		child = e.end
	}
	return found
}

// HasKey reports whether the member n has that key.
func (t *Tape) HasKey(n Node, name *Name) bool {
	e := &t.entries[n]
	rest := t.text[e.key.From:]
	if e.keyEscapes != noEscapes || len(rest) < wordBytes {
		return string(t.Key(n)) == name.Text
	}
	length := e.key.Len()
	return length == len(name.Text) && binary.LittleEndian.Uint64(rest)&name.mask == name.head &&
		(length <= wordBytes || string(rest[:length]) == name.Text)
}

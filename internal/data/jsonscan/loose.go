package jsonscan

import (
	"bytes"
	"strings"

	"github.com/minihive/minihive/internal/data/bytescan"
)

// ParseLoose reads the value that a span starts with by the rules of the old json.org library, which the OpenX SerDe uses:
//
//   - A string may be in single quotes, or in none if it has no punctuation of JSON's. A number is such a string.
//   - true, false and null may be in any case.
//   - = or => may stand for a colon, and a semicolon for a comma.
//   - A comma may follow the last item, and an element that is left out is null.
//
// It returns None if there is no such value. Whatever Parse reads by the Standard syntax, this reads alike but slowly.
func (t *Tape) ParseLoose(span bytescan.Span) Node {
	root := Node(len(t.entries))
	p := looseParser{tape: t, text: t.text[:span.To], at: int(span.From)}
	if !p.value(entry{}) {
		t.entries = t.entries[:root]
		return None
	}
	return root
}

type looseParser struct {
	tape  *Tape
	text  []byte
	at    int
	depth int
}

// peek skips spaces and control characters, and returns the next byte, or 0 at the end.
func (p *looseParser) peek() byte {
	for p.at < len(p.text) && p.text[p.at] <= ' ' {
		p.at++
	}
	return peek(p.text, p.at)
}

// take moves past the next byte if it is one of marks.
func (p *looseParser) take(marks string) bool {
	found := strings.IndexByte(marks, p.peek()) >= 0
	if found {
		p.at++
	}
	return found
}

func (p *looseParser) add(e entry) {
	e.end = Node(len(p.tape.entries) + 1)
	p.tape.entries = append(p.tape.entries, e)
}

// value adds the next value, under the key that e may have.
func (p *looseParser) value(e entry) bool {
	switch {
	case p.take("{"):
		e.kind = Object
		return p.items(e, "}", p.member)
	case p.take("["):
		e.kind = Array
		return p.items(e, "]", p.element)
	}
	ok := p.scalar(&e)
	p.add(e)
	return ok
}

func (p *looseParser) items(e entry, closer string, item func() bool) bool {
	if p.depth == MaxDepth {
		return false
	}
	n := Node(len(p.tape.entries))
	p.add(e)
	p.depth++
	for separated := true; !p.take(closer); separated = p.take(",;") {
		if !separated || !item() {
			return false
		}
	}
	p.depth--
	p.tape.close(n)
	return true
}

func (p *looseParser) element() bool {
	if p.peek() == ',' {
		p.add(entry{kind: Null})
		return true
	}
	return p.value(entry{})
}

func (p *looseParser) member() bool {
	var key entry
	if !p.scalar(&key) {
		return false
	}
	if p.peek() == '=' && peek(p.text, p.at+1) == '>' {
		p.at += len("=>")
	} else if !p.take(":=") {
		return false
	}
	return p.value(entry{key: key.text, keyEscapes: key.textEscapes})
}

func (p *looseParser) scalar(e *entry) bool {
	e.kind = String
	if quote := p.peek(); quote == '"' || quote == '\'' {
		return p.quoted(e, quote)
	}
	from := p.at
	for peek(p.text, p.at) >= ' ' && strings.IndexByte(`,:]}/\"[{;=#`, p.text[p.at]) < 0 {
		p.at++
	}
	word := bytes.TrimRight(p.text[from:p.at], " ")
	e.text = bytescan.Span{From: int32(from), To: int32(from + len(word))}
	for kind, keyword := range [...]string{Null: "null", False: "false", True: "true"} {
		if bytes.EqualFold(word, []byte(keyword)) {
			e.kind = Kind(kind)
		}
	}
	return len(word) > 0
}

func (p *looseParser) quoted(e *entry, quote byte) bool {
	from := p.at + 1
	for p.at = from; p.at < len(p.text); p.at++ {
		switch p.text[p.at] {
		case quote:
			e.text = bytescan.Span{From: int32(from), To: int32(p.at)}
			p.at++
			return true
		case '\\':
			p.at++
			e.textEscapes = looseEscapes
			if !isEscape(p.text[p.at:], Standard) && strings.IndexByte("'av", peek(p.text, p.at)) < 0 {
				return false
			}
		}
	}
	return false
}

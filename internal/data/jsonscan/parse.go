package jsonscan

import "github.com/minihive/minihive/internal/data/bytescan"

// Syntax says what a backslash may stand before. In either, a string may hold control characters.
type Syntax uint8

const (
	// Standard has the escapes of the JSON standard.
	Standard Syntax = iota
	// AnyEscape also lets any other character follow a backslash, and stand for itself, as Hive's functions do.
	AnyEscape
)

// failed stands for an offset in the text where there is a mistake instead.
const failed = -1

// Parse reads the value that a span of the text starts with, and returns it and the offset after it.
// If there is no valid one, it returns None.
func (t *Tape) Parse(span bytescan.Span, syntax Syntax) (root Node, end int) {
	t.places = bytescan.Find(t.places[:0], t.text, span, bytescan.Set{'"', '\\', '\\'})
	t.places = append(t.places, span.To)
	root = Node(len(t.entries))
	end = t.parse(t.text[:span.To], int(span.From), syntax)
	if end == failed {
		t.entries = t.entries[:root]
		return None, int(span.From)
	}
	return root, end
}

// parsePortable adds an entry in each turn of its loop. It never looks inside a string that has no escapes: the next
// of t.places is where that ends.
func (t *Tape) parsePortable(text []byte, at int, syntax Syntax) (end int) {
	strings := stringScanner{text: text, places: t.places, syntax: syntax}
	open := None // the innermost object or array
	depth := 0
	for {
		t.entries = append(t.entries, entry{end: Node(len(t.entries) + 1)})
		e := &t.entries[len(t.entries)-1]
		if t.Kind(open) == Object {
			at = strings.key(e, skipSpace(text, at))
		}
		at = skipSpace(text, at)

		switch first := peek(text, at); first {
		case '"':
			e.kind = String
			e.text, e.textEscapes, at = strings.next(at)
		case '{', '[':
			e.kind = kindOpenedBy(first)
			e.text.From = int32(at)
			at = skipSpace(text, at+1)
			if depth == MaxDepth {
				return failed
			}
			if peek(text, at) != closerOf(e.kind) {
				e.end = open
				open = Node(len(t.entries) - 1)
				depth++
				continue
			}
			at++
			e.text.To = int32(at)
		default:
			at = scanWord(e, text, at)
		}

		for ; open != None; depth-- {
			at = skipSpace(text, at)
			if peek(text, at) != closerOf(t.Kind(open)) {
				break
			}
			at++
			t.entries[open].text.To = int32(at)
			open = t.close(open)
		}
		if open == None {
			return at
		}
		if peek(text, at) != ',' {
			return failed
		}
		at++
	}
}

// close ends an object or array, and returns its parent.
func (t *Tape) close(n Node) Node {
	parent := t.entries[n].end
	t.entries[n].end = Node(len(t.entries))
	return parent
}

func kindOpenedBy(bracket byte) Kind {
	if bracket == '{' {
		return Object
	}
	return Array
}

func closerOf(kind Kind) byte {
	if kind == Object {
		return '}'
	}
	return ']'
}

// peek returns 0, which fits nowhere, past the end and for the offset failed. So a failure is passed on without a test.
func peek(text []byte, at int) byte {
	if uint(at) < uint(len(text)) {
		return text[at]
	}
	return 0
}

func skipSpace(text []byte, at int) int {
	const spaces = 1<<' ' | 1<<'\t' | 1<<'\n' | 1<<'\r'
	for uint(at) < uint(len(text)) && text[at] <= ' ' && uint64(spaces)>>text[at]&1 != 0 {
		at++
	}
	return at
}

type stringScanner struct {
	text   []byte
	places []int32 // of the quotes and backslashes that are still ahead, and then of the end
	syntax Syntax
}

// key reads the key of a member and its colon.
func (s *stringScanner) key(e *entry, at int) (end int) {
	if peek(s.text, at) != '"' {
		return failed
	}
	e.key, e.keyEscapes, at = s.next(at)
	at = skipSpace(s.text, at)
	if peek(s.text, at) != ':' {
		return failed
	}
	return at + 1
}

// next reads the string whose opening quote is at an offset.
func (s *stringScanner) next(at int) (inside bytescan.Span, found escapes, end int) {
	i := 1
	for peek(s.text, int(s.places[i])) == '\\' {
		escaped := int(s.places[i]) + 1
		if !isEscape(s.text[escaped:], s.syntax) {
			return inside, found, failed
		}
		found = jsonEscapes
		i++
		if int(s.places[i]) == escaped {
			i++
		}
	}
	closing := s.places[i]
	if int(closing) == len(s.text) {
		return inside, found, failed
	}
	s.places = s.places[i+1:]
	return bytescan.Span{From: int32(at + 1), To: closing}, found, int(closing) + 1
}

// isEscape reports whether text starts with what may follow a backslash.
func isEscape(text []byte, syntax Syntax) bool {
	if len(text) == 0 {
		return false
	}
	switch text[0] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return true
	case 'u':
		_, valid := codeUnit(text[1:])
		return valid
	default:
		return syntax == AnyEscape
	}
}

// scanWord reads a number, true, false or null.
func scanWord(e *entry, text []byte, at int) (end int) {
	switch peek(text, at) {
	case 't':
		e.kind = True
		end = skipWord(text, at, "true")
	case 'f':
		e.kind = False
		end = skipWord(text, at, "false")
	case 'n':
		end = skipWord(text, at, "null")
	default:
		e.kind, end = skipNumber(text, at)
	}
	e.text = bytescan.Span{From: int32(at), To: int32(end)}
	return end
}

func skipWord(text []byte, at int, word string) (end int) {
	end = at + len(word)
	if end > len(text) || string(text[at:end]) != word {
		return failed
	}
	return end
}

func skipNumber(text []byte, at int) (kind Kind, end int) {
	kind = Integer
	if peek(text, at) == '-' {
		at++
	}
	if peek(text, at) == '0' {
		at++
	} else {
		at = skipDigits(text, at)
	}
	if peek(text, at) == '.' {
		kind = Float
		at = skipDigits(text, at+1)
	}
	if lower(peek(text, at)) == 'e' {
		kind = Float
		at++
		if sign := peek(text, at); sign == '+' || sign == '-' {
			at++
		}
		at = skipDigits(text, at)
	}
	return kind, at
}

// skipDigits needs at least one.
func skipDigits(text []byte, at int) (end int) {
	end = at
	for peek(text, end)-'0' <= 9 {
		end++
	}
	if end == at {
		return failed
	}
	return end
}

// lower makes an ASCII letter small.
func lower(letter byte) byte { return letter | ' ' }

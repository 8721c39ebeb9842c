package javaregex

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// piece is a part of a pattern, spelt for Go's engine and for the backtracking one.
type piece struct{ linear, exact string }

func same(text string) piece { return piece{text, text} }

func (p piece) then(next piece) piece { return piece{p.linear + next.linear, p.exact + next.exact} }

func (p piece) within(open string) piece { return same(open).then(p).then(same(")")) }

// translator reads a pattern once, and spells out everything on which the engines might differ from Java.
type translator struct {
	rest       string
	flags      string // the letters of the flags that are on
	names      []string
	out        piece
	backtracks bool
	plainOnly  bool
	depth      int
	err        error
}

const maxDepth = 500

func translate(source string) (*translator, error) {
	t := &translator{rest: unquote(source)}
	if t.out = t.alternatives(); t.rest != "" {
		t.fail("has a ) that closes nothing")
	}
	return t, t.err
}

// unquote turns \Q...\E into escapes.
func unquote(source string) string {
	var plain strings.Builder
	for source != "" {
		if rest, found := strings.CutPrefix(source, `\Q`); found {
			quoted, after, _ := strings.Cut(rest, `\E`)
			for _, c := range quoted {
				fmt.Fprintf(&plain, `\x{%x}`, c)
			}
			source = after
			continue
		}
		size := 1
		if source[0] == '\\' {
			size = min(2, len(source))
		}
		plain.WriteString(source[:size])
		source = source[size:]
	}
	return plain.String()
}

func (t *translator) fail(message string) {
	if t.rest = ""; t.err == nil {
		t.err = errors.New(message)
	}
}

func (t *translator) has(flag string) bool { return strings.Contains(t.flags, flag) }

func (t *translator) skip(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) next() rune {
	if t.rest == "" {
		t.fail("ends too early")
	}
	c, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return c
}

func (t *translator) until(end string) string {
	text, rest, found := strings.Cut(t.rest, end)
	if t.rest = rest; !found {
		t.fail("lacks a " + end)
	}
	return text
}

// more skips what the flag x makes a comment, and reports whether anything is left.
func (t *translator) more() bool {
	for t.has("x") {
		if t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r"); !t.skip("#") {
			break
		}
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
	return t.rest != ""
}

func (t *translator) alternatives() (all piece) {
	for t.more() && t.rest[0] != ')' {
		if t.skip("|") {
			all = all.then(same("|"))
		} else {
			all = all.then(t.repeated(t.atom()))
		}
	}
	return all
}

func (t *translator) repeated(atom piece) piece {
	if !t.more() || !strings.ContainsAny(t.rest[:1], "*+?{") {
		return atom
	}
	count := string(t.next())
	if count == "{" {
		bounds := t.until("}")
		if least, most, _ := strings.Cut(bounds, ","); least == "" || strings.Trim(least+most, "0123456789") != "" {
			t.fail(`has a { that starts no count; write \\{ for the brace itself`)
		}
		count += bounds + "}"
	}
	if strings.Contains(atom.exact, "(?>") {
		// The backtracking engine would merge this count with an atomic one inside, and so never give a repetition back.
		atom.exact += `(?:\b|\B)`
	}
	atom = atom.within("(?:").then(same(count))
	switch {
	case t.skip("?"):
		return atom.then(same("?"))
	case t.skip("+"):
		t.backtracks = true
		return atom.within("(?>")
	default:
		return atom
	}
}

func (t *translator) atom() piece {
	switch c := t.next(); c {
	case '(':
		return t.group()
	case '[':
		return t.class().piece()
	case '.':
		if t.has("s") {
			return same("(?s:.)")
		}
		return t.lineEnds().negate().piece()
	case '^':
		return t.lineStart()
	case '$':
		return t.lineEnd(t.has("m"))
	case '\\':
		return t.escape()
	case '*', '+', '?', '{':
		t.fail(fmt.Sprintf(`has a %c with nothing to repeat; write \\%c for the character itself`, c, c))
		return piece{}
	default:
		return t.fold(single(c)).piece()
	}
}

func (t *translator) group() piece {
	open := "("
	kinds := []string{"?=", "?!", "?<=", "?<!", "?>"}
	if kind := slices.IndexFunc(kinds, t.skip); kind >= 0 {
		open, t.backtracks = open+kinds[kind], true
	} else if t.skip("?<") {
		t.names = append(t.names, t.until(">"))
	} else if t.skip("?") {
		outer := t.flags
		if t.readFlags(); t.skip(")") {
			return piece{}
		}
		defer func() { t.flags = outer }()
		open = "(?:"
	} else {
		t.names = append(t.names, "")
	}
	return t.groupBody().within(open)
}

func (t *translator) groupBody() piece {
	outer := t.flags
	if t.depth++; t.depth > maxDepth {
		t.fail("is nested too deeply")
	}
	body := t.alternatives()
	if t.flags, t.depth = outer, t.depth-1; !t.skip(")") {
		t.fail("has a ( that is not closed")
	}
	return body
}

// readFlags reads the "i-s" of (?i-s) or (?i-s:...).
func (t *translator) readFlags() {
	for on := true; t.err == nil && !t.skip(":") && !strings.HasPrefix(t.rest, ")"); {
		switch flag := string(t.next()); {
		case flag == "-":
			on = false
		case !strings.ContainsAny(flag, "idmsux"):
			t.fail("has the flag " + flag + ", which minihive lacks")
		case on:
			t.flags += flag
		default:
			t.flags = strings.ReplaceAll(t.flags, flag, "")
		}
	}
}

func (t *translator) lineEnds() charSet {
	if t.has("d") {
		return single('\n')
	}
	return ranges("\n\n\r\r\u0085\u0085\u2028\u2029")
}

// notInsideCRLF keeps a line from starting or ending between the two characters of one line break.
func (t *translator) notInsideCRLF() string {
	if t.has("d") {
		return ""
	}
	return `(?!(?<=\r)\n)`
}

func (t *translator) lineStart() piece {
	if !t.has("m") {
		return same(`\A`)
	}
	t.backtracks = true
	return same(`(?!\z)(?:\A|(?<=` + t.lineEnds().piece().exact + `))` + t.notInsideCRLF())
}

// lineEnd is the end of the text, or the place before a line break: any, or else only one that ends the text.
func (t *translator) lineEnd(everyLine bool) piece {
	t.plainOnly = true
	ahead := t.lineEnds().piece().exact
	if !everyLine && t.has("d") {
		ahead += `\z`
	} else if !everyLine {
		ahead = `(?:\r\n|` + ahead + `)\z`
	}
	return piece{`\z`, `(?:\z|(?=` + ahead + `)` + t.notInsideCRLF() + `)`}
}

// escape reads what follows a backslash outside a class.
func (t *translator) escape() piece {
	const word = `[\p{L}\p{Nd}\p{Mn}_]`
	switch {
	case t.skip("b"):
		t.plainOnly = true
		return piece{`\b`, `(?:(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `))`}
	case t.skip("B"):
		t.plainOnly = true
		return piece{`\B`, `(?:(?<=` + word + `)(?=` + word + `)|(?<!` + word + `)(?!` + word + `))`}
	case t.skip("A"):
		return same(`\A`)
	case t.skip("z"):
		return same(`\z`)
	case t.skip("Z"):
		return t.lineEnd(false)
	case t.skip("G"):
		t.backtracks = true
		return same(`\G`)
	case t.skip("R"):
		return same(`\r\n|`).then(ranges(verticalSpace).piece()).within("(?:")
	case t.skip("k<"):
		return t.backReference(slices.Index(t.names, t.until(">")) + 1)
	case t.rest != "" && t.rest[0] >= '1' && t.rest[0] <= '9':
		group := int(t.next() - '0')
		for t.rest != "" && t.rest[0]-'0' <= 9 && 10*group+int(t.rest[0]-'0') <= len(t.names) {
			group = 10*group + int(t.next()-'0')
		}
		return t.backReference(group)
	default:
		return t.fold(t.escapedSet()).piece()
	}
}

func (t *translator) backReference(group int) piece {
	if t.backtracks = true; group < 1 || group > len(t.names) {
		t.fail("refers to a group that does not come before")
	}
	reference := same(`\` + strconv.Itoa(group))
	if t.has("i") {
		return reference.within("(?i:")
	}
	return reference.within("(?:")
}

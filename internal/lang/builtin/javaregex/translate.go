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

const (
	maxDepth = 500
	// maxTranslated bounds the time that the engines take to compile a pattern. A literal character takes about 15 bytes.
	maxTranslated = 4 << 20
)

func translate(source string) (*translator, error) {
	t := &translator{rest: unquote(source)}
	t.out = t.alternatives()
	if t.rest != "" {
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
	t.rest = ""
	if t.err == nil {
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
	t.rest = rest
	if !found {
		t.fail("lacks a " + end)
	}
	return text
}

// more skips what the flag x makes a comment, and reports whether anything is left.
func (t *translator) more() bool {
	for t.has("x") {
		t.rest = strings.TrimLeft(t.rest, " \t\n\v\f\r")
		if !t.skip("#") {
			break
		}
		_, t.rest, _ = strings.Cut(t.rest, "\n")
	}
	return t.rest != ""
}

func (t *translator) alternatives() piece {
	var linear, exact strings.Builder
	for t.more() && t.rest[0] != ')' {
		next := t.term()
		linear.WriteString(next.linear)
		exact.WriteString(next.exact)
		if exact.Len() > maxTranslated {
			t.fail("is too long")
		}
	}
	return piece{linear.String(), exact.String()}
}

func (t *translator) term() piece {
	if t.skip("|") {
		return same("|")
	}
	return t.repeated(t.atom())
}

// descend enters a group or a class, and ascend leaves it.
func (t *translator) descend() {
	t.depth++
	if t.depth > maxDepth {
		t.fail("is nested too deeply")
	}
}

func (t *translator) ascend(opening, closing string) {
	t.depth--
	if !t.skip(closing) {
		t.fail("has a " + opening + " that is not closed")
	}
}

func (t *translator) repeated(atom piece) piece {
	if !t.more() || !strings.ContainsAny(t.rest[:1], "*+?{") {
		return atom
	}
	count := string(t.next())
	if count == "{" {
		bounds := t.until("}")
		least, most, _ := strings.Cut(bounds, ",")
		if least == "" || strings.Trim(least+most, "0123456789") != "" {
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
	c := t.next()
	switch c {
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

// group reads what follows a (.
func (t *translator) group() piece {
	for _, kind := range [...]string{"?=", "?!", "?<=", "?<!", "?>"} {
		if t.skip(kind) {
			t.backtracks = true
			return t.groupBody(t.flags).within("(" + kind)
		}
	}
	switch {
	case t.skip("?<"):
		t.names = append(t.names, t.until(">"))
	case t.skip("?"):
		return t.flagGroup()
	default:
		t.names = append(t.names, "")
	}
	return t.groupBody(t.flags).within("(")
}

// groupBody reads up to the ), with the given flags. After it, those of before hold again.
func (t *translator) groupBody(flags string) piece {
	outer := t.flags
	t.flags = flags
	t.descend()
	body := t.alternatives()
	t.ascend("(", ")")
	t.flags = outer
	return body
}

// flagGroup reads the rest of (?i-s) or (?i-s:...).
func (t *translator) flagGroup() piece {
	flags := t.readFlags()
	if t.skip(")") {
		t.flags = flags
		return piece{}
	}
	t.skip(":")
	return t.groupBody(flags).within("(?:")
}

// readFlags returns the flags that are on after a list such as "i-s".
func (t *translator) readFlags() string {
	flags := t.flags
	turnsOn := true
	for t.err == nil && !strings.HasPrefix(t.rest, ":") && !strings.HasPrefix(t.rest, ")") {
		flag := string(t.next())
		if flag == "U" { // Unicode's classes bring its case folding with them
			flag = "Uu"
		}
		switch {
		case flag == "-":
			turnsOn = false
		case !strings.ContainsAny(flag, "idmsux"):
			t.fail("has the flag " + flag + ", which minihive lacks")
		case turnsOn:
			flags = withoutFlags(flags, flag) + flag
		default:
			flags = withoutFlags(flags, flag)
		}
	}
	return flags
}

func withoutFlags(flags, unwanted string) string {
	for _, flag := range unwanted {
		flags = strings.ReplaceAll(flags, string(flag), "")
	}
	return flags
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
	switch {
	case t.skip("b"):
		t.plainOnly = true
		return piece{`\b`, t.wordEdge(`(?:(?<=W)(?!W)|(?<!W)(?=W))`)}
	case t.skip("B"):
		t.plainOnly = true
		return piece{`\B`, t.wordEdge(`(?:(?<=W)(?=W)|(?<!W)(?!W))`)}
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
	case startsWithDigit(t.rest) && t.rest[0] != '0':
		return t.backReference(t.groupNumber())
	default:
		return t.fold(t.escapedSet()).piece()
	}
}

// wordEdge puts the class of a word's characters for each W of a template.
func (t *translator) wordEdge(template string) string {
	if t.has("U") {
		return strings.ReplaceAll(template, "W", unicodeWord().piece().exact)
	}
	return strings.ReplaceAll(template, "W", `[\p{L}\p{Nd}\p{Mn}_]`)
}

// groupNumber reads one digit, and more for as long as they number a group.
func (t *translator) groupNumber() int {
	group := int(t.next() - '0')
	for startsWithDigit(t.rest) && 10*group+int(t.rest[0]-'0') <= len(t.names) {
		group = 10*group + int(t.next()-'0')
	}
	return group
}

func (t *translator) backReference(group int) piece {
	t.backtracks = true
	if group < 1 || group > len(t.names) {
		t.fail("refers to a group that does not come before")
	}
	reference := same(`\` + strconv.Itoa(group))
	if t.has("i") {
		return reference.within("(?i:")
	}
	return reference.within("(?:")
}

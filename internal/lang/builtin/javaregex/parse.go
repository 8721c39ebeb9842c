package javaregex

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// parser reads a pattern in Java's syntax.
type parser struct {
	rest  string
	flags string // the letters of the flags that are on
	names []string
	depth int
	size  int // counts the terms, and the ranges in their sets
	err   error
}

const (
	maxDepth = 500
	// maxPatternSize bounds the time and memory that compiling takes.
	maxPatternSize = 1 << 20
)

// parse returns the tree of a pattern, and the names of its groups.
func parse(source string) (*node, []string, error) {
	p := &parser{rest: unquote(source)}
	tree := p.alternatives()
	if p.rest != "" {
		p.fail("has a ) that closes nothing")
	}
	return tree, p.names, p.err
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

func (p *parser) fail(message string) {
	p.rest = ""
	if p.err == nil {
		p.err = errors.New(message)
	}
}

func (p *parser) has(flag string) bool { return strings.Contains(p.flags, flag) }

func (p *parser) skip(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) next() rune {
	if p.rest == "" {
		p.fail("ends too early")
	}
	c, size := utf8.DecodeRuneInString(p.rest)
	p.rest = p.rest[size:]
	return c
}

func (p *parser) until(end string) string {
	text, rest, found := strings.Cut(p.rest, end)
	p.rest = rest
	if !found {
		p.fail("lacks a " + end)
	}
	return text
}

// more skips what the flag x makes a comment, and reports whether anything is left.
func (p *parser) more() bool {
	for p.has("x") {
		p.rest = strings.TrimLeft(p.rest, " \t\n\v\f\r")
		if !p.skip("#") {
			break
		}
		_, p.rest, _ = strings.Cut(p.rest, "\n")
	}
	return p.rest != ""
}

func (p *parser) alternatives() *node {
	choices := []*node{p.terms()}
	for p.skip("|") {
		choices = append(choices, p.terms())
	}
	return choice(choices...)
}

func (p *parser) terms() *node {
	var terms []*node
	for p.more() && p.rest[0] != ')' && p.rest[0] != '|' {
		isLineBreak := strings.HasPrefix(p.rest, `\R`)
		atom := p.atom()
		if isLineBreak && p.startsCount() { // Java then never takes CR LF for two
			atom = atomic(atom)
		}
		terms = append(terms, p.repeated(atom))
		p.size += 1 + len(atom.set)
		if p.size > maxPatternSize {
			p.fail("is too long")
		}
	}
	return sequence(terms...)
}

// descend enters a group or a class, and ascend leaves it.
func (p *parser) descend() {
	p.depth++
	if p.depth > maxDepth {
		p.fail("is nested too deeply")
	}
}

func (p *parser) ascend(opening, closing string) {
	p.depth--
	if !p.skip(closing) {
		p.fail("has a " + opening + " that is not closed")
	}
}

func (p *parser) startsCount() bool { return p.more() && strings.ContainsAny(p.rest[:1], "*+?{") }

func (p *parser) repeated(atom *node) *node {
	if !p.startsCount() {
		return atom
	}
	least, most := p.count()
	switch {
	case p.skip("?"):
		return repeat(atom, least, most, lazy)
	case p.skip("+"):
		return repeat(atom, least, most, possessive)
	default:
		return repeat(atom, least, most, greedy)
	}
}

func (p *parser) count() (least, most int) {
	switch p.next() {
	case '*':
		return 0, unbounded
	case '+':
		return 1, unbounded
	case '?':
		return 0, 1
	}
	first, second, isRange := strings.Cut(p.until("}"), ",")
	least = p.bound(first)
	switch {
	case !isRange:
		return least, least
	case second == "":
		return least, unbounded
	}
	most = p.bound(second)
	if most < least {
		p.fail("has a count that runs backward")
	}
	return least, most
}

func (p *parser) bound(digits string) int {
	n, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		p.fail(`has a { that starts no count; write \\{ for the brace itself`)
		return 0
	}
	return int(n)
}

func (p *parser) atom() *node {
	c := p.next()
	switch c {
	case '(':
		return p.group()
	case '[':
		return oneOf(p.class())
	case '.':
		if p.has("s") {
			return oneOf(anyChar())
		}
		return oneOf(p.lineBreaks().negate())
	case '^':
		if p.has("m") {
			return p.lineAnchor(lineStart)
		}
		return anchored(anchor{kind: textStart})
	case '$':
		if p.has("m") {
			return p.lineAnchor(lineEnd)
		}
		return p.lineAnchor(lastLineEnd)
	case '\\':
		return p.escape()
	case '*', '+', '?', '{':
		p.fail(fmt.Sprintf(`has a %c with nothing to repeat; write \\%c for the character itself`, c, c))
		return sequence()
	default:
		return oneOf(p.fold(single(c)))
	}
}

// group reads what follows a (.
func (p *parser) group() *node {
	switch {
	case p.skip("?="):
		return &node{kind: aheadNode, body: p.groupBody(p.flags)}
	case p.skip("?!"):
		return &node{kind: aheadNode, body: p.groupBody(p.flags), negated: true}
	case p.skip("?<="):
		return &node{kind: behindNode, body: p.groupBody(p.flags)}
	case p.skip("?<!"):
		return &node{kind: behindNode, body: p.groupBody(p.flags), negated: true}
	case p.skip("?>"):
		return atomic(p.groupBody(p.flags))
	case p.skip("?<"):
		return p.capturingGroup(p.until(">"))
	case p.skip("?"):
		return p.flagGroup()
	default:
		return p.capturingGroup("")
	}
}

func (p *parser) capturingGroup(name string) *node {
	p.names = append(p.names, name)
	group := len(p.names)
	return &node{kind: groupNode, group: group, body: p.groupBody(p.flags)}
}

// groupBody reads up to the ), with the given flags. After it, those of before hold again.
func (p *parser) groupBody(flags string) *node {
	outer := p.flags
	p.flags = flags
	p.descend()
	body := p.alternatives()
	p.ascend("(", ")")
	p.flags = outer
	return body
}

// flagGroup reads the rest of (?i-s) or (?i-s:...).
func (p *parser) flagGroup() *node {
	flags := p.readFlags()
	if p.skip(")") {
		p.flags = flags
		return sequence()
	}
	p.skip(":")
	return p.groupBody(flags)
}

// readFlags returns the flags that are on after a list such as "i-s".
func (p *parser) readFlags() string {
	flags := p.flags
	turnsOn := true
	for p.err == nil && !strings.HasPrefix(p.rest, ":") && !strings.HasPrefix(p.rest, ")") {
		flag := string(p.next())
		if flag == "U" { // Unicode's classes bring its case folding with them
			flag = "Uu"
		}
		switch {
		case flag == "-":
			turnsOn = false
		case !strings.ContainsAny(flag, "idmsux"):
			p.fail("has the flag " + flag + ", which minihive lacks")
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

func (p *parser) lineBreaks() charSet {
	if p.has("d") {
		return single('\n')
	}
	return ranges("\n\n\r\r\u0085\u0085\u2028\u2029")
}

func (p *parser) lineAnchor(kind anchorKind) *node {
	return anchored(anchor{kind: kind, lineBreaks: p.lineBreaks()})
}

func (p *parser) wordAnchor(kind anchorKind) *node {
	if p.has("U") {
		return anchored(anchor{kind: kind, isWord: unicodeWord().has})
	}
	return anchored(anchor{kind: kind, isWord: isJavaWord})
}

// escape reads what follows a backslash outside a class.
func (p *parser) escape() *node {
	switch {
	case p.skip("b"):
		return p.wordAnchor(wordEdge)
	case p.skip("B"):
		return p.wordAnchor(notWordEdge)
	case p.skip("A"):
		return anchored(anchor{kind: textStart})
	case p.skip("z"):
		return anchored(anchor{kind: textEnd})
	case p.skip("Z"):
		return p.lineAnchor(lastLineEnd)
	case p.skip("G"):
		return anchored(anchor{kind: lastMatchEnd})
	case p.skip("R"):
		return choice(literal("\r\n"), oneOf(ranges(verticalSpace)))
	case p.skip("k<"):
		return p.backReference(slices.Index(p.names, p.until(">")) + 1)
	case startsWithDigit(p.rest) && p.rest[0] != '0':
		return p.backReference(p.groupNumber())
	default:
		return oneOf(p.fold(p.escapedSet()))
	}
}

// groupNumber reads one digit, and more for as long as they number a group.
func (p *parser) groupNumber() int {
	group := int(p.next() - '0')
	for startsWithDigit(p.rest) && 10*group+int(p.rest[0]-'0') <= len(p.names) {
		group = 10*group + int(p.next()-'0')
	}
	return group
}

func (p *parser) backReference(group int) *node {
	if group < 1 || group > len(p.names) {
		p.fail("refers to a group that does not come before")
	}
	reference := &node{kind: referenceNode, group: group}
	if p.has("i") {
		reference.lastFolded = p.lastFoldedChar()
	}
	return reference
}

package javaregex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// fold adds the other cases of a set's letters under the flag i. Without the flag u, Java folds only ASCII.
func (p *parser) fold(set charSet) charSet {
	if !p.has("i") {
		return set
	}
	limit := p.lastFoldedChar()
	var others charSet
	for _, r := range set {
		for c := r[0]; c <= min(r[1], limit); c++ {
			for other := unicode.SimpleFold(c); other != c; other = unicode.SimpleFold(other) {
				if other <= limit {
					others = append(others, [2]rune{other, other})
				}
			}
		}
	}
	return set.union(others)
}

func (p *parser) lastFoldedChar() rune {
	if p.has("u") {
		return rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	}
	return unicode.MaxASCII
}

// class reads what follows a [.
func (p *parser) class() charSet {
	p.descend()
	negated := p.skip("^")
	set := p.classMembers(true)
	for p.skip("&&") {
		if others := p.classMembers(false); others != nil {
			set = set.intersect(others)
		}
	}
	p.ascend("[", "]")
	return set.negateIf(negated)
}

// classMembers reads up to a ] or &&. A ] that comes first in a class is a member.
func (p *parser) classMembers(first bool) charSet {
	var members charSet
	for ; p.more() && (first || p.rest[0] != ']') && !strings.HasPrefix(p.rest, "&&"); first = false {
		if p.skip("[") {
			members = append(members, p.class()...)
		} else {
			members = append(members, p.fold(p.classRange())...)
		}
		if len(members) > maxPatternSize {
			p.fail("is too long")
		}
	}
	return members.union(nil)
}

// classRange reads a member, which may start a range.
func (p *parser) classRange() charSet {
	start := p.classMember()
	dashIsMember := strings.HasPrefix(p.rest, "-]") || strings.HasPrefix(p.rest, "-[")
	if !start.isSingle() || dashIsMember || !p.skip("-") {
		return start
	}
	end := p.classMember()
	if !end.isSingle() || end[0][0] < start[0][0] {
		p.fail("has a range that runs backward")
		return nil
	}
	return charSet{{start[0][0], end[0][0]}}
}

func (p *parser) classMember() charSet {
	if p.skip(`\`) {
		return p.escapedSet()
	}
	return single(p.next())
}

// escapedSet reads what follows a backslash, where that stands for one character out of a set.
func (p *parser) escapedSet() charSet {
	c := p.next()
	if strings.ContainsRune("dswhvDSWHV", c) {
		return p.shorthand(unicode.ToLower(c)).negateIf(unicode.IsUpper(c))
	}
	if at := strings.IndexRune("tnrfae", c); at >= 0 {
		return single(rune("\t\n\r\f\a\x1b"[at]))
	}
	switch {
	case (c == 'p' || c == 'P') && p.skip("{"):
		return p.property(p.until("}")).negateIf(c == 'P')
	case c == 'p' || c == 'P':
		return p.property(string(p.next())).negateIf(c == 'P')
	case c == 'x' && p.skip("{"):
		return single(p.code(p.until("}"), 16))
	case c == 'x':
		return single(p.hexCode(2))
	case c == 'u':
		unit := p.hexCode(4)
		if utf16.IsSurrogate(unit) && p.skip(`\u`) {
			unit = utf16.DecodeRune(unit, p.hexCode(4))
		}
		return single(unit)
	case c == '0':
		return single(p.octalCode())
	case c == 'c':
		const controlBit = 64
		return single(p.next() ^ controlBit)
	case c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)):
		p.fail(`has the escape \` + string(c) + ", which minihive lacks")
	}
	return single(c)
}

func (p *parser) hexCode(digits int) rune {
	text := ""
	for range digits {
		text += string(p.next())
	}
	return p.code(text, 16)
}

func (p *parser) octalCode() rune {
	text := ""
	hasRoom := func() bool { return len(text) < 2 || len(text) == 2 && text[0] <= '3' } // up to 0377
	for startsWithDigit(p.rest) && p.rest[0] <= '7' && hasRoom() {
		text += string(p.next())
	}
	return p.code(text, 8)
}

func (p *parser) code(digits string, base int) rune {
	code, err := strconv.ParseUint(digits, base, 32)
	if err != nil || code > unicode.MaxRune {
		p.fail("has a character code that is not valid")
		return 0
	}
	return rune(code)
}

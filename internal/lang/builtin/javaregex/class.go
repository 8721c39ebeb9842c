package javaregex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// fold adds the other cases of a set's letters under the flag i. Without the flag u, Java folds only ASCII.
func (t *translator) fold(set charSet) charSet {
	if !t.has("i") {
		return set
	}
	limit := t.lastFoldedChar()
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

func (t *translator) lastFoldedChar() rune {
	if t.has("u") {
		return rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	}
	return unicode.MaxASCII
}

// class reads what follows a [.
func (t *translator) class() charSet {
	t.descend()
	negated := t.skip("^")
	set := t.classMembers(true)
	for t.skip("&&") {
		if others := t.classMembers(false); others != nil {
			set = set.intersect(others)
		}
	}
	t.ascend("[", "]")
	return set.negateIf(negated)
}

// classMembers reads up to a ] or &&. A ] that comes first in a class is a member.
func (t *translator) classMembers(first bool) charSet {
	var members charSet
	for ; t.more() && (first || t.rest[0] != ']') && !strings.HasPrefix(t.rest, "&&"); first = false {
		if t.skip("[") {
			members = append(members, t.class()...)
		} else {
			members = append(members, t.fold(t.classRange())...)
		}
		if len(members) > maxTranslated {
			t.fail("is too long")
		}
	}
	return members.union(nil)
}

// classRange reads a member, which may start a range.
func (t *translator) classRange() charSet {
	start := t.classMember()
	dashIsMember := strings.HasPrefix(t.rest, "-]") || strings.HasPrefix(t.rest, "-[")
	if !start.isSingle() || dashIsMember || !t.skip("-") {
		return start
	}
	end := t.classMember()
	if !end.isSingle() || end[0][0] < start[0][0] {
		t.fail("has a range that runs backward")
		return nil
	}
	return charSet{{start[0][0], end[0][0]}}
}

func (t *translator) classMember() charSet {
	if t.skip(`\`) {
		return t.escapedSet()
	}
	return single(t.next())
}

// escapedSet reads what follows a backslash, where that stands for one character out of a set.
func (t *translator) escapedSet() charSet {
	c := t.next()
	if strings.ContainsRune("dswhvDSWHV", c) {
		return t.shorthand(unicode.ToLower(c)).negateIf(unicode.IsUpper(c))
	}
	if at := strings.IndexRune("tnrfae", c); at >= 0 {
		return single(rune("\t\n\r\f\a\x1b"[at]))
	}
	switch {
	case (c == 'p' || c == 'P') && t.skip("{"):
		return t.property(t.until("}")).negateIf(c == 'P')
	case c == 'p' || c == 'P':
		return t.property(string(t.next())).negateIf(c == 'P')
	case c == 'x' && t.skip("{"):
		return single(t.code(t.until("}"), 16))
	case c == 'x':
		return single(t.hexCode(2))
	case c == 'u':
		unit := t.hexCode(4)
		if utf16.IsSurrogate(unit) && t.skip(`\u`) {
			unit = utf16.DecodeRune(unit, t.hexCode(4))
		}
		return single(unit)
	case c == '0':
		return single(t.octalCode())
	case c == 'c':
		const controlBit = 64
		return single(t.next() ^ controlBit)
	case c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c)):
		t.fail(`has the escape \` + string(c) + ", which minihive lacks")
	}
	return single(c)
}

func (t *translator) hexCode(digits int) rune {
	text := ""
	for range digits {
		text += string(t.next())
	}
	return t.code(text, 16)
}

func (t *translator) octalCode() rune {
	text := ""
	hasRoom := func() bool { return len(text) < 2 || len(text) == 2 && text[0] <= '3' } // up to 0377
	for startsWithDigit(t.rest) && t.rest[0] <= '7' && hasRoom() {
		text += string(t.next())
	}
	return t.code(text, 8)
}

func (t *translator) code(digits string, base int) rune {
	code, err := strconv.ParseUint(digits, base, 32)
	if err != nil || code > unicode.MaxRune {
		t.fail("has a character code that is not valid")
		return 0
	}
	return rune(code)
}

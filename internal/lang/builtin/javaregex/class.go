package javaregex

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// charSet is sorted ranges of characters that do not touch.
type charSet [][2]rune

func single(c rune) charSet { return charSet{{c, c}} }

// ranges makes a set from the first and last characters of each range in turn.
func ranges(bounds string) (set charSet) {
	for pair := range slices.Chunk([]rune(bounds), 2) {
		set = append(set, [2]rune(pair))
	}
	return set.union(nil)
}

func fromTable(table *unicode.RangeTable) (set charSet) {
	add := func(low, high, stride rune) {
		for ; stride > 1 && low < high; low += stride {
			set = append(set, [2]rune{low, low})
		}
		set = append(set, [2]rune{low, high})
	}
	for _, r := range table.R16 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	for _, r := range table.R32 {
		add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
	}
	return set.union(nil)
}

func (s charSet) union(other charSet) (set charSet) {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b [2]rune) int { return cmp.Compare(a[0], b[0]) })
	for _, r := range all {
		if last := len(set) - 1; last >= 0 && r[0] <= set[last][1]+1 {
			set[last][1] = max(set[last][1], r[1])
		} else {
			set = append(set, r)
		}
	}
	return set
}

func (s charSet) negate() (set charSet) {
	next := rune(0)
	for _, r := range append(slices.Clip(s), [2]rune{unicode.MaxRune + 1, 0}) {
		if r[0] > next {
			set = append(set, [2]rune{next, r[0] - 1})
		}
		next = r[1] + 1
	}
	return set
}

func (s charSet) negateIf(negate bool) charSet {
	if negate {
		return s.negate()
	}
	return s
}

func (s charSet) intersect(other charSet) charSet { return s.negate().union(other.negate()).negate() }

func (s charSet) isSingle() bool { return len(s) == 1 && s[0][0] == s[0][1] }

func (s charSet) piece() piece {
	if len(s) == 0 {
		return same(`[^\s\S]`)
	}
	var text strings.Builder
	for _, r := range s {
		fmt.Fprintf(&text, `\x{%x}-\x{%x}`, r[0], r[1])
	}
	return same("[" + text.String() + "]")
}

// fold adds the other cases of a set's letters under the flag i. Without the flag u, Java folds only ASCII.
func (t *translator) fold(set charSet) charSet {
	if !t.has("i") {
		return set
	}
	limit := rune(unicode.MaxASCII)
	if t.has("u") {
		limit = rune(unicode.CaseRanges[len(unicode.CaseRanges)-1].Hi)
	}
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

// class reads what follows a [.
func (t *translator) class() charSet {
	if t.depth++; t.depth > maxDepth {
		t.fail("is nested too deeply")
	}
	negated := t.skip("^")
	set := t.classMembers(true)
	for t.skip("&&") {
		if others := t.classMembers(false); others != nil {
			set = set.intersect(others)
		}
	}
	if t.depth--; !t.skip("]") {
		t.fail("has a [ that is not closed")
	}
	return set.negateIf(negated)
}

func (t *translator) classMembers(first bool) (set charSet) {
	for ; t.more() && (first || t.rest[0] != ']') && !strings.HasPrefix(t.rest, "&&"); first = false {
		if t.skip("[") {
			set = set.union(t.class())
			continue
		}
		member := t.classMember()
		if member.isSingle() && !strings.HasPrefix(t.rest, "-]") && !strings.HasPrefix(t.rest, "-[") && t.skip("-") {
			end := t.classMember()
			if !end.isSingle() || end[0][0] < member[0][0] {
				t.fail("has a range that runs backward")
				break
			}
			member = charSet{{member[0][0], end[0][0]}}
		}
		set = set.union(t.fold(member))
	}
	return set
}

func (t *translator) classMember() charSet {
	if t.skip(`\`) {
		return t.escapedSet()
	}
	return single(t.next())
}

const (
	whiteSpace      = "\t\r  "
	verticalSpace   = "\n\r\u0085\u0085\u2028\u2029"
	horizontalSpace = "\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000"
)

// escapedSet reads what follows a backslash, where that stands for one character out of a set.
func (t *translator) escapedSet() charSet {
	c := t.next()
	if at := strings.IndexRune("dswhvDSWHV", c); at >= 0 {
		return ranges([...]string{"09", whiteSpace, "09AZ__az", horizontalSpace, verticalSpace}[at%5]).negateIf(at >= 5)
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
		return single(t.next() ^ 64)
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
	for t.rest != "" && t.rest[0]-'0' <= 7 && (len(text) < 2 || len(text) == 2 && text[0] <= '3') {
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

// property finds what \p{name} stands for.
func (t *translator) property(name string) charSet {
	if bounds, ok := map[string]string{
		"Lower": "az", "Upper": "AZ", "ASCII": "\x00\x7f", "Alpha": "AZaz", "Digit": "09", "Alnum": "09AZaz", "Punct": "!/:@[`{~",
		"Graph": "!~", "Print": " ~", "Blank": "\t\t  ", "Cntrl": "\x00\x1f\x7f\x7f", "XDigit": "09AFaf", "Space": whiteSpace,
		"InBasicLatin": "\x00\x7f", "InCJKUnifiedIdeographs": "\u4e00\u9fff",
	}[name]; ok {
		return ranges(bounds)
	}
	bare := name
	for _, prefix := range [...]string{"Is", "script=", "sc=", "general_category=", "gc="} {
		bare = strings.TrimPrefix(bare, prefix)
	}
	bare = cmp.Or(map[string]string{"Letter": "L", "Digit": "Nd", "Punctuation": "P", "Control": "Cc"}[bare], bare)
	if table := cmp.Or(unicode.Categories[bare], unicode.Scripts[bare]); table != nil {
		return fromTable(table)
	}
	t.fail(`has the class \p{` + name + "}, which minihive lacks")
	return nil
}

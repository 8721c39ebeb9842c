package javaregex

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/lang/builtin/internal/byteset"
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

func fromTables(tables ...*unicode.RangeTable) (set charSet) {
	add := func(low, high, stride rune) {
		for ; stride > 1 && low < high; low += stride {
			set = append(set, [2]rune{low, low})
		}
		set = append(set, [2]rune{low, high})
	}
	for _, table := range tables {
		for _, r := range table.R16 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
		for _, r := range table.R32 {
			add(rune(r.Lo), rune(r.Hi), rune(r.Stride))
		}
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
	for _, r := range s {
		if r[0] > next {
			set = append(set, [2]rune{next, r[0] - 1})
		}
		next = r[1] + 1
	}
	if next <= unicode.MaxRune {
		set = append(set, [2]rune{next, unicode.MaxRune})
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

func (s charSet) has(c rune) bool {
	low, high := 0, len(s)
	for low < high {
		middle := (low + high) / 2
		switch {
		case c < s[middle][0]:
			high = middle
		case c > s[middle][1]:
			low = middle + 1
		default:
			return true
		}
	}
	return false
}

// firstBytes returns the bytes with which a member can start. A byte that is not UTF-8 is read as U+FFFD.
func (s charSet) firstBytes() (bytes byteset.Set) {
	for _, r := range s {
		for c := int(firstByte(r[0])); c <= int(firstByte(r[1])); c++ {
			if utf8.RuneStart(byte(c)) {
				bytes.Add(byte(c))
			}
		}
	}
	if s.has(utf8.RuneError) {
		return bytes.Union(byteset.NonASCII())
	}
	return bytes
}

// firstByte is that of a character in UTF-8, which rises with the character.
func firstByte(c rune) byte {
	switch {
	case c < 0x80:
		return byte(c)
	case c < 0x800:
		return 0xc0 | byte(c>>6)
	case c < 0x10000:
		return 0xe0 | byte(c>>12)
	default:
		return 0xf0 | byte(c>>18)
	}
}

func (s charSet) isASCII() bool { return len(s) == 0 || s[len(s)-1][1] < utf8.RuneSelf }

// hasAllNonASCII reports whether s is a set such as [^,].
func (s charSet) hasAllNonASCII() bool {
	return len(s) > 0 && s[len(s)-1][0] <= utf8.RuneSelf && s[len(s)-1][1] == unicode.MaxRune
}

func anyChar() charSet { return charSet{{0, unicode.MaxRune}} }

package javaregex

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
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

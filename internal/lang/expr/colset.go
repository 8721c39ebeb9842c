package expr

import (
	"math/bits"
	"slices"
)

// ColSet is a set of columns. The nil ColSet is empty. Only Add changes a set in place.
type ColSet []uint64

const wordBits = 64

func wordOf(id ColID) int   { return int(uint32(id) / wordBits) }
func bitOf(id ColID) uint64 { return 1 << (uint32(id) % wordBits) }

// SetOf makes the set of ids.
func SetOf(ids ...ColID) ColSet {
	var set ColSet
	set.Add(ids...)
	return set
}

// Columns is the set of columns that any of exprs reads.
func Columns(exprs ...*Expr) ColSet {
	var set ColSet
	for _, e := range exprs {
		set.addFrom(e)
	}
	return set
}

func (s *ColSet) addFrom(e *Expr) {
	if e.Op == OpColumn {
		s.Add(e.Col)
	}
	for _, arg := range e.Args {
		s.addFrom(arg)
	}
}

// Add puts ids into the set.
func (s *ColSet) Add(ids ...ColID) {
	for _, id := range ids {
		for wordOf(id) >= len(*s) {
			*s = append(*s, 0)
		}
		(*s)[wordOf(id)] |= bitOf(id)
	}
}

func (s ColSet) word(i int) uint64 {
	if i < len(s) {
		return s[i]
	}
	return 0
}

// Has reports whether id is in the set.
func (s ColSet) Has(id ColID) bool { return s.word(wordOf(id))&bitOf(id) != 0 }

// Empty reports whether the set has no column.
func (s ColSet) Empty() bool { return !s.Intersects(s) }

// SubsetOf reports whether every column of s is in other.
func (s ColSet) SubsetOf(other ColSet) bool {
	for i, word := range s {
		if word&^other.word(i) != 0 {
			return false
		}
	}
	return true
}

// Intersects reports whether the sets share a column.
func (s ColSet) Intersects(other ColSet) bool {
	for i, word := range s {
		if word&other.word(i) != 0 {
			return true
		}
	}
	return false
}

// Union is a new set of the columns in either.
func (s ColSet) Union(other ColSet) ColSet {
	union := make(ColSet, max(len(s), len(other)))
	for i := range union {
		union[i] = s.word(i) | other.word(i)
	}
	return union
}

// List returns the columns in ascending order.
func (s ColSet) List() []ColID {
	var ids []ColID
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			ids = append(ids, ColID(i*wordBits+bits.TrailingZeros64(word)))
		}
	}
	return ids
}

// Keep returns those of ids that are in the set, in their order.
func (s ColSet) Keep(ids []ColID) []ColID {
	return slices.DeleteFunc(slices.Clone(ids), func(id ColID) bool { return !s.Has(id) })
}

// PositionsIn lists the places in layout of the columns that are in the set.
func (s ColSet) PositionsIn(layout []ColID) []int {
	var positions []int
	for i, id := range layout {
		if s.Has(id) {
			positions = append(positions, i)
		}
	}
	return positions
}

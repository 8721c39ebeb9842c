package cbo

import (
	"iter"
	"math/bits"
)

// set is a set of relations, by their indexes.
type set uint64

func (s set) within(other set) bool { return s&^other == 0 }
func (s set) single() bool          { return s&(s-1) == 0 }
func (s set) lowest() set           { return s & -s }
func (s set) highest() set          { return 1 << (bits.Len64(uint64(s)) - 1) }
func (s set) size() int             { return bits.OnesCount64(uint64(s)) }
func (s set) first() int            { return bits.TrailingZeros64(uint64(s)) }

// subsetAfter steps through the subsets of s in numeric order. After s itself comes the empty set.
func (s set) subsetAfter(subset set) set { return (subset - s) & s }

func (s set) members() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := s; rest != 0; rest &^= rest.lowest() {
			if !yield(rest.first()) {
				return
			}
		}
	}
}

package keys

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// IntSet is an exact set of integers, as a bit for each value of their range. The number of bits set before a value's
// own is its id, which makes it a perfect hash that keeps neighbours together and needs no comparing of keys.
type IntSet struct {
	low   int64
	span  uint64 // the bit at span, where everything out of range is sent, is never set
	words []uint64
	ranks []int32 // how many bits are set before each word
	count int
}

// A set may have this many bits, and so many more for each row.
const freeBits, bitsPerRow = 1 << 20, 1024

// NewIntSet makes the set of the values of v. It returns nil if they are not integers, or lie too far apart.
func NewIntSet(v *vec.Vector) *IntSet {
	if v.Layout() != types.Int64s {
		return nil
	}
	low, high := Bounds(v)
	if low > high {
		low, high = 0, 0
	}
	if uint64(high-low) > min(freeBits+bitsPerRow*uint64(v.Len()), 1<<27+64*uint64(v.Len())) {
		return nil
	}
	s := &IntSet{low: low, span: uint64(high-low) + 1}
	s.words = make([]uint64, s.span>>6+1)
	valid, words := v.Validity(), s.words
	for i, x := range v.Int64s() {
		if at := uint64(x - low); !valid.IsNull(i) {
			words[at>>6] |= 1 << (at & 63)
		}
	}
	s.ranks = make([]int32, len(words))
	for i, word := range words {
		s.ranks[i] = int32(s.count)
		s.count += bits.OnesCount64(word)
	}
	return s
}

// Len is the number of values.
func (s *IntSet) Len() int { return s.count }

// Size is the number of bytes held.
func (s *IntSet) Size() int { return 12 * len(s.words) }

// Find sets ids[i] to the id of row i of v, or Missing.
func (s *IntSet) Find(v *vec.Vector, ids []int32) {
	words, ranks, low, span := s.words, s.ranks[:len(s.words)], s.low, s.span
	for i, x := range v.Int64s()[:len(ids)] {
		at := min(uint64(x-low), span)
		upTo := words[at>>6] << (63 - at&63) // the value's own bit is now the sign
		ids[i] = (ranks[at>>6]+int32(bits.OnesCount64(upTo)))&int32(int64(upTo)>>63) - 1
	}
	for i, valid := 0, v.Validity(); valid != nil && i < len(ids); i++ {
		ids[i] |= int32(valid.Bit(i)) - 1
	}
}

// Select returns, in the memory of rows, the rows of v whose values are in the set.
func (s *IntSet) Select(v *vec.Vector, rows []int32) []int32 {
	rows = vec.Resize(rows, v.Len())
	words, low, span, n := s.words, s.low, s.span, 0
	for i, x := range v.Int64s() {
		at := min(uint64(x-low), span)
		rows[n] = int32(i)
		n += int(words[at>>6] >> (at & 63) & 1)
	}
	return v.Validity().KeepValid(rows, rows[:n])
}

// Overlaps reports whether the set has a value from low to high.
func (s *IntSet) Overlaps(low, high types.Value) bool {
	last := s.low + int64(s.span-1)
	if low.Int() > last || high.Int() < s.low {
		return false
	}
	return s.below(uint64(min(high.Int(), last)-s.low)+1) > s.below(uint64(max(low.Int(), s.low)-s.low))
}

func (s *IntSet) below(at uint64) int {
	return int(s.ranks[at>>6]) + bits.OnesCount64(s.words[at>>6]&(1<<(at&63)-1))
}

// Few lists the values, if there are few.
func (s *IntSet) Few() []types.Value {
	if s.count > fewValues {
		return nil
	}
	var values []types.Value
	for i, word := range s.words {
		for ; word != 0; word &= word - 1 {
			values = append(values, types.IntValue(s.low+int64(i<<6+bits.TrailingZeros64(word))))
		}
	}
	return values
}

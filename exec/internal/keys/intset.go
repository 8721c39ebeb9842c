package keys

import (
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// IntSet is an exact set of integers, as a bit for each value of their range. The number of bits set before a value's
// own is its id, which makes it a perfect hash that keeps neighbours together and needs no comparing of keys.
type IntSet struct {
	bits  vec.IntBits
	ranks []int32 // how many bits are set before each word
	count int
}

// A small set may be sparse, as it fits the cache anyway. A large one must not take much more than a hash table would.
const (
	smallSetBits   = 1 << 20
	smallSetSpread = 1024
	largeSetBits   = 1 << 27
	largeSetSpread = 64
)

// NewIntSet makes the set of the values of v. It returns nil if they are not integers, or lie too far apart, or if the
// set would take more than so many bytes.
func NewIntSet(v *vec.Vector, maxBytes int) *IntSet {
	if v.Layout() != types.Int64s {
		return nil
	}
	low, high := Bounds(v)
	if low > high {
		low, high = 0, 0
	}
	rows := uint64(v.Len())
	maxSpan := min(smallSetBits+smallSetSpread*rows, largeSetBits+largeSetSpread*rows, uint64(maxBytes)/bytesPerWord*64)
	if uint64(high-low) > maxSpan {
		return nil
	}
	span := uint64(high-low) + 1
	words := make([]uint64, span>>6+1)
	valid := v.Validity()
	for i, x := range v.Int64s() {
		if !valid.IsNull(i) {
			at := uint64(x - low)
			words[at>>6] |= 1 << (at & 63)
		}
	}
	s := &IntSet{bits: vec.IntBits{Words: words, Low: low, Span: span}, ranks: make([]int32, len(words))}
	for i, word := range words {
		s.ranks[i] = int32(s.count)
		s.count += bits.OnesCount64(word)
	}
	return s
}

// Len is the number of values.
func (s *IntSet) Len() int { return s.count }

// bytesPerWord is the size of a word and its rank.
const bytesPerWord = 12

// Size is the number of bytes held.
func (s *IntSet) Size() int { return bytesPerWord * len(s.ranks) }

// Find sets ids[i] to the id of row i of v, or Missing.
func (s *IntSet) Find(v *vec.Vector, ids []int32) {
	words := s.bits.Words
	low := s.bits.Low
	span := s.bits.Span
	ranks := s.ranks[:len(words)]
	for i, x := range v.Int64s()[:len(ids)] {
		at := min(uint64(x-low), span)
		upTo := words[at>>6] << (63 - at&63) // the value's own bit is now the sign
		present := int32(int64(upTo) >> 63)
		ids[i] = (ranks[at>>6]+int32(bits.OnesCount64(upTo)))&present - 1
	}
	if valid := v.Validity(); valid != nil {
		for i := range ids {
			ids[i] |= int32(valid.Bit(i)) - 1
		}
	}
}

// Select returns, in the memory of rows, the rows of v whose values are in the set.
func (s *IntSet) Select(v *vec.Vector, rows []int32) []int32 {
	var room [vec.BatchRows / 64]uint64
	marks := vec.Marks(room[:]).Resized(v.Len())
	marks.SetMembers(v.Int64s(), s.bits)
	marks.SetNulls(v.Validity(), v.Len(), false)
	return marks.Rows(rows)
}

// Overlaps reports whether the set has a value from low to high.
func (s *IntSet) Overlaps(low, high types.Value) bool {
	first := s.bits.Low
	last := first + int64(s.bits.Span-1)
	if low.Int() > last || high.Int() < first {
		return false
	}
	from := uint64(max(low.Int(), first) - first)
	to := uint64(min(high.Int(), last)-first) + 1
	return s.countBefore(to) > s.countBefore(from)
}

func (s *IntSet) countBefore(at uint64) int {
	return int(s.ranks[at>>6]) + bits.OnesCount64(s.bits.Words[at>>6]&(1<<(at&63)-1))
}

// Few lists the values, if there are few.
func (s *IntSet) Few() []types.Value {
	if s.count > fewValues {
		return nil
	}
	var values []types.Value
	for i, word := range s.bits.Words {
		for ; word != 0; word &= word - 1 {
			values = append(values, types.IntValue(s.bits.Low+int64(i<<6+bits.TrailingZeros64(word))))
		}
	}
	return values
}

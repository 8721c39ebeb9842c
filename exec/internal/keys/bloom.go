package keys

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// fewValues is the most values that a set lists one by one.
const fewValues = 64

// BloomSet is a superset of some values of any type: their bounds, and a Bloom filter with three bits in one word for each.
type BloomSet struct {
	low, high types.Value
	few       []types.Value
	words     []uint64
	shift     uint
	hashes    sync.Pool
}

// NewBloomSet summarizes the values of v.
func NewBloomSet(v *vec.Vector) *BloomSet {
	width := bits.Len(uint(v.Len()/4 + 64))
	s := &BloomSet{words: make([]uint64, 1<<width), shift: uint(64 - width)}
	s.hashes.New = func() any { return new([]uint64) }
	least, greatest := -1, -1
	for i, hash := range vec.Hash(nil, []*vec.Vector{v}, v.Len()) {
		if v.IsNull(i) {
			continue
		}
		s.words[hash>>s.shift] |= pattern(hash)
		if least < 0 || vec.Compare(v, i, v, least) < 0 {
			least = i
		}
		if greatest < 0 || vec.Compare(v, i, v, greatest) > 0 {
			greatest = i
		}
		if v.Len() <= fewValues {
			s.few = append(s.few, v.Value(i))
		}
	}
	if least >= 0 {
		s.low, s.high = v.Value(least), v.Value(greatest)
	}
	return s
}

func pattern(hash uint64) uint64 { return 1<<(hash&63) | 1<<(hash>>6&63) | 1<<(hash>>12&63) }

// Overlaps reports whether the set may have a value from low to high.
func (s *BloomSet) Overlaps(low, high types.Value) bool {
	if s.few != nil {
		return slices.ContainsFunc(s.few, func(x types.Value) bool {
			return types.Compare(low, x) <= 0 && types.Compare(x, high) <= 0
		})
	}
	return s.low.Valid && types.Compare(low, s.high) <= 0 && types.Compare(s.low, high) <= 0
}

// Few lists the values, if there are few.
func (s *BloomSet) Few() []types.Value { return s.few }

// Select returns, in the memory of rows, the rows of v whose values may be in the set.
func (s *BloomSet) Select(v *vec.Vector, rows []int32) []int32 {
	hashes := s.hashes.Get().(*[]uint64)
	defer s.hashes.Put(hashes)
	*hashes, rows = vec.Hash(*hashes, []*vec.Vector{v}, v.Len()), vec.Resize(rows, v.Len())
	words, shift, n := s.words, s.shift&63, 0
	for i, hash := range *hashes {
		rows[n] = int32(i)
		n += vec.Bit(pattern(hash)&^words[hash>>shift] == 0)
	}
	return v.Validity().KeepValid(rows, rows[:n])
}

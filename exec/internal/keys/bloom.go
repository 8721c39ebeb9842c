package keys

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

const (
	// fewValues is the most values that a set lists one by one, unless they average more than maxListedBytes.
	fewValues      = 64
	maxListedBytes = 4 << 10
	valuesPerWord  = 4
	minBloomWords  = 64
)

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
	width := bits.Len(uint(v.Len()/valuesPerWord + minBloomWords))
	s := &BloomSet{words: make([]uint64, 1<<width), shift: uint(64 - width)}
	s.hashes.New = func() any { return new([]uint64) }
	s.low, s.high = Extremes(v)
	var hashes []uint64
	part := vec.New(v.Type)
	for from := 0; from < v.Len(); from += vec.BatchRows {
		part.Slice(v, from, min(from+vec.BatchRows, v.Len()))
		hashes = vec.Hash(hashes, []*vec.Vector{part}, part.Len())
		for _, hash := range hashes {
			s.words[hash>>s.shift] |= pattern(hash)
		}
	}
	if v.Len() <= fewValues && v.Bytes() <= fewValues*maxListedBytes {
		for i := range v.Len() {
			if !v.IsNull(i) {
				s.few = append(s.few, v.Value(i))
			}
		}
	}
	return s
}

// Size is the number of bytes held.
func (s *BloomSet) Size() int { return 8 * len(s.words) }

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
	var room [vec.BatchRows / 64]uint64
	marks := vec.Marks(room[:]).Resized(v.Len())
	hashes := s.hashes.Get().(*[]uint64)
	defer s.hashes.Put(hashes)
	*hashes = vec.Hash(*hashes, []*vec.Vector{v}, v.Len())
	for w := range marks {
		marks[w] = s.test((*hashes)[64*w : min(64*w+64, v.Len())])
	}
	marks.SetNulls(v.Validity(), v.Len(), false)
	return marks.Rows(rows)
}

// test returns a bit for each of up to 64 hashes, which is set if the hash may be in the set.
func (s *BloomSet) test(hashes []uint64) uint64 {
	words, shift := s.words, s.shift&63
	var passed uint64
	for _, hash := range slices.Backward(hashes) {
		passed = passed<<1 + uint64(vec.Bit(pattern(hash)&^words[hash>>shift] == 0))
	}
	return passed
}

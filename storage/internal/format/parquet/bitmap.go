package parquet

import (
	"math/bits"
	"unsafe"

	"github.com/minihive/minihive/internal/data/vec"
)

// bitmap has a bit for each row or entry. Those past the last are clear.
type bitmap []uint64

func wordsFor(n int) int { return (n + 63) / 64 }

// firstBits has the first n bits set, or all if n is 64 or more.
func firstBits(n int) uint64 { return ^uint64(0) >> max(0, 64-n) }

func (b bitmap) count() (set int) {
	for _, word := range b {
		set += bits.OnesCount64(word)
	}
	return set
}

// first is the place of the first set bit.
func (b bitmap) first() (place int) {
	for _, word := range b {
		place += bits.TrailingZeros64(word)
		if word != 0 {
			break
		}
	}
	return place
}

// cut returns n bits of source, which has a word to spare, in the memory of b.
func (b bitmap) cut(source bitmap, from, n int) bitmap {
	b = vec.Resize(b, wordsFor(n))
	words := source[from/64:]
	shift := uint(from % 64)
	for i := range b {
		b[i] = (words[i]>>shift | words[i+1]<<1<<(63-shift)) & firstBits(n-64*i)
	}
	return b
}

// maskNulls makes NULL the rows of v whose bits are clear.
func (b bitmap) maskNulls(v *vec.Vector) {
	valid := v.WritableValidity()
	for i := range wordsFor(v.Len()) {
		valid[i] &= b[i]
	}
}

// spreader finds, for rows of which some are NULL, their places among the values. A NULL row takes the value before it,
// or else the first, so that decoders need not know of NULLs.
type spreader struct{ places, ranks []int32 }

// runningCounts holds, for each four bits, how many are set up to and including each, as two pairs of int32s.
var runningCounts = func() (counts [16][2]int64) {
	for four := range counts {
		for i := range 4 {
			upToBit := uint(four) & (2<<i - 1)
			counts[four][i/2] |= int64(bits.OnesCount(upToBit)) << (i % 2 * 32)
		}
	}
	return counts
}()

// placeAll returns the places of n rows. It stores two at a time.
func (s *spreader) placeAll(present bitmap, n int) picks {
	const inBothHalves = 1<<32 + 1
	s.places = vec.Resize(s.places, 64*len(present))
	pairs := unsafe.Slice((*int64)(unsafe.Pointer(&s.places[0])), len(s.places)/2)
	var count int64
	for w, word := range present {
		block := (*[32]int64)(pairs[32*w:])
		for i := 0; i < len(block); i += 2 {
			counts := &runningCounts[word&15]
			before := (count - 1) * inBothHalves
			block[i&30], block[i&30+1] = before+counts[0], before+counts[1]
			count += counts[1] >> 32
			word >>= 4
		}
	}
	clear(s.places[:present.first()+1])
	return s.places[:n]
}

// placeSome returns the places of some rows. It leaves only their bits in present, one after another.
func (s *spreader) placeSome(present bitmap, rows []int32) picks {
	s.places = vec.Resize(s.places, len(rows))
	s.ranks = vec.Resize(s.ranks, len(present))
	ranks := s.ranks[:len(present)]
	rank := int32(-1)
	for w, word := range present {
		ranks[w] = rank
		rank += int32(bits.OnesCount64(word))
	}
	for w := range wordsFor(len(rows)) {
		var picked uint64
		places := s.places[w*64:]
		for i, row := range rows[w*64 : min(w*64+64, len(rows))] {
			upToRow := present[row>>6] << (63 - row&63)
			places[i] = max(0, ranks[row>>6]+int32(bits.OnesCount64(upToRow)))
			picked |= upToRow >> 63 << (i & 63)
		}
		present[w] = picked // later rows lie in later words
	}
	return s.places
}

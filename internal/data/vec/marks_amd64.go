//go:build !purego

package vec

import (
	"math"
	"math/bits"
	"sync"

	"golang.org/x/sys/cpu"
)

// The functions named Wide use AVX2 where they can. Those that set marks return how many words they have done.

// lookUpFew fills words of marks from verdicts that it keeps in a register.
//
//go:noescape
func lookUpFew(marks *uint64, codes *int32, words int, verdicts *[fewVerdicts]uint32)

// lookUpMany fills words of marks. It reads no word of verdicts past the one numbered last.
//
//go:noescape
func lookUpMany(marks *uint64, codes *int32, words int, verdicts *uint32, last int)

// compareRange fills words of marks for the values from low to high.
//
//go:noescape
func compareRange(marks *uint64, values *int64, words int, low, high int64)

// lookUpInts fills words of marks from the bits of an IntBits.
//
//go:noescape
func lookUpInts(marks *uint64, values *int64, words int, set *uint64, low int64, span int)

// listBytes lists marks a byte at a time. It writes eight rows for each, whatever it keeps.
//
//go:noescape
func listBytes(rows *int32, words *uint64, count int, places *[256][8]uint8) int

// placesOfBits lists the set bits of each byte.
var placesOfBits = sync.OnceValue(func() (places *[256][8]uint8) {
	places = new([256][8]uint8)
	for b := range places {
		rest := uint8(b)
		for i := 0; rest != 0; i++ {
			places[b][i] = uint8(bits.TrailingZeros8(rest))
			rest &= rest - 1
		}
	}
	return places
})

func markRangeWide(m Marks, values []int64, low, high int64) int {
	words := min(len(values)/64, len(m))
	if words == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	compareRange(&m[0], &values[0], words, low, high)
	return words
}

func markCodesWide(m Marks, codes []int32, verdicts Verdicts) int {
	words := min(len(codes)/64, len(m))
	switch {
	case words == 0 || len(verdicts) == 0 || !cpu.X86.HasAVX2:
		return 0
	case len(verdicts) == fewVerdicts:
		lookUpFew(&m[0], &codes[0], words, (*[fewVerdicts]uint32)(verdicts))
	default:
		lookUpMany(&m[0], &codes[0], words, &verdicts[0], len(verdicts)-1)
	}
	return words
}

func markMembersWide(m Marks, values []int64, set IntBits) int {
	words := min(len(values)/64, len(m))
	if words == 0 || set.Span > math.MaxUint32 || set.Span>>6 >= uint64(len(set.Words)) || !cpu.X86.HasAVX2 {
		return 0
	}
	lookUpInts(&m[0], &values[0], words, &set.Words[0], set.Low, int(set.Span))
	return words
}

// listMarksWide needs room for 64 rows a word. It declines when very few are marked.
func listMarksWide(rows []int32, m Marks) (n int, done bool) {
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	if 2*n <= len(m) || !cpu.X86.HasAVX2 {
		return 0, false
	}
	return listBytes(&rows[0], &m[0], 8*len(m), placesOfBits()), true
}

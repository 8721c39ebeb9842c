package vec

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/data/types"
)

// Stored sketches hold these hashes: changing one needs a new version of their format.
const (
	hashSeed       = 0x2d358dccaa6c78a5
	hashMultiplier = 0x9e3779b97f4a7c15
	nullWord       = 0x8bb84b93962eacc9
)

// Mix folds one word into a hash. It is made for hash tables: a sketch, which needs more even bits, mixes once more.
func Mix(hash, word uint64) uint64 {
	hi, lo := bits.Mul64(hash^word^hashSeed, hashMultiplier)
	return hi ^ lo
}

// Hash returns a hash of each row of the columns, in the memory of hashes. Rows that are equal hash alike in every form.
func Hash(hashes []uint64, columns []*Vector, rows int) []uint64 {
	hashes = Resize(hashes, rows)
	clear(hashes)
	for _, v := range columns {
		v.mixInto(hashes)
	}
	return hashes
}

func (v *Vector) mixInto(hashes []uint64) {
	switch v.layout {
	case types.Int64s:
		mixInts(hashes, v.Int64s(), v.valid)
	case types.Views:
		mixStrings(hashes, v.Strings(), v.valid)
	default:
		for i := range hashes {
			hashes[i] = v.mixRow(hashes[i], i)
		}
	}
}

func mixInts(hashes []uint64, values []int64, valid Bitmap) {
	values = values[:len(hashes)]
	if valid == nil {
		for i, x := range values {
			hashes[i] = Mix(hashes[i], uint64(x))
		}
		return
	}
	for i, x := range values {
		word := uint64(x)
		if valid.Bit(i) == 0 {
			word = nullWord
		}
		hashes[i] = Mix(hashes[i], word)
	}
}

func mixStrings(hashes []uint64, text Strings, valid Bitmap) {
	views := text.Views[:len(hashes)]
	done := 0
	if valid == nil {
		done = mixShortStrings(hashes, views)
	}
	for i := done; i < len(views); i++ {
		switch view := views[i]; {
		case valid.IsNull(i):
			hashes[i] = Mix(hashes[i], nullWord)
		case view.Len() <= InlineLen:
			hashes[i] = Mix(Mix(hashes[i], view.Head), view.Tail)
		default:
			hashes[i] = Mix(hashes[i], xxh3.Hash(text.At(i)))
		}
	}
}

// mixShortStrings stops at the first long string, and returns its row. It makes no call, so it keeps all in registers.
func mixShortStrings(hashes []uint64, views []View) int {
	hashes = hashes[:len(views)]
	for i, view := range views {
		if view.Len() > InlineLen {
			return i
		}
		hashes[i] = Mix(Mix(hashes[i], view.Head), view.Tail)
	}
	return len(views)
}

func (v *Vector) mixRow(hash uint64, i int) uint64 {
	if v.IsNull(i) {
		return Mix(hash, nullWord)
	}
	switch v.layout {
	case types.Bools:
		return Mix(hash, uint64(Bit(v.Bools()[i])))
	case types.Int64s:
		return Mix(hash, uint64(v.Int64s()[i]))
	case types.Float64s:
		return Mix(hash, FloatBits(v.Float64s()[i]))
	case types.Int128s:
		x := v.Int128s()[i]
		return Mix(Mix(hash, x.Lo), uint64(x.Hi))
	case types.Views:
		text := v.Strings()
		return Mix(hash, xxh3.Hash(text.At(i)))
	}
	span := v.span(i)
	for row := span.Off; row < span.Off+span.Len; row++ {
		for _, child := range v.children {
			hash = child.mixRow(hash, int(row))
		}
	}
	return Mix(hash, uint64(span.Len))
}

// FloatBits returns the bits of f, with one pattern for both zeros and one for every NaN.
func FloatBits(f float64) uint64 {
	if f != f {
		return math.Float64bits(math.NaN())
	}
	return math.Float64bits(f + 0)
}

// Bit is 1 for true and 0 for false. It compiles to no branch.
func Bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

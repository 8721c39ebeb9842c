package fn

import (
	"encoding/binary"
	"math"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// skipChars returns the length in bytes of the first n characters of text, or of all of it if it has fewer.
func skipChars(text string, n int64) int {
	at := 0
	for n >= 8 && at+8 <= len(text) && binary.LittleEndian.Uint64(asBytes(text[at:at+8]))&highBits == 0 {
		at, n = at+8, n-8
	}
	for ; n > 0 && at < len(text); n-- {
		for at++; at < len(text) && !utf8.RuneStart(text[at]); {
			at++
		}
	}
	return at
}

func countChars(text string) int64 { return int64(utf8.RuneCountInString(text)) }

// substringStart turns a position, which counts from 1 or else back from the end, into how many units to skip.
func substringStart(position, size int64) int64 {
	switch {
	case position >= 0:
		return max(position-1, 0)
	case position < -size:
		return size
	default:
		return size + position
	}
}

func charRange(text string, position, length int64) (from, to int) {
	var size int64
	if position < 0 {
		size = countChars(text)
	}
	from = skipChars(text, substringStart(position, size))
	if length >= int64(len(text)) {
		return from, len(text)
	}
	return from, from + skipChars(text[from:], length)
}

func byteRange(text string, position, length int64) (from, to int) {
	size := int64(len(text))
	start := min(substringStart(position, size), size)
	return int(start), int(start + min(max(length, 0), size-start))
}

func bindSubstring(call Call) (*Scalar, error) {
	result, locate := types.String, charRange
	if call.Args[0].Type == types.Binary {
		result, locate = types.Binary, byteRange
	}
	return call.gives(result, eachBatch(func(args []*vec.Vector, out *vec.Vector) {
		texts, positions, results := args[0].Strings(), args[1].Int64s(), vec.Values[vec.View](out)
		var lengths []int64
		if len(args) > 2 {
			lengths = args[2].Int64s()
		}
		out.ShareBuffers(args[0])
		for i, position := range positions[:len(results)] {
			length := int64(math.MaxInt64)
			if lengths != nil {
				length = lengths[i]
			}
			if view, ok := shortPrefix(texts.Views[i], position, length); ok {
				results[i] = view
			} else {
				from, to := locate(texts.Text(i), position, length)
				results[i] = partOf(&texts, i, from, to)
			}
		}
	}))
}

// shortPrefix cuts up to four ASCII characters off the start of a view, which holds that many itself.
func shortPrefix(view vec.View, position, length int64) (vec.View, bool) {
	size := min(uint64(length), uint64(view.Len()))
	head := view.Head &^ math.MaxUint32
	return vec.View{Head: head&(1<<(32+8*size)-1) | size}, position == 1 && uint64(length) <= 4 && head&highBits == 0
}

// partOf is the view of a range of row i's bytes, for a vector that shares the buffers of texts.
func partOf(texts *vec.Strings, i, from, to int) vec.View {
	part := texts.At(i)[from:to]
	if len(part) <= vec.InlineLen {
		return vec.InlineView(part)
	}
	place := texts.Views[i].Tail
	return vec.BufferView(part, int(uint32(place)), int(place>>32)+from)
}

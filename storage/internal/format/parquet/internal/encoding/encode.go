package encoding

import (
	"encoding/binary"
	"slices"
)

// minRun is the shortest repetition that is worth ending a packed run for, given what short runs cost a reader.
const minRun = 32

// AppendHybrid encodes values of width bits for Hybrid.
func AppendHybrid[T uint8 | uint32](dst []byte, values []T, width int) []byte {
	start := 0 // of the values that wait to be packed, which are whole groups
	for i := 0; i < len(values); {
		length := worthwhileRun(values[i:], i == start)
		if length == 0 {
			i += groupSize
			continue
		}
		dst = appendPackedRun(dst, values[start:i], width)
		dst = AppendRepeated(dst, uint32(values[i]), length, width)
		i += length
		start = i
	}
	return appendPackedRun(dst, values[start:], width)
}

// worthwhileRun returns how often the first value is repeated, or 0 if it is better packed.
// A short run pays only as the last, and if no values wait to be packed.
func worthwhileRun[T uint8 | uint32](values []T, noneWaits bool) int {
	if len(values) >= minRun && (values[minRun-1]^values[0])|(values[minRun/2]^values[0])|(values[1]^values[0]) != 0 {
		return 0
	}
	length := 1
	for length < len(values) && values[length] == values[0] {
		length++
	}
	if length >= minRun || noneWaits && length == len(values) {
		return length
	}
	return 0
}

// AppendRepeated adds a run of one value to a Hybrid's data.
func AppendRepeated(dst []byte, value uint32, count, width int) []byte {
	dst = binary.AppendUvarint(dst, uint64(count)<<1)
	end := len(dst) + (width+7)/8
	return binary.LittleEndian.AppendUint32(dst, value)[:end]
}

func appendPackedRun[T uint8 | uint32](dst []byte, values []T, width int) []byte {
	if len(values) == 0 {
		return dst
	}
	groups := (len(values) + groupSize - 1) / groupSize
	dst = binary.AppendUvarint(dst, uint64(groups)<<1|1)
	return AppendPacked(dst, values, width)
}

// AppendPacked packs values in width bits each, padded to whole groups.
func AppendPacked[T uint8 | uint32](dst []byte, values []T, width int) []byte {
	size := (len(values) + groupSize - 1) / groupSize * width
	dst = slices.Grow(dst, size+8)
	out := dst[len(dst) : len(dst)+size+8]
	clear(out[len(values)*width/8:])
	var word uint64
	var at, filled uint
	for _, value := range values {
		// Storing after every value is quicker than asking whether the word is full.
		word |= uint64(value) << (filled & 63)
		binary.LittleEndian.PutUint64(out[at:], word)
		filled += uint(width)
		at += filled / 8
		word >>= filled & 56
		filled %= 8
	}
	return dst[:len(dst)+size]
}

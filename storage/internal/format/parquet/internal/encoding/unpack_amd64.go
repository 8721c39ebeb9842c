//go:build !purego

package encoding

import "golang.org/x/sys/cpu"

const (
	// maxVectorWidth is the widest value that lies in four bytes at any bit offset.
	maxVectorWidth = 25
	// vectorSize is the size of a register in bytes, and the most that the assembly reads from where a group starts.
	vectorSize = 32
)

// unpackGroups unpacks whole groups, and returns the largest value.
//
//go:noescape
func unpackGroups(dst *int32, packed *byte, groups, width int) uint32

// unpack is unpackPortable with AVX2 for the whole groups.
func unpack(dst []int32, packed []byte, first, width int) uint32 {
	head := -first & (groupSize - 1) // the values before the first whole group
	groups := (len(dst) - head) / groupSize
	offset := (first + head) / groupSize * width
	if groups <= 0 || width > maxVectorWidth || offset+(groups-1)*width+vectorSize > cap(packed) || !cpu.X86.HasAVX2 {
		return unpackPortable(dst, packed, first, width)
	}
	largest := unpackGroups(&dst[head], &packed[offset], groups, width)
	if groupSize*groups == len(dst) {
		return largest
	}
	tail := head + groupSize*groups
	inHead := unpackPortable(dst[:head], packed, first, width)
	inTail := unpackPortable(dst[tail:], packed, first+tail, width)
	return max(largest, inHead, inTail)
}

// takeSpan is the most values of src among which takeGroups finds a group of places.
const takeSpan = 16

// takeGroups is Take for groups of places. It stops before one that spans more than takeSpan, or starts past last,
// and returns how many places it has done.
//
//go:noescape
func takeGroups(dst, src, places *int32, count, last int) int

// Take sets dst[i] to src[places[i]]. The places never descend.
func Take(dst, src, places []int32) {
	dst = dst[:len(places)]
	areDense := 3*len(places) > 2*len(src)
	if !areDense || len(src) < takeSpan || !cpu.X86.HasAVX2 {
		takePortable(dst, src, places)
		return
	}
	done := 0
	for done+2*groupSize <= len(places) {
		inWholeGroups := (len(places) - done) / groupSize * groupSize
		done += takeGroups(&dst[done], &src[0], &places[done], inWholeGroups, len(src)-takeSpan)
		next := min(done+groupSize, len(places))
		takePortable(dst[done:], src, places[done:next])
		done = next
	}
	takePortable(dst[done:], src, places[done:])
}

// markWords is MarkAtLeast for whole words.
//
//go:noescape
func markWords(bitmap *uint64, levels *uint8, words, threshold int)

// markAtLeastWide returns how many levels it has done.
func markAtLeastWide(bitmap []uint64, levels []uint8, threshold uint8) (done int) {
	words := len(levels) / 64
	if words == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	markWords(&bitmap[:words][0], &levels[0], words, int(threshold))
	return 64 * words
}

// bigEndianFours is BigEndians for groups of four. The shuffle turns two integers into unsigned little-endian ones.
//
//go:noescape
func bigEndianFours(dst *int64, data *byte, fours, size int, shuffle *[16]uint8)

// bigEndiansWide returns how many integers it has done.
func bigEndiansWide(dst []int64, data []byte, size int) (done int) {
	const givesZero = 0x80
	fours := min(len(dst), (cap(data)-vectorSize)/size) / 4
	if fours <= 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	var shuffle [16]uint8
	for i := range 8 {
		if i < size {
			shuffle[i] = uint8(size - 1 - i)
			shuffle[8+i] = uint8(2*size - 1 - i)
		} else {
			shuffle[i], shuffle[8+i] = givesZero, givesZero
		}
	}
	bigEndianFours(&dst[0], &data[0], fours, size, &shuffle)
	return 4 * fours
}

// narrowSixteens is narrow for groups of sixteen.
//
//go:noescape
func narrowSixteens(dst *uint8, values *int32, sixteens int)

// narrowWide returns how many values it has done.
func narrowWide(dst []uint8, values []int32) (done int) {
	sixteens := len(values) / 16
	if sixteens == 0 || !cpu.X86.HasAVX2 {
		return 0
	}
	narrowSixteens(&dst[:16*sixteens][0], &values[0], sixteens)
	return 16 * sixteens
}

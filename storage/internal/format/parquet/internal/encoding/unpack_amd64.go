//go:build !purego

package encoding

import "golang.org/x/sys/cpu"

// maxVectorWidth is the widest value that lies in four bytes at any bit offset.
const maxVectorWidth = 25

// unpackGroups unpacks groups of eight values, which take width bytes each, and returns the largest value.
// It reads up to 32 bytes from the start of each group.
//
//go:noescape
func unpackGroups(dst *int32, packed *byte, groups, width int) uint32

// unpack is unpackPortable with AVX2 for the whole groups.
func unpack(dst []int32, packed []byte, first, width int) (largest uint32) {
	head := -first & 7
	groups, offset := (len(dst)-head)/8, (first+head)/8*width
	if groups <= 0 || width > maxVectorWidth || offset+(groups-1)*width+32 > cap(packed) || !cpu.X86.HasAVX2 {
		return unpackPortable(dst, packed, first, width)
	}
	largest = unpackGroups(&dst[head], &packed[offset], groups, width)
	if tail := head + 8*groups; 8*groups < len(dst) {
		largest = max(largest, unpackPortable(dst[:head], packed, first, width), unpackPortable(dst[tail:], packed, first+tail, width))
	}
	return largest
}

// takeGroups is Take for groups of eight places. It stops before one that spans more than 16 values, or starts past last,
// and returns how many places it has done.
//
//go:noescape
func takeGroups(dst, src, places *int32, count, last int) int

// Take sets dst[i] to src[places[i]]. The places never descend.
func Take(dst, src, places []int32) {
	done := 0
	if dst = dst[:len(places)]; 3*len(places) > 2*len(src) && len(src) >= 16 && cpu.X86.HasAVX2 {
		for done+16 <= len(places) {
			done += takeGroups(&dst[done], &src[0], &places[done], (len(places)-done)&^7, len(src)-16)
			next := min(done+8, len(places))
			takePortable(dst[done:], src, places[done:next])
			done = next
		}
	}
	takePortable(dst[done:], src, places[done:])
}

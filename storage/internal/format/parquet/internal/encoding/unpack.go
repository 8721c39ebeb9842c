package encoding

import "encoding/binary"

// load64 reads eight bytes at offset. Those past the end of data are arbitrary.
func load64(data []byte, offset int) uint64 {
	if offset+8 <= cap(data) {
		return binary.LittleEndian.Uint64(data[offset : offset+8])
	}
	var tail [8]byte
	copy(tail[:], data[offset:])
	return binary.LittleEndian.Uint64(tail[:])
}

// extract returns value i of those packed in width bits each.
func extract(packed []byte, i, width int) uint32 {
	bit := uint(i * width)
	return uint32(load64(packed, int(bit/8)) >> (bit % 8) & (1<<(width&63) - 1))
}

// unpackPortable fills dst with the packed values from number first on, and returns the largest.
func unpackPortable(dst []int32, packed []byte, first, width int) (largest uint32) {
	for i := range dst {
		value := extract(packed, first+i, width)
		dst[i] = int32(value)
		largest = max(largest, value)
	}
	return largest
}

// takePortable sets dst[i] to src[places[i]].
func takePortable(dst, src, places []int32) {
	dst = dst[:len(places)]
	for i, place := range places {
		dst[i] = src[place]
	}
}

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
		x := extract(packed, first+i, width)
		dst[i], largest = int32(x), max(largest, x)
	}
	return largest
}

// UnpackLegacy fills dst with levels, none above largest, from the deprecated BIT_PACKED encoding, whose bits run the
// other way.
func UnpackLegacy(dst []int32, data []byte, width int, largest int32) error {
	if len(dst)*width > 8*len(data) {
		return ErrCorrupt
	}
	for i := range dst {
		var level int32
		for bit := i * width; bit < (i+1)*width; bit++ {
			level = level<<1 | int32(data[bit/8]>>(7-bit%8)&1)
		}
		if dst[i] = level; level > largest {
			return ErrCorrupt
		}
	}
	return nil
}

// takePortable sets dst[i] to src[places[i]].
func takePortable(dst, src, places []int32) {
	dst = dst[:len(places)]
	for i, place := range places {
		dst[i] = src[place]
	}
}

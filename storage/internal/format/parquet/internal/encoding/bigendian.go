package encoding

import "math/bits"

// BigEndian returns signed integer i of those in data, which take size bytes each, from 1 to 8.
func BigEndian(data []byte, i, size int) int64 {
	return int64(bits.ReverseBytes64(load64(data, i*size))) >> ((64 - 8*size) & 63)
}

// BigEndians fills dst with the first of those integers.
func BigEndians(dst []int64, data []byte, size int) {
	for i := bigEndiansWide(dst, data, size); i < len(dst); i++ {
		dst[i] = BigEndian(data, i, size)
	}
}

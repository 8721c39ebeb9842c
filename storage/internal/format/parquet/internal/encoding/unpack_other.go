//go:build !amd64 || purego

package encoding

func unpack(dst []int32, packed []byte, first, width int) uint32 {
	return unpackPortable(dst, packed, first, width)
}

// Take sets dst[i] to src[places[i]]. The places never descend.
func Take(dst, src, places []int32) { takePortable(dst, src, places) }

func markAtLeastWide([]uint64, []uint8, uint8) (done int) { return 0 }

func bigEndiansWide([]int64, []byte, int) (done int) { return 0 }

func narrowWide([]uint8, []int32) (done int) { return 0 }

package parquet

import (
	"math/bits"
	"sync"
)

// slack is the room after a buffer's contents, into which decoders may read with wide loads.
const slack = 64

// spareBuffers holds memory by powers of two. Fresh memory costs a page fault for every 4 KB, which rivals decompression,
// so the scans of a statement hand theirs on.
var spareBuffers [bits.UintSize]sync.Pool

// buffer is reusable memory for pages.
type buffer struct{ memory *[]byte }

// sized returns n bytes with arbitrary contents, which replace what the buffer held.
func (b *buffer) sized(n int) []byte {
	if b.size() < n+slack {
		b.release()
		class := bits.Len(uint(n + slack - 1))
		if b.memory, _ = spareBuffers[class].Get().(*[]byte); b.memory == nil {
			b.memory = new(make([]byte, 1<<class))
		}
	}
	return (*b.memory)[:n]
}

func (b *buffer) size() int {
	if b.memory == nil {
		return 0
	}
	return len(*b.memory)
}

func (b *buffer) release() {
	if b.memory != nil {
		spareBuffers[bits.Len(uint(b.size()-1))].Put(b.memory)
		b.memory = nil
	}
}

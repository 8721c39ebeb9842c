package parquet

import (
	"math/bits"
	"sync"
)

const (
	// slack is the room after a buffer's contents, into which decoders may read with wide loads.
	slack = 64
	// sizeSteps is how many sizes of buffer there are from one power of two to the next, and stepBits its logarithm.
	sizeSteps, stepBits = 4, 2
)

// spareBuffers holds memory by size. Fresh memory costs a page fault for every 4 KB, which rivals decompression,
// so the scans and writes of a statement hand theirs on.
var spareBuffers [sizeSteps * bits.UintSize]sync.Pool

// sizeClass returns the size of a buffer that holds n bytes, and the pool of such buffers.
func sizeClass(n int) (size int, pool *sync.Pool) {
	shift := bits.Len(uint(n-1)) - 1 - stepBits
	steps := (n-1)>>shift + 1
	return steps << shift, &spareBuffers[shift*sizeSteps+steps-sizeSteps-1]
}

// buffer is reusable memory for pages.
type buffer struct{ memory *[]byte }

// sized returns n bytes with arbitrary contents, which replace what the buffer held.
func (b *buffer) sized(n int) []byte {
	if b.size() < n+slack {
		b.release()
		size, pool := sizeClass(n + slack)
		b.memory, _ = pool.Get().(*[]byte)
		if b.memory == nil {
			b.memory = new(make([]byte, size))
		}
	}
	return (*b.memory)[:n]
}

// grow adds n arbitrary bytes to data, which is empty or lies at the start of the buffer.
func (b *buffer) grow(data []byte, n int) []byte {
	if len(data)+n+slack <= b.size() {
		return b.sized(len(data) + n)
	}
	smaller := *b
	defer smaller.release()
	b.memory = nil
	larger := b.sized(max(len(data)+n, 2*len(data)))
	copy(larger, data)
	return larger[:len(data)+n]
}

func (b *buffer) size() int {
	if b.memory == nil {
		return 0
	}
	return len(*b.memory)
}

func (b *buffer) release() {
	if b.memory != nil {
		_, pool := sizeClass(b.size())
		pool.Put(b.memory)
		b.memory = nil
	}
}

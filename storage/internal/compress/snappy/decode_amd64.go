//go:build !purego

package snappy

import (
	"sync"

	"golang.org/x/sys/cpu"
)

// blockSize is how much input is prepared at a time.
const blockSize = 512 //nolint:unused // the assembly uses it

// block describes, for each byte of some input, the element that would start there.
//
//nolint:unused // the assembly uses the fields
type block struct {
	size     [blockSize + 32]uint8  // its size in the input
	pairSize [blockSize + 32]uint8  // that and the next element's
	length   [blockSize + 32]uint8  // its size in the output, or 0 if one move of 16 bytes will not do
	offset   [blockSize + 32]uint16 // how far back it copies from, or 0 for a literal
}

// cycles holds, for each offset below 16, the shuffle that repeats that many bytes.
var cycles = sync.OnceValue(func() *[16][64]uint8 {
	var shuffles [16][64]uint8
	for offset := 1; offset < len(shuffles); offset++ {
		for i := range shuffles[offset] {
			shuffles[offset][i] = uint8(i % offset)
		}
	}
	return &shuffles
})

// decodeBlocks decodes from src[s] to dst[d], and returns both places when it comes within Margin or meets an
// element that is long or invalid. It does nothing for the first 256 bytes of output.
//
//go:noescape
func decodeBlocks(dst, src []byte, d, s int, scratch *block, cycles *[16][64]uint8) (newD, newS int)

// IsAccelerated reports whether a Stream is as fast as Decode.
func IsAccelerated() bool { return cpu.X86.HasAVX2 && cpu.X86.HasBMI2 }

// decodeMost decodes up to the Margin of either buffer, or reports that the input is damaged.
func (c *cursor) decodeMost() bool {
	if !IsAccelerated() {
		return c.decodeElements()
	}
	ok := c.decodeSorted()
	var scratch block
	for ok && c.hasRoom() {
		c.out, c.in = decodeBlocks(c.dst, c.src, c.out, c.in, &scratch, cycles())
		ok = !c.hasRoom() || c.decodeElement()
	}
	return ok
}

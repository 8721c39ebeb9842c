//go:build !purego

package snappy

import (
	"encoding/binary"
	"sync"

	"golang.org/x/sys/cpu"
)

const (
	blockSize = 512 // how much input is prepared at a time
	margin    = 160 // what decodeBlocks leaves of both buffers, so that its wide moves stay within them
)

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

// decodeBlocks decodes from src[s] to dst[d], and returns both places when it comes within the margin or meets an
// element that is long, rare or invalid. It does nothing for the first 256 bytes of output.
//
//go:noescape
func decodeBlocks(dst, src []byte, d, s int, scratch *block, cycles *[16][64]uint8) (newD, newS int)

// Decode fills dst exactly, or reports that src is damaged.
func Decode(dst, src []byte) bool {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasBMI2 {
		return decodePortable(dst, src)
	}
	size, s := binary.Uvarint(src)
	if s <= 0 || size != uint64(len(dst)) {
		return false
	}
	var scratch block
	d, s, ok := decodeSorted(dst, src, s)
	for ok && s < len(src) {
		if hasRoom(dst, src, d, s) {
			d, s = decodeBlocks(dst, src, d, s, &scratch, cycles())
		}
		d, s, ok = decodeElement(dst, src, d, s)
	}
	return ok && d == len(dst)
}

func hasRoom(dst, src []byte, d, s int) bool { return len(src)-s > margin && len(dst)-d > margin }

// decodeElement decodes any one element, checking everything.
func decodeElement(dst, src []byte, d, s int) (newD, newS int, ok bool) {
	kind, length := src[s]&3, int(src[s]>>2)+1
	extra := [4]int{max(0, length-60), 1, 2, 4}[kind]
	if s++; extra > len(src)-s {
		return d, s, false
	}
	number := 0
	for i, b := range src[s : s+extra] {
		number |= int(b) << (8 * i)
	}
	switch s += extra; {
	case kind == 0 && extra > 0:
		length = number + 1
	case kind == 1:
		length, number = (length-1)&7+4, (length-1)>>3<<8|number
	}
	switch {
	case length > len(dst)-d, kind == 0 && length > len(src)-s, kind != 0 && (number == 0 || number > d):
		return d, s, false
	case kind == 0:
		return d + copy(dst[d:], src[s:s+length]), s + length, true
	}
	for from, end := d-number, d+length; d < end; {
		d += copy(dst[d:end], dst[from:d])
	}
	return d, s, true
}

// Package snappy decodes Snappy blocks. Columns compress to very short elements, two for each integer, so that a usual
// decoder spends its time waiting to learn where the next one starts. The one for amd64 works that out ahead.
package snappy

import (
	"encoding/binary"

	"github.com/klauspost/compress/s2"
)

// Margin is what the assembly leaves at the end of both buffers, so that its wide moves stay within them.
const Margin = 160

// Decode fills dst exactly, or reports that src is damaged.
func Decode(dst, src []byte) bool {
	if !IsAccelerated() {
		return decodeByLibrary(dst, src)
	}
	size, sizeLength := binary.Uvarint(src)
	if sizeLength <= 0 || size != uint64(len(dst)) {
		return false
	}
	c := cursor{dst: dst, src: src, in: sizeLength}
	if !c.decodeMost() {
		return false
	}
	for c.in < len(src) {
		if !c.decodeElement() {
			return false
		}
	}
	return c.out == len(dst) && c.literal == 0
}

func decodeByLibrary(dst, src []byte) bool {
	size, err := s2.DecodedLen(src)
	if err != nil || size != len(dst) {
		return false
	}
	_, err = s2.Decode(dst, src)
	return err == nil
}

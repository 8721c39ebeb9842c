// Package writable reads and writes numbers and text as Hadoop's Writable classes do.
package writable

import (
	"encoding/binary"
	"math/bits"

	"github.com/minihive/minihive/storage/internal/format/container"
)

// A number that is not small starts with a byte below one of these, by as much as it has further bytes.
// A negative number is stored as its complement.
const (
	positiveMark = -112
	negativeMark = -120
)

// VLong reads a number of one to nine bytes.
func VLong(in *container.Reader) int64 {
	first := int64(int8(in.Byte()))
	if first >= positiveMark {
		return first
	}
	size := positiveMark - first
	if first < negativeMark {
		size = negativeMark - first
	}
	n := int64(0)
	for _, b := range in.Word(size) {
		n = n<<8 | int64(b)
	}
	if first < negativeMark {
		return ^n
	}
	return n
}

// AppendVLong is the inverse of VLong.
func AppendVLong(dst []byte, n int64) []byte {
	if n >= positiveMark && n <= 127 {
		return append(dst, byte(n))
	}
	mark := positiveMark
	if n < 0 {
		mark = negativeMark
		n = ^n
	}
	size := (bits.Len64(uint64(n)) + 7) / 8
	dst = append(dst, byte(mark-size))
	for i := size - 1; i >= 0; i-- {
		dst = append(dst, byte(n>>(8*i)))
	}
	return dst
}

// Text lends some bytes that follow their number.
func Text(in *container.Reader) []byte { return in.Take(VLong(in)) }

// AppendText is the inverse of Text.
func AppendText[T string | []byte](dst []byte, text T) []byte {
	return append(AppendVLong(dst, int64(len(text))), text...)
}

// AppendInt32 appends four bytes, the highest first.
func AppendInt32(dst []byte, n int) []byte { return binary.BigEndian.AppendUint32(dst, uint32(n)) }

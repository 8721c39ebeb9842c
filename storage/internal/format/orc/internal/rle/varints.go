package rle

import (
	"encoding/binary"
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/stream"
)

// A decimal is a zigzag-encoded varint of any length. Each byte but the last has its top bit set.
const (
	continues    = 0x80
	continuesAll = 0x8080808080808080
	// maxWideSize is the most bytes that a varint of 128 bits takes.
	maxWideSize = 19
)

// ReadNarrowVarints fills dst and returns how many values it has read. It stops early before a varint that may not fit.
func ReadNarrowVarints(dst []int64, in *stream.Reader) (int, error) {
	for count := 0; count < len(dst); {
		data, err := in.Peek(binary.MaxVarintLen64)
		if err != nil {
			return 0, err
		}
		done := decodeVarints(dst[count:], data)
		if done.values == 0 {
			return count, nil
		}
		in.Skip(int64(done.bytes))
		count += done.values
	}
	return len(dst), nil
}

// decodeVarintsPortable decodes varints until dst is full, or one is cut off or has over 64 bits.
func decodeVarintsPortable(dst []int64, src []byte) progress {
	used := 0
	for i := range dst {
		value, size := shortVarint(src[used:])
		if size > len(src)-used || size > 8 {
			value, size = binary.Uvarint(src[used:])
		}
		if size <= 0 {
			return progress{i, used}
		}
		dst[i] = sign(1).decode(value)
		used += size
	}
	return progress{len(dst), used}
}

// shortVarint reads a varint without a branch, looking into the slack of src. Its size is over eight if it fails.
func shortVarint(src []byte) (value uint64, size int) {
	word := binary.LittleEndian.Uint64(src[:8])
	ends := ^word & continuesAll
	word &= ends ^ (ends - 1)
	word = word&0x007f007f007f007f | word&0x7f007f007f007f00>>1
	word = word&0x00003fff00003fff | word&0x3fff00003fff0000>>2
	word = word&0x000000000fffffff | word&0x0fffffff00000000>>4
	return word, bits.TrailingZeros64(ends)/8 + 1
}

// ReadWideVarint reads one varint, and reports whether it fits 128 bits.
func ReadWideVarint(in *stream.Reader) (value types.Int128, fits bool, err error) {
	data, err := in.Peek(maxWideSize)
	if err != nil {
		return value, false, err
	}
	var low, high uint64
	for i, b := range data[:min(len(data), maxWideSize)] {
		digit := uint64(b &^ continues)
		shift := uint(7 * i)
		low |= digit << shift
		high |= digit>>(64-shift) | digit<<(shift-64)
		if b < continues {
			in.Skip(int64(i + 1))
			negative := -(low & 1)
			value = types.Int128{Lo: (low>>1 | high<<63) ^ negative, Hi: int64(high>>1 ^ negative)}
			return value, int(shift)+bits.Len64(digit) <= 128, nil
		}
	}
	return value, false, SkipVarints(in, 1)
}

// SkipVarints moves past n varints.
func SkipVarints(in *stream.Reader, n int) error {
	for n > 0 {
		data, err := in.Peek(1)
		if err != nil {
			return err
		}
		if len(data) == 0 {
			return stream.ErrTooShort
		}
		used := 0
		for ; n > 8 && used+8 <= len(data); used += 8 {
			n -= bits.OnesCount64(^binary.LittleEndian.Uint64(data[used:]) & continuesAll)
		}
		for ; n > 0 && used < len(data); used++ {
			n -= int(^data[used] >> 7)
		}
		in.Skip(int64(used))
	}
	return nil
}

// AppendWideVarint is the inverse of ReadWideVarint.
func AppendWideVarint(dst []byte, value types.Int128) []byte {
	negative := uint64(value.Hi >> 63)
	low := value.Lo<<1 ^ negative
	high := (uint64(value.Hi)<<1 | value.Lo>>63) ^ negative
	for high != 0 {
		dst = append(dst, byte(low)|continues)
		low = low>>7 | high<<57
		high >>= 7
	}
	return binary.AppendUvarint(dst, low)
}

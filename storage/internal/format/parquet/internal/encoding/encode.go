package encoding

import "encoding/binary"

// minRun is the shortest repetition that is worth ending a packed run for, given what short runs cost a reader.
const minRun = 32

// AppendHybrid encodes values of width bits for Hybrid.
func AppendHybrid[T uint8 | uint32](dst []byte, values []T, width int) []byte {
	start := 0 // of the values that wait to be packed, which are whole groups of eight
	for i := 0; i < len(values); {
		end := i + 1
		for end < len(values) && values[end] == values[i] {
			end++
		}
		if end-i < minRun && (i > start || end < len(values)) {
			i += (end - i + 7) &^ 7
			continue
		}
		dst = appendPackedRun(dst, values[start:i], width)
		dst = binary.AppendUvarint(dst, uint64(end-i)<<1)
		dst = binary.LittleEndian.AppendUint32(dst, uint32(values[i]))[:len(dst)+(width+7)/8]
		start, i = end, end
	}
	return appendPackedRun(dst, values[start:], width)
}

func appendPackedRun[T uint8 | uint32](dst []byte, values []T, width int) []byte {
	if len(values) == 0 {
		return dst
	}
	return AppendPacked(binary.AppendUvarint(dst, uint64(len(values)+7)/8<<1|1), values, width)
}

// AppendPacked packs values in width bits each, padded to a multiple of eight values.
func AppendPacked[T uint8 | uint32](dst []byte, values []T, width int) []byte {
	end := len(dst) + (len(values)+7)/8*width
	var word uint64
	filled := 0
	for _, x := range values {
		word |= uint64(x) << (filled & 63)
		if filled += width; filled >= 32 {
			dst = binary.LittleEndian.AppendUint32(dst, uint32(word))
			word, filled = word>>32, filled-32
		}
	}
	for ; len(dst) < end; word >>= 8 {
		dst = append(dst, byte(word))
	}
	return dst
}

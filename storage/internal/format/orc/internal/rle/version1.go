package rle

import "encoding/binary"

// In version 1, and for bytes, a run starts with a signed byte. If that is negative, it counts the literals that follow.
// Otherwise it is the length of a repeat, less minRepeat.
const (
	minRepeat      = 3
	maxByteRepeat  = minRepeat + 127
	maxByteLiteral = 128
)

func decodeVersion1Run(dst []int64, src []byte, sign sign) (progress, error) {
	header := int(int8(src[0]))
	if header < 0 {
		return decodeVersion1Literals(dst[:-header], src, sign)
	}
	const headerSize = 2 // with the step
	if len(src) < headerSize {
		return progress{}, nil
	}
	first, size := binary.Uvarint(src[headerSize:])
	if size <= 0 {
		return progress{}, varintError(size)
	}
	count := header + minRepeat
	fillSequence(dst[:count], sign.decode(first), int64(int8(src[1])))
	return progress{count, headerSize + size}, nil
}

func decodeVersion1Literals(dst []int64, src []byte, sign sign) (progress, error) {
	used := 1
	for i := range dst {
		value, size := binary.Uvarint(src[used:])
		if size <= 0 {
			return progress{}, varintError(size)
		}
		dst[i] = sign.decode(value)
		used += size
	}
	return progress{len(dst), used}, nil
}

// varintError is the error for a size that binary.Uvarint has returned. A varint that is cut off is none yet.
func varintError(size int) error {
	if size < 0 {
		return ErrMalformed
	}
	return nil
}

func decodeByteRun(dst []int64, src []byte) (progress, error) {
	header := int(int8(src[0]))
	switch {
	case header >= 0 && len(src) > 1:
		fillSequence(dst[:header+minRepeat], int64(int8(src[1])), 0)
		return progress{header + minRepeat, 2}, nil
	case header < 0 && len(src) > -header:
		for i, b := range src[1 : 1-header] {
			dst[i] = int64(int8(b))
		}
		return progress{-header, 1 - header}, nil
	default:
		return progress{}, nil
	}
}

// AppendBytes encodes values as Bytes.
func AppendBytes[T byte | int64](dst []byte, values []T) []byte {
	for len(values) > 0 {
		count := repeatLength(values, maxByteRepeat)
		if count >= minRepeat {
			dst = append(dst, byte(count-minRepeat), byte(values[0]))
		} else {
			count = lengthBeforeRepeat(values, minRepeat, maxByteLiteral)
			dst = append(dst, byte(-count))
			for _, value := range values[:count] {
				dst = append(dst, byte(value))
			}
		}
		values = values[count:]
	}
	return dst
}

// repeatLength counts the values, up to limit, that equal the first.
func repeatLength[T comparable](values []T, limit int) int {
	values = values[:min(len(values), limit)]
	for i, value := range values {
		if value != values[0] {
			return i
		}
	}
	return len(values)
}

// lengthBeforeRepeat counts the values, up to limit, that come before the first repeat of the given length.
func lengthBeforeRepeat[T comparable](values []T, repeat, limit int) int {
	values = values[:min(len(values), limit)]
	equal := 1
	for i := 1; i < len(values); i++ {
		equal++
		if values[i] != values[i-1] {
			equal = 1
		}
		if equal == repeat {
			return i + 1 - repeat
		}
	}
	return len(values)
}

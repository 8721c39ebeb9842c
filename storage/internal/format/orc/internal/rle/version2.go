package rle

import "encoding/binary"

// In version 2, the top two bits of a run say what kind it is.
const (
	shortRepeat = iota // a value, 3 to 10 times
	direct             // values of one width in bits
	patchedBase        // narrow differences from the least value, and a list of the high bits of the few that are wider
	delta              // a first value and steps, which are all equal or all of one sign
)

const (
	maxShortRepeat = 10
	// The kinds other than shortRepeat go on with five bits for a width, and nine for their length less one.
	headerSize        = 2
	patchedHeaderSize = 4
	maxPatches        = 31
	maxPatchGap       = 255
)

// widths gives the bits that each code of a width stands for.
var widths = [32]uint8{
	1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64,
}

// widthCode is the code of the least width that holds so many bits.
func widthCode(bits int) int {
	code := min(max(bits-1, 0), 23)
	for int(widths[code]) < bits {
		code++
	}
	return code
}

func packedSize(count, width int) int { return (count*width + 7) / 8 }

// runHeader reads the code of the width, and the length, of a run that is no short repeat.
func runHeader(src []byte) (code, count int) {
	return int(src[0] >> 1 & 31), int(src[0]&1)<<8 + int(src[1]) + 1
}

// decodeVersion2Run decodes the first run of src, and makes no progress if that is cut off.
func decodeVersion2Run(dst []int64, src []byte, sign sign) (progress, error) {
	if len(src) < headerSize {
		return progress{}, nil
	}
	switch src[0] >> 6 {
	case shortRepeat:
		return decodeShortRepeat(dst, src, sign), nil
	case direct:
		return decodeDirect(dst, src, sign), nil
	case patchedBase:
		return decodePatchedBase(dst, src)
	default:
		return decodeDelta(dst, src, sign)
	}
}

// bigEndian reads a number of one to eight bytes. It may look into the slack of src.
func bigEndian(src []byte, size int) uint64 {
	return binary.BigEndian.Uint64(src[:8]) >> (64 - 8*size)
}

func decodeShortRepeat(dst []int64, src []byte, sign sign) progress {
	size := int(src[0]>>3) + 1
	count := int(src[0]&7) + minRepeat
	if 1+size > len(src) {
		return progress{}
	}
	fillSequence(dst[:count], sign.decode(bigEndian(src[1:], size)), 0)
	return progress{count, 1 + size}
}

func decodeDirect(dst []int64, src []byte, sign sign) progress {
	code, count := runHeader(src)
	size := headerSize + packedSize(count, int(widths[code]))
	if size > len(src) {
		return progress{}
	}
	unpack(dst[:count], src[headerSize:], code, sign)
	return progress{count, size}
}

func decodePatchedBase(dst []int64, src []byte) (progress, error) {
	if len(src) < patchedHeaderSize {
		return progress{}, nil
	}
	code, count := runHeader(src)
	width := int(widths[code])
	baseSize := int(src[2]>>5) + 1
	patchWidth := int(widths[src[2]&31])
	gapWidth := int(src[3]>>5) + 1
	patchCount := int(src[3] & 31)
	if gapWidth+patchWidth > 64 {
		return progress{}, ErrMalformed
	}
	entryCode := widthCode(gapWidth + patchWidth)
	valuesStart := patchedHeaderSize + baseSize
	patchesStart := valuesStart + packedSize(count, width)
	size := patchesStart + packedSize(patchCount, int(widths[entryCode]))
	if size > len(src) {
		return progress{}, nil
	}

	values := dst[:count]
	unpack(values, src[valuesStart:], code, 0)
	var entries [maxPatches + unpackStep]int64
	unpack(entries[:patchCount], src[patchesStart:], entryCode, 0)
	place := uint64(0)
	for _, entry := range entries[:patchCount] {
		place += uint64(entry) >> patchWidth
		if place >= uint64(count) {
			return progress{}, ErrMalformed
		}
		values[place] |= entry & (1<<patchWidth - 1) << width
	}
	base := signAndMagnitude(src[patchedHeaderSize:], baseSize)
	for i := range values {
		values[i] += base
	}
	return progress{count, size}, nil
}

func signAndMagnitude(src []byte, size int) int64 {
	stored := bigEndian(src, size)
	signBit := uint64(1) << (8*size - 1)
	if stored&signBit != 0 {
		return -int64(stored &^ signBit)
	}
	return int64(stored)
}

func decodeDelta(dst []int64, src []byte, sign sign) (progress, error) {
	code, count := runHeader(src)
	stored, firstSize := binary.Uvarint(src[headerSize:])
	if firstSize <= 0 {
		return progress{}, varintError(firstSize)
	}
	step, stepSize := binary.Varint(src[headerSize+firstSize:])
	if stepSize <= 0 {
		return progress{}, varintError(stepSize)
	}
	first := sign.decode(stored)
	size := headerSize + firstSize + stepSize
	if code == 0 { // here that stands for no bits
		fillSequence(dst[:count], first, step)
		return progress{count, size}, nil
	}
	if count < 2 {
		return progress{}, ErrMalformed
	}
	stepsSize := packedSize(count-2, int(widths[code]))
	if size+stepsSize > len(src) {
		return progress{}, nil
	}
	dst[0] = first
	dst[1] = first + step
	unpack(dst[2:count], src[size:], code, 0)
	accumulate(dst[2:count], dst[1], step < 0)
	return progress{count, size + stepsSize}, nil
}

// accumulate replaces steps by the values that they lead to.
func accumulate(steps []int64, value int64, falling bool) {
	direction := int64(1)
	if falling {
		direction = -1
	}
	for i, step := range steps {
		value += step * direction
		steps[i] = value
	}
}

// unpackStep is how many values unpack may write past the end of dst.
const unpackStep = 8

// unpackPortable reads values of the width that a code stands for, the highest bit first. It looks into the slack of src.
func unpackPortable(dst []int64, src []byte, code int, sign sign) {
	width := uint(widths[code])
	src = src[:cap(src)]
	for i := range dst {
		bit := uint(i) * width
		word := binary.BigEndian.Uint64(src[bit/8:]) // a width over 57 is a whole number of bytes
		dst[i] = sign.decode(word << (bit % 8) >> ((64 - width) & 63))
	}
}

// decodeVersion2Portable is IntReader.decodeRuns for version 2.
func decodeVersion2Portable(dst []int64, src []byte, sign sign) (progress, error) {
	return decodeEach(dst, src, func(dst []int64, src []byte) (progress, error) { return decodeVersion2Run(dst, src, sign) })
}

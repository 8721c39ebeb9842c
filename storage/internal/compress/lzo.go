package compress

import "encoding/binary"

// An LZO1X block is runs of literal bytes and matches, which copy earlier data. This encoder is greedy, and remembers one
// place for each hash of four bytes.

const (
	lzoHashBits = 14
	lzoMinMatch = 4

	// There are three codes for a match. The further it reaches, the fewer bits of its first byte hold its length.
	lzoNearDistance = 2 << 10
	lzoNearLength   = 8
	lzoMidDistance  = 16 << 10
	lzoMidCode      = 0x20
	lzoMidLengths   = 31
	lzoFarDistance  = 48<<10 - 1
	lzoFarCode      = 0x10
	lzoFarLengths   = 7

	// Up to lzoFewLiterals are counted in the match before them, and a block's first few in a byte above lzoFirstCode.
	lzoFewLiterals    = 3
	lzoFirstCode      = 17
	lzoLiteralLengths = 15

	lzoEnd = "\x11\x00\x00"
)

func appendLZO(dst, data []byte) []byte {
	const multiplier = 0x9e3779b1
	var places [1 << lzoHashBits]int32
	written := 0 // how much of data
	for at := 1; at+lzoMinMatch <= len(data); {
		word := binary.LittleEndian.Uint32(data[at:])
		hash := word * multiplier >> (32 - lzoHashBits)
		earlier := int(places[hash])
		places[hash] = int32(at)
		if at-earlier > lzoFarDistance || binary.LittleEndian.Uint32(data[earlier:]) != word {
			at++
			continue
		}
		length := lzoMinMatch
		for at+length < len(data) && data[earlier+length] == data[at+length] {
			length++
		}
		dst = appendLZOLiterals(dst, data[written:at], written == 0)
		dst = appendLZOMatch(dst, at-earlier, length)
		at += length
		written = at
	}
	dst = appendLZOLiterals(dst, data[written:], written == 0)
	return append(dst, lzoEnd...)
}

func appendLZOLiterals(dst, literals []byte, first bool) []byte {
	switch count := len(literals); {
	case count == 0:
	case count > lzoFewLiterals:
		dst = appendLZOLength(dst, 0, count-lzoFewLiterals, lzoLiteralLengths)
	case first:
		dst = append(dst, byte(lzoFirstCode+count))
	default:
		dst[len(dst)-2] |= byte(count)
	}
	return append(dst, literals...)
}

// appendLZOMatch leaves the low two bits of its last byte but one clear, for a count of literals.
func appendLZOMatch(dst []byte, distance, length int) []byte {
	switch {
	case distance <= lzoNearDistance && length <= lzoNearLength:
		distance--
		return append(dst, byte((length-1)<<5|distance&7<<2), byte(distance>>3))
	case distance <= lzoMidDistance:
		distance--
		dst = appendLZOLength(dst, lzoMidCode, length-2, lzoMidLengths)
	default:
		distance -= lzoMidDistance
		topBit := byte(distance >> 14 << 3)
		dst = appendLZOLength(dst, lzoFarCode|topBit, length-2, lzoFarLengths)
	}
	return binary.LittleEndian.AppendUint16(dst, uint16(distance<<2))
}

// appendLZOLength puts a length in the code's own byte if it is at most inCode. Otherwise the rest follows, as a zero for each 255.
func appendLZOLength(dst []byte, code byte, length, inCode int) []byte {
	if length <= inCode {
		return append(dst, code|byte(length))
	}
	dst = append(dst, code)
	for length -= inCode; length > 255; length -= 255 {
		dst = append(dst, 0)
	}
	return append(dst, byte(length))
}

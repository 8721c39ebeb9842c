//go:build !purego

package rle

import (
	"sync"

	"golang.org/x/sys/cpu"
)

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// unpacker says how to unpack eight values of one width, which take that many bytes. Each pair of values is cut from a load
// of 16 bytes: a shuffle turns the eight bytes at each value into a word, and two shifts drop the bits around the value.
type unpacker struct {
	shuffles    [8][8]uint8
	leftShifts  [8]uint64
	pairOffsets [4]uint64
	rightShift  uint64
	width       uint64
	_           [80]byte // makes the size a power of two
}

// unpackers has one for each code of a width.
var unpackers = sync.OnceValue(func() *[len(widths)]unpacker {
	var all [len(widths)]unpacker
	for code, width := range widths {
		u := &all[code]
		u.width = uint64(width)
		u.rightShift = 64 - u.width
		for value := range uint64(8) {
			bit := value * u.width
			if value%2 == 0 {
				u.pairOffsets[value/2] = bit / 8
			}
			u.leftShifts[value] = bit % 8
			for i := range uint64(8) {
				u.shuffles[value][i] = uint8(bit/8 - u.pairOffsets[value/2] + 7 - i)
			}
		}
	}
	return &all
})

//go:noescape
func unpackAVX2(dst []int64, src []byte, u *unpacker, sign sign)

// decodeCommonRuns decodes short repeats, direct runs and deltas with one step, for as long as fewer than `wanted` values
// are done. It stops before a run of another kind, and before one that src does not wholly hold.
//
//go:noescape
func decodeCommonRuns(dst []int64, wanted int, src []byte, all *[len(widths)]unpacker, sign sign) (values, bytes int)

// decodeVarintBlocks decodes varints 64 bytes at a time, for as long as dst has room for 64 values.
// It stops before a varint of more than eight bytes.
//
//go:noescape
func decodeVarintBlocks(dst []int64, src []byte) (values, bytes int)

func unpack(dst []int64, src []byte, code int, sign sign) {
	if hasAVX2 {
		unpackAVX2(dst, src, &unpackers()[code], sign)
	} else {
		unpackPortable(dst, src, code, sign)
	}
}

func decodeVersion2(dst []int64, src []byte, sign sign) (progress, error) {
	if !hasAVX2 {
		return decodeVersion2Portable(dst, src, sign)
	}
	all := unpackers()
	return decodeEach(dst, src, func(dst []int64, src []byte) (progress, error) {
		values, bytes := decodeCommonRuns(dst, len(dst)-overrun, src, all, sign)
		if values > 0 {
			return progress{values, bytes}, nil
		}
		return decodeVersion2Run(dst, src, sign)
	})
}

func decodeVarints(dst []int64, src []byte) progress {
	if !hasAVX2 {
		return decodeVarintsPortable(dst, src)
	}
	values, bytes := decodeVarintBlocks(dst, src)
	rest := decodeVarintsPortable(dst[values:], src[bytes:])
	return progress{values + rest.values, bytes + rest.bytes}
}

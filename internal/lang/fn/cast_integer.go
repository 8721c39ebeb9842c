package fn

import (
	"math/bits"
	"strconv"

	"github.com/minihive/minihive/internal/data/vec"
)

// writeIntegers casts integers to STRING.
func writeIntegers(args []*vec.Vector, out *vec.Vector) {
	const shortLimit = 100_000_000_000 // below which a number and its sign fit a view
	var buffer [24]byte
	results := vec.Values[vec.View](out)
	for i, n := range args[0].Int64s()[:len(results)] {
		if n > -shortLimit && n < shortLimit {
			results[i] = shortIntegerView(n)
		} else {
			results[i] = out.Store(strconv.AppendInt(buffer[:0], n, 10))
		}
	}
}

// shortIntegerView makes twelve digits in two words, and shifts the leading zeros out.
func shortIntegerView(n int64) vec.View {
	const zeros, eightDigitLimit = 0x3030303030303030, 100_000_000
	negative := uint(uint64(n) >> 63)
	size := uint64(max(n, -n))
	low := eightDigits(size % eightDigitLimit)
	first := eightDigits(size/eightDigitLimit)>>32 | low<<32
	last := low >> 32
	skipped := uint(bits.TrailingZeros64(first))
	if first == 0 {
		skipped += uint(bits.TrailingZeros64(last | 1<<24)) // the last digit stays
	}
	skipped = skipped&^7 - 8*negative // a zero that stays becomes the sign
	first, last = first|zeros, last|zeros>>32
	first, last = first>>skipped|last<<(64-skipped)|last>>(skipped-64), last>>skipped
	first -= uint64(negative) * ('0' - '-')
	return vec.View{Head: first<<32 | uint64(vec.InlineLen-skipped/8), Tail: first>>32 | last<<32}
}

// eightDigits has a digit of n in each byte, with the first one lowest. It halves all its parts at once, three times.
func eightDigits(n uint64) uint64 {
	fours := n/10000 | n%10000<<32
	hundreds := fours * 10486 >> 20 & 0x0000007f0000007f
	pairs := hundreds | (fours-100*hundreds)<<16
	tens := pairs * 103 >> 10 & 0x000f000f000f000f
	return tens | (pairs-10*tens)<<8
}

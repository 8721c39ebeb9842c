package container

import (
	"encoding/binary"
	"math/big"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

const int128Bytes = 16

// SetDecimal gives a row the number that some digits and a scale make. The digits are as Java's BigInteger has them:
// big-endian, in two's complement. As in Hive, the number is rounded, and NULL if it does not fit.
func SetDecimal(v *vec.Vector, row int, digits []byte, scale int64) {
	unscaled, ok := rescale(digits, scale, int(v.Type.Scale))
	switch {
	case !ok || !unscaled.Fits(int(v.Type.Precision)):
		v.SetNull(row)
	case v.Layout() == types.Int64s:
		v.Int64s()[row] = int64(unscaled.Lo)
	default:
		v.Int128s()[row] = unscaled
	}
}

func rescale(digits []byte, from int64, to int) (types.Int128, bool) {
	const mostDigits, mostScale = 128, 300 // far past any that could fit
	switch {
	case len(digits) == 0 || len(digits) > mostDigits || from < 0 || from > mostScale:
		return types.Int128{}, false
	case len(digits) > int128Bytes || from > types.MaxPrecision:
		n := new(big.Int).SetBytes(digits)
		if int8(digits[0]) < 0 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits))))
		}
		return types.BigQuotient(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(from), nil), to)
	}
	var wide [int128Bytes]byte
	for i := range int128Bytes - len(digits) {
		wide[i] = byte(int8(digits[0]) >> 7)
	}
	copy(wide[int128Bytes-len(digits):], digits)
	n := types.Int128{Hi: int64(binary.BigEndian.Uint64(wide[:8])), Lo: binary.BigEndian.Uint64(wide[8:])}
	return n.Rescale(int(from), to)
}

// AppendDigits appends the shortest digits that SetDecimal reads as a row's unscaled value.
func AppendDigits(dst []byte, v *vec.Vector, row int) []byte {
	n := v.Value(row).Num
	var wide [int128Bytes]byte
	binary.BigEndian.PutUint64(wide[:8], uint64(n.Hi))
	binary.BigEndian.PutUint64(wide[8:], n.Lo)
	digits := wide[:]
	for len(digits) > 1 && digits[0] == byte(int8(digits[1])>>7) {
		digits = digits[1:]
	}
	return append(dst, digits...)
}

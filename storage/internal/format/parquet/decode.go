package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// decoder makes out the picked values of src, none of them NULL. Strings go on pointing into src.data.
type decoder func(out *vec.Vector, src *plain, picked picks)

// slots resets out to n rows and returns them to be filled.
func slots[T vec.Fixed](out *vec.Vector, n int) []T {
	out.ResetDirty(n)
	return vec.Values[T](out)
}

func setNulls(out *vec.Vector, n int) {
	out.Reset(n)
	out.SetAllNull()
}

// decodeVerbatim serves values of eight bytes that are the same in a file and in memory.
func decodeVerbatim(out *vec.Vector, src *plain, picked picks) {
	n := picked.count(src.count)
	var dst []int64
	if out.Layout() == types.Int128s {
		dst = out.ResetNarrow(n)
	} else {
		dst = slots[int64](out, n)
	}
	if picked == nil {
		copy(dst, numbersIn[int64](src.data))
	} else {
		vec.Take(dst, numbersIn[int64](src.data), picked)
	}
}

func decodeNumbers[From number, To int64 | float64](out *vec.Vector, src *plain, picked picks) {
	dst := slots[To](out, picked.count(src.count))
	values := numbersIn[From](src.data)
	if picked == nil {
		for i, x := range values[:len(dst)] {
			dst[i] = To(x)
		}
	}
	for i, place := range picked {
		dst[i] = To(values[place])
	}
}

func decodeStrings(out *vec.Vector, src *plain, picked picks) {
	views := slots[vec.View](out, picked.count(src.count))
	data := src.data
	buffer := out.AddBuffer(data)
	for i := range views {
		from, to := src.span(picked.place(i))
		if value := data[from:to]; len(value) > vec.InlineLen {
			views[i] = vec.BufferView(value, buffer, from)
		} else {
			views[i] = vec.InlineView(value)
		}
	}
}

// decodeEach serves the types that take some work for each value.
func decodeEach[T vec.Fixed](out *vec.Vector, src *plain, picked picks, decode func([]byte) T) {
	dst := slots[T](out, picked.count(src.count))
	for i := range dst {
		dst[i] = decode(src.at(picked.place(i)))
	}
}

func decodeBools(out *vec.Vector, src *plain, picked picks) {
	dst := slots[bool](out, picked.count(src.count))
	for i := range dst {
		dst[i] = src.data[picked.place(i)] != 0
	}
}

func decodeUint64s(out *vec.Vector, src *plain, picked picks) {
	decodeEach(out, src, picked, func(b []byte) types.Int128 { return types.Int128{Lo: binary.LittleEndian.Uint64(b)} })
}

// The sizes of the big-endian integers that fit an int64 and an Int128.
const narrowDecimalSize, maxDecimalSize = 8, 16

// decodeDecimals reads big-endian integers of any size, into int64s if they all fit.
func decodeDecimals(out *vec.Vector, src *plain, picked picks) {
	dst := out.ResetNarrow(picked.count(src.count))
	isNarrow := src.size > 0 && src.size <= narrowDecimalSize
	switch {
	case isNarrow && picked == nil:
		encoding.BigEndians(dst, src.data, src.size)
	case isNarrow:
		data, size := src.data, src.size
		for i, place := range picked {
			dst[i] = encoding.BigEndian(data, int(place), size)
		}
	case !narrowDecimals(dst, src, picked) && out.Layout() == types.Int128s:
		decodeEach(out, src, picked, bigEndian)
	}
}

// narrowDecimals fills dst with the low halves of the values, and reports whether those are all of them.
func narrowDecimals(dst []int64, src *plain, picked picks) (fit bool) {
	fit = true
	for i := range dst {
		low, fits := bigEndian(src.at(picked.place(i))).Narrow()
		dst[i] = low
		fit = fit && fits
	}
	return fit
}

func bigEndian(b []byte) types.Int128 {
	switch n := len(b); {
	case n == 0:
		return types.Int128{}
	case n <= narrowDecimalSize:
		return types.Widen(encoding.BigEndian(b, 0, n))
	}
	b = b[max(0, len(b)-maxDecimalSize):]
	high := int64(binary.BigEndian.Uint64(b)) >> (8 * (maxDecimalSize - len(b)))
	return types.Int128{Hi: high, Lo: binary.BigEndian.Uint64(b[len(b)-narrowDecimalSize:])}
}

// appendBigEndian is the inverse of bigEndian, for a size of at most maxDecimalSize.
func appendBigEndian(dst []byte, x types.Int128, size int) []byte {
	var whole [maxDecimalSize]byte
	binary.BigEndian.PutUint64(whole[:], uint64(x.Hi))
	binary.BigEndian.PutUint64(whole[narrowDecimalSize:], x.Lo)
	return append(dst, whole[maxDecimalSize-size:]...)
}

// hugeDecimalDecoder reads decimals of more digits than Hive's hold, as doubles.
func hugeDecimalDecoder(scale int) decoder {
	asDouble := func(b []byte) float64 {
		if len(b) == 0 {
			return 0
		}
		x := float64(int8(b[0]))
		for _, digit := range b[1:] {
			x = x*256 + float64(digit)
		}
		return x / math.Pow10(scale)
	}
	return func(out *vec.Vector, src *plain, picked picks) { decodeEach(out, src, picked, asDouble) }
}

func decodeFloat16s(out *vec.Vector, src *plain, picked picks) { decodeEach(out, src, picked, float16) }

func float16(b []byte) float64 {
	const (
		fractionBits = 10
		maxExponent  = 31
		bias         = 15 + fractionBits // the fraction is taken as a whole number
	)
	half := binary.LittleEndian.Uint16(b)
	sign := 1 - 2*float64(half>>15)
	exponent := int(half >> fractionBits & maxExponent)
	fraction := float64(half & (1<<fractionBits - 1))
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, 1-bias)
	case exponent < maxExponent:
		return sign * math.Ldexp(1<<fractionBits+fraction, exponent-bias)
	case fraction == 0:
		return math.Inf(int(sign))
	default:
		return math.NaN()
	}
}

func decodeUUIDs(out *vec.Vector, src *plain, picked picks) {
	var text []byte
	decodeEach(out, src, picked, func(b []byte) vec.View {
		text = hex.AppendEncode(text[:0], b[:4])
		for _, part := range [...][]byte{b[4:6], b[6:8], b[8:10], b[10:]} {
			text = hex.AppendEncode(append(text, '-'), part)
		}
		return out.Store(text)
	})
}

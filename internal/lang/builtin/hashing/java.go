package hashing

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
)

// javaHash is the Version1 hash of a type that is not nested.
func (h *Hasher) javaHash(v *vec.Vector) rowHash {
	switch v.Type.Kind {
	case types.KindVoid, types.KindBoolean:
		return hashEach(v, func(b bool) int32 { return int32(vec.Bit(b)) })
	case types.KindBigInt:
		return hashEach(v, foldLong)
	case types.KindFloat:
		return hashEach(v, floatBits)
	case types.KindDouble:
		return hashEach(v, func(f float64) int32 { return foldLong(doubleBits(f)) })
	case types.KindDecimal:
		values := decimal.Of(v)
		return func(i int) int32 { return decimalHash(values.At(i), int32(v.Type.Scale)) }
	case types.KindString:
		return hashBytes(v, func(text []byte) int32 { return bytesHash(0, text) })
	case types.KindVarchar, types.KindChar, types.KindBinary:
		return hashBytes(v, func(text []byte) int32 { return bytesHash(1, text) })
	case types.KindTimestamp:
		const nanoBits = 30
		zone := h.Zone()
		return hashEach(v, func(t types.Int128) int32 {
			return foldLong(javatime.LegacyInstant(t, zone).Unix()<<nanoBits | int64(t.Lo))
		})
	case types.KindInstant:
		return hashEach(v, instantHash)
	case types.KindDayTime:
		return hashEach(v, dayTimeHash)
	default:
		return hashEach(v, func(n int64) int32 { return int32(n) })
	}
}

func hashEach[T vec.Fixed](v *vec.Vector, hash func(T) int32) rowHash {
	values := vec.Values[T](v)
	return func(i int) int32 { return hash(values[i]) }
}

func hashBytes(v *vec.Vector, hash func([]byte) int32) rowHash {
	texts := v.Strings()
	return func(i int) int32 { return hash(texts.At(i)) }
}

func foldLong(n int64) int32 { return int32(n ^ n>>32) }

// The bits that Java gives every NaN.
const (
	floatNaN  = 0x7fc00000
	doubleNaN = 0x7ff8 << 48
)

func floatBits(f float64) int32 {
	if math.IsNaN(f) {
		return floatNaN
	}
	return int32(math.Float32bits(float32(f)))
}

func doubleBits(f float64) int64 {
	if math.IsNaN(f) {
		return doubleNaN
	}
	return int64(math.Float64bits(f))
}

func bytesHash(hash int32, text []byte) int32 {
	for _, c := range text {
		hash = combine(hash, int32(int8(c)))
	}
	return hash
}

// dayTimeHash is what Commons Lang's HashCodeBuilder makes of the seconds and nanoseconds, which have one sign.
func dayTimeHash(t types.Int128) int32 {
	const start, multiplier = 17, 37
	seconds, nanos := t.Nanos().QuoRem(types.Widen(types.NanosPerSecond))
	return (start*multiplier+foldLong(int64(seconds.Lo)))*multiplier + int32(nanos.Lo)
}

// normalize drops the zeros that end a decimal's fraction, as Hive does in every value.
func normalize(x types.Int128, scale int32) (types.Int128, int32) {
	for ; scale > 0; scale-- {
		tenth, digit := x.QuoRem(types.Widen(10))
		if digit.Sign() != 0 {
			break
		}
		x = tenth
	}
	return x, scale
}

// decimalHash is BigDecimal's.
func decimalHash(x types.Int128, scale int32) int32 {
	x, scale = normalize(x, scale)
	size := x.Abs()
	var hash int32
	for _, word := range [...]int32{int32(size.Hi >> 32), int32(size.Hi), int32(size.Lo >> 32), int32(size.Lo)} {
		hash = combine(hash, word)
	}
	return combine(hash*int32(x.Sign()), scale)
}

// instantHash is that of Java's Instant.
func instantHash(t types.Int128) int32 { return foldLong(t.Hi) + 51*int32(t.Lo) }

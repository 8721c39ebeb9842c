package hashing

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn/decimal"
)

// murmurHash is the Version2 hash of a type that is not nested.
func (h *Hasher) murmurHash(v *vec.Vector) rowHash {
	switch v.Type.Kind {
	case types.KindVoid, types.KindBoolean, types.KindTinyInt:
		return h.javaHash(v)
	case types.KindSmallInt:
		return hashEach(v, func(n int64) int32 { return murmurNumber(uint64(n), 2) })
	case types.KindInt, types.KindDate, types.KindYearMonth:
		return hashEach(v, func(n int64) int32 { return murmurNumber(uint64(n), 4) })
	case types.KindBigInt:
		return hashEach(v, func(n int64) int32 { return murmurNumber(uint64(n), 8) })
	case types.KindFloat: // Hive converts the bits to a floating-point number once more
		return hashEach(v, func(f float64) int32 { return murmurNumber(uint64(math.Float32bits(float32(floatBits(f)))), 4) })
	case types.KindDouble:
		return hashEach(v, func(f float64) int32 { return murmurNumber(math.Float64bits(float64(doubleBits(f))), 8) })
	case types.KindInstant:
		return hashEach(v, instantHash)
	case types.KindDayTime:
		return hashEach(v, func(t types.Int128) int32 { return murmurNumber(uint64(dayTimeHash(t)), 4) })
	case types.KindTimestamp:
		return hashEach(v, func(t types.Int128) int32 {
			h.scratch = appendTimestamp(h.scratch[:0], t)
			return murmur3(h.scratch)
		})
	case types.KindDecimal:
		values := decimal.Of(v)
		return func(i int) int32 { return murmurDecimal(values.At(i), int32(v.Type.Scale)) }
	default:
		return hashBytes(v, murmur3)
	}
}

// murmurNumber hashes the low bytes of n, with the highest of them first.
func murmurNumber(n uint64, size int) int32 {
	var raw [8]byte
	binary.BigEndian.PutUint64(raw[:], n)
	return murmur3(raw[len(raw)-size:])
}

// murmurDecimal hashes the fewest bytes that hold the unscaled value in two's complement, as BigInteger writes them.
func murmurDecimal(x types.Int128, scale int32) int32 {
	x, _ = normalize(x, scale)
	var buffer [16]byte
	binary.BigEndian.PutUint64(buffer[:], uint64(x.Hi))
	binary.BigEndian.PutUint64(buffer[8:], x.Lo)
	raw := buffer[:]
	for len(raw) > 1 && int8(raw[0]) == int8(raw[1])>>7 { // the first byte only repeats the sign
		raw = raw[1:]
	}
	return murmur3(raw)
}

// appendTimestamp writes a timestamp as Hive's TimestampWritableV2 does. Four bytes hold the low 31 bits of the seconds,
// below a flag that says whether more follows: the digits of the nanoseconds in reverse, and perhaps the seconds' high bits.
func appendTimestamp(dst []byte, t types.Int128) []byte {
	const (
		lowBits     = 31
		moreFollows = 1 << lowBits
		nanoDigits  = 9
	)
	var reversed int64
	nanos := int64(t.Lo)
	for range nanoDigits {
		reversed = 10*reversed + nanos%10
		nanos /= 10
	}
	high := t.Hi >> lowBits
	if high == 0 && reversed == 0 {
		return binary.BigEndian.AppendUint32(dst, uint32(t.Hi))
	}
	dst = binary.BigEndian.AppendUint32(dst, uint32(t.Hi)|moreFollows)
	if high == 0 {
		return appendVLong(dst, reversed)
	}
	return appendVLong(appendVLong(dst, -reversed-1), high)
}

// appendVLong writes Hadoop's integer of variable length. Unless it fits the first byte, that gives its sign and length.
func appendVLong(dst []byte, n int64) []byte {
	const positiveBase, negativeBase = -112, -120
	if n >= positiveBase && n <= math.MaxInt8 {
		return append(dst, byte(n))
	}
	base := positiveBase
	if n < 0 {
		base = negativeBase
		n = ^n
	}
	size := (bits.Len64(uint64(n)) + 7) / 8
	dst = append(dst, byte(base-size))
	for i := size - 1; i >= 0; i-- {
		dst = append(dst, byte(n>>(8*i)))
	}
	return dst
}

// murmur3 is Hive's 32-bit Murmur3. No library has it, because unlike the standard one it reads the last one to three
// bytes as signed numbers.
func murmur3(data []byte) int32 {
	const seed = 104729
	scramble := func(word uint32) uint32 { return bits.RotateLeft32(word*0xcc9e2d51, 15) * 0x1b873593 }
	hash := uint32(seed)
	rest := data
	for ; len(rest) >= 4; rest = rest[4:] {
		hash ^= scramble(binary.LittleEndian.Uint32(rest))
		hash = bits.RotateLeft32(hash, 13)*5 + 0xe6546b64
	}
	var tail uint32
	for i, c := range rest {
		tail ^= uint32(int8(c)) << (8 * i)
	}
	hash ^= scramble(tail) ^ uint32(len(data))
	hash = (hash ^ hash>>16) * 0x85ebca6b
	hash = (hash ^ hash>>13) * 0xc2b2ae35
	return int32(hash ^ hash>>16)
}

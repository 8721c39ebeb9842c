package fn

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"encoding/hex"
	"hash"
	"hash/crc32"
	"math"
	"slices"

	"github.com/twmb/murmur3"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
)

func hashFunctions() []*Function {
	return []*Function{{
		Name:   "hash",
		Doc:    "hash(a, ...) is Hive's hash of values of any type, as an INT.",
		Traits: SeesNulls,
		Scalar: takes().repeated(anything).returns(types.Int, hashArguments(javaHash)),
	}, {
		Name:   "murmur_hash",
		Doc:    "murmur_hash(a, ...) is the hash by which Hive 3 and later assign buckets.",
		Traits: SeesNulls,
		Scalar: takes().repeated(only("a boolean, an integer, a floating-point number, a date or a string", hasMurmurHash, types.Int)).
			returns(types.Int, hashArguments(murmurHash)),
	}, {
		Name:   "crc32",
		ID:     Crc32,
		Doc:    "crc32(s) is the CRC-32 checksum of a string or binary.",
		Scalar: takes(aBinary).returns(types.BigInt, eachRow(func(r *row) { r.setInt(int64(crc32.ChecksumIEEE(r.bytes(0)))) })),
	}, {
		Name:   "md5",
		ID:     Md5,
		Doc:    "md5(s) is the MD5 digest of a string or binary, in hexadecimal.",
		Scalar: takes(aBinary).returns(types.String, digest(md5.New)),
	}, {
		Name:    "sha1",
		ID:      Sha1,
		Aliases: []string{"sha"},
		Doc:     "sha1(s) is the SHA-1 digest of a string or binary, in hexadecimal.",
		Scalar:  takes(aBinary).returns(types.String, digest(sha1.New)),
	}, {
		Name:   "sha2",
		Doc:    "sha2(s, bits) is the SHA-2 digest of 224, 256 (or 0), 384 or 512 bits, in hexadecimal. Other sizes give NULL.",
		Scalar: takes(aBinary, anInt).then(bindSHA2),
	}}
}

func digest(newHash func() hash.Hash) code {
	return eachRowWith(func() func(*row) {
		state := newHash()
		var sum []byte
		return func(r *row) {
			state.Reset()
			state.Write(r.bytes(0))
			sum = state.Sum(sum[:0])
			r.setBuffer(hex.AppendEncode(r.buffer(), sum))
		}
	})
}

func bindSHA2(call Call) (*Scalar, error) {
	bits := call.Args[1].Constant
	if bits == nil {
		return nil, call.errorf("wants the number of bits to be a constant")
	}
	sizes := map[int64]func() hash.Hash{0: sha256.New, 224: sha256.New224, 256: sha256.New, 384: sha512.New384, 512: sha512.New}
	if newHash := sizes[bits.Int()]; newHash != nil {
		return call.gives(types.String, digest(newHash))
	}
	return call.gives(types.String, alwaysNull)
}

// A hasher hashes row i of a column, which is not NULL there.
type hasher func(r *row, c *column, i int) int32

func hashArguments(hashOne hasher) code {
	return eachRow(func(r *row) {
		var sum int32
		for k := range r.args {
			if sum *= 31; !r.isNull(k) {
				sum += hashOne(r, &r.args[k], r.i)
			}
		}
		r.setInt(int64(sum))
	})
}

// javaHash is the hashCode of the Java class in which Hive holds a value.
func javaHash(r *row, c *column, i int) int32 {
	switch c.Type.Kind {
	case types.KindVoid, types.KindBoolean:
		return int32(c.Value(i).Int())
	case types.KindBigInt:
		return foldLong(c.ints[i])
	case types.KindFloat:
		return int32(floatBits(c.floats[i]))
	case types.KindDouble:
		return foldLong(doubleBits(c.floats[i]))
	case types.KindDecimal:
		return decimalHash(c.Value(i).Num, int32(c.Type.Scale))
	case types.KindString:
		return bytesHash(0, c.strings.At(i))
	case types.KindVarchar, types.KindChar, types.KindBinary:
		return bytesHash(1, c.strings.At(i))
	case types.KindTimestamp:
		return foldLong(javatime.Instant(c.wides[i], r.zone()).Unix()<<30 | int64(c.wides[i].Lo))
	case types.KindDayTime:
		seconds, nanos := nanosOf(c.wides[i]).QuoRem(types.Widen(types.NanosPerSecond))
		return (17*37+foldLong(int64(seconds.Lo)))*37 + int32(nanos.Lo)
	case types.KindArray, types.KindMap, types.KindStruct:
		return nestedHash(r, c, i)
	default:
		return int32(c.ints[i])
	}
}

func nestedHash(r *row, c *column, i int) (sum int32) {
	childHash := func(child, at int) int32 {
		if inner := columnOf(c.Child(child)); !inner.IsNull(at) {
			return javaHash(r, &inner, at)
		}
		return 0
	}
	if c.Type.Kind == types.KindStruct {
		for member := range c.Type.Fields() {
			sum = 31*sum + childHash(member, i)
		}
		return sum
	}
	for at := range rowsOf(c.spans[i]) {
		if c.Type.Kind == types.KindMap {
			sum += childHash(0, at) ^ childHash(1, at)
		} else {
			sum = 31*sum + childHash(0, at)
		}
	}
	return sum
}

func foldLong(n int64) int32 { return int32(n ^ n>>32) }

// floatBits and doubleBits give every NaN the bits that Java does.
func floatBits(f float64) uint32 {
	if math.IsNaN(f) {
		return 0x7fc00000
	}
	return math.Float32bits(float32(f))
}

func doubleBits(f float64) int64 {
	if math.IsNaN(f) {
		return 0x7ff8 << 48
	}
	return int64(math.Float64bits(f))
}

func bytesHash(sum int32, text []byte) int32 {
	for _, c := range text {
		sum = 31*sum + int32(int8(c))
	}
	return sum
}

// decimalHash is that of a BigDecimal whose fraction ends in no zero.
func decimalHash(x types.Int128, scale int32) int32 {
	for ; scale > 0; scale-- {
		tenth, digit := x.QuoRem(types.Widen(10))
		if digit.Sign() != 0 {
			break
		}
		x = tenth
	}
	size := x.Abs()
	sum := ((int32(size.Hi>>32)*31+int32(size.Hi))*31+int32(size.Lo>>32))*31 + int32(size.Lo)
	return 31*sum*int32(x.Sign()) + scale
}

func hasMurmurHash(t types.Type) bool {
	return t.IsInteger() || t.IsFloating() || t.IsText() || slices.Contains([]types.Type{types.Boolean, types.Date}, t)
}

func murmurHash(r *row, c *column, i int) int32 {
	const seed = 104729
	raw := r.buffer()
	switch c.Type.Kind {
	case types.KindBoolean, types.KindTinyInt:
		return javaHash(r, c, i)
	case types.KindSmallInt:
		raw = binary.BigEndian.AppendUint16(raw, uint16(c.ints[i]))
	case types.KindInt, types.KindDate:
		raw = binary.BigEndian.AppendUint32(raw, uint32(c.ints[i]))
	case types.KindBigInt:
		raw = binary.BigEndian.AppendUint64(raw, uint64(c.ints[i]))
	case types.KindFloat: // Hive converts the bits to a floating-point number once more
		raw = binary.BigEndian.AppendUint32(raw, math.Float32bits(float32(int32(floatBits(c.floats[i])))))
	case types.KindDouble:
		raw = binary.BigEndian.AppendUint64(raw, math.Float64bits(float64(doubleBits(c.floats[i]))))
	default:
		raw = append(raw, c.strings.At(i)...)
	}
	r.scratch = raw
	return int32(murmur3.SeedSum32(seed, raw))
}

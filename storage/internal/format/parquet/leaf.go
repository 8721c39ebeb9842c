package parquet

import (
	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/data/types"
)

// leaf is how a scalar field is stored.
type leaf struct {
	index    int // of its chunk in each row group
	physical spec.Type
	size     int // of a value in bytes, 1 for a BOOLEAN, or 0 if it varies
	meaning
	isNested   bool
	isUnsigned bool
	isInstant  bool // it holds timestamps in UTC, and not local ones
	// isOrdered is set if the file's bounds follow the order of the decoded values.
	isOrdered bool
	// hasSignedOrder is set if the deprecated bounds do too.
	hasSignedOrder bool
}

// meaning is one way to read a leaf's values.
type meaning struct {
	from        types.Type
	decode      decoder
	isUnordered bool // the values are in another order than the file's bounds
}

// Sizes of values.
const (
	int96Size   = 12
	float16Size = 2
	uuidSize    = 16
)

// physicalSize is a leaf's size, unless it is of a fixed length that the schema gives.
func physicalSize(physical spec.Type) int {
	switch physical {
	case spec.Boolean:
		return 1
	case spec.Int32, spec.Float:
		return 4
	case spec.Int64, spec.Double:
		return 8
	case spec.Int96:
		return int96Size
	default:
		return 0
	}
}

// unsigned64 is the type that holds every unsigned integer of 64 bits.
var unsigned64 = types.Decimal(20, 0)

// newLeaf picks the type and the decoder of a scalar. An annotation that does not suit the physical type is ignored.
func newLeaf(e element) *leaf {
	l := &leaf{physical: e.physical, size: physicalSize(e.physical), meaning: e.meaning(), isInstant: !e.isLocalTime}
	if e.physical == spec.FixedLenByteArray {
		l.size = e.size
	}
	isInteger := e.physical == spec.Int32 || e.physical == spec.Int64
	l.isUnsigned = isInteger && e.annotation >= deprecated.Uint8 && e.annotation <= deprecated.Uint64
	l.isOrdered = e.annotation != unknownType && e.annotation != deprecated.Interval
	l.hasSignedOrder = e.physical < spec.ByteArray && !l.isUnsigned
	return l
}

// signedMeaning is that of an INT32 or an INT64 without an annotation.
func (l *leaf) signedMeaning() meaning {
	return element{physical: l.physical, annotation: absent}.meaning()
}

func (e element) isDecimal() bool {
	return e.annotation == deprecated.Decimal && e.precision > 0 && e.scale >= 0 && e.scale <= e.precision
}

func (e element) decimal() types.Type { return types.Decimal(e.precision, e.scale) }

func (e element) meaning() (m meaning) {
	switch {
	case e.annotation == nullType:
		m.from = types.Void // its values are never read
	case e.physical == spec.Boolean:
		m.from, m.decode = types.Boolean, decodeBools
	case e.physical == spec.Int32:
		m.from, m.decode = e.int32Meaning()
	case e.physical == spec.Int64:
		m.from, m.decode = e.int64Meaning()
	case e.physical == spec.Int96:
		m.from, m.decode = types.Timestamp, decodeInt96s
	case e.physical == spec.Float:
		m.from, m.decode = types.Float, decodeNumbers[float32, float64]
	case e.physical == spec.Double:
		m.from, m.decode = types.Double, decodeVerbatim
	default:
		m.from, m.decode = e.bytesMeaning()
	}
	return m
}

func (e element) int32Meaning() (types.Type, decoder) {
	signed := decodeNumbers[int32, int64]
	switch {
	case e.annotation == deprecated.Uint32:
		return types.BigInt, decodeNumbers[uint32, int64]
	case e.annotation == deprecated.Int8:
		return types.TinyInt, signed
	case e.annotation == deprecated.Int16 || e.annotation == deprecated.Uint8:
		return types.SmallInt, signed
	case e.annotation == deprecated.Date:
		return types.Date, signed
	case e.isDecimal() && e.precision <= types.MaxNarrowPrecision:
		return e.decimal(), signed
	default:
		return types.Int, signed
	}
}

func (e element) int64Meaning() (types.Type, decoder) {
	switch {
	case e.annotation == deprecated.Uint64:
		return unsigned64, decodeUint64s
	case e.annotation == deprecated.TimestampMillis:
		return types.Timestamp, timestampDecoder(millisPerSecond)
	case e.annotation == deprecated.TimestampMicros:
		return types.Timestamp, timestampDecoder(microsPerSecond)
	case e.annotation == timestampNanos:
		return types.Timestamp, timestampDecoder(nanosPerSecond)
	case e.isDecimal() && e.precision <= types.MaxPrecision:
		return e.decimal(), decodeVerbatim
	default:
		return types.BigInt, decodeVerbatim
	}
}

func (e element) bytesMeaning() (types.Type, decoder) {
	isFixed := e.physical == spec.FixedLenByteArray
	switch {
	case e.isDecimal() && e.precision <= types.MaxPrecision:
		return e.decimal(), decodeDecimals
	case e.isDecimal():
		return types.Double, hugeDecimalDecoder(e.scale)
	case e.annotation == float16Type && isFixed && e.size == float16Size:
		return types.Float, decodeFloat16s
	case e.annotation == uuidType && isFixed && e.size == uuidSize:
		return types.String, decodeUUIDs
	case e.annotation == deprecated.UTF8 || e.annotation == deprecated.Enum || e.annotation == deprecated.Json:
		return types.String, decodeStrings
	default:
		return types.Binary, decodeStrings
	}
}

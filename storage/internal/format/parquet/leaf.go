package parquet

import (
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/data/types"
)

// leaf is how a scalar field is stored.
type leaf struct {
	index    int // of its chunk in each row group
	physical spec.Type
	size     int // of a value in bytes, 1 for a BOOLEAN, or 0 if it varies
	decode   decoder
	// ordered is set if the file's bounds follow the order of the decoded values, and signed if deprecated bounds do too.
	ordered, signed bool
	nans            nanHabit
}

// nanHabit is what a writer does with the bounds of values among which there is a NaN.
type nanHabit uint8

const (
	spoilsBounds nanHabit = iota // as comparisons with a NaN do, unless care is taken
	leavesNaNsOut
	givesNoBounds
)

func nanHabitOf(writer string) nanHabit {
	startsWith := func(prefix string) bool { return strings.HasPrefix(writer, prefix) }
	switch {
	case writer == createdBy, startsWith("DuckDB version v2."):
		return givesNoBounds
	case startsWith("parquet-mr"), startsWith("parquet-cpp-arrow"), startsWith("parquet-rs"):
		return leavesNaNsOut
	default:
		return spoilsBounds
	}
}

var physicalSizes = [...]int{spec.Boolean: 1, spec.Int32: 4, spec.Int64: 8, spec.Int96: 12, spec.Float: 4, spec.Double: 8, 7: 0}

// newLeaf picks the type and the decoder of a scalar. An annotation that does not suit the physical type is ignored.
func newLeaf(e element) (*leaf, types.Type) {
	l := &leaf{physical: e.physical, size: physicalSizes[e.physical], ordered: e.annotation != unknownType}
	l.signed = e.physical < spec.ByteArray && (e.annotation < deprecated.Uint8 || e.annotation > deprecated.Uint64)
	var natural types.Type
	switch e.physical {
	case spec.Boolean:
		natural, l.decode = types.Boolean, decodeBools
	case spec.Int32:
		natural, l.decode = int32Meaning(e)
	case spec.Int64:
		natural, l.decode = int64Meaning(e)
	case spec.Int96:
		natural, l.decode = types.Timestamp, decodeInt96s
	case spec.Float:
		natural, l.decode = types.Float, decodeNumbers[float32, float64]
	case spec.Double:
		natural, l.decode = types.Double, decodeVerbatim
	case spec.FixedLenByteArray:
		l.size = e.size
		fallthrough
	default:
		natural, l.decode = bytesMeaning(e, l.size)
		l.ordered = l.ordered && e.annotation != deprecated.Interval
	}
	if e.annotation == nullType {
		natural, l.decode = types.Void, decodeNothing
	}
	return l, natural
}

func (e element) isDecimal() bool {
	return e.annotation == deprecated.Decimal && e.precision > 0 && e.scale >= 0 && e.scale <= e.precision
}

func (e element) decimal() types.Type { return types.Decimal(e.precision, e.scale) }

func int32Meaning(e element) (types.Type, decoder) {
	natural := types.Int
	switch {
	case e.annotation == deprecated.Uint32:
		return types.BigInt, decodeNumbers[uint32, int64]
	case e.annotation == deprecated.Int8:
		natural = types.TinyInt
	case e.annotation == deprecated.Int16 || e.annotation == deprecated.Uint8:
		natural = types.SmallInt
	case e.annotation == deprecated.Date:
		natural = types.Date
	case e.isDecimal() && e.precision <= types.MaxNarrowPrecision:
		natural = e.decimal()
	}
	return natural, decodeNumbers[int32, int64]
}

func int64Meaning(e element) (types.Type, decoder) {
	switch {
	case e.annotation == deprecated.Uint64:
		return types.Decimal(20, 0), decodeUint64s
	case e.annotation == deprecated.TimestampMillis:
		return types.Timestamp, timestampDecoder(1e3)
	case e.annotation == deprecated.TimestampMicros:
		return types.Timestamp, timestampDecoder(1e6)
	case e.annotation == timestampNanos:
		return types.Timestamp, timestampDecoder(1e9)
	case e.isDecimal() && e.precision <= types.MaxPrecision:
		return e.decimal(), decodeVerbatim
	default:
		return types.BigInt, decodeVerbatim
	}
}

func bytesMeaning(e element, size int) (types.Type, decoder) {
	switch {
	case e.isDecimal() && e.precision <= types.MaxPrecision:
		return e.decimal(), decodeDecimals
	case e.isDecimal():
		return types.Double, hugeDecimalDecoder(e.scale)
	case e.annotation == float16Type && size == 2:
		return types.Float, decodeFloat16s
	case e.annotation == uuidType && size == 16:
		return types.String, decodeUUIDs
	case e.annotation == deprecated.UTF8 || e.annotation == deprecated.Enum || e.annotation == deprecated.Json:
		return types.String, decodeStrings
	default:
		return types.Binary, decodeStrings
	}
}

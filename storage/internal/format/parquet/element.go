package parquet

import (
	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/thrift"
)

// element is a node of the schema as the file lists it.
type element struct {
	name             string
	id               int       // that a table format gave it
	physical         spec.Type // absent for a group
	size             int       // of a FIXED_LEN_BYTE_ARRAY
	repetition       spec.FieldRepetitionType
	children         int
	annotation       deprecated.ConvertedType // a logical type is translated to this, or to one of the constants below
	precision, scale int
	isLocalTime      bool // a timestamp that is not adjusted to UTC
}

// The logical types that have no converted type.
const (
	timestampNanos deprecated.ConvertedType = 100 + iota
	nullType
	uuidType
	float16Type
	unknownType
)

// The fields of a SchemaElement.
const (
	elementType = iota + 1
	elementTypeLength
	elementRepetition
	elementName
	elementChildren
	elementConvertedType
	elementScale
	elementPrecision
	elementFieldID
	elementLogicalType
)

func parseElement(r *thrift.Reader) element {
	e := element{id: meta.NoID, physical: absent, annotation: absent}
	for id := range r.Fields() {
		switch id {
		case elementType:
			e.physical = spec.Type(r.Int())
		case elementTypeLength:
			e.size = int(r.Int())
		case elementRepetition:
			e.repetition = spec.FieldRepetitionType(r.Int())
		case elementName:
			e.name = string(r.Bytes())
		case elementChildren:
			e.children = int(r.Int())
		case elementConvertedType:
			e.annotation = deprecated.ConvertedType(r.Int())
		case elementScale:
			e.scale = int(r.Int())
		case elementPrecision:
			e.precision = int(r.Int())
		case elementFieldID:
			e.id = int(r.Int())
		case elementLogicalType:
			for member := range r.Fields() {
				e.parseLogicalType(r, member)
			}
		}
	}
	return e
}

// The members of a LogicalType.
const (
	logicalString = iota + 1
	logicalMap
	logicalList
	logicalEnum
	logicalDecimal
	logicalDate
	logicalTime
	logicalTimestamp
	_
	logicalInteger
	logicalNull
	logicalJSON
	logicalBSON
	logicalUUID
	logicalFloat16
)

// simpleLogicalTypes translates those whose fields do not matter here.
var simpleLogicalTypes = [...]deprecated.ConvertedType{
	logicalString: deprecated.UTF8, logicalMap: deprecated.Map, logicalList: deprecated.List, logicalEnum: deprecated.Enum,
	logicalDate: deprecated.Date, logicalTime: deprecated.TimeMicros, logicalNull: nullType, logicalJSON: deprecated.Json,
	logicalBSON: deprecated.Bson, logicalUUID: uuidType, logicalFloat16: float16Type,
}

func (e *element) parseLogicalType(r *thrift.Reader, member int) {
	switch member {
	case logicalDecimal:
		e.parseDecimalType(r)
	case logicalTimestamp:
		e.parseTimestampType(r)
	case logicalInteger:
		e.parseIntegerType(r)
	case logicalString, logicalMap, logicalList, logicalEnum, logicalDate, logicalTime, logicalNull,
		logicalJSON, logicalBSON, logicalUUID, logicalFloat16:
		e.annotation = simpleLogicalTypes[member]
	default:
		if e.annotation == absent {
			e.annotation = unknownType
		}
	}
}

func (e *element) parseDecimalType(r *thrift.Reader) {
	const scaleField, precisionField = 1, 2
	e.annotation = deprecated.Decimal
	for id := range r.Fields() {
		switch id {
		case scaleField:
			e.scale = int(r.Int())
		case precisionField:
			e.precision = int(r.Int())
		}
	}
}

func (e *element) parseTimestampType(r *thrift.Reader) {
	const isAdjustedField, unitField = 1, 2
	e.annotation = unknownType
	for id := range r.Fields() {
		switch id {
		case isAdjustedField:
			e.isLocalTime = !r.Bool()
		case unitField:
			e.annotation = timestampAnnotation(r.Member())
		}
	}
}

func timestampAnnotation(unit int) deprecated.ConvertedType {
	const millis, micros, nanos = 1, 2, 3
	switch unit {
	case millis:
		return deprecated.TimestampMillis
	case micros:
		return deprecated.TimestampMicros
	case nanos:
		return timestampNanos
	default:
		return unknownType
	}
}

func (e *element) parseIntegerType(r *thrift.Reader) {
	const bitWidthField, isSignedField = 1, 2
	var bits int64
	e.annotation = deprecated.Uint8
	for id := range r.Fields() {
		switch {
		case id == bitWidthField:
			bits = r.Int()
		case id == isSignedField && r.Bool():
			e.annotation = deprecated.Int8
		}
	}
	// The annotations of either sign follow each other by width.
	for width := int64(8); width < min(bits, 64); width *= 2 {
		e.annotation++
	}
}

package parquet

import (
	"strings"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/compress/brotli"
	"github.com/parquet-go/parquet-go/compress/gzip"
	"github.com/parquet-go/parquet-go/compress/lz4"
	"github.com/parquet-go/parquet-go/compress/snappy"
	"github.com/parquet-go/parquet-go/compress/uncompressed"
	"github.com/parquet-go/parquet-go/compress/zstd"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// Layout is the schema and codec that the files of one write share.
type Layout struct {
	schema  []spec.SchemaElement
	columns int
	leaves  []leafLayout
	codec   compress.Codec
}

// leafLayout is how a scalar is written.
type leafLayout struct {
	path     []string
	levels   levels
	physical spec.Type
	size     int // as in leaf
}

// NewLayout checks that columns can be stored, with the codec that the table property parquet.compression names.
func NewLayout(columns []meta.Column, compression string) (*Layout, error) {
	codec, err := codecNamed(compression)
	if err != nil {
		return nil, err
	}
	l := &Layout{columns: len(columns), codec: codec}
	l.schema = []spec.SchemaElement{{Name: "hive_schema", NumChildren: thrift.New(int32(len(columns)))}}
	for _, column := range columns {
		if !l.add(nil, levels{}, types.Field{Name: column.Name, Type: column.Type}, spec.Optional) {
			return nil, diag.Errorf("column %s is of type %s, which Parquet cannot store", column.Name, column.Type).
				Hint("CAST it to another type")
		}
	}
	return l, nil
}

func codecNamed(name string) (compress.Codec, error) {
	switch strings.ToUpper(name) {
	case "", "SNAPPY":
		return &quickSnappy{}, nil
	case "UNCOMPRESSED", "NONE":
		return &uncompressed.Codec{}, nil
	case "GZIP":
		return &gzip.Codec{Level: gzip.DefaultCompression}, nil
	case "ZSTD":
		return &zstd.Codec{}, nil
	case "LZ4", "LZ4_RAW":
		return &lz4.Codec{Level: lz4.Fastest}, nil
	case "BROTLI":
		return &brotli.Codec{Quality: 1}, nil
	default:
		return nil, diag.Errorf("parquet.compression cannot be %s", name).Hint("use SNAPPY, ZSTD, GZIP, LZ4, BROTLI or UNCOMPRESSED")
	}
}

// quickSnappy searches less hard for repeats than the library's codec does.
type quickSnappy struct{ snappy.Codec }

func (*quickSnappy) Encode(dst, src []byte) ([]byte, error) { return s2.EncodeSnappy(dst, src), nil }

// add appends the elements of f to the schema, and reports whether its type has any.
func (l *Layout) add(path []string, at levels, f types.Field, repetition spec.FieldRepetitionType) bool {
	e := spec.SchemaElement{Name: f.Name, RepetitionType: thrift.New(repetition)}
	path, at = append(path[:len(path):len(path)], f.Name), at.below(repetition)
	members := f.Type.Fields()
	switch f.Type.Kind {
	case types.KindArray:
		annotate(&e, deprecated.List, &spec.ListType{})
		path, at = l.addRepeated(e, "list", len(members), path, at)
	case types.KindMap:
		annotate(&e, deprecated.Map, &spec.MapType{})
		path, at = l.addRepeated(e, "key_value", len(members), path, at)
	case types.KindStruct:
		e.NumChildren = thrift.New(int32(len(members)))
		l.schema = append(l.schema, e)
	default:
		physical, size := describeScalar(&e, f.Type)
		e.Type = thrift.New(physical)
		l.schema, l.leaves = append(l.schema, e), append(l.leaves, leafLayout{path, at, physical, size})
		return physical != absent && len(path) < maxNesting
	}
	for i, member := range members {
		if repetition = spec.Optional; f.Type.Kind == types.KindMap && i == 0 {
			repetition = spec.Required
		}
		if !l.add(path, at, member, repetition) {
			return false
		}
	}
	return len(members) > 0
}

func (l *Layout) addRepeated(parent spec.SchemaElement, name string, members int, path []string, at levels) ([]string, levels) {
	parent.NumChildren = thrift.New(int32(1))
	repeated := spec.SchemaElement{Name: name, RepetitionType: thrift.New(spec.Repeated), NumChildren: thrift.New(int32(members))}
	l.schema = append(l.schema, parent, repeated)
	return append(path, name), at.below(spec.Repeated)
}

func annotate(e *spec.SchemaElement, converted deprecated.ConvertedType, logical spec.LogicalTypeValue) {
	e.ConvertedType, e.LogicalType.Value = thrift.New(converted), logical
}

// describeScalar annotates e, and returns the physical type, which is absent if there is none, and its size.
func describeScalar(e *spec.SchemaElement, t types.Type) (physical spec.Type, size int) {
	switch physical = spec.Int32; t.Kind {
	case types.KindVoid:
		e.LogicalType.Value = &spec.NullType{}
	case types.KindBoolean:
		physical = spec.Boolean
	case types.KindTinyInt:
		annotate(e, deprecated.Int8, &spec.IntType{BitWidth: 8, IsSigned: true})
	case types.KindSmallInt:
		annotate(e, deprecated.Int16, &spec.IntType{BitWidth: 16, IsSigned: true})
	case types.KindInt:
	case types.KindBigInt:
		physical = spec.Int64
	case types.KindFloat:
		physical = spec.Float
	case types.KindDouble:
		physical = spec.Double
	case types.KindDate:
		annotate(e, deprecated.Date, &spec.DateType{})
	case types.KindTimestamp: // Hive's choice, and the only one that holds both nanoseconds and every year
		physical = spec.Int96
	case types.KindString, types.KindVarchar, types.KindChar:
		annotate(e, deprecated.UTF8, &spec.StringType{})
		physical = spec.ByteArray
	case types.KindBinary:
		physical = spec.ByteArray
	case types.KindDecimal:
		return describeDecimal(e, int32(t.Precision), int32(t.Scale))
	default:
		return absent, 0
	}
	return physical, physicalSizes[physical]
}

func describeDecimal(e *spec.SchemaElement, precision, scale int32) (physical spec.Type, size int) {
	annotate(e, deprecated.Decimal, &spec.DecimalType{Precision: precision, Scale: scale})
	e.Precision, e.Scale = thrift.New(precision), thrift.New(scale)
	switch {
	case precision <= 9:
		return spec.Int32, 4
	case precision <= types.MaxNarrowPrecision:
		return spec.Int64, 8
	default:
		e.TypeLength = thrift.New(int32(16))
		return spec.FixedLenByteArray, 16
	}
}

package vec

import (
	"fmt"
	"math"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/decimal128"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/minihive/minihive/internal/data/types"
)

// Schema gives columns the Arrow types that [Batch.Export] writes. Each field's metadata has its Hive type.
func Schema(columns []types.Field) *arrow.Schema {
	fields := arrowFields(columns)
	for i, column := range columns {
		fields[i].Metadata = arrow.NewMetadata([]string{"hive.type"}, []string{column.Type.String()})
	}
	return arrow.NewSchema(fields, nil)
}

func arrowFields(columns []types.Field) []arrow.Field {
	fields := make([]arrow.Field, len(columns))
	for i, column := range columns {
		fields[i] = arrow.Field{Name: column.Name, Type: arrowType(column.Type), Nullable: true}
	}
	return fields
}

func arrowType(t types.Type) arrow.DataType {
	switch t.Kind {
	case types.KindVoid:
		return arrow.Null
	case types.KindBoolean:
		return arrow.FixedWidthTypes.Boolean
	case types.KindTinyInt:
		return arrow.PrimitiveTypes.Int8
	case types.KindSmallInt:
		return arrow.PrimitiveTypes.Int16
	case types.KindInt:
		return arrow.PrimitiveTypes.Int32
	case types.KindBigInt:
		return arrow.PrimitiveTypes.Int64
	case types.KindDecimal:
		return &arrow.Decimal128Type{Precision: int32(t.Precision), Scale: int32(t.Scale)}
	case types.KindFloat:
		return arrow.PrimitiveTypes.Float32
	case types.KindDouble:
		return arrow.PrimitiveTypes.Float64
	case types.KindBinary:
		return arrow.BinaryTypes.Binary
	case types.KindDate:
		return arrow.FixedWidthTypes.Date32
	case types.KindTimestamp: // nanoseconds would not reach 9999-12-31, which history tables are full of
		return &arrow.TimestampType{Unit: arrow.Microsecond}
	case types.KindInstant:
		return &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"}
	case types.KindYearMonth:
		return arrow.FixedWidthTypes.MonthInterval
	case types.KindDayTime:
		return arrow.FixedWidthTypes.Duration_us
	case types.KindArray:
		return arrow.ListOf(arrowType(t.Element()))
	case types.KindMap:
		return arrow.MapOf(arrowType(t.Key()), arrowType(t.Element()))
	case types.KindStruct, types.KindUnion:
		return arrow.StructOf(arrowFields(t.Fields())...)
	default:
		return arrow.BinaryTypes.String
	}
}

// Export copies b into a record of the given [Schema].
func (b *Batch) Export(schema *arrow.Schema) (arrow.Record, error) {
	builder := array.NewRecordBuilder(memory.DefaultAllocator, schema)
	defer builder.Release()
	for i, v := range b.Cols {
		if err := v.export(builder.Field(i), 0, b.Len); err != nil {
			return nil, fmt.Errorf("column %s: %w", schema.Field(i).Name, err)
		}
	}
	return builder.NewRecord(), nil
}

// export appends the rows from `from` up to `to`.
func (v *Vector) export(builder array.Builder, from, to int) error {
	put := v.exporter(builder)
	builder.Reserve(to - from)
	for row := from; row < to; row++ {
		if v.IsNull(row) || v.Type == types.Void {
			builder.AppendNull()
			continue
		}
		if err := put(row); err != nil {
			return err
		}
	}
	return nil
}

func converting[From, To int8 | int16 | ~int32 | int64 | float32 | float64](values []From, put func(To)) func(int) error {
	return func(row int) error {
		put(To(values[row]))
		return nil
	}
}

func (v *Vector) exporter(builder array.Builder) func(row int) error {
	switch b := builder.(type) {
	case *array.Int8Builder:
		return converting(v.Int64s(), b.Append)
	case *array.Int16Builder:
		return converting(v.Int64s(), b.Append)
	case *array.Int32Builder:
		return converting(v.Int64s(), b.Append)
	case *array.Int64Builder:
		return converting(v.Int64s(), b.Append)
	case *array.Date32Builder:
		return converting(v.Int64s(), b.Append)
	case *array.MonthIntervalBuilder:
		return converting(v.Int64s(), b.Append)
	case *array.Float32Builder:
		return converting(v.Float64s(), b.Append)
	case *array.Float64Builder:
		return converting(v.Float64s(), b.Append)
	case *array.TimestampBuilder:
		return inMicroseconds(v, b.Append)
	case *array.DurationBuilder:
		return inMicroseconds(v, b.Append)
	}
	return func(row int) error { return v.exportRow(builder, row) }
}

func inMicroseconds[T ~int64](v *Vector, put func(T)) func(int) error {
	const (
		perSecond = 1_000_000
		nanosEach = 1000
	)
	values := v.Int128s()
	return func(row int) error {
		seconds := values[row].Hi
		nanos := int64(values[row].Lo)
		if nanos%nanosEach != 0 || max(seconds, -seconds) >= math.MaxInt64/perSecond {
			return fmt.Errorf("%s does not fit Arrow's microseconds; cast it to STRING", types.Text(v.Type, v.Value(row)))
		}
		put(T(seconds*perSecond + nanos/nanosEach))
		return nil
	}
}

func (v *Vector) exportRow(builder array.Builder, row int) error {
	var children []array.Builder
	switch b := builder.(type) {
	case *array.BooleanBuilder:
		b.Append(v.Bools()[row])
	case *array.Decimal128Builder:
		number := v.Value(row).Num
		b.Append(decimal128.New(number.Hi, number.Lo))
	case *array.BinaryBuilder:
		text := v.Strings()
		b.Append(text.At(row))
	case *array.StringBuilder:
		if v.Type.Kind == types.KindChar {
			b.Append(types.Text(v.Type, v.Value(row)))
		} else {
			text := v.Strings()
			b.BinaryBuilder.Append(text.At(row))
		}
	case *array.ListBuilder:
		b.Append(true)
		children = append(children, b.ValueBuilder())
	case *array.MapBuilder:
		b.Append(true)
		children = append(children, b.KeyBuilder(), b.ItemBuilder())
	case *array.StructBuilder:
		b.Append(true)
		for i := range b.NumField() {
			children = append(children, b.FieldBuilder(i))
		}
	}
	for i, child := range children {
		span := v.span(row)
		if err := v.children[i].export(child, int(span.Off), int(span.Off+span.Len)); err != nil {
			return err
		}
	}
	return nil
}

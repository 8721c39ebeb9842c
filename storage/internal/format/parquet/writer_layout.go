package parquet

import (
	"math"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// layout is the schema and the options that the files of one write share.
type layout struct {
	writeOptions
	schema []spec.SchemaElement
	leaves []leafLayout
	// firstLeaves has the place in leaves where each column starts, and then their number.
	firstLeaves []int
}

// leafLayout is how a scalar is written.
type leafLayout struct {
	place
	physical spec.Type
	size     int // as in leaf
	// falsePositives is the share of absent values that its Bloom filter lets through, or 0 if it has none.
	falsePositives float64
}

// place is where a node lies in the schema.
type place struct {
	path   []string
	levels levels
}

func (p place) below(name string, repetition spec.FieldRepetitionType) place {
	return place{append(slices.Clip(p.path), name), p.levels.below(repetition)}
}

func (p place) name() string { return strings.Join(p.path, ".") }

// newLayout checks that a table can be stored.
func (f *Format) newLayout(table *meta.Table) (*layout, error) {
	options, err := f.writeOptionsOf(table)
	if err != nil {
		return nil, err
	}
	l := &layout{writeOptions: options, firstLeaves: []int{0}}
	l.schema = []spec.SchemaElement{{Name: "hive_schema", NumChildren: thrift.New(int32(len(table.Columns)))}}
	for _, column := range table.Columns {
		if !l.add(place{}, types.Field{Name: column.Name, Type: column.Type}, spec.Optional) {
			return nil, diag.Errorf("column %s is of type %s, which Parquet cannot store", column.Name, column.Type).
				Hint("CAST it to another type")
		}
		l.firstLeaves = append(l.firstLeaves, len(l.leaves))
	}
	return l, l.chooseBloomFilters()
}

func (l *layout) columns() int { return len(l.firstLeaves) - 1 }

// add appends the elements of f to the schema, and reports whether its type has any.
func (l *layout) add(parent place, f types.Field, repetition spec.FieldRepetitionType) bool {
	e := spec.SchemaElement{Name: f.Name, RepetitionType: thrift.New(repetition)}
	at := parent.below(f.Name, repetition)
	members := f.Type.Fields()
	switch f.Type.Kind {
	case types.KindArray:
		annotate(&e, deprecated.List, &spec.ListType{})
		return l.addMembers(l.addRepeated(e, at, "list", len(members)), f.Type)
	case types.KindMap:
		annotate(&e, deprecated.Map, &spec.MapType{})
		return l.addMembers(l.addRepeated(e, at, "key_value", len(members)), f.Type)
	case types.KindStruct:
		e.NumChildren = thrift.New(int32(len(members)))
		l.schema = append(l.schema, e)
		return l.addMembers(at, f.Type)
	}
	physical := l.describeScalar(&e, f.Type)
	e.Type = thrift.New(physical)
	added := leafLayout{place: at, physical: physical, size: physicalSize(physical)}
	if physical == spec.FixedLenByteArray {
		added.size = decimalSize(int(f.Type.Precision))
		e.TypeLength = thrift.New(int32(added.size))
	}
	l.schema = append(l.schema, e)
	l.leaves = append(l.leaves, added)
	return physical != absent && len(at.path) < maxNesting
}

func (l *layout) addMembers(parent place, t types.Type) bool {
	for i, member := range t.Fields() {
		repetition := spec.Optional
		if isMapKey(t, i) {
			repetition = spec.Required
		}
		if !l.add(parent, member, repetition) {
			return false
		}
	}
	return len(t.Fields()) > 0
}

func isMapKey(t types.Type, child int) bool { return t.Kind == types.KindMap && child == 0 }

// addRepeated adds a list or a map, and its repeated node, whose place it returns.
func (l *layout) addRepeated(parent spec.SchemaElement, at place, name string, members int) place {
	parent.NumChildren = thrift.New(int32(1))
	repeated := spec.SchemaElement{Name: name, RepetitionType: thrift.New(spec.Repeated), NumChildren: thrift.New(int32(members))}
	l.schema = append(l.schema, parent, repeated)
	return at.below(name, spec.Repeated)
}

func annotate(e *spec.SchemaElement, converted deprecated.ConvertedType, logical spec.LogicalTypeValue) {
	e.ConvertedType = thrift.New(converted)
	e.LogicalType.Value = logical
}

// describeScalar annotates e, and returns the physical type, which is absent if there is none.
func (l *layout) describeScalar(e *spec.SchemaElement, t types.Type) spec.Type {
	switch t.Kind {
	case types.KindVoid:
		e.LogicalType.Value = &spec.NullType{}
		return spec.Int32
	case types.KindBoolean:
		return spec.Boolean
	case types.KindTinyInt:
		annotate(e, deprecated.Int8, &spec.IntType{BitWidth: 8, IsSigned: true})
		return spec.Int32
	case types.KindSmallInt:
		annotate(e, deprecated.Int16, &spec.IntType{BitWidth: 16, IsSigned: true})
		return spec.Int32
	case types.KindInt:
		return spec.Int32
	case types.KindBigInt:
		return spec.Int64
	case types.KindFloat:
		return spec.Float
	case types.KindDouble:
		return spec.Double
	case types.KindDate:
		annotate(e, deprecated.Date, &spec.DateType{})
		return spec.Int32
	case types.KindTimestamp:
		return l.describeTimestamp(e)
	case types.KindString, types.KindVarchar, types.KindChar:
		annotate(e, deprecated.UTF8, &spec.StringType{})
		return spec.ByteArray
	case types.KindBinary:
		return spec.ByteArray
	case types.KindDecimal:
		precision := int32(t.Precision)
		scale := int32(t.Scale)
		annotate(e, deprecated.Decimal, &spec.DecimalType{Precision: precision, Scale: scale})
		e.Precision = thrift.New(precision)
		e.Scale = thrift.New(scale)
		return spec.FixedLenByteArray // the only form that Hive 2 and 3 read
	default:
		return absent
	}
}

func (l *layout) describeTimestamp(e *spec.SchemaElement) spec.Type {
	local := func(unit spec.TimeUnitValue) *spec.TimestampType {
		return &spec.TimestampType{Unit: spec.TimeUnit{Value: unit}}
	}
	switch l.ticksPerSecond {
	case millisPerSecond:
		annotate(e, deprecated.TimestampMillis, local(&spec.MilliSeconds{}))
	case microsPerSecond:
		annotate(e, deprecated.TimestampMicros, local(&spec.MicroSeconds{}))
	case nanosPerSecond:
		e.LogicalType.Value = local(&spec.NanoSeconds{})
	default: // Hive's choice, and the only one that holds both nanoseconds and every year
		return spec.Int96
	}
	return spec.Int64
}

// decimalSize is the fewest bytes that hold so many digits and a sign.
func decimalSize(precision int) int {
	bits := float64(precision)*math.Log2(10) + 1
	return int(math.Ceil(bits / 8))
}

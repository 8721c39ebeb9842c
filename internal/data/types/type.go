// Package types holds Hive's types and values, the rules that coerce them, and their text forms.
package types

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Kind is a type without its parameters.
type Kind uint8

// Hive's kinds. The numeric ones are in the order in which they widen.
const (
	KindVoid Kind = iota
	KindBoolean
	KindTinyInt
	KindSmallInt
	KindInt
	KindBigInt
	KindDecimal
	KindFloat
	KindDouble
	KindString
	KindVarchar
	KindChar
	KindBinary
	KindDate
	KindTimestamp
	KindInstant
	KindYearMonth
	KindDayTime
	KindArray
	KindMap
	KindStruct
	KindUnion
)

var kindNames = [...]string{
	"void", "boolean", "tinyint", "smallint", "int", "bigint", "decimal", "float", "double", "string", "varchar", "char",
	"binary", "date", "timestamp", "timestamp with local time zone", "interval_year_month", "interval_day_time",
	"array", "map", "struct", "uniontype",
}

func (k Kind) String() string { return kindNames[k] }

// Limits of DECIMAL.
const (
	MaxPrecision       = 38
	MaxNarrowPrecision = 18 // the most digits that always fit an int64
)

// Type is a Hive type. Equal types compare equal with ==, nested ones too.
type Type struct {
	Kind             Kind
	Precision, Scale uint8 // of a DECIMAL
	Length           int32 // of a CHAR or VARCHAR, in characters; an instant has the number of its Zone here
	nested           *[]Field
}

// Field is a named member of a struct, or a named column.
type Field struct {
	Name string
	Type Type
}

// The types that take no parameters. Void is the type of a bare NULL.
var (
	Void      = Type{Kind: KindVoid}
	Boolean   = Type{Kind: KindBoolean}
	TinyInt   = Type{Kind: KindTinyInt}
	SmallInt  = Type{Kind: KindSmallInt}
	Int       = Type{Kind: KindInt}
	BigInt    = Type{Kind: KindBigInt}
	Float     = Type{Kind: KindFloat}
	Double    = Type{Kind: KindDouble}
	String    = Type{Kind: KindString}
	Binary    = Type{Kind: KindBinary}
	Date      = Type{Kind: KindDate}
	Timestamp = Type{Kind: KindTimestamp}
	YearMonth = Type{Kind: KindYearMonth}
	DayTime   = Type{Kind: KindDayTime}
)

// Decimal is DECIMAL(precision, scale).
func Decimal(precision, scale int) Type {
	return Type{Kind: KindDecimal, Precision: uint8(precision), Scale: uint8(scale)}
}

// Varchar is VARCHAR(length).
func Varchar(length int) Type { return Type{Kind: KindVarchar, Length: int32(length)} }

// Char is CHAR(length).
func Char(length int) Type { return Type{Kind: KindChar, Length: int32(length)} }

// Array is ARRAY<element>.
func Array(element Type) Type { return intern(KindArray, []Field{{"element", element}}) }

// Map is MAP<key, value>.
func Map(key, value Type) Type { return intern(KindMap, []Field{{"key", key}, {"value", value}}) }

// Struct is STRUCT<fields>.
func Struct(fields ...Field) Type { return intern(KindStruct, append([]Field(nil), fields...)) }

// MaxAlternatives is how many a union may have. Hive keeps the tag in a signed byte.
const MaxAlternatives = 128

// Union is UNIONTYPE<alternatives>. It is laid out as a struct of the tag and the alternatives, of which all but the
// one that the tag numbers are NULL.
func Union(alternatives ...Type) Type {
	fields := []Field{{"tag", TinyInt}}
	for tag, alternative := range alternatives {
		fields = append(fields, Field{"tag_" + strconv.Itoa(tag), alternative})
	}
	return intern(KindUnion, fields)
}

// Alternatives lists those of a union, by their tags.
func (t Type) Alternatives() []Field { return t.Fields()[1:] }

// Parameters lists the Fields that stand between the angle brackets of the type's name.
func (t Type) Parameters() []Field {
	if t.Kind == KindUnion {
		return t.Alternatives()
	}
	return t.Fields()
}

// WithFields is a nested type of the same kind that holds other types.
func (t Type) WithFields(fields []Field) Type { return intern(t.Kind, slices.Clone(fields)) }

// Contains reports whether t, or anything that it holds, is of a kind.
func (t Type) Contains(kind Kind) bool {
	return t.Kind == kind || slices.ContainsFunc(t.Fields(), func(field Field) bool { return field.Type.Contains(kind) })
}

var interned sync.Map

// intern gives equal nested types one address, which is what makes == work on them.
func intern(kind Kind, fields []Field) Type {
	var key strings.Builder
	for _, field := range fields {
		t := field.Type
		fmt.Fprintf(&key, "%q %d %d %d %d %p,", field.Name, t.Kind, t.Precision, t.Scale, t.Length, t.nested)
	}
	shared, _ := interned.LoadOrStore(key.String(), &fields)
	return Type{Kind: kind, nested: shared.(*[]Field)}
}

// Fields lists what a nested type holds: an array's element, a map's key and value, a struct's members,
// or a union's tag and alternatives.
func (t Type) Fields() []Field {
	if t.nested == nil {
		return nil
	}
	return *t.nested
}

// MemberIndex finds a struct's member by its name in any case, or returns -1.
func (t Type) MemberIndex(name string) int {
	return slices.IndexFunc(t.Fields(), func(field Field) bool { return strings.EqualFold(field.Name, name) })
}

// Element is the type of an array's elements or of a map's values.
func (t Type) Element() Type { return (*t.nested)[len(*t.nested)-1].Type }

// Key is the type of a map's keys.
func (t Type) Key() Type { return (*t.nested)[0].Type }

// IsInteger reports whether t is TINYINT, SMALLINT, INT or BIGINT.
func (t Type) IsInteger() bool { return t.Kind >= KindTinyInt && t.Kind <= KindBigInt }

// IsFloating reports whether t is FLOAT or DOUBLE.
func (t Type) IsFloating() bool { return t.Kind == KindFloat || t.Kind == KindDouble }

// IsNumeric reports whether t is an integer, decimal or floating-point type.
func (t Type) IsNumeric() bool { return t.Kind >= KindTinyInt && t.Kind <= KindDouble }

// IsText reports whether t is STRING, VARCHAR or CHAR.
func (t Type) IsText() bool { return t.Kind >= KindString && t.Kind <= KindChar }

// IsNested reports whether t is an array, a map, a struct or a union.
func (t Type) IsNested() bool { return t.Kind >= KindArray }

// String spells t as Hive's DESCRIBE does.
func (t Type) String() string {
	switch t.Kind {
	case KindDecimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case KindChar, KindVarchar:
		return fmt.Sprintf("%s(%d)", t.Kind, t.Length)
	case KindArray, KindMap, KindStruct, KindUnion:
		members := make([]string, len(t.Parameters()))
		for i, field := range t.Parameters() {
			if t.Kind == KindStruct {
				members[i] = field.Name + ":" + field.Type.String()
			} else {
				members[i] = field.Type.String()
			}
		}
		return t.Kind.String() + "<" + strings.Join(members, ",") + ">"
	default:
		return t.Kind.String()
	}
}

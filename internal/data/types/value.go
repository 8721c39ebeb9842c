package types

import (
	"math"
	"slices"
	"strings"
)

// Value is one value, apart from its Type, for literals, bounds and paths that are not hot. The zero Value is NULL.
type Value struct {
	Valid bool
	Num   Int128  // the layouts Bools (0 or 1), Int64s and Int128s
	Float float64 // Float64s
	Str   string  // Views
	Items []Value // an array's elements, the Fields of a struct or a union, or a map's keys and values in turn
}

// Null is the NULL of every type.
var Null Value

// BoolValue makes a BOOLEAN.
func BoolValue(b bool) Value {
	if b {
		return IntValue(1)
	}
	return IntValue(0)
}

// IntValue makes an integer, a DATE, a year-month interval or an unscaled DECIMAL.
func IntValue(n int64) Value { return Value{Valid: true, Num: Widen(n)} }

// WideValue makes a TIMESTAMP, a day-time interval or an unscaled DECIMAL.
func WideValue(n Int128) Value { return Value{Valid: true, Num: n} }

// FloatValue makes a FLOAT or DOUBLE.
func FloatValue(f float64) Value { return Value{Valid: true, Float: f} }

// StringValue makes text or BINARY.
func StringValue(s string) Value { return Value{Valid: true, Str: s} }

// NestedValue makes an array, a map or a struct.
func NestedValue(items ...Value) Value { return Value{Valid: true, Items: items} }

// Bool reports whether v is TRUE.
func (v Value) Bool() bool { return v.Num.Lo != 0 }

// Int returns a value of the layout Int64s.
func (v Value) Int() int64 { return int64(v.Num.Lo) }

// Compare orders two values of Alike types. NULL equals NULL and comes first.
func Compare(a, b Value) int {
	switch {
	case !a.Valid && b.Valid:
		return -1
	case a.Valid && !b.Valid:
		return 1
	case a.Num != b.Num:
		return a.Num.Compare(b.Num)
	case a.Str != b.Str:
		return strings.Compare(a.Str, b.Str)
	case a.Float != b.Float:
		return CompareFloats(a.Float, b.Float)
	default:
		return slices.CompareFunc(a.Items, b.Items, Compare)
	}
}

// CompareFloats is the one order of floating-point values: -0.0 equals 0.0, and NaN equals NaN and comes last.
func CompareFloats(a, b float64) int {
	switch {
	case a < b || !math.IsNaN(a) && math.IsNaN(b):
		return -1
	case a > b || math.IsNaN(a) && !math.IsNaN(b):
		return 1
	default:
		return 0
	}
}

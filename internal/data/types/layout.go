package types

// Layout is how a type's values lie in memory. Few layouts serve all types, so few kernels do.
type Layout uint8

const (
	// Bools holds BOOLEAN, and the all-NULL vectors of VOID.
	Bools Layout = iota
	// Int64s holds every integer type, unscaled DECIMALs of up to 18 digits, DATE as days since
	// 1970-01-01, and year-month intervals as months.
	Int64s
	// Float64s holds DOUBLE, and FLOAT rounded to single precision.
	Float64s
	// Int128s holds wider unscaled DECIMALs. It also holds TIMESTAMP (since 1970, in no zone), instants and day-time
	// intervals, with whole seconds in Hi and 0 to 999,999,999 nanoseconds in Lo, which orders them rightly.
	Int128s
	// Views holds STRING, VARCHAR, BINARY, and CHAR without its padding.
	Views
	// Spans holds ARRAY and MAP as ranges of child vectors.
	Spans
	// Members holds STRUCT and UNIONTYPE as one child vector a field.
	Members
)

// Layout returns how values of t lie in memory.
func (t Type) Layout() Layout {
	switch t.Kind {
	case KindVoid, KindBoolean:
		return Bools
	case KindFloat, KindDouble:
		return Float64s
	case KindDecimal:
		if t.Precision > MaxNarrowPrecision {
			return Int128s
		}
		return Int64s
	case KindTimestamp, KindInstant, KindDayTime:
		return Int128s
	case KindString, KindVarchar, KindChar, KindBinary:
		return Views
	case KindArray, KindMap:
		return Spans
	case KindStruct, KindUnion:
		return Members
	default:
		return Int64s
	}
}

// Alike reports whether equal values of a and b are equal in memory, so that they compare, hash and join with no cast.
func Alike(a, b Type) bool {
	switch {
	case a.IsInteger():
		return b.IsInteger()
	case a.IsFloating():
		return b.IsFloating()
	case a.IsText():
		return b.IsText()
	case a.Kind == KindDecimal:
		return b.Kind == KindDecimal && a.Scale == b.Scale && a.Layout() == b.Layout()
	default:
		return sameShape(a, b, Alike)
	}
}

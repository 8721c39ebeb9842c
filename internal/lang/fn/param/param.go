// Package param describes what a function accepts as an argument, and to what type that is cast.
package param

import "github.com/minihive/minihive/internal/data/types"

// Param is what a function accepts in one place. A bare NULL is accepted everywhere.
type Param struct {
	// Wants completes the sentence "f wants argument 1 to be …".
	Wants   string
	Accepts func(types.Type) bool
	// To is the type to which an argument is cast, unless it is Alike that or Keeps, which may be nil, holds for it.
	To    types.Type
	Keeps func(types.Type) bool
}

// The parameters that convert their argument. As in Hive, text converts to anything, and anything to text.
var (
	String    = Param{Wants: "a string", Accepts: IsPrimitive, To: types.String}
	Int       = Param{Wants: "an integer", Accepts: IsNumberOrText, To: types.Int}
	BigInt    = Param{Wants: "an integer", Accepts: IsNumberOrText, To: types.BigInt}
	Double    = Param{Wants: "a number", Accepts: IsNumberOrText, To: types.Double}
	Date      = Param{Wants: "a date", Accepts: isTemporalOrText, To: types.Date}
	Timestamp = Param{Wants: "a timestamp", Accepts: isTemporalOrText, To: types.Timestamp}
	// Number keeps a number of any type, and reads text as a DOUBLE.
	Number = Param{Wants: "a number", Accepts: IsNumberOrText, To: types.Double, Keeps: types.Type.IsNumeric}
	// Bytes keeps BINARY, and makes a STRING of anything else.
	Bytes = Param{Wants: "a string or binary", Accepts: IsPrimitive, To: types.String, Keeps: OfKind(types.KindBinary)}
	// Temporal is Timestamp without the conversion from text.
	Temporal = Param{Wants: "a date or a timestamp", Accepts: types.Type.IsTemporal, To: types.Timestamp}
)

// The parameters that take their argument as it is.
var (
	Any        = Only("anything", func(types.Type) bool { return true }, types.Void)
	Primitive  = Only("of a primitive type", IsPrimitive, types.Void)
	Boolean    = Exactly("a boolean", types.Boolean)
	AnyInteger = Only("an integer", types.Type.IsInteger, types.Int)
	YearMonth  = Exactly("a year-month interval", types.YearMonth)
	DayTime    = Exactly("a day-time interval", types.DayTime)
	Array      = Exactly("an array", types.Array(types.String))
	Map        = Exactly("a map", types.Map(types.String, types.String))
	Collection = Only("an array or a map", func(t types.Type) bool { return t.Layout() == types.Spans }, types.Array(types.Void))
)

// Only accepts some types and keeps them. A bare NULL becomes ofNull.
func Only(wants string, accepts func(types.Type) bool, ofNull types.Type) Param {
	return Param{Wants: wants, Accepts: accepts, To: ofNull, Keeps: accepts}
}

// Exactly accepts the types of t's kind and keeps them. A bare NULL becomes t.
func Exactly(wants string, t types.Type) Param { return Only(wants, OfKind(t.Kind), t) }

// CastTo accepts whatever converts to t.
func CastTo(t types.Type) Param {
	accepts := func(from types.Type) bool { return types.CanCast(from, t) }
	return Param{Wants: "convertible to " + t.String(), Accepts: accepts, To: t}
}

// OfKind returns a test for one kind of type.
func OfKind(kind types.Kind) func(types.Type) bool {
	return func(t types.Type) bool { return t.Kind == kind }
}

// IsPrimitive reports whether t is not nested.
func IsPrimitive(t types.Type) bool { return !t.IsNested() }

// IsNumberOrText reports whether t can stand for a number.
func IsNumberOrText(t types.Type) bool { return t.IsNumeric() || t.IsText() }

func isTemporalOrText(t types.Type) bool {
	return t.IsTemporal() || t.IsText() || t.Kind == types.KindInstant
}

// NeedsCast reports whether an argument of type t must be cast to p.To.
func (p Param) NeedsCast(t types.Type) bool {
	return !types.Alike(t, p.To) && (p.Keeps == nil || !p.Keeps(t))
}

package fn

import (
	"github.com/minihive/minihive/internal/data/types"
)

// These functions stand for pieces of syntax. They have no name that a statement can call.
var (
	// Interval is INTERVAL (amount) unit. Its second argument is the unit's name.
	Interval = &Function{Name: "interval", Scalar: func(call Call) (*Scalar, error) {
		return takes(param{wants: "a number", accepts: isNumberOrText, to: intervalAmount}, aString).then(bindInterval)(call)
	}}
	// ArrayMember is array.member, for an array of structs. Its second argument is the member's number.
	ArrayMember = &Function{Name: "array_member", Scalar: bindArrayMember}
	// JSONText is a nested value as TRANSFORM sends it to a script.
	JSONText = &Function{Name: "to_json", Scalar: func(call Call) (*Scalar, error) {
		t := call.Args[0].Type
		return call.gives(types.String, eachRow(func(r *row) { r.setBuffer(types.AppendJSON(r.buffer(), t, r.value(0))) }))
	}}
)

// intervalAmount counts billionths of a unit.
var intervalAmount = types.Decimal(21, 9)

func bindInterval(call Call) (*Scalar, error) {
	unit := call.Args[1].Constant.Str
	months := map[string]int64{"year": 12, "month": 1}[unit]
	seconds := map[string]int64{"day": types.SecondsPerDay, "hour": 3600, "minute": 60, "second": 1}[unit]
	result := types.DayTime
	if months > 0 {
		result = types.YearMonth
	}
	return call.gives(result, eachRow(func(r *row) {
		quotient, remainder := r.wide(0).QuoRem(types.Widen(types.NanosPerSecond))
		whole, nanos := int64(quotient.Lo), int64(remainder.Lo)
		switch {
		case nanos != 0 && seconds != 1: // only seconds may have a fraction
			r.setNull()
		case months > 0:
			r.setIntOrNull(whole*months, whole*months == int64(int32(whole*months)))
		default:
			r.setWide(types.Seconds(whole*seconds, nanos))
		}
	}))
}

func bindArrayMember(call Call) (*Scalar, error) {
	member := int(call.Args[1].Constant.Int())
	return call.gives(types.Array(call.Args[0].Type.Element().Fields()[member].Type), eachRow(func(r *row) {
		span, structs := r.span(0), r.args[0].Child(0)
		for i := int(span.Off); i < int(span.Off+span.Len); i++ {
			if r.extend(); structs.IsNull(i) {
				r.out.Child(0).AppendNulls(1)
			} else {
				r.out.Child(0).AppendRow(structs.Child(member), i)
			}
		}
	}))
}

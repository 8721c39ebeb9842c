package types

import "slices"

// IsTemporal reports whether t is DATE or TIMESTAMP.
func (t Type) IsTemporal() bool { return t.Kind == KindDate || t.Kind == KindTimestamp }

// IsInterval reports whether t is one of the two interval types.
func (t Type) IsInterval() bool { return t.Kind == KindYearMonth || t.Kind == KindDayTime }

// Common is the type to which a and b both convert in UNION, CASE, COALESCE and array(), if there is one.
func Common(a, b Type) (Type, bool) {
	low, high := byKind(a, b)
	switch {
	case a == b || low == Void:
		return high, true
	case high.IsNested():
		return unifyNested(a, b, Common)
	case high.Kind == KindDecimal && low.IsNumeric():
		return commonDecimal(a.AsDecimal(), b.AsDecimal()), true
	case low.IsNumeric() && high.IsNumeric(), low.IsTemporal() && high.IsTemporal():
		return high, true
	case a.Kind == b.Kind:
		return Type{Kind: a.Kind, Length: max(a.Length, b.Length)}, true
	case high.IsText() && low != Boolean, low.IsText() && high.IsTemporal():
		return String, true
	default:
		return Void, false
	}
}

// Comparison is the type in which a is compared with b, if they can be compared.
func Comparison(a, b Type) (Type, bool) {
	low, high := byKind(a, b)
	switch {
	case a == b || low == Void:
		return high, true
	case high.IsNested():
		return unifyNested(a, b, Comparison)
	case low.IsText() && !high.IsText():
		return high, true
	case low == Boolean && high.IsText():
		return Boolean, true
	case low == Boolean && high.IsNumeric(), low.Kind <= KindDouble && (high.IsText() || high == Timestamp):
		return Double, true
	default:
		return Common(a, b)
	}
}

func byKind(a, b Type) (low, high Type) {
	if a.Kind > b.Kind {
		return b, a
	}
	return a, b
}

// commonDecimal keeps every whole digit of both types, and as much of the fraction as then fits.
func commonDecimal(a, b Type) Type {
	whole := int(max(a.Precision-a.Scale, b.Precision-b.Scale))
	scale := min(int(max(a.Scale, b.Scale)), MaxPrecision-whole)
	return Decimal(whole+scale, scale)
}

// unifyNested applies unify to what a and b hold, by position. Members keep the names that they have in a.
func unifyNested(a, b Type, unify func(a, b Type) (Type, bool)) (Type, bool) {
	if a.Kind != b.Kind || len(a.Fields()) != len(b.Fields()) {
		return Void, false
	}
	fields := slices.Clone(a.Fields())
	for i, other := range b.Fields() {
		var ok bool
		if fields[i].Type, ok = unify(fields[i].Type, other.Type); !ok {
			return Void, false
		}
	}
	return intern(a.Kind, fields), true
}

// CanCast reports whether CAST accepts the pair. Some values, or as from DATE to a number all, may still become NULL.
func CanCast(from, to Type) bool {
	switch {
	case from == to || from == Void:
		return true
	case from.IsNested() || to.IsNested():
		return from.Kind == to.Kind && slices.EqualFunc(from.Fields(), to.Fields(), func(a, b Field) bool { return CanCast(a.Type, b.Type) })
	case to == Void:
		return false
	case from.IsText() || to.IsText():
		return true
	case from == Binary || to == Binary || from.IsInterval() || to.IsInterval():
		return false
	default:
		return to != Date || from == Timestamp
	}
}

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
	case low.IsTemporal() && high.Kind == KindInstant:
		return high, true
	case a.Kind == b.Kind:
		return Type{Kind: a.Kind, Length: max(a.Length, b.Length)}, true
	case high.IsText() && low != Boolean, low.IsText() && (high.IsTemporal() || high.Kind == KindInstant):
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
		unified, ok := unify(fields[i].Type, other.Type)
		if !ok {
			return Void, false
		}
		fields[i].Type = unified
	}
	return intern(a.Kind, fields), true
}

// sameShape reports whether a and b are of one kind, and whether the types that they hold are pairwise related.
func sameShape(a, b Type, related func(a, b Type) bool) bool {
	return a.Kind == b.Kind && slices.EqualFunc(a.Fields(), b.Fields(), func(x, y Field) bool { return related(x.Type, y.Type) })
}

// CanCast reports whether CAST accepts the pair. A value may still become NULL, as every DATE does when cast to a number.
func CanCast(from, to Type) bool {
	switch {
	case from == to || from == Void:
		return true
	case from.IsNested() || to.IsNested():
		return sameShape(from, to, CanCast)
	case to == Void:
		return false
	case from.IsText() || to.IsText():
		return true
	case from.Kind == KindInstant || to.Kind == KindInstant:
		return from.Kind == to.Kind || from.IsTemporal() || to.IsTemporal()
	case from == Binary || to == Binary || from.IsInterval() || to.IsInterval():
		return false
	default:
		return to != Date || from == Timestamp
	}
}

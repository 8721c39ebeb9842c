package scan

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// Zone is what is certain of a column's values in some rows. The zero Zone claims nothing.
type Zone struct {
	// Min and Max bound the values that are not NULL, and need not be among them. A NULL bound is no bound.
	Min, Max           types.Value
	NoNulls, OnlyNulls bool
}

// zoneOf is the Zone of a single value.
func zoneOf(value types.Value) Zone {
	return Zone{Min: value, Max: value, NoNulls: value.Valid, OnlyNulls: !value.Valid}
}

// Union covers the rows of both zones.
func (z Zone) Union(other Zone) Zone {
	switch {
	case z.OnlyNulls:
		z.Min, z.Max = other.Min, other.Max
	case !other.OnlyNulls:
		if types.Compare(other.Min, z.Min) < 0 {
			z.Min = other.Min
		}
		if !other.Max.Valid || z.Max.Valid && types.Compare(other.Max, z.Max) > 0 {
			z.Max = other.Max
		}
	}
	z.NoNulls, z.OnlyNulls = z.NoNulls && other.NoNulls, z.OnlyNulls && other.OnlyNulls
	return z
}

// gap compares the least value of z with the greatest of other. It is negative if either is unknown.
func (z *Zone) gap(other *Zone) int {
	if !z.Min.Valid || !other.Max.Valid {
		return -1
	}
	return types.Compare(z.Min, other.Max)
}

func (z *Zone) overlaps(other *Zone) bool { return z.gap(other) <= 0 && other.gap(z) <= 0 }

// PastPrefix returns a string above all that start with prefix, or NULL if there is none.
func PastPrefix(prefix string) types.Value {
	for i := len(prefix) - 1; i >= 0; i-- {
		if prefix[i] < 0xff {
			return types.StringValue(prefix[:i] + string([]byte{prefix[i] + 1}))
		}
	}
	return types.Null
}

// facts is what is known of some rows of a scan.
type facts struct {
	zones []Zone // by slot
	// mayHold, if set, can rule out a value that lies within a slot's bounds.
	mayHold func(slot int, value types.Value) bool
}

// zoner finds the Zone of an expression.
type zoner func(known *facts) Zone

func (l *layout) zoner(e *expr.Expr) zoner {
	switch {
	case e.Type.IsNested() && e.Op != expr.OpColumn:
	case e.Op == expr.OpColumn:
		slot := l.slots[e.Col]
		return func(known *facts) Zone { return known.zones[slot] }
	case e.Op == expr.OpLiteral:
		zone := zoneOf(e.Value)
		return func(*facts) Zone { return zone }
	case changesNothing(e):
		return l.zoner(e.Args[0])
	case keepsOrder(e):
		return mapBounds(e, l.zoner(e.Args[0]))
	}
	return func(*facts) Zone { return Zone{} }
}

// changesNothing reports whether e is a cast that leaves each value as it is in memory.
func changesNothing(e *expr.Expr) bool {
	if e.Op != expr.OpCast {
		return false
	}
	from, to := e.Args[0].Type, e.Type
	return from.IsText() && to == types.String || from.IsInteger() && to.IsInteger() && to.Kind > from.Kind ||
		from == types.Float && to == types.Double
}

// keepsOrder reports whether e never falls as its only argument rises, and is NULL only beyond some limits.
func keepsOrder(e *expr.Expr) bool {
	if len(e.Args) != 1 {
		return false
	}
	from, to := e.Args[0].Type, e.Type
	isTime := from == types.Date || from == types.Timestamp
	switch e.Op {
	case expr.OpCast:
		return from.IsNumeric() && !from.IsFloating() && to.IsNumeric() && !to.IsInteger() ||
			isTime && (to == types.Date || to == types.Timestamp)
	case expr.OpCall:
		return isTime && e.Fn.Has(fn.Monotonic)
	default:
		return false
	}
}

func mapBounds(e *expr.Expr, argument zoner) zoner {
	apply := func(bound types.Value) types.Value {
		value, err := eval.Constant(context.Background(), e.WithArgs([]*expr.Expr{expr.Literal(e.Args[0].Type, bound)}))
		if err != nil {
			return types.Null
		}
		return value
	}
	return func(known *facts) Zone {
		zone := argument(known)
		zone.Min, zone.Max = apply(zone.Min), apply(zone.Max)
		zone.NoNulls = zone.NoNulls && zone.Min.Valid && zone.Max.Valid
		return zone
	}
}

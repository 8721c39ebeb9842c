package scan

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/storage/internal/format"
)

// facts is what is known of some rows of a scan.
type facts struct {
	zones []format.Zone // by slot
	// mayHold, if set, can rule out a value that lies within a slot's bounds.
	mayHold func(slot int, value types.Value) bool
}

// zoner finds the Zone of an expression.
type zoner func(known *facts) format.Zone

func (l *layout) zoner(e *expr.Expr) zoner {
	switch {
	case e.Type.IsNested() && e.Op != expr.OpColumn:
	case e.Op == expr.OpColumn:
		slot := l.slots[e.Col]
		return func(known *facts) format.Zone { return known.zones[slot] }
	case e.Op == expr.OpLiteral:
		zone := format.ZoneOf(e.Value)
		return func(*facts) format.Zone { return zone }
	case changesNothing(e):
		return l.zoner(e.Args[0])
	case keepsOrder(e):
		return mapBounds(e, l.zoner(e.Args[0]))
	}
	return func(*facts) format.Zone { return format.Zone{} }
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
	return func(known *facts) format.Zone {
		zone := argument(known)
		zone.Min = apply(zone.Min)
		zone.Max = apply(zone.Max)
		zone.NoNulls = zone.NoNulls && zone.Min.Valid && zone.Max.Valid
		return zone
	}
}

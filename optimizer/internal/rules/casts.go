package rules

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// unwrapCast moves a cast from a column to the literals that it is compared with, so that a reader can hold them
// against the column's bounds, and no row is converted.
//
//	CAST(i AS decimal(11,1)) > 2.5   =>   i > 2
//
// The cast must keep different values different and in order. CAST(s AS double) = 1 stays: '1' and '1.0' both pass.
func unwrapCast(e *expr.Expr) *expr.Expr {
	if e.Op == expr.OpIn && keepsOrder(e.Args[0]) {
		return unwrapIn(e)
	}
	cast, op, literal, ok := e.AsBound()
	if !ok || !keepsOrder(cast) {
		return e
	}
	operand := cast.Args[0]
	floor, exact, ok := floorIn(operand.Type, literal, cast.Type)
	if !ok {
		return e
	}
	if !exact {
		switch op {
		case expr.OpEq, expr.OpNe:
			return e
		case expr.OpLt:
			op = expr.OpLe
		case expr.OpGe:
			op = expr.OpGt
		}
	}
	return unwrapCast(expr.Compare(op, operand, floor))
}

func unwrapIn(e *expr.Expr) *expr.Expr {
	cast := e.Args[0]
	items := make([]*expr.Expr, len(e.Args)-1)
	for i, item := range e.Args[1:] {
		if item.Op != expr.OpLiteral {
			return e
		}
		floor, exact, ok := floorIn(cast.Args[0].Type, item, cast.Type)
		if !ok || !exact {
			return e
		}
		items[i] = floor
	}
	return expr.In(cast.Args[0], items...)
}

// keepsOrder reports whether e is a cast that never fails and is strictly increasing, from a type held as an int64.
// BIGINT to DOUBLE is that only near zero, where floorIn keeps it.
func keepsOrder(e *expr.Expr) bool {
	if e.Op != expr.OpCast {
		return false
	}
	const digitsOfDouble = 15
	from, to := e.Args[0].Type, e.Type
	switch {
	case from == types.Date:
		return to == types.Timestamp
	case from.Layout() != types.Int64s || !from.IsNumeric():
		return false
	case to.IsInteger():
		return from.IsInteger() && from.Kind <= to.Kind
	case to.Kind == types.KindDecimal:
		return to.Scale >= from.Scale && wholeDigits(to) >= wholeDigits(from)
	default:
		return to == types.Double && from.Precision <= digitsOfDouble
	}
}

func wholeDigits(t types.Type) int {
	decimal := t.AsDecimal()
	return int(decimal.Precision) - int(decimal.Scale)
}

// floorIn finds the greatest value of type narrow whose cast to wide is at most literal, and says if it equals it.
// Rather than trust how the cast back rounds, it checks the result against its neighbours.
func floorIn(narrow types.Type, literal *expr.Expr, wide types.Type) (floor *expr.Expr, exact, ok bool) {
	const mostExactInDouble = 1<<53 - 2
	near := fn.CastValue(literal.Value, literal.Type, narrow)
	if !near.Valid || math.Abs(float64(near.Int())) > mostExactInDouble {
		return nil, false, false
	}
	compare := func(n int64) (order int, ok bool) {
		value := fn.CastValue(types.IntValue(n), narrow, wide)
		return types.Compare(value, literal.Value), value.Valid
	}
	n := near.Int()
	order, ok := compare(n)
	if ok && order == 0 {
		return expr.Literal(narrow, near), true, true
	}
	beyond, beyondOK := compare(n - int64(order))
	if order > 0 {
		n--
	}
	return expr.Literal(narrow, types.IntValue(n)), false, ok && beyondOK && beyond == -order
}

package cbo

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/meta"
)

// derive describes the values of an expression over p's rows.
func (p *profile) derive(e *expr.Expr) column {
	switch e.Op {
	case expr.OpColumn:
		if c := p.column(e.Col); c != nil {
			return *c
		}
		return unknown(e.Type, p.rows)
	case expr.OpLiteral:
		return constant(e)
	case expr.OpCast:
		if keepsPosition(e) {
			c := p.derive(e.Args[0])
			c.width = widthOf(e.Type)
			c.reducible = 0
			c.origin = origin{}
			return c
		}
	case expr.OpCall:
		if c, known := p.deriveCall(e); known {
			return c
		}
	case expr.OpCase:
		return p.deriveCase(e)
	}
	return p.function(e)
}

func constant(e *expr.Expr) column {
	c := column{distinct: 1, domain: 1, tuples: 1, width: widthOf(e.Type), nulls: 1}
	if e.Value.Valid {
		at := meta.Position(e.Type, e.Value)
		c.nulls = 0
		c.bounded = !e.Type.IsNested()
		c.low = at
		c.high = at
	}
	return c
}

// keepsPosition reports whether a cast leaves values about where they were on their scale.
func keepsPosition(cast *expr.Expr) bool {
	from, to := cast.Args[0].Type, cast.Type
	return from.IsNumeric() && to.IsNumeric() || from.IsText() && to.IsText() || isTime(from) && isTime(to)
}

func isTime(t types.Type) bool { return t.Kind == types.KindDate || t.Kind == types.KindTimestamp }

// function describes any function, which has at most as many values as its arguments have combinations.
func (p *profile) function(e *expr.Expr) column {
	c := unknown(e.Type, p.rows)
	if e.Volatile() {
		return c
	}
	distinct, domain := 1.0, 1.0
	for _, arg := range e.Args {
		in := p.derive(arg)
		distinct = min(distinct*in.distinct, maxRows)
		domain = min(domain*in.domain, max(in.domain, domain, p.rows))
		if e.Op != expr.OpCoalesce {
			c.nulls = max(c.nulls, in.nulls)
		}
	}
	c.distinct = min(c.distinct, distinct)
	c.domain = domain
	return c
}

func (p *profile) deriveCase(e *expr.Expr) column {
	c := unknown(e.Type, p.rows)
	distinct := p.derive(e.Args[len(e.Args)-1]).distinct
	for i := 1; i < len(e.Args); i += 2 {
		distinct += p.derive(e.Args[i]).distinct
	}
	c.distinct = min(c.distinct, distinct)
	c.domain = c.distinct
	return c
}

// calendarRanges bounds the parts of a date or time.
var calendarRanges = map[fn.ID][2]float64{
	fn.Quarter: {1, 4}, fn.Month: {1, 12}, fn.WeekOfYear: {1, 53}, fn.Day: {1, 31}, fn.DayOfWeek: {1, 7},
	fn.Hour: {0, 23}, fn.Minute: {0, 59}, fn.Second: {0, 59},
}

func (p *profile) deriveCall(e *expr.Expr) (c column, known bool) {
	const daysInYear = 365.2425
	id := e.Fn.ID
	if bounds, isPart := calendarRanges[id]; isPart {
		return p.integers(e, bounds[0], bounds[1]), true
	}
	switch {
	case id == fn.Year && isTime(e.Args[0].Type):
		if in := p.derive(e.Args[0]); in.bounded {
			return p.integers(e, 1970+math.Floor((in.low+1)/daysInYear), 1970+math.Floor((in.high-1)/daysInYear)), true
		}
	case (id == fn.Remainder || id == fn.Pmod) && e.Type.IsInteger() && e.Args[1].Op == expr.OpLiteral:
		return p.integers(e, 0, math.Abs(float64(e.Args[1].Value.Int()))-1), true
	case (id == fn.Add || id == fn.Subtract || id == fn.Multiply) && e.Type.IsNumeric():
		return p.arithmetic(e), true
	}
	return c, false
}

func (p *profile) integers(e *expr.Expr, low, high float64) column {
	c := p.function(e)
	c.bounded = true
	c.low = low
	c.high = max(low, high)
	c.domain = min(c.domain, c.high-low+1)
	c.distinct = min(c.distinct, c.domain)
	return c
}

func (p *profile) arithmetic(e *expr.Expr) column {
	a := p.derive(e.Args[0])
	b := p.derive(e.Args[1])
	c := unknown(e.Type, p.rows)
	c.distinct = min(c.distinct, a.distinct*b.distinct)
	c.domain = min(a.domain*b.domain, max(a.domain, b.domain, p.rows))
	c.nulls = max(a.nulls, b.nulls)
	c.bounded = a.bounded && b.bounded
	switch e.Fn.ID {
	case fn.Add:
		c.low, c.high = a.low+b.low, a.high+b.high
	case fn.Subtract:
		c.low, c.high = a.low-b.high, a.high-b.low
	default:
		w := a.low * b.low
		x := a.low * b.high
		y := a.high * b.low
		z := a.high * b.high
		c.low = min(w, x, y, z)
		c.high = max(w, x, y, z)
	}
	c.bounded = c.bounded && isFinite(c.high-c.low)
	return c
}

func isFinite(x float64) bool { return math.Abs(x) < 1e150 }

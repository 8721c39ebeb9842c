package cbo

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// splittable reports whether all of an aggregate can be computed from partial results, with the same answer.
func splittable(group *ir.GroupBy) bool {
	op := ir.Op{Desc: group}
	return !slices.ContainsFunc(op.Exprs(), (*expr.Expr).Volatile) && !slices.ContainsFunc(group.Aggs, func(agg ir.AggCall) bool {
		switch agg.Fn.ID {
		case fn.Count, fn.Min, fn.Max:
			return agg.Distinct
		case fn.Sum: // a partial sum that overflowed would be NULL, and the sum of the others would pass for the answer
			return agg.Distinct || agg.Bound.Result.Precision == types.MaxPrecision
		case fn.Avg: // a quotient of decimals would be rounded twice
			return agg.Distinct || agg.Bound.Result != types.Double
		default:
			return true
		}
	})
}

const bigIntDigits = 19

// splitter divides aggregates between a partial GBY and a final one.
type splitter struct {
	*searcher
	partial, final *ir.GroupBy
	err            error
}

// split adds whole's aggregates to partial. It returns the aggregate that combines them, or nil if there is none, and the
// outputs that make whole's columns of that.
func (s *searcher) split(whole, partial *ir.GroupBy) (*ir.GroupBy, []ir.Output) {
	d := &splitter{searcher: s, partial: partial, final: copyDesc(whole).(*ir.GroupBy)}
	d.final.Aggs = nil
	var outputs []ir.Output
	for _, id := range (&ir.Op{Desc: d.final}).Cols() {
		outputs = append(outputs, ir.Output{ID: id, Expr: s.graph.Ref(id)})
	}
	for _, agg := range whole.Aggs {
		outputs = append(outputs, ir.Output{ID: agg.ID, Expr: expr.Cast(d.result(agg), agg.Bound.Result)})
	}
	if d.err != nil {
		return nil, nil
	}
	return d.final, outputs
}

func (d *splitter) result(agg ir.AggCall) *expr.Expr {
	switch id := agg.Fn.ID; id {
	case fn.Count:
		return expr.Coalesce(d.twice(agg, fn.Count, fn.Sum, agg.Args...), expr.Literal(types.BigInt, types.IntValue(0)))
	case fn.Avg:
		value := agg.Args[0]
		if value.Type.IsInteger() { // avg adds integers exactly, where sum would wrap around
			value = expr.Cast(value, types.Decimal(bigIntDigits, 0))
		}
		sum, count := expr.Cast(d.twice(agg, fn.Sum, fn.Sum, value), types.Double), d.twice(agg, fn.Count, fn.Sum, agg.Args...)
		quotient, err := expr.Call(builtin.ByID(fn.Divide), nil, sum, count)
		d.err = cmp.Or(d.err, err)
		return cmp.Or(quotient, sum)
	default:
		return d.twice(agg, id, id, agg.Args...)
	}
}

// twice applies one function in the partial aggregate, and another to its results in the final one.
func (d *splitter) twice(agg ir.AggCall, first, second fn.ID, args ...*expr.Expr) *expr.Expr {
	name := d.graph.Column(agg.ID).Name
	part := d.add(d.partial, first, "_partial"+name, args...)
	d.carried.Add(part.Col)
	return d.add(d.final, second, name, part)
}

func (d *splitter) add(group *ir.GroupBy, function fn.ID, name string, args ...*expr.Expr) *expr.Expr {
	call := ir.AggCall{Fn: builtin.ByID(function)}
	var err error
	if call.Bound, err = call.Fn.Aggregate(expr.Describe(call.Fn, nil, args)); err != nil {
		d.err = err
		return expr.Null(types.BigInt)
	}
	call.ID, call.Args = d.graph.NewColumn(ir.Column{Name: name, Type: call.Bound.Result}), expr.CastAll(args, call.Bound.Params)
	group.Aggs = append(group.Aggs, call)
	return d.graph.Ref(call.ID)
}

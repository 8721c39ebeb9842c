package cbo

import (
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
	return !op.Volatile() && !slices.ContainsFunc(group.Aggs, needsAllRows)
}

func needsAllRows(agg ir.AggCall) bool {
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
}

// splitter divides aggregates between a partial GBY and a final one.
type splitter struct {
	*searcher
	partial, final *ir.GroupBy
	err            error
}

// split adds whole's aggregates to partial. It returns the aggregate that combines them, or nil if there is none, and the
// outputs that make whole's columns of that.
func (s *searcher) split(whole, partial *ir.GroupBy) (*ir.GroupBy, []ir.Output) {
	d := &splitter{searcher: s, partial: partial, final: ir.CopyDesc(whole).(*ir.GroupBy)}
	d.final.Aggs = nil
	outputs := s.graph.PassOn((&ir.Op{Desc: d.final}).Cols())
	for _, agg := range whole.Aggs {
		outputs = append(outputs, ir.Output{ID: agg.ID, Expr: expr.Cast(d.result(agg), agg.Bound.Result)})
	}
	if d.err != nil {
		return nil, nil
	}
	return d.final, outputs
}

func (d *splitter) result(agg ir.AggCall) *expr.Expr {
	switch agg.Fn.ID {
	case fn.Count:
		count := d.inTwoSteps(agg, fn.Count, fn.Sum, agg.Args...)
		return expr.Coalesce(count, expr.Literal(types.BigInt, types.IntValue(0)))
	case fn.Avg:
		return d.average(agg)
	default:
		return d.inTwoSteps(agg, agg.Fn.ID, agg.Fn.ID, agg.Args...)
	}
}

func (d *splitter) average(agg ir.AggCall) *expr.Expr {
	value := agg.Args[0]
	if value.Type.IsInteger() { // avg adds integers exactly, where sum would wrap around
		value = expr.Cast(value, types.BigInt.AsDecimal())
	}
	sum := expr.Cast(d.inTwoSteps(agg, fn.Sum, fn.Sum, value), types.Double)
	count := d.inTwoSteps(agg, fn.Count, fn.Sum, agg.Args...)
	quotient, err := expr.Call(builtin.ByID(fn.Divide), nil, sum, count)
	if err != nil {
		d.err = err
		return sum
	}
	return quotient
}

// inTwoSteps applies one function in the partial aggregate, and another to its results in the final one.
func (d *splitter) inTwoSteps(agg ir.AggCall, first, second fn.ID, args ...*expr.Expr) *expr.Expr {
	name := d.graph.Column(agg.ID).Name
	part := d.add(d.partial, first, "_partial"+name, args...)
	d.carried.Add(part.Col)
	return d.add(d.final, second, name, part)
}

func (d *splitter) add(group *ir.GroupBy, id fn.ID, name string, args ...*expr.Expr) *expr.Expr {
	function := builtin.ByID(id)
	bound, err := function.Aggregate(expr.Describe(function, nil, args))
	if err != nil {
		d.err = err
		return expr.Null(types.BigInt)
	}
	result := d.graph.NewColumn(ir.Column{Name: name, Type: bound.Result})
	group.Aggs = append(group.Aggs, ir.AggCall{ID: result, Fn: function, Bound: bound, Args: expr.CastAll(args, bound.Params)})
	return d.graph.Ref(result)
}

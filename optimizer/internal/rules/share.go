package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// ShareWork is Hive's SharedWorkOptimizer: aggregates by the same keys over the same rows become one shared GBY.
// Without keys their filters may differ too, as each call can skip the rows that are not its own.
//
//	GBY sum(x)     GBY max(y)           GBY sum(CASE WHEN q < 5 THEN x END), max(CASE WHEN q > 8 THEN y END)
//	  FIL q < 5      FIL q > 8    =>      FIL q < 5 OR q > 8
//	    JOIN           JOIN                 JOIN
//
// That pays only over a join: a reader filters one table again faster than the calls skip. And the filters must differ
// over the same columns, or a query that reads little could be tied to one that reads all.
//
// The rule runs before columns are pruned and filters sunk, while repeated text still makes equal operators.
func ShareWork(g *ir.Graph) {
	pending := slices.DeleteFunc(g.Ops(), func(op *ir.Op) bool { return !shareable(op) })
	consumers := g.Consumers()
	for len(pending) > 1 {
		members := []member{{op: pending[0], matcher: &matcher{}, filter: liftFilters(pending[0], false)}}
		pending = slices.DeleteFunc(pending[1:], func(op *ir.Op) bool {
			repeat := member{op: op, matcher: &matcher{g, consumers, map[expr.ColID]*expr.Expr{}}}
			if len(members) == mostSharers || !repeat.joins(members[0]) {
				return false
			}
			members = append(members, repeat)
			return true
		})
		if len(members) > 1 {
			fuse(g, members)
			consumers = g.Consumers()
		}
	}
}

// mostSharers bounds the work, since every row is tested for every member.
const mostSharers = 32

// member is a GBY that is to be shared, with its filter in the columns of the first member.
type member struct {
	op *ir.Op
	*matcher
	filter []*expr.Expr
}

func shareable(op *ir.Op) bool {
	group, ok := op.Desc.(*ir.GroupBy)
	return ok && len(group.Sets) == 0 && !anyVolatile(op.Exprs()) && !slices.ContainsFunc(group.Aggs, seesRows)
}

func (m *member) joins(first member) bool {
	keys := func(op *ir.Op) []*expr.Expr { return ir.OutputExprs(op.Desc.(*ir.GroupBy).Keys) }
	if !m.match(first.op.Inputs[0], m.op.Inputs[0], true) || !m.same(keys(first.op), keys(m.op)) {
		return false
	}
	m.filter = m.restate(liftFilters(m.op, false))
	own, others := without(m.filter, expr.NewSet(first.filter...).Has), without(first.filter, expr.NewSet(m.filter...).Has)
	if len(own) == 0 || len(others) == 0 || !maskable(first.op) || !maskable(m.op) {
		return len(own)+len(others) == 0
	}
	return slices.Equal(expr.Columns(own...).List(), expr.Columns(others...).List())
}

func maskable(op *ir.Op) bool {
	group := op.Desc.(*ir.GroupBy)
	return len(group.Keys) == 0 && !slices.ContainsFunc(group.Aggs, func(agg ir.AggCall) bool { return agg.Distinct }) &&
		slices.ContainsFunc(ir.Below(op), func(below *ir.Op) bool { return below.Kind() == ir.JOIN })
}

// fuse makes one GBY over the first member's input, and turns every member into a SEL of its results.
func fuse(g *ir.Graph, members []member) {
	first := members[0].op
	filters := make([]*expr.Expr, len(members))
	common := members[0].filter
	for i, m := range members {
		present := expr.NewSet(m.filter...)
		filters[i], common = expr.And(m.filter...), without(common, func(e *expr.Expr) bool { return !present.Has(e) })
	}
	liftFilters(first, true)
	if wanted := expr.And(expr.Factor(expr.Or(expr.Distinct(filters)...))...); !wanted.IsTrue() {
		putUnder(g, first, 0, &ir.Filter{Pred: wanted})
	}
	fused := &ir.GroupBy{}
	for _, key := range first.Desc.(*ir.GroupBy).Keys {
		fused.Keys = append(fused.Keys, ir.Output{ID: g.NewColumn(g.Column(key.ID)), Expr: key.Expr})
	}
	shared := g.NewOp(fused, first.Inputs[0])
	for _, m := range members {
		group, results := m.op.Desc.(*ir.GroupBy), &ir.Select{}
		for i, key := range group.Keys {
			results.Outputs = append(results.Outputs, ir.Output{ID: key.ID, Expr: g.Ref(fused.Keys[i].ID)})
		}
		mask := expr.And(without(m.filter, expr.NewSet(common...).Has)...)
		for _, agg := range group.Aggs {
			agg.Args = masked(m.restate(agg.Args), mask)
			results.Outputs = append(results.Outputs, ir.Output{ID: agg.ID, Expr: g.Ref(addCall(g, fused, agg))})
		}
		m.op.Desc, m.op.Inputs = results, []*ir.Op{shared}
	}
}

// masked makes a call's first argument NULL, which it ignores, unless mask is TRUE.
func masked(args []*expr.Expr, mask *expr.Expr) []*expr.Expr {
	if mask.IsTrue() {
		return args
	}
	if len(args) == 0 {
		args = []*expr.Expr{expr.Literal(types.Int, types.IntValue(1))}
	}
	args[0] = expr.Case(mask, args[0], expr.Null(args[0].Type))
	return args
}

// addCall returns the column in which group computes call.
func addCall(g *ir.Graph, group *ir.GroupBy, call ir.AggCall) expr.ColID {
	for _, agg := range group.Aggs {
		if agg.Fn == call.Fn && agg.Distinct == call.Distinct && slices.EqualFunc(agg.Args, call.Args, expr.Equal) {
			return agg.ID
		}
	}
	call.ID = g.NewColumn(g.Column(call.ID))
	group.Aggs = append(group.Aggs, call)
	return call.ID
}

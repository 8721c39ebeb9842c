package rules

import (
	"hash/maphash"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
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
	consumers := g.Consumers()
	for _, pending := range sharingCandidates(g) {
		for len(pending) > 1 && !g.Interrupted() {
			var members []member
			members, pending = findRepeats(g, consumers, pending)
			if len(members) > 1 {
				fuse(g, members, consumers)
			}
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

// sharingCandidates sorts the GBYs that may be shared into lists of those that look alike. A few are simply one list.
func sharingCandidates(g *ir.Graph) [][]*ir.Op {
	shareables := slices.DeleteFunc(g.Ops(), func(op *ir.Op) bool { return !shareable(op) })
	if len(shareables) <= mostSharers {
		return [][]*ir.Op{shareables}
	}
	var lists [][]*ir.Op
	placeOf := map[uint64]int{}
	hasher := shapeHasher{maphash.MakeSeed(), map[*ir.Op]uint64{}}
	for _, op := range shareables {
		hash := vec.Mix(hasher.plan(op.Inputs[0]), hashWithoutColumns(groupKeys(op)))
		if !maskable(op) {
			hash = vec.Mix(hash, hashWithoutColumns(liftFilters(op, false)))
		}
		if _, seen := placeOf[hash]; !seen {
			placeOf[hash] = len(lists)
			lists = append(lists, nil)
		}
		lists[placeOf[hash]] = append(lists[placeOf[hash]], op)
	}
	return lists
}

func shareable(op *ir.Op) bool {
	group, ok := op.Desc.(*ir.GroupBy)
	return ok && len(group.Sets) == 0 && !op.Volatile() && !op.DependsOnOrder()
}

func groupKeys(op *ir.Op) []*expr.Expr { return ir.OutputExprs(op.Desc.(*ir.GroupBy).Keys) }

// findRepeats takes the first GBY from pending, and those that can be shared with it.
func findRepeats(g *ir.Graph, consumers ir.Consumers, pending []*ir.Op) (members []member, rest []*ir.Op) {
	first := member{op: pending[0], matcher: &matcher{}, filter: liftFilters(pending[0], false)}
	members = []member{first}
	for i, op := range pending[1:] {
		if len(members) == mostSharers {
			return members, append(rest, pending[1+i:]...)
		}
		repeat := member{op: op, matcher: &matcher{g, consumers, map[expr.ColID]*expr.Expr{}}}
		if repeat.repeats(first) {
			members = append(members, repeat)
		} else {
			rest = append(rest, op)
		}
	}
	return members, rest
}

// repeats reports whether m can be shared with first. It fills in m's filter.
func (m *member) repeats(first member) bool {
	if !m.match(first.op.Inputs[0], m.op.Inputs[0], true) || !m.same(groupKeys(first.op), groupKeys(m.op)) {
		return false
	}
	m.filter = m.restate(liftFilters(m.op, false))
	onlyHere := except(m.filter, first.filter)
	onlyThere := except(first.filter, m.filter)
	if len(onlyHere) == 0 || len(onlyThere) == 0 {
		return len(onlyHere)+len(onlyThere) == 0
	}
	sameColumns := slices.Equal(expr.Columns(onlyHere...).List(), expr.Columns(onlyThere...).List())
	return sameColumns && maskable(first.op) && maskable(m.op)
}

// maskable reports whether the calls of a GBY may skip rows themselves, in place of a filter below it.
func maskable(op *ir.Op) bool {
	group := op.Desc.(*ir.GroupBy)
	if len(group.Keys) > 0 || slices.ContainsFunc(group.Aggs, func(agg ir.AggCall) bool { return agg.Distinct }) {
		return false
	}
	return slices.ContainsFunc(ir.Below(op), func(below *ir.Op) bool { return below.Kind() == ir.JOIN })
}

// fuse makes one GBY over the first member's input, and turns every member into a SEL of its results.
func fuse(g *ir.Graph, members []member, consumers ir.Consumers) {
	first := members[0].op
	filters := make([]*expr.Expr, len(members))
	common := members[0].filter
	for i, m := range members {
		filters[i] = expr.And(m.filter...)
		common = except(common, except(common, m.filter))
	}
	liftFilters(first, true)
	wantedByAny := expr.And(expr.Factor(expr.Or(expr.Distinct(filters)...))...)
	if !wantedByAny.IsTrue() {
		putUnder(g, first, 0, &ir.Filter{Pred: wantedByAny})
	}
	fused := &ir.GroupBy{}
	for _, key := range first.Desc.(*ir.GroupBy).Keys {
		fused.Keys = append(fused.Keys, ir.Output{ID: g.CopyColumn(key.ID), Expr: key.Expr})
	}
	shared := g.NewOp(fused, first.Inputs[0])
	for _, m := range members {
		mask := expr.And(except(m.filter, common)...)
		m.op.Desc = m.moveCallsTo(g, fused, mask)
		m.op.Inputs = []*ir.Op{shared}
		consumers[shared] = append(consumers[shared], m.op)
	}
}

// moveCallsTo adds m's calls to the fused GBY, and returns the SEL that gives m's columns from that.
func (m *member) moveCallsTo(g *ir.Graph, fused *ir.GroupBy, mask *expr.Expr) *ir.Select {
	group := m.op.Desc.(*ir.GroupBy)
	results := &ir.Select{}
	for i, key := range group.Keys {
		results.Outputs = append(results.Outputs, ir.Output{ID: key.ID, Expr: g.Ref(fused.Keys[i].ID)})
	}
	for _, agg := range group.Aggs {
		agg.Args = masked(m.restate(agg.Args), mask)
		results.Outputs = append(results.Outputs, ir.Output{ID: agg.ID, Expr: g.Ref(addCall(g, fused, agg))})
	}
	return results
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
	call.ID = g.CopyColumn(call.ID)
	group.Aggs = append(group.Aggs, call)
	return call.ID
}

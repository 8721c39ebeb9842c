package cbo

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

const (
	// An early aggregate is tried only if it leaves this share of its rows, and kept only if it saves this share of the work
	// above the relations.
	earlyRowsShare, earlyMargin = 0.5, 0.1
	maxEarlyTrials              = 3
)

// aggregateOverJoins plans an aggregate and the joins below it. Part of the aggregate moves below some of the joins if
// that is cheaper:
//
//	GBY c.name: sum(s.price)         GBY c.name: sum(partial)
//	  JOIN s.cust = c.id        =>     JOIN s.cust = c.id
//	    s                                GBY s.cust: sum(s.price) AS partial
//	    c                                  s
//	                                     c
//
// The joins treat rows with equal keys alike, so they repeat or drop a partial result as they would each of its rows.
func (s *searcher) aggregateOverJoins(original *ir.GroupBy, input *ir.Op) *ir.Op {
	r := s.newRegion(s.belowExchange(input))
	root := r.search()
	resolved := ir.Op{Desc: copyDesc(original)}
	resolved.RewriteExprs(r.resolve)
	whole := resolved.Desc.(*ir.GroupBy)
	best := s.aggregate(whole, root.emit())
	if !splittable(whole) || slices.ContainsFunc(r.relations, func(rel *relation) bool { return len(rel.after) > 0 }) {
		return best
	}
	bound, trials := s.profile(best).cost, 0
	bound -= earlyMargin * max(bound-root.memo.leafCost, bound/4)
	for _, below := range root.memo.earlyPlaces(whole) {
		if plan := root.memo.aggregateEarly(whole, below); plan != nil {
			if cost := s.profile(plan).cost; cost < bound {
				best, bound = plan, cost
			}
			if trials++; trials == maxEarlyTrials {
				break
			}
		}
	}
	return best
}

func (s *searcher) aggregate(group *ir.GroupBy, input *ir.Op) *ir.Op {
	return s.graph.NewOp(group, s.exchange(input))
}

// earlyPlaces lists groups worth aggregating: all but one relation that gives keys, and just the relations that give arguments.
func (m *memo) earlyPlaces(whole *ir.GroupBy) []*group {
	var arguments set
	for _, agg := range whole.Aggs {
		arguments |= m.over(agg.Args...)
	}
	var sets []set
	for i := range (m.over(ir.OutputExprs(whole.Keys)...) &^ arguments).members() {
		sets = append(sets, m.all()&^(1<<i))
	}
	var places []*group
	for _, s := range append(sets, max(arguments, 1)) {
		if g := m.groups[s]; g != nil && s != m.all() && !slices.Contains(places, g) && m.canAggregate(whole, s) {
			places = append(places, g)
		}
	}
	return places
}

// canAggregate reports whether s may be aggregated. If s is padded with NULLs later, they must count for nothing.
func (m *memo) canAggregate(whole *ir.GroupBy, s set) bool {
	n := m.dependent(s)
	return n == nil || n.join.Type == ir.LeftJoin && !slices.ContainsFunc(whole.Aggs, func(agg ir.AggCall) bool {
		return len(agg.Args) != 1 || agg.Args[0].Op != expr.OpColumn
	})
}

// aggregateEarly plans the whole aggregate with a partial one on below, or returns nil if that has no promise.
func (m *memo) aggregateEarly(whole *ir.GroupBy, below *group) *ir.Op {
	rest := &region{searcher: m.searcher, conjuncts: m.outside(below.over)}
	early := &relation{position: below.position}
	if n := m.dependent(below.over); n != nil {
		early.join, early.wasLeft = n.join, n.wasLeft
	}
	for i := range (m.all() &^ below.over).members() {
		rest.relations = append(rest.relations, m.nodes[i].relation)
	}
	rest.relations = append(rest.relations, early)

	partial := &ir.GroupBy{}
	for _, id := range rest.columnsRead().Union(expr.Columns(ir.OutputExprs(whole.Keys)...)).List() {
		if key := m.graph.Ref(id); m.over(key).within(below.over) {
			if key.Type.IsFloating() || key.Type.IsNested() { // grouping would merge 0.0 with -0.0
				return nil
			}
			partial.Keys = append(partial.Keys, ir.Output{ID: id, Expr: key})
		}
	}
	if len(partial.Keys) == 0 { // it would make a row out of none
		return nil
	}
	final, outputs := m.split(whole, partial)
	early.op = m.aggregate(partial, below.emit())
	if final == nil || m.profile(early.op).rows > earlyRowsShare*below.rows {
		return nil
	}
	return m.graph.NewOp(&ir.Select{Outputs: outputs}, m.aggregate(final, rest.search().emit()))
}

// columnsRead is the columns in the region's conditions.
func (r *region) columnsRead() expr.ColSet {
	read := expr.Columns(r.conjuncts...)
	for _, rel := range r.relations {
		if rel.join != nil {
			read = read.Union(expr.Columns(slices.Concat(rel.join.On, rel.join.In)...))
		}
	}
	return read
}

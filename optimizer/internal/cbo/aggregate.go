package cbo

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

const (
	// An early aggregate is tried only if it leaves at most this share of its rows.
	earlyRowsShare = 0.5
	// It is kept only if it saves this share of the work above the relations.
	earlyMargin = 0.1
	// That work counts as at least this share of the whole.
	leastWorkAbove = 0.25
	maxEarlyTrials = 3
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
	resolved := ir.Op{Desc: ir.CopyDesc(original)}
	resolved.RewriteExprs(r.resolve)
	whole := resolved.Desc.(*ir.GroupBy)
	best := s.aggregate(whole, root.emit())
	orderIsFixed := slices.ContainsFunc(r.relations, func(rel *relation) bool { return len(rel.after) > 0 })
	if orderIsFixed || !splittable(whole) {
		return best
	}
	return root.memo.cheapestAggregation(whole, best)
}

// cheapestAggregation tries aggregating early in a few places. It returns late, the plan that does not, unless one beats it.
func (m *memo) cheapestAggregation(whole *ir.GroupBy, late *ir.Op) *ir.Op {
	lateCost := m.profile(late).cost
	workAbove := max(lateCost-m.leafCost, lateCost*leastWorkAbove)
	costToBeat := lateCost - earlyMargin*workAbove
	best := late
	trials := 0
	for _, below := range m.earlyPlaces(whole) {
		plan := m.aggregateEarly(whole, below)
		if plan == nil {
			continue
		}
		if cost := m.profile(plan).cost; cost < costToBeat {
			best = plan
			costToBeat = cost
		}
		trials++
		if trials == maxEarlyTrials {
			break
		}
	}
	return best
}

func (s *searcher) aggregate(group *ir.GroupBy, input *ir.Op) *ir.Op {
	return s.graph.NewOp(group, s.graph.NewExchange(input))
}

// earlyPlaces lists groups worth aggregating: all but one relation that gives keys, and just the relations that give arguments.
func (m *memo) earlyPlaces(whole *ir.GroupBy) []*group {
	var arguments set
	for _, agg := range whole.Aggs {
		arguments |= m.over(agg.Args...)
	}
	var sets []set
	givesOnlyKeys := m.over(ir.OutputExprs(whole.Keys)...) &^ arguments
	for i := range givesOnlyKeys.members() {
		sets = append(sets, m.all()&^(1<<i))
	}
	sets = append(sets, max(arguments, 1)) // for count(*) alone, the first relation
	var places []*group
	for _, s := range sets {
		g := m.groups[s]
		if g != nil && s != m.all() && !slices.Contains(places, g) && m.canAggregate(whole, s) {
			places = append(places, g)
		}
	}
	return places
}

// canAggregate reports whether s may be aggregated. If s is padded with NULLs later, they must count for nothing.
func (m *memo) canAggregate(whole *ir.GroupBy, s set) bool {
	n := m.dependent(s)
	if n == nil {
		return true
	}
	mayCountPadding := func(agg ir.AggCall) bool { return len(agg.Args) != 1 || agg.Args[0].Op != expr.OpColumn }
	return n.join.Type == ir.LeftJoin && !slices.ContainsFunc(whole.Aggs, mayCountPadding)
}

// aggregateEarly plans the whole aggregate with a partial one on below, or returns nil if that has no promise.
func (m *memo) aggregateEarly(whole *ir.GroupBy, below *group) *ir.Op {
	rest := &region{searcher: m.searcher, conjuncts: m.outside(below.over)}
	early := &relation{position: below.position}
	if n := m.dependent(below.over); n != nil {
		early.join = n.join
		early.wasLeft = n.wasLeft
	}
	for i := range (m.all() &^ below.over).members() {
		rest.relations = append(rest.relations, m.nodes[i].relation)
	}
	rest.relations = append(rest.relations, early)
	readLater := rest.columnsRead().Union(expr.Columns(ir.OutputExprs(whole.Keys)...))
	partial := &ir.GroupBy{Keys: m.partialKeys(readLater, below.over)}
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

// partialKeys lists those of the columns that s yields. It returns none if s cannot be grouped by them.
func (m *memo) partialKeys(columns expr.ColSet, s set) []ir.Output {
	var keys []ir.Output
	for _, id := range columns.List() {
		key := m.graph.Ref(id)
		if !m.over(key).within(s) {
			continue
		}
		if key.Type.IsFloating() || key.Type.IsNested() { // grouping would merge 0.0 with -0.0
			return nil
		}
		keys = append(keys, ir.Output{ID: id, Expr: key})
	}
	return keys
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

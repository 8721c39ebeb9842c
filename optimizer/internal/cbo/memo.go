package cbo

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/sample"
)

// memo holds a group for each set of a region's relations that has been planned.
type memo struct {
	*region
	*hypergraph
	groups   map[set]*group
	leafCost float64 // of the relations themselves
	deepSize int     // the most relations whose samples are all joined
}

// group stands for all the equivalent ways to join some relations. They share one estimate of rows, so that none can win
// by a luckier guess, and only the cheapest is kept.
type group struct {
	memo       *memo
	over       set
	position   int // of the first of them that was written
	rows, cost float64
	sample     *sample.Sample // that came with the estimate
	winner     alternative
	profile    *profile // of the winner, with the columns that joins above will read; made when first needed
	op         *ir.Op   // likewise
}

// alternative is one join of two groups, with its build side.
type alternative struct {
	inputs   [2]*group
	estimate *joinEstimate
	price    joinPrice
	above    []*expr.Expr // tested after a join that is not inner
}

// Exhaustive search may take a small share of the time that the query will, within these bounds.
const (
	minPairs    = 1000
	maxPairs    = 10_000
	costPerPair = 100_000
)

// search finds the cheapest plan for the whole region.
func (r *region) search() *group {
	m := &memo{region: r, hypergraph: r.newHypergraph(), groups: map[set]*group{}}
	for i, n := range m.nodes {
		in := r.input(n.op)
		leaf := &group{memo: m, over: 1 << i, position: n.position, rows: in.rows, cost: in.cost, op: n.op}
		leaf.profile = leaf.trim(in.next(""))
		m.groups[leaf.over] = leaf
		m.leafCost += in.cost
	}
	affordable := int(min(max(m.leafCost/costPerPair, minPairs), maxPairs))
	pairs := m.connectedPairs(affordable)
	if slices.ContainsFunc(m.nodes, func(n node) bool { return r.profile(n.op).sample != nil }) {
		m.orderForSamples(pairs)
		m.deepSize = m.affordableDeepSize(pairs)
	}
	for _, pair := range pairs {
		m.consider(m.groups[pair[0]], m.groups[pair[1]])
	}
	if m.groups[m.all()] == nil {
		m.improve(m.greedy())
	}
	return m.groups[m.all()]
}

var innerJoin = &ir.Join{Type: ir.InnerJoin}

// consider prices the join of a and b, and returns its group.
func (m *memo) consider(a, b *group) *group {
	if m.dependent(a.over) != nil || m.dependent(b.over) == nil && b.over.lowest() < a.over.lowest() {
		a, b = b, a
	}
	choice := m.newAlternative(a, b)
	g, known := m.groups[a.over|b.over]
	if !known {
		g = &group{memo: m, over: a.over | b.over, position: min(a.position, b.position), cost: math.Inf(1)}
		m.groups[g.over] = g
	} else if len(choice.above) == 0 {
		choice.estimate.rows = g.rows
	}
	choice.price = choice.estimate.cheapest(m.runtimeFilters)
	if cost := choice.estimate.cost(choice.price); cost < g.cost || !known {
		g.cost = cost
		g.winner = choice
		g.profile = nil
	}
	if !known {
		g.rows, g.sample = choice.outcome()
	}
	return g
}

// newAlternative estimates the join of a and b, of which only b may be a dependent relation.
func (m *memo) newAlternative(a, b *group) alternative {
	choice := alternative{inputs: [2]*group{a, b}}
	between := m.between(a.over, b.over)
	depth := m.samplingOf(a.over | b.over)
	if m.dependent(b.over) == nil {
		choice.estimate = m.pairUp(innerJoin, between, a.describe(), b.describe(), depth)
		return choice
	}
	join := m.attachment(a.over, b.over)
	on := splitCondition(join, a.describe(), b.describe())
	choice.estimate = m.pairUp(join, on, a.describe(), b.describe(), depth)
	choice.above = between.conjuncts()
	return choice
}

// outcome is the rows of the alternative, and their sample.
func (a *alternative) outcome() (float64, *sample.Sample) {
	if len(a.above) == 0 {
		return min(a.estimate.rows, maxRows), a.estimate.sample
	}
	p := a.describe()
	return p.rows, p.sample
}

func (a *alternative) describe() *profile {
	p := a.estimate.profile(a.price)
	p.signature += signAll(a.above, p)
	p.filterUnseen(a.above)
	return p
}

func (g *group) describe() *profile {
	if g.profile == nil {
		g.profile = g.trim(g.winner.describe())
		g.profile.setRows(g.rows)
		g.profile.sample = g.sample
	}
	return g.profile
}

// trim drops from p the columns that no join above will read.
func (g *group) trim(p *profile) *profile {
	p.columns = slices.DeleteFunc(p.columns, func(c column) bool {
		readers := g.memo.readers[c.id]
		done := readers == 0 || readers.within(g.over) && g.memo.dependent(g.over) == nil
		if done && g.memo.carried.Has(c.id) {
			p.unlisted += c.width
		}
		return done
	})
	return p
}

// emit makes the operators of the group's winner. Inputs keep the order in which they were written.
func (g *group) emit() *ir.Op {
	if g.op != nil {
		return g.op
	}
	graph := g.memo.graph
	join, left, right := g.winningJoin()
	g.op = graph.NewOp(join, graph.NewExchange(left.emit()), graph.NewExchange(right.emit()))
	if len(g.winner.above) > 0 {
		g.op = graph.NewOp(&ir.Filter{Pred: expr.And(g.winner.above...)}, g.op)
	}
	return g.op
}

func (g *group) winningJoin() (join *ir.Join, left, right *group) {
	m := g.memo
	left, right = g.winner.inputs[0], g.winner.inputs[1]
	dependent := m.dependent(right.over)
	if dependent == nil {
		if right.position < left.position {
			left, right = right, left
		}
		return &ir.Join{Type: ir.InnerJoin, On: m.between(left.over, right.over).conjuncts()}, left, right
	}
	join = ir.CopyDesc(m.attachment(left.over, right.over)).(*ir.Join)
	if dependent.wasLeft {
		join.Type = ir.RightJoin
		return join, right, left
	}
	return join, left, right
}

package cbo

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// hypergraph says how the conditions of a region connect its relations.
type hypergraph struct {
	nodes      []node
	owners     map[expr.ColID]int // the relation that yields each column
	classes    []*class
	predicates []predicate
	hyperedges [][2]set // those with several relations at one end
	readers    map[expr.ColID]set
}

// node is a relation in a hypergraph.
type node struct {
	*relation
	neighbours set
	// needs is what a dependent relation can be attached to. Any one of proxies will do too, since it has equal keys.
	needs, proxies set
}

// class is expressions, each over one relation, that the conjuncts make equal. Any two of its relations can be joined by
// it, and it counts as one key however many conjuncts spelt it.
type class struct {
	terms []term // those of larger tables first
	over  set
}

type term struct {
	*expr.Expr
	over set
}

// predicate is a conjunct that is in no class.
type predicate struct {
	term
	sides [2]set // of an equality
}

// newHypergraph numbers relations by size, so that the order in which they were written does not sway the search.
func (r *region) newHypergraph() *hypergraph {
	h := &hypergraph{owners: map[expr.ColID]int{}, readers: map[expr.ColID]set{}}
	for _, rel := range r.relations {
		h.nodes = append(h.nodes, node{relation: rel})
	}
	slices.SortStableFunc(h.nodes, func(a, b node) int { return cmp.Compare(r.profile(b.op).rows, r.profile(a.op).rows) })
	for i, n := range h.nodes {
		for _, id := range n.op.Cols() {
			h.owners[id] = i
		}
		if n.join != nil && n.join.Type == ir.MarkJoin {
			h.owners[n.join.Mark] = i
		}
	}
	for _, conjunct := range r.conjuncts {
		h.addConjunct(conjunct)
	}
	for _, c := range h.classes {
		h.connectClass(c, r)
	}
	for i := range h.nodes {
		if h.nodes[i].join != nil {
			h.addDependent(i)
		}
	}
	return h
}

// connectClass sorts the terms of a class, and makes neighbours of their relations.
func (h *hypergraph) connectClass(c *class, r *region) {
	tableRows := func(t term) float64 {
		column := r.profile(h.nodes[t.over.first()].op).derive(t.Expr)
		return column.tableRows()
	}
	slices.SortStableFunc(c.terms, func(a, b term) int {
		return cmp.Or(cmp.Compare(tableRows(b), tableRows(a)), cmp.Compare(a.over, b.over))
	})
	for _, t := range c.terms {
		h.noteReaders(c.over, t.Expr)
		h.nodes[t.over.first()].neighbours |= c.over &^ t.over
	}
}

func (h *hypergraph) all() set { return set(1)<<len(h.nodes) - 1 }

func (h *hypergraph) over(exprs ...*expr.Expr) set {
	var over set
	for _, id := range expr.Columns(exprs...).List() {
		over |= 1 << h.owners[id]
	}
	return over
}

// noteReaders records that the columns of exprs are wanted until all of over has been joined.
func (h *hypergraph) noteReaders(over set, exprs ...*expr.Expr) {
	for _, id := range expr.Columns(exprs...).List() {
		h.readers[id] |= over
	}
}

func (h *hypergraph) addConjunct(e *expr.Expr) {
	left, right := h.sidesOfEquality(e)
	if e.Op == expr.OpEq && left != 0 && left.single() && right.single() {
		h.equate(term{e.Args[0], left}, term{e.Args[1], right})
		return
	}
	over := max(h.over(e), 1) // a constant is tested with the first relation
	p := predicate{term{e, over}, [2]set{left, right}}
	h.predicates = append(h.predicates, p)
	if p.over.single() {
		h.noteReaders(^set(0), e) // it waits for the relation's first join
		return
	}
	h.noteReaders(p.over, e)
	if p.sides[0] != 0 {
		h.connect(p.sides[0], p.sides[1])
	} else {
		h.connect(p.over&^p.over.lowest(), p.over.lowest())
	}
}

// sidesOfEquality returns the relations that the operands read, if e is an equality between different ones.
func (h *hypergraph) sidesOfEquality(e *expr.Expr) (left, right set) {
	if e.Op != expr.OpEq && e.Op != expr.OpNullSafeEq {
		return 0, 0
	}
	left = h.over(e.Args[0])
	right = h.over(e.Args[1])
	if left == 0 || right == 0 || left&right != 0 {
		return 0, 0
	}
	return left, right
}

func (h *hypergraph) classOf(e *expr.Expr) *class {
	for _, c := range h.classes {
		if slices.ContainsFunc(c.terms, func(t term) bool { return t.Col == e.Col && expr.Equal(t.Expr, e) }) {
			return c
		}
	}
	return nil
}

// equate merges the classes of two terms.
func (h *hypergraph) equate(a, b term) {
	kept := h.classFor(a)
	merged := h.classFor(b)
	if kept == merged {
		return
	}
	kept.terms = append(kept.terms, merged.terms...)
	kept.over |= merged.over
	h.classes = slices.DeleteFunc(h.classes, func(c *class) bool { return c == merged })
}

// classFor returns the class of a term, and starts one if it has none.
func (h *hypergraph) classFor(t term) *class {
	c := h.classOf(t.Expr)
	if c == nil {
		c = &class{[]term{t}, t.over}
		h.classes = append(h.classes, c)
	}
	return c
}

func (h *hypergraph) connect(a, b set) {
	if a.single() && b.single() {
		h.nodes[a.first()].neighbours |= b
		h.nodes[b.first()].neighbours |= a
	} else {
		h.hyperedges = append(h.hyperedges, [2]set{a, b}, [2]set{b, a})
	}
}

func (h *hypergraph) addDependent(i int) {
	n := &h.nodes[i]
	self := set(1) << i
	conjuncts := slices.Concat(n.join.On, n.join.In)
	n.needs = h.over(conjuncts...) &^ self
	for k, other := range h.nodes {
		if slices.Contains(n.after, other.relation) {
			n.needs |= 1 << k
		}
	}
	h.noteReaders(n.needs|self, conjuncts...)
	switch {
	case n.needs != 0:
		h.connect(n.needs, self)
	case n.neighbours == 0:
		for k := range (h.all() &^ self).members() {
			h.connect(1<<k, self)
		}
	}
	if n.join.Type == ir.SemiJoin && n.needs != 0 {
		h.findProxies(n, self)
	}
}

// findProxies finds the relations that have a term equal to each left key of a semi join that has only keys.
func (h *hypergraph) findProxies(n *node, self set) {
	proxies := h.all() &^ n.needs
	var classes []*class
	for _, e := range n.join.On {
		key := h.outerKey(e, self)
		if key == nil || h.classOf(key) == nil {
			return
		}
		classes = append(classes, h.classOf(key))
		proxies &= h.classOf(key).over
	}
	n.proxies = proxies
	for k := range proxies.members() {
		h.connect(1<<k, self)
	}
	for _, c := range classes {
		for _, t := range c.terms {
			h.noteReaders(self, t.Expr)
		}
	}
}

// outerKey returns what an equality compares with an expression over self alone, or nil.
func (h *hypergraph) outerKey(e *expr.Expr, self set) *expr.Expr {
	if e.Op != expr.OpEq {
		return nil
	}
	for i, arg := range e.Args {
		if h.over(arg) == self {
			return e.Args[1-i]
		}
	}
	return nil
}

// dependent returns the node of s, if s is just a dependent relation.
func (h *hypergraph) dependent(s set) *node {
	if n := &h.nodes[s.first()]; s.single() && n.join != nil {
		return n
	}
	return nil
}

// canJoin reports whether two sets, each of which can be planned, may be the inputs of a join.
func (h *hypergraph) canJoin(a, b set) bool {
	if h.dependent(a) != nil {
		a, b = b, a
	}
	n := h.dependent(b)
	if n == nil {
		return true
	}
	return h.dependent(a) == nil && (n.needs.within(a) || n.proxies&a != 0)
}

// adjacent is the union of the neighbours of s by simple edges.
func (h *hypergraph) adjacent(s set) set {
	var adjacent set
	for i := range s.members() {
		adjacent |= h.nodes[i].neighbours
	}
	return adjacent
}

func (h *hypergraph) connected(a, b set) bool {
	spans := func(edge [2]set) bool { return edge[0].within(a) && edge[1].within(b) }
	return h.adjacent(b)&a != 0 || slices.ContainsFunc(h.hyperedges, spans)
}

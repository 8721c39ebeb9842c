package cbo

// enumerator is Moerkotte and Neumann's DPhyp. It lists each pair of disjoint, connected sets that an edge joins, once,
// and only after all the pairs that make up either.
type enumerator struct {
	*hypergraph
	pairs    [][2]set
	planned  map[set]bool
	maxPairs int
	steps    int // left; sets that lead to no pair take time too
}

const stepsPerPair = 20

// connectedPairs lists the joins that need no cross product, or none if there are more than maxPairs.
func (h *hypergraph) connectedPairs(maxPairs int) [][2]set {
	e := &enumerator{hypergraph: h, planned: map[set]bool{}, maxPairs: maxPairs, steps: stepsPerPair * maxPairs}
	for i := len(h.nodes) - 1; i >= 0 && !e.exhausted(); i-- {
		start := set(1) << i
		e.planned[start] = true
		e.pairWithComplements(start)
		e.grow(start, upTo(start), e.pairWithComplements)
	}
	if e.exhausted() {
		return nil
	}
	return e.pairs
}

func (e *enumerator) exhausted() bool { return e.steps < 0 || len(e.pairs) > e.maxPairs }

// upTo is a relation and all before it.
func upTo(relation set) set { return relation | (relation - 1) }

// neighbourhood is the relations by which s can grow. The far end of a hyperedge is represented by its first.
func (e *enumerator) neighbourhood(s, excluded set) set {
	excluded |= s
	near := e.adjacent(s) &^ excluded
	simple := near
	for _, edge := range e.hyperedges {
		if edge[0].within(s) && edge[1]&(excluded|simple) == 0 {
			near |= edge[1].lowest()
		}
	}
	return near
}

// grow visits each larger set that has a plan, holds s and avoids excluded.
func (e *enumerator) grow(s, excluded set, visit func(set)) {
	near := e.neighbourhood(s, excluded)
	for more := near.lowest(); more != 0 && !e.exhausted(); more = near.subsetAfter(more) {
		e.steps--
		if e.planned[s|more] {
			visit(s | more)
		}
	}
	for more := near.lowest(); more != 0 && !e.exhausted(); more = near.subsetAfter(more) {
		e.grow(s|more, excluded|near, visit)
	}
}

func (e *enumerator) pairWithComplements(s set) {
	excluded := s | upTo(s.lowest())
	near := e.neighbourhood(s, excluded)
	pair := func(other set) {
		if e.connected(s, other) && e.canJoin(s, other) {
			e.pairs = append(e.pairs, [2]set{s, other})
			e.planned[s|other] = true
		}
	}
	for rest := near; rest != 0; {
		start := rest.highest()
		rest &^= start
		pair(start)
		e.grow(start, excluded|near&upTo(start), pair)
	}
}

package cbo

import (
	"math/rand/v2"
	"testing"
)

func randomHypergraph(r *rand.Rand) *hypergraph {
	h := &hypergraph{nodes: make([]node, 2+r.IntN(6))}
	for i := range h.nodes {
		h.nodes[i].relation = &relation{}
	}
	for range r.IntN(2 * len(h.nodes)) {
		a, b := set(1)<<r.IntN(len(h.nodes)), set(1)<<r.IntN(len(h.nodes))
		if r.IntN(4) == 0 {
			a |= 1 << r.IntN(len(h.nodes))
		}
		if a&b == 0 {
			h.connect(a, b)
		}
	}
	return h
}

// allPairs tries every way to split every set.
func allPairs(h *hypergraph) map[[2]set]bool {
	pairs := map[[2]set]bool{}
	planned := map[set]bool{}
	for s := set(1); s <= h.all(); s++ {
		planned[s] = s.single()
		for a := (s - 1) & s; a != 0; a = (a - 1) & s {
			if b := s &^ a; a&s.lowest() != 0 && planned[a] && planned[b] && h.connected(a, b) {
				pairs[[2]set{a, b}] = true
				planned[s] = true
			}
		}
	}
	return pairs
}

func TestDPhypListsEveryPairOnceAndInOrder(t *testing.T) {
	for seed := range uint64(500) {
		h := randomHypergraph(rand.New(rand.NewPCG(seed, 0)))
		want := allPairs(h)
		used := map[set]bool{}
		for _, pair := range h.connectedPairs(maxPairs) {
			if !want[pair] || used[pair[0]|pair[1]] {
				t.Fatalf("seed %d: %b is no pair, came twice, or came after its result was used", seed, pair)
			}
			delete(want, pair)
			used[pair[0]], used[pair[1]] = true, true
		}
		if len(want) > 0 {
			t.Fatalf("seed %d: missed %v", seed, want)
		}
	}
}

func TestDPhypGivesUpOnALargeStar(t *testing.T) {
	h := &hypergraph{nodes: make([]node, maxRelations)}
	for i := range h.nodes {
		h.nodes[i].relation = &relation{}
		if i > 0 {
			h.connect(1, 1<<i)
		}
	}
	if pairs := h.connectedPairs(maxPairs); pairs != nil {
		t.Errorf("listed %d pairs", len(pairs))
	}
}

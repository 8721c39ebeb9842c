package cbo

import "slices"

// greedy joins the two groups with the smallest result until one is left, and returns the relations in the order of that
// tree's leaves. It makes a cross product only when nothing is connected.
func (m *memo) greedy() []set {
	var parts []*group
	for i := range m.nodes {
		parts = append(parts, m.groups[1<<i])
	}
	considered := map[[2]set]*group{}
	for len(parts) > 1 {
		joined := m.smallestJoin(parts, considered, m.connected)
		if joined == nil {
			joined = m.smallestJoin(parts, considered, func(set, set) bool { return true })
		}
		parts = slices.DeleteFunc(parts, func(part *group) bool { return part.over.within(joined.over) })
		parts = append(parts, joined)
	}
	return parts[0].leaves(nil)
}

func (m *memo) smallestJoin(parts []*group, considered map[[2]set]*group, allowed func(a, b set) bool) *group {
	var best *group
	for i, a := range parts {
		for _, b := range parts[:i] {
			if !m.canJoin(a.over, b.over) || !allowed(a.over, b.over) {
				continue
			}
			pair := [2]set{a.over, b.over}
			if considered[pair] == nil {
				considered[pair] = m.consider(a, b)
			}
			if joined := considered[pair]; best == nil || joined.rows < best.rows {
				best = joined
			}
		}
	}
	return best
}

func (g *group) leaves(order []set) []set {
	if g.over.single() {
		return append(order, g.over)
	}
	for _, input := range g.winner.inputs {
		order = input.leaves(order)
	}
	return order
}

// maxImproved is the most relations for which improve, which takes cubic time, is worth it.
const maxImproved = 22

// improve considers every tree that has its leaves in the given order.
func (m *memo) improve(order []set) {
	if len(order) > maxImproved {
		return
	}
	before := make([]set, len(order)+1)
	for i, leaf := range order {
		before[i+1] = before[i] | leaf
	}
	for size := 2; size <= len(order); size++ {
		for from := 0; from+size <= len(order); from++ {
			to := from + size
			for cut := from + 1; cut < to; cut++ {
				a := m.groups[before[cut]&^before[from]]
				b := m.groups[before[to]&^before[cut]]
				if a != nil && b != nil && m.canJoin(a.over, b.over) && m.connected(a.over, b.over) {
					m.consider(a, b)
				}
			}
		}
	}
}

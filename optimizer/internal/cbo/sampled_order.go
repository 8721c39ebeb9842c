package cbo

import (
	"cmp"
	"slices"
)

// A group's rows come from the first pair that makes it, so that should be the pair which samples judge best.
// These are the kinds of pair, from best to worst.
const (
	addsWholeParent = iota // which needs no sample at all
	addsParent             // whose rows can be looked up
	joinsChildren
	joinsBuriedParent // which has been joined already, by its own sample
)

// The samples of all a group's relations are joined for only so many groups of a region, more for a dearer one.
// Smaller groups go first.
const (
	minDeepGroups, maxDeepGroups = 16, 128
	costPerDeepGroup             = 20e6
)

// orderForSamples sorts pairs by their groups, from small to large, and each group's from best to worst.
func (m *memo) orderForSamples(pairs [][2]set) {
	var whole set
	for i := range m.nodes {
		if l := m.groups[1<<i].profile.leaf; l != nil && l.unfiltered == nil {
			whole |= 1 << i
		}
	}
	parents := make([]set, len(m.classes))
	for k, c := range m.classes {
		for _, t := range c.terms {
			if key := m.groups[t.over].profile.derive(t.Expr); key.isKey() {
				parents[k] |= t.over
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]set) int {
		if groupA, groupB := a[0]|a[1], b[0]|b[1]; groupA != groupB {
			return cmp.Or(cmp.Compare(groupA.size(), groupB.size()), cmp.Compare(groupA, groupB))
		}
		return cmp.Compare(m.kindOfPair(a, parents, whole), m.kindOfPair(b, parents, whole))
	})
}

// kindOfPair is given, for each class, the relations in which it is a unique key, and those that have no filter.
func (m *memo) kindOfPair(pair [2]set, parents []set, whole set) int {
	kind := joinsChildren
	for k, c := range m.classes {
		if c.over&pair[0] == 0 || c.over&pair[1] == 0 {
			continue
		}
		for _, side := range pair {
			switch {
			case !(c.over & side).within(parents[k]):
			case !side.single() && kind == joinsChildren:
				kind = joinsBuriedParent
			case side.single() && side.within(whole):
				return addsWholeParent
			case side.single():
				kind = addsParent
			}
		}
	}
	return kind
}

// affordableDeepSize is the size of the largest groups whose samples are joined, given the sorted pairs.
func (m *memo) affordableDeepSize(pairs [][2]set) int {
	affordable := int(min(max(m.leafCost/costPerDeepGroup, minDeepGroups), maxDeepGroups))
	groups := 0
	var last set
	for _, pair := range pairs {
		if group := pair[0] | pair[1]; group != last {
			groups++
			last = group
		}
		if groups > affordable {
			return last.size() - 1
		}
	}
	return last.size()
}

func (m *memo) samplingOf(group set) sampling {
	switch {
	case m.groups[group] != nil:
		return joinNoSamples
	case group.size() > m.deepSize:
		return joinLeafSamples
	default:
		return joinAllSamples
	}
}

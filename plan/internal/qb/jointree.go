package qb

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// JoinTree is one join, with its conditions sorted by where they are tested. Side 0 is the left and 1 the right.
type JoinTree struct {
	Type ir.JoinType
	// Aliases counts the sources below the join.
	Aliases int
	// JoinSrc is the join that is the left input, if it is one.
	JoinSrc *JoinTree
	// Expressions are the equalities between the sides.
	Expressions []ir.JoinKey
	// FiltersForPushing become a FIL on an input. Filters only decide whether a row of a preserved side matches.
	FiltersForPushing, Filters [2][]*expr.Expr
	// PostJoinFilters are the other conditions on both sides.
	PostJoinFilters []*expr.Expr
}

// Preserves reports whether a join yields the rows of a side that have no match.
func Preserves(join ir.JoinType, side int) bool {
	if side == 1 {
		return join == ir.RightJoin || join == ir.FullJoin
	}
	return join == ir.LeftJoin || join == ir.FullJoin || join == ir.AntiJoin
}

// Add files a conjunct of ON. It returns the side in whose Filters it went, or else -1.
func (t *JoinTree) Add(conjunct *expr.Expr, sides [2]expr.ColSet) (filtered int) {
	columns := expr.Columns(conjunct)
	left := columns.Intersects(sides[0])
	right := columns.Intersects(sides[1])
	keys, _ := ir.SplitKeys([]*expr.Expr{conjunct}, sides[0], sides[1])
	side := 0
	if right || !left && t.Type != ir.RightJoin { // a constant goes to the side that can take it
		side = 1
	}
	switch {
	case len(keys) > 0:
		if !slices.ContainsFunc(t.Expressions, func(key ir.JoinKey) bool { return sameKey(key, keys[0]) }) {
			t.Expressions = append(t.Expressions, keys[0])
		}
	case left && right || conjunct.Volatile():
		t.PostJoinFilters = append(t.PostJoinFilters, conjunct)
	case Preserves(t.Type, side):
		t.Filters[side] = append(t.Filters[side], conjunct)
		return side
	default:
		t.FiltersForPushing[side] = append(t.FiltersForPushing[side], conjunct)
	}
	return -1
}

func sameKey(a, b ir.JoinKey) bool {
	return a.NullSafe == b.NullSafe && expr.Equal(a.Sides[0], b.Sides[0]) && expr.Equal(a.Sides[1], b.Sides[1])
}

// On lists the conditions that the JOIN operator itself tests.
func (t *JoinTree) On() []*expr.Expr {
	var keys []*expr.Expr
	for _, key := range t.Expressions {
		keys = append(keys, key.Equality())
	}
	return slices.Concat(keys, t.Filters[0], t.Filters[1], t.PostJoinFilters)
}

// maxMergedOuterAliases is Hive's bound on the sources of a merged join of which one is outer.
const maxMergedOuterAliases = 16

// Merges reports whether the join and JoinSrc are on the same keys, so that they can share one exchange.
func (t *JoinTree) Merges() bool {
	lower := t.JoinSrc
	if lower == nil || len(t.Expressions) == 0 || len(t.Expressions) != len(lower.Expressions) {
		return false
	}
	for _, join := range []*JoinTree{t, lower} {
		if join.Type != ir.InnerJoin && (len(join.PostJoinFilters) > 0 || t.Aliases > maxMergedOuterAliases) {
			return false
		}
	}
	for _, key := range t.Expressions {
		hasLeftSide := func(other ir.JoinKey) bool { return expr.Index(other.Sides[:], key.Sides[0]) >= 0 }
		if !slices.ContainsFunc(lower.Expressions, hasLeftSide) {
			return false
		}
	}
	return true
}

package ir

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
)

// JoinLookup is a way to find pairs of rows without testing them all. A pair matches if all its parts hold.
type JoinLookup struct {
	Keys []JoinKey
	// Ranges are at most two inequalities, by which the rows of a key can be searched.
	Ranges []JoinRange
	// Gates are conjuncts over one side each. A row that fails its gate is not looked up.
	Gates [2][]*expr.Expr
	Rest  []*expr.Expr
	// Branch is the branch of an OR that the lookup serves, or nil if it is the join's only one.
	Branch *expr.Expr
}

// JoinRange is the inequality Sides[0] Op Sides[1], between an expression of each input.
type JoinRange struct {
	Sides [2]*expr.Expr
	Op    expr.Op
}

// MaxLookups bounds the branches of an OR that get a lookup each.
const MaxLookups = 32

// Lookups plans a join whose condition is keys and rest. There is one lookup, or one for each branch of an OR:
//
//	a.k = b.k AND (a.x = b.x OR a.y < b.y)   =>   keys k and x; key k and a range on y
//
// The join's pairs are those that any lookup finds. Every lookup starts with the given keys.
func Lookups(keys []JoinKey, rest []*expr.Expr, left, right expr.ColSet) []JoinLookup {
	s := joinSides{left, right}
	volatileKeys := slices.ContainsFunc(keys, func(key JoinKey) bool { return key.Sides[0].Volatile() || key.Sides[1].Volatile() })
	for i, conjunct := range rest {
		branches := s.branches(conjunct)
		if len(branches) < 2 || len(branches) > MaxLookups || volatileKeys {
			continue
		}
		others := slices.Concat(rest[:i], rest[i+1:])
		if lookups := s.branchLookups(keys, branches, others); lookups != nil {
			return lookups
		}
	}
	only := JoinLookup{Keys: keys}
	only.Ranges, only.Rest = s.splitRanges(rest)
	return []JoinLookup{only}
}

// joinSides are the columns of the left input and of the right.
type joinSides [2]expr.ColSet

// of returns the input whose columns e reads, or -1 if it reads both or none.
func (s joinSides) of(e *expr.Expr) int {
	columns := expr.Columns(e)
	if columns.Empty() {
		return -1
	}
	return slices.IndexFunc(s[:], columns.SubsetOf)
}

// branches returns those of an OR, or of an IN, that reads both sides.
func (s joinSides) branches(e *expr.Expr) []*expr.Expr {
	if e.Op != expr.OpOr && e.Op != expr.OpIn || s.of(e) >= 0 || e.Volatile() {
		return nil
	}
	if e.Op == expr.OpOr {
		return e.Args
	}
	var equalities []*expr.Expr
	for _, item := range e.Args[1:] {
		equalities = append(equalities, expr.Compare(expr.OpEq, e.Args[0], item))
	}
	return equalities
}

// branchLookups returns nil if some branch would have to test all pairs, or if none relates the two sides.
func (s joinSides) branchLookups(keys []JoinKey, branches, others []*expr.Expr) []JoinLookup {
	var lookups []JoinLookup
	relates := false
	for _, branch := range branches {
		ownKeys, conjuncts := SplitKeys(branch.Conjuncts(), s[0], s[1])
		lookup := JoinLookup{Keys: slices.Concat(keys, ownKeys), Branch: branch}
		var shared []*expr.Expr
		for _, conjunct := range conjuncts {
			if side := s.of(conjunct); side >= 0 {
				lookup.Gates[side] = append(lookup.Gates[side], conjunct)
			} else {
				shared = append(shared, conjunct)
			}
		}
		ownRanges, _ := s.splitRanges(shared)
		if len(ownKeys)+len(ownRanges)+len(lookup.Gates[0])+len(lookup.Gates[1]) == 0 {
			return nil
		}
		relates = relates || len(ownKeys)+len(ownRanges) > 0
		lookup.Ranges, lookup.Rest = s.splitRanges(slices.Concat(shared, others))
		lookups = append(lookups, lookup)
	}
	if !relates && len(keys) > 0 {
		return nil
	}
	return lookups
}

// splitRanges picks the two inequalities among conjuncts that look most like the ends of one interval, or else the only one.
func (s joinSides) splitRanges(conjuncts []*expr.Expr) (ranges []JoinRange, rest []*expr.Expr) {
	var all []JoinRange
	var places []int
	for i, conjunct := range conjuncts {
		if r, ok := s.asRange(conjunct); ok {
			all = append(all, r)
			places = append(places, i)
		}
	}
	rest = slices.Clone(conjuncts)
	for _, chosen := range bestRanges(all) {
		ranges = append(ranges, all[chosen])
		rest[places[chosen]] = nil
	}
	return ranges, slices.DeleteFunc(rest, func(e *expr.Expr) bool { return e == nil })
}

func (s joinSides) asRange(e *expr.Expr) (JoinRange, bool) {
	if !e.Op.IsComparison() || e.Op == expr.OpEq || e.Op == expr.OpNe || e.Args[0].Type.IsNested() {
		return JoinRange{}, false
	}
	switch sides := [2]int{s.of(e.Args[0]), s.of(e.Args[1])}; {
	case e.Volatile():
		return JoinRange{}, false
	case sides == [2]int{0, 1}:
		return JoinRange{[2]*expr.Expr{e.Args[0], e.Args[1]}, e.Op}, true
	case sides == [2]int{1, 0}:
		return JoinRange{[2]*expr.Expr{e.Args[1], e.Args[0]}, e.Op.Mirror()}, true
	default:
		return JoinRange{}, false
	}
}

// bestRanges returns the indexes of up to two ranges.
func bestRanges(all []JoinRange) []int {
	if len(all) == 1 {
		return []int{0}
	}
	const mostCompared = 16
	var best []int
	bestScore := -1
	for j := range min(len(all), mostCompared) {
		for i := range j {
			if score := intervalScore(all[i], all[j]); score > bestScore {
				best = []int{i, j}
				bestScore = score
			}
		}
	}
	return best
}

// intervalScore is highest for ranges that bound one value from both sides.
func intervalScore(a, b JoinRange) int {
	switch {
	case a.LeftIsLess() == b.LeftIsLess():
		return 0
	case expr.Equal(a.Sides[0], b.Sides[0]) || expr.Equal(a.Sides[1], b.Sides[1]):
		return 2
	default:
		return 1
	}
}

// LeftIsLess reports whether Op is < or <=.
func (r JoinRange) LeftIsLess() bool { return r.Op == expr.OpLt || r.Op == expr.OpLe }

// HashAlgorithm is the name of the usual way to join, by equal keys alone.
const HashAlgorithm = "hash"

// JoinAlgorithm names the way in which lookups find their pairs.
func JoinAlgorithm(lookups []JoinLookup) string {
	switch first := lookups[0]; {
	case len(lookups) > 1:
		return "lookup per branch"
	case len(first.Ranges) > 0 && len(first.Keys) > 0:
		return "hash and range"
	case len(first.Ranges) > 0:
		return "range"
	case len(first.Keys) > 0:
		return HashAlgorithm
	default:
		return "nested loop"
	}
}

// JoinLookups plans a JOIN. The equalities of an IN count as keys.
func (op *Op) JoinLookups() []JoinLookup {
	join := op.Desc.(*Join)
	left := op.Inputs[0].ColSet()
	right := op.Inputs[1].ColSet()
	keys, rest := SplitKeys(slices.Concat(join.On, join.In), left, right)
	return Lookups(keys, rest, left, right)
}

package ir

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/expr"
)

// JoinType is the kind of a join, as EXPLAIN spells it.
type JoinType string

// The join types. Input 0 is the left and input 1 the right.
const (
	InnerJoin JoinType = "inner" // a cross join too
	LeftJoin  JoinType = "left"
	RightJoin JoinType = "right"
	FullJoin  JoinType = "full"
	// SemiJoin yields the left rows that have a match, and AntiJoin those that have none.
	SemiJoin JoinType = "semi"
	AntiJoin JoinType = "anti"
	// MarkJoin yields every left row, with a BOOLEAN that says whether it has a match.
	MarkJoin JoinType = "mark"
	// SingleJoin is a left join that fails if a row has two matches: a scalar subquery.
	SingleJoin JoinType = "single"
)

// Join pairs the rows of its two inputs for which all of On are TRUE.
type Join struct {
	Type JoinType
	On   []*expr.Expr
	// In holds, for an anti or mark join made from an IN subquery, equalities with the left operand first. The answer for
	// a left row is then the three-valued OR, over its matches by On, of the AND of these. A mark join yields that
	// answer, and an anti join keeps the row if it is FALSE.
	In   []*expr.Expr
	Mark expr.ColID
	// Build is the input that is put in the hash table. Either will do for every type, but with In it is always 1.
	Build int
	// Settled says that the CBO chose Build. The order of the joins above may count on the runtime filter that it gives.
	Settled bool
	// Broadcast says that every worker sees the whole build side, and the other side needs no exchange.
	Broadcast bool
	// Pos is where the condition is written, for a join of a FROM clause that has one. Only binding sets it.
	Pos diag.Pos
}

// Kind is JOIN.
func (*Join) Kind() Kind { return JOIN }

func (j *Join) cols(inputs []*Op) []expr.ColID {
	switch j.Type {
	case SemiJoin, AntiJoin:
		return inputs[0].Cols()
	case MarkJoin:
		return append(inputs[0].Cols(), j.Mark)
	default:
		return append(inputs[0].Cols(), inputs[1].Cols()...)
	}
}

func (j *Join) exprs(visit func(**expr.Expr)) {
	visitList(j.On, visit)
	visitList(j.In, visit)
}

// Yields reports whether the columns of one side are among the join's.
func (j *Join) Yields(side int) bool {
	return side == 0 || j.Type != SemiJoin && j.Type != AntiJoin && j.Type != MarkJoin
}

// Pads reports whether the join may put NULLs in place of one side's columns.
func (j *Join) Pads(side int) bool {
	if side == 0 {
		return j.Type == RightJoin || j.Type == FullJoin
	}
	return j.Type == LeftJoin || j.Type == SingleJoin || j.Type == FullJoin
}

// DropsUnmatched reports whether a row of one side that matches nothing by On has no effect on the result.
func (j *Join) DropsUnmatched(side int) bool {
	if side == 0 {
		return j.Type == InnerJoin || j.Type == RightJoin || j.Type == SemiJoin
	}
	return j.Type != RightJoin && j.Type != FullJoin
}

// Narrowable reports whether one side may be filtered by what is known of the other's keys. The subquery of a NOT IN
// or of a mark join never is, as its NULLs matter.
func (j *Join) Narrowable(side int) bool {
	return j.DropsUnmatched(side) && len(j.In) == 0 && j.Type != MarkJoin
}

// JoinKey is an equality between an expression of each input.
type JoinKey struct {
	Sides    [2]*expr.Expr
	NullSafe bool
}

// Equality is the key as a conjunct.
func (k JoinKey) Equality() *expr.Expr {
	if k.NullSafe {
		return expr.Compare(expr.OpNullSafeEq, k.Sides[0], k.Sides[1])
	}
	return expr.Compare(expr.OpEq, k.Sides[0], k.Sides[1])
}

// SplitKeys sorts conjuncts into the keys between two sets of columns and the rest.
func SplitKeys(conjuncts []*expr.Expr, left, right expr.ColSet) (keys []JoinKey, rest []*expr.Expr) {
	over := func(e *expr.Expr, side expr.ColSet) bool {
		isConstant := e.Over(nil)
		return !isConstant && e.Over(side)
	}
	for _, e := range conjuncts {
		nullSafe := e.Op == expr.OpNullSafeEq
		switch {
		case e.Op != expr.OpEq && !nullSafe:
			rest = append(rest, e)
		case over(e.Args[0], left) && over(e.Args[1], right):
			keys = append(keys, JoinKey{[2]*expr.Expr{e.Args[0], e.Args[1]}, nullSafe})
		case over(e.Args[1], left) && over(e.Args[0], right):
			keys = append(keys, JoinKey{[2]*expr.Expr{e.Args[1], e.Args[0]}, nullSafe})
		default:
			rest = append(rest, e)
		}
	}
	return keys, rest
}

// JoinKeys sorts the On of a JOIN into its keys and the rest.
func (op *Op) JoinKeys() (keys []JoinKey, rest []*expr.Expr) {
	return SplitKeys(op.Desc.(*Join).On, op.Inputs[0].ColSet(), op.Inputs[1].ColSet())
}

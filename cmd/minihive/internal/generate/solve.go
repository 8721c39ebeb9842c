package generate

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
)

// The search gives up after so many steps.
const (
	stepsForEachCondition = 12
	stepsForAWish         = 8
	maxWishes             = 200
)

// solver finds values of variables that make conditions true, by local search: it picks a false condition, works out
// from the top down which value would mend it, and assigns that. In its expressions, a column is a variable.
type solver struct {
	*values
	ctx       context.Context
	variables []*variable // by ColID, from 1
	// Conditions must hold. Wishes make the rows more telling, and are dropped if they cannot.
	conditions, wishes []*expr.Expr
	failed             bool
	changed            expr.ColSet // the variables assigned in the current step
}

type variable struct {
	column
	value types.Value
	// same is another variable that this one must equal, and that then holds the value of both.
	same expr.ColID
}

func (s *solver) newVariable(c column) *expr.Expr {
	s.variables = append(s.variables, &variable{column: c})
	return expr.Column(expr.ColID(len(s.variables)), c.Type)
}

// root returns the variable that holds the value of id.
func (s *solver) root(id expr.ColID) (expr.ColID, *variable) {
	for s.variables[id-1].same != 0 {
		id = s.variables[id-1].same
	}
	return id, s.variables[id-1]
}

func (s *solver) require(condition *expr.Expr) {
	if expr.Columns(condition).Empty() {
		s.failed = s.failed || !s.value(condition).Bool()
		return
	}
	isEquality := condition.Op == expr.OpEq || condition.Op == expr.OpNullSafeEq
	if isEquality && condition.Args[0].Op == expr.OpColumn && condition.Args[1].Op == expr.OpColumn {
		s.unite(condition.Args[0].Col, condition.Args[1].Col)
		return
	}
	if isEquality && !expr.Columns(condition.Args[0]).Empty() && !expr.Columns(condition.Args[1]).Empty() {
		s.markKeys(condition)
	}
	if isEquality && haveSameForm(condition.Args[0], condition.Args[1]) {
		s.uniteAll(condition.Args[0], condition.Args[1])
	}
	s.conditions = append(s.conditions, condition)
}

// haveSameForm reports whether two expressions differ only in their variables.
func haveSameForm(a, b *expr.Expr) bool {
	if a.Op == expr.OpLiteral {
		return expr.Equal(a, b)
	}
	return a.Op == b.Op && a.Type == b.Type && a.Fn == b.Fn && a.Index == b.Index && slices.EqualFunc(a.Args, b.Args, haveSameForm)
}

// uniteAll makes expressions of the same form equal, which a search would seldom do exactly.
func (s *solver) uniteAll(a, b *expr.Expr) {
	if a.Op == expr.OpColumn {
		s.unite(a.Col, b.Col)
	}
	for i := range a.Args {
		s.uniteAll(a.Args[i], b.Args[i])
	}
}

// unite keeps the variable of the narrower type, whose values fit both.
func (s *solver) unite(a, b expr.ColID) {
	a, kept := s.root(a)
	b, other := s.root(b)
	if a == b {
		return
	}
	if capacity(other.Type) < capacity(kept.Type) {
		a, kept, other = b, other, kept
	}
	other.same = a
	// Equal cells of one column are a group, not a join.
	kept.isKey = kept.isKey || other.isKey || kept.id != other.id
	kept.isPartitionKey = kept.isPartitionKey || other.isPartitionKey
}

// markKeys has the variables in e, which may be nil, start with values that no other row has.
func (s *solver) markKeys(e *expr.Expr) {
	if e == nil {
		return
	}
	for _, id := range expr.Columns(e).List() {
		_, v := s.root(id)
		v.isKey = true
	}
}

// wishForValue asks that no step of a computation yields NULL, and that some of its CASEs take a branch.
func (s *solver) wishForValue(e *expr.Expr) {
	if len(s.wishes) >= maxWishes || len(e.Args) == 0 {
		return
	}
	for _, arg := range e.Args {
		s.wishForValue(arg)
	}
	switch {
	case e.Op == expr.OpCase:
		s.wishes = append(s.wishes, e.Args[2*s.random.IntN(len(e.Args)/2)])
	case e.Op != expr.OpCall && e.Op != expr.OpCast:
	case e.Args[0].Type.IsText() || e.Args[0].Type.IsNested():
		s.wishes = append(s.wishes, expr.IsNotNull(e))
	}
}

// value computes e from the variables as they are. An error gives NULL.
func (s *solver) value(e *expr.Expr) types.Value {
	switch e.Op {
	case expr.OpColumn:
		_, v := s.root(e.Col)
		return v.value
	case expr.OpLiteral:
		return e.Value
	}
	s.steps++
	args := make([]*expr.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = expr.Literal(arg.Type, s.value(arg))
	}
	value, _ := eval.Constant(s.ctx, e.WithArgs(args))
	return value
}

func (s *solver) assign(id expr.ColID, value types.Value) {
	id, v := s.root(id)
	if fitted, ok := fit(value, v.Type); ok && (value.Valid || !v.NotNull) {
		v.value = fitted
		s.changed.Add(id)
	}
}

// goal is a condition during the search.
type goal struct {
	*expr.Expr
	reads expr.ColSet // roots
	holds bool
}

func (s *solver) newGoal(condition *expr.Expr) goal {
	g := goal{Expr: condition, holds: s.value(condition).Bool()}
	for _, id := range expr.Columns(condition).List() {
		root, _ := s.root(id)
		g.reads.Add(root)
	}
	return g
}

// solve gives every variable a value, and reports whether the conditions hold.
func (s *solver) solve() bool {
	if s.failed {
		return false
	}
	for _, v := range s.variables {
		v.value = s.fresh(v.column)
	}
	var goals []goal
	for _, condition := range s.conditions {
		goals = append(goals, s.newGoal(condition))
	}
	if !s.search(goals, stepsForEachCondition*(len(goals)+2)) {
		return false
	}
	for _, wish := range expr.Distinct(s.wishes) {
		goals = s.tryToAdd(goals, s.newGoal(wish))
	}
	return true
}

func (s *solver) search(goals []goal, steps int) bool {
	for {
		var broken []*expr.Expr
		for _, g := range goals {
			if !g.holds {
				broken = append(broken, g.Expr)
			}
		}
		if len(broken) == 0 || steps == 0 || s.ctx.Err() != nil {
			return len(broken) == 0
		}
		steps--
		s.changed = nil
		s.steer(pick(s.random, broken), types.BoolValue(true))
		for i, g := range goals {
			if g.reads.Intersects(s.changed) {
				goals[i].holds = s.value(g.Expr).Bool()
			}
		}
	}
}

// tryToAdd returns the goals with one more if all can hold, and else leaves everything as it was.
func (s *solver) tryToAdd(goals []goal, wish goal) []goal {
	if wish.holds {
		return append(goals, wish)
	}
	before := make([]types.Value, len(s.variables))
	for i, v := range s.variables {
		before[i] = v.value
	}
	if more := append(slices.Clone(goals), wish); s.search(more, stepsForAWish) {
		return more
	}
	for i, v := range s.variables {
		v.value = before[i]
	}
	return goals
}

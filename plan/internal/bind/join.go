package bind

import (
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/plan/internal/qb"
)

// generate makes the operators of a source. If the top one is a join, it returns that join's tree too.
func (b *binder) generate(s *source) (*ir.Op, *qb.JoinTree) {
	switch {
	case s.op != nil:
		return s.op, nil
	case s.join == ir.InnerJoin:
		return b.innerJoins(s)
	}
	left, lower := b.generate(s.inputs[0])
	right, _ := b.generate(s.inputs[1])
	if b.failed() {
		return left, nil
	}
	inputs := [2]*ir.Op{left, right}
	for _, c := range s.on {
		b.attachSubqueriesToJoin(&inputs, c.Expr, s.join)
	}
	tree := &qb.JoinTree{Type: s.join, Aliases: s.aliases, JoinSrc: lower}
	return b.join(tree, inputs, s.on), tree
}

// innerJoins joins the inputs in the order written, but lets one wait while no equality ties it to those before it.
func (b *binder) innerJoins(s *source) (*ir.Op, *qb.JoinTree) {
	var waiting, above []conjunct
	for _, c := range s.on {
		if b.needsSubquery(c.Expr) {
			above = append(above, c)
		} else {
			waiting = append(waiting, c)
		}
	}
	op, tree := b.generate(s.inputs[0])
	joined := s.inputs[0].ids
	aliases := s.inputs[0].aliases
	rest := slices.Clone(s.inputs[1:])
	for len(rest) > 0 && !b.failed() {
		next := firstConnected(rest, joined, exprsOf(waiting))
		right, _ := b.generate(rest[next])
		joined = joined.Union(rest[next].ids)
		aliases += rest[next].aliases
		rest = slices.Delete(rest, next, next+1)
		var ready []conjunct
		ready, waiting = readyWithout(waiting, rest)
		tree = &qb.JoinTree{Type: ir.InnerJoin, Aliases: aliases, JoinSrc: tree}
		op = b.join(tree, [2]*ir.Op{op, right}, ready)
	}
	return b.filter(op, above), tree
}

// firstConnected is the place of the first input that an equality ties to the joined columns, or else 0.
func firstConnected(inputs []*source, joined expr.ColSet, conditions []*expr.Expr) int {
	var reaching []*expr.Expr
	for _, condition := range conditions {
		if expr.Columns(condition).Intersects(joined) {
			reaching = append(reaching, condition)
		}
	}
	for i, input := range inputs {
		if keys, _ := ir.SplitKeys(reaching, joined, input.ids); len(keys) > 0 {
			return i
		}
	}
	return 0
}

// readyWithout separates the conjuncts that need none of the inputs that are still to be joined.
func readyWithout(conjuncts []conjunct, rest []*source) (ready, waiting []conjunct) {
	var missing expr.ColSet
	for _, input := range rest {
		missing = missing.Union(input.ids)
	}
	for _, c := range conjuncts {
		if expr.Columns(c.Expr).Intersects(missing) {
			waiting = append(waiting, c)
		} else {
			ready = append(ready, c)
		}
	}
	return ready, waiting
}

// join sorts the conditions of one join into its tree, and makes its operators.
func (b *binder) join(tree *qb.JoinTree, inputs [2]*ir.Op, on []conjunct) *ir.Op {
	sides := [2]expr.ColSet{inputs[0].ColSet(), inputs[1].ColSet()}
	for _, c := range on {
		preserved := tree.Add(c.Expr, sides)
		if preserved >= 0 && tree.Type != ir.AntiJoin && !b.isOwnJoin {
			b.onPreservedSide(tree, preserved, c)
		}
	}
	if tree.Type == ir.InnerJoin && !conf.CBO.Get(b.env.Settings) {
		b.rejectNullKeys(tree)
	}
	for i, filters := range tree.FiltersForPushing {
		if len(filters) > 0 {
			inputs[i] = b.g.NewOp(&ir.Filter{Pred: expr.And(filters...)}, inputs[i])
		}
	}
	if !conf.MergeJoins.Get(b.env.Settings) || !tree.Merges() {
		inputs[0] = b.g.NewExchange(inputs[0])
	}
	join := &ir.Join{Type: tree.Type, On: tree.On(), Build: 1, Pos: b.placeOfJoin(on)}
	return b.g.NewOp(join, inputs[0], b.g.NewExchange(inputs[1]))
}

// placeOfJoin is that of its first condition, or of the view that it lies in.
func (b *binder) placeOfJoin(on []conjunct) diag.Pos {
	switch {
	case len(on) == 0 || on[0].node == nil:
		return diag.Pos{}
	case b.expansion != nil && b.expansion.use != nil:
		return b.expansion.use.Pos
	}
	return on[0].node.Pos
}

// rejectNullKeys drops early the rows that cannot match.
func (b *binder) rejectNullKeys(tree *qb.JoinTree) {
	for _, key := range tree.Expressions {
		for i, value := range key.Sides {
			if key.NullSafe || value.Volatile() || value.Over(b.partitionKeys) {
				continue
			}
			if test := expr.IsNotNull(value); expr.Index(tree.FiltersForPushing[i], test) < 0 {
				tree.FiltersForPushing[i] = append(tree.FiltersForPushing[i], test)
			}
		}
	}
}

// attachSubqueriesToJoin attaches each subquery in the condition of an outer, semi or anti join to the input that it depends on.
func (b *binder) attachSubqueriesToJoin(inputs *[2]*ir.Op, condition *expr.Expr, join ir.JoinType) {
	for _, id := range expr.Columns(condition).List() {
		subquery := b.subqueries[id]
		if subquery == nil {
			continue
		}
		for _, operand := range subquery.Operands() {
			b.attachSubqueriesToJoin(inputs, operand, join)
		}
		reads := subquery.Reads()
		left := reads.Intersects(inputs[0].ColSet())
		right := reads.Intersects(inputs[1].ColSet())
		switch {
		case left && right:
			b.fail(diag.At(subquery.Pos, "a subquery in the ON of a %s join can use the columns of only one side", join).
				Hint("compute it in a derived table"))
		case left || !right && !expr.Columns(condition).Intersects(inputs[1].ColSet()):
			inputs[0] = b.attachSubqueries(inputs[0], b.g.Ref(id))
		default:
			inputs[1] = b.attachSubqueries(inputs[1], b.g.Ref(id))
		}
	}
}

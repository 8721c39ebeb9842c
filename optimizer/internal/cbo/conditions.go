package cbo

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// between is the conjuncts of the region that can first be tested when left and right meet.
func (h *hypergraph) between(left, right set) condition {
	var on condition
	favoured := h.withCompositeKeys(left, right)
	for _, c := range h.classes {
		if c.over&left != 0 && c.over&right != 0 {
			on.keys = c.appendKeys(on.keys, left, right, favoured)
		}
	}
	for _, p := range h.predicates {
		switch nullSafe := p.Op == expr.OpNullSafeEq; {
		case !p.over.within(left|right) || p.testedIn(left) || p.testedIn(right):
		case p.sides[0] != 0 && p.sides[0].within(left) && p.sides[1].within(right):
			on.keys = append(on.keys, ir.JoinKey{Sides: [2]*expr.Expr{p.Args[0], p.Args[1]}, NullSafe: nullSafe})
		case p.sides[0] != 0 && p.sides[1].within(left) && p.sides[0].within(right):
			on.keys = append(on.keys, ir.JoinKey{Sides: [2]*expr.Expr{p.Args[1], p.Args[0]}, NullSafe: nullSafe})
		default:
			on.residual = append(on.residual, p.Expr)
		}
	}
	return on
}

// withCompositeKeys is the relations that are in several of the classes between left and right. Keys are taken from them
// where there is a choice, so that a composite key can be seen for what it is.
func (h *hypergraph) withCompositeKeys(left, right set) set {
	var once, twice set
	for _, c := range h.classes {
		if c.over&left != 0 && c.over&right != 0 {
			once, twice = once|c.over, twice|once&c.over
		}
	}
	return twice
}

// testedIn reports whether a plan for s has tested p already. Only joins test.
func (p *predicate) testedIn(s set) bool { return p.over.within(s) && !s.single() }

// appendKeys equates the terms in left with those in right.
func (c *class) appendKeys(keys []ir.JoinKey, left, right, favoured set) []ir.JoinKey {
	a, b := c.delegate(cmp.Or(left&favoured&c.over, left)), c.delegate(cmp.Or(right&favoured&c.over, right))
	keys = append(keys, ir.JoinKey{Sides: [2]*expr.Expr{a, b}})
	for _, t := range c.terms {
		switch {
		case t.Expr == a || t.Expr == b:
		case t.over == c.over&left:
			keys = append(keys, ir.JoinKey{Sides: [2]*expr.Expr{t.Expr, b}})
		case t.over == c.over&right:
			keys = append(keys, ir.JoinKey{Sides: [2]*expr.Expr{a, t.Expr}})
		}
	}
	return keys
}

// delegate is the term that stands for all those in s. They are equal by now, unless they are all in one relation.
func (c *class) delegate(s set) *expr.Expr {
	return c.terms[slices.IndexFunc(c.terms, func(t term) bool { return t.over.within(s) })].Expr
}

func (c condition) conjuncts() []*expr.Expr {
	var list []*expr.Expr
	for _, key := range c.keys {
		op := expr.OpEq
		if key.NullSafe {
			op = expr.OpNullSafeEq
		}
		list = append(list, expr.Compare(op, key.Sides[0], key.Sides[1]))
	}
	return append(list, c.residual...)
}

// attachment is the join that attaches the dependent relation self to left.
func (h *hypergraph) attachment(left, self set) *ir.Join {
	n := h.dependent(self)
	if n.needs.within(left) {
		return n.join
	}
	return rewriteJoin(n.join, func(e *expr.Expr) *expr.Expr {
		key, args := h.outerKey(e, self), slices.Clone(e.Args)
		args[slices.Index(args, key)] = h.classOf(key).delegate(left)
		return e.WithArgs(args)
	})
}

// outside is the conjuncts of the region that a plan for s leaves untested.
func (h *hypergraph) outside(s set) []*expr.Expr {
	var conjuncts []*expr.Expr
	for _, c := range h.classes {
		if c.over.within(s) {
			continue
		}
		hub := c.delegate(^s)
		for _, t := range c.terms {
			if t.Expr != hub && (!t.over.within(s) || t.over == c.over&s || t.Expr == c.delegate(s)) {
				conjuncts = append(conjuncts, expr.Compare(expr.OpEq, hub, t.Expr))
			}
		}
	}
	for _, p := range h.predicates {
		if !p.testedIn(s) {
			conjuncts = append(conjuncts, p.Expr)
		}
	}
	return conjuncts
}

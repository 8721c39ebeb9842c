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
		nullSafe := p.Op == expr.OpNullSafeEq
		switch {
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
			twice |= once & c.over
			once |= c.over
		}
	}
	return twice
}

// testedIn reports whether a plan for s has tested p already. Only joins test.
func (p *predicate) testedIn(s set) bool { return p.over.within(s) && !s.single() }

// appendKeys equates the terms in left with those in right.
func (c *class) appendKeys(keys []ir.JoinKey, left, right, favoured set) []ir.JoinKey {
	a := c.representative(cmp.Or(left&favoured&c.over, left))
	b := c.representative(cmp.Or(right&favoured&c.over, right))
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

// representative is the term that stands for all those in s. They are equal by now, unless they are all in one relation.
func (c *class) representative(s set) *expr.Expr {
	return c.terms[slices.IndexFunc(c.terms, func(t term) bool { return t.over.within(s) })].Expr
}

func (c condition) conjuncts() []*expr.Expr {
	var list []*expr.Expr
	for _, key := range c.keys {
		list = append(list, key.Equality())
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
		key := h.outerKey(e, self)
		args := slices.Clone(e.Args)
		args[slices.Index(args, key)] = h.classOf(key).representative(left)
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
		hub := c.representative(^s)
		for _, t := range c.terms {
			// A term that a join within s has equated with the representative there needs no test of its own.
			equatedWithin := t.over.within(s) && t.over != c.over&s && t.Expr != c.representative(s)
			if t.Expr != hub && !equatedWithin {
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

package bind

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/plan/internal/decorrelate"
)

// conjunct is one of the ANDed parts of a condition, with the text that it came from.
type conjunct struct {
	*expr.Expr
	node *ast.Node
}

func exprsOf(conjuncts []conjunct) []*expr.Expr {
	exprs := make([]*expr.Expr, len(conjuncts))
	for i, c := range conjuncts {
		exprs[i] = c.Expr
	}
	return exprs
}

// conjuncts binds a condition. What all the branches of an OR have in common becomes a conjunct of its own.
func (b *binder) conjuncts(n *ast.Node, s *scope) []conjunct {
	var list []conjunct
	if n.Is(ast.And) {
		for _, term := range n.Children {
			list = append(list, b.conjuncts(term, s)...)
		}
		return list
	}
	term := b.expr(n, s)
	if term.Type.IsNumeric() || term.Type.IsText() || term.Type == types.Timestamp {
		term = cast(term, types.Boolean) // as in WHERE 1
	}
	for _, e := range expr.Factor(b.boolean(term, n)) {
		list = append(list, conjunct{e, n})
	}
	return list
}

// filter keeps the rows that pass all conjuncts. Those without a subquery go first, so that fewer rows are joined.
func (b *binder) filter(op *ir.Op, conjuncts []conjunct) *ir.Op {
	var plain []*expr.Expr
	var joined []conjunct
	for _, c := range conjuncts {
		if b.needsSubquery(c.Expr) {
			joined = append(joined, c)
		} else {
			plain = append(plain, c.Expr)
		}
	}
	if len(plain) > 0 {
		op = b.g.NewOp(&ir.Filter{Pred: expr.And(plain...)}, op)
	}
	for _, c := range joined {
		subquery, answer := b.soleSubquery(c)
		if subquery == nil {
			op = b.attachSubqueries(op, c.Expr)
			op = b.g.NewOp(&ir.Filter{Pred: c.Expr}, op)
			continue
		}
		op = b.joinSubquery(op, subquery, func(g *ir.Graph, outer *ir.Op, s *decorrelate.Subquery) (*ir.Op, error) {
			return decorrelate.Keep(g, outer, s, answer)
		})
	}
	return op
}

// soleSubquery recognises a conjunct that is nothing but an EXISTS or IN, perhaps negated, and so can be a semi or anti
// join. It returns the answer that the conjunct asks for.
func (b *binder) soleSubquery(c conjunct) (subquery *decorrelate.Subquery, answer bool) {
	answer = true
	test := c.Expr
	for test.Op == expr.OpNot {
		answer = !answer
		test = test.Args[0]
	}
	written := c.node
	for written.Is(ast.Not) {
		written = written.Child(0)
	}
	subquery = b.subqueries[test.Col]
	// One that is only named here, by its alias, is needed elsewhere too.
	if subquery == nil || subquery.Mark == 0 || !written.Child(0).IsQuery() {
		return nil, false
	}
	return subquery, answer
}

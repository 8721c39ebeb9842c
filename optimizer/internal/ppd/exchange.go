package ppd

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// prepareExchange is R10: under a join, what the other input must satisfy on a key, this one must on its own.
//
//	FIL t.c = 1                JOIN t.c = s.c
//	  JOIN t.c = s.c     =>      FIL t.c = 1
//	                             FIL s.c = 1
func prepareExchange(p *pusher, op *ir.Op, candidates []*expr.Expr) []*expr.Expr {
	return append(candidates, p.transferred(op)...)
}

// transferred is what op, if a join reads it, takes over from the join's other input.
func (p *pusher) transferred(op *ir.Op) []*expr.Expr {
	join := p.consumers[op][0]
	if !p.transitive || join.Kind() != ir.JOIN {
		return nil
	}
	side := slices.Index(join.Inputs, op)
	return Transfer(join, side, p.admitted[join][1-side])
}

func exchangeObstacle(_ *pusher, op *ir.Op, _ *expr.Expr) string {
	if op.Desc.(*ir.ReduceSink).TopN != 0 {
		return "it would change which rows are the top ones"
	}
	return ""
}

// Transfer restates, over the keys of one side of a join, conjuncts that hold for every row of the other side.
//
// The keys must be of one exact type, as a conjunct is bound to its operands' types.
func Transfer(join *ir.Op, to int, conjuncts []*expr.Expr) []*expr.Expr {
	if len(conjuncts) == 0 || !join.Desc.(*ir.Join).Narrowable(to) {
		return nil
	}
	keys, _ := join.JoinKeys()
	target := join.Inputs[to].ColSet()
	var transferred []*expr.Expr
	for _, conjunct := range conjuncts {
		moved := replaceKeys(conjunct, keys, to)
		if moved.Over(target) && !moved.Volatile() && !tellsEqualsApart(conjunct) && !tellsEqualsApart(moved) {
			transferred = append(transferred, moved)
		}
	}
	return transferred
}

func replaceKeys(conjunct *expr.Expr, keys []ir.JoinKey, to int) *expr.Expr {
	return conjunct.Rewrite(func(node *expr.Expr) *expr.Expr {
		for _, key := range keys {
			own, other := key.Sides[to], key.Sides[1-to]
			// A computed key may be 0.0 on one side and -0.0 on the other, with no column to show it.
			if own.Type == other.Type && expr.Equal(node, other) && (other.Op == expr.OpColumn || !holdsFloats(other.Type)) {
				return own
			}
		}
		return node
	})
}

package ppd

import (
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// The default processor serves SEL and UNION: it puts each column's definition in its place.
//
//	FIL y > 5                SEL x + 1 AS y
//	  SEL x + 1 AS y   =>      FIL x + 1 > 5

func selectObstacle(p *pusher, op *ir.Op, conjunct *expr.Expr) string {
	if below := op.Inputs[0]; p.consumers.Shared(below) {
		return fmt.Sprintf("%s has other consumers, which need the rows that it drops", below)
	}
	return rewriteObstacle(p, op, conjunct)
}

// maxRewrittenDepth ends the growth of a conjunct that passes a long chain of subqueries, each of which computes from the last.
const maxRewrittenDepth = 32

func rewriteObstacle(p *pusher, op *ir.Op, conjunct *expr.Expr) string {
	read := expr.Columns(conjunct).List()
	for _, definitions := range p.definitions(op) {
		readsComputed := false
		for _, id := range read {
			if definitions[id].Volatile() {
				return p.g.Column(id).Name + " is not deterministic"
			}
			readsComputed = readsComputed || len(definitions[id].Args) > 0
		}
		switch {
		case !readsComputed:
		case expr.Swells(definitions, conjunct):
			return "it would compute the same columns too many times"
		case deeperThan(conjunct, maxRewrittenDepth):
			return "it would compute too long a chain of columns again"
		}
	}
	return ""
}

func deeperThan(e *expr.Expr, depth int) bool {
	return depth == 0 || slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return deeperThan(arg, depth-1) })
}

func forwardRewritten(p *pusher, op *ir.Op, conjuncts []*expr.Expr) {
	for _, conjunct := range conjuncts {
		for i, definitions := range p.definitions(op) {
			p.pass(op.Inputs[i], rewritten(conjunct, definitions)...)
		}
	}
}

func rewritten(conjunct *expr.Expr, definitions map[expr.ColID]*expr.Expr) []*expr.Expr {
	return expr.Factor(eval.Fold(conjunct.Substitute(definitions)))
}

// definitions holds op.Definitions for each input.
func (p *pusher) definitions(op *ir.Op) []map[expr.ColID]*expr.Expr {
	return cached(p.definition, op, func(op *ir.Op) (all []map[expr.ColID]*expr.Expr) {
		for i := range op.Inputs {
			all = append(all, op.Definitions(i))
		}
		return all
	})
}

package ppd

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

const splitsEqualValues = "it may tell 0.0 from -0.0, which are one key"

// groupByObstacle is R11: a conjunct over keys drops whole groups, so it passes.
//
// Without keys there is a row even for no input, and a grouping set turns NULL the keys that it leaves out.
func groupByObstacle(p *pusher, op *ir.Op, conjunct *expr.Expr) string {
	group := op.Desc.(*ir.GroupBy)
	stable := group.StableKeys()
	switch {
	case !conjunct.Over(group.KeyColumns()):
		return "it tests an aggregate"
	case !conjunct.Over(stable):
		return "it tests a key that a grouping set leaves out"
	case stable.Empty():
		return "there is a row even if no row arrives"
	case tellsEqualsApart(conjunct):
		return splitsEqualValues
	default:
		return rewriteObstacle(p, op, conjunct)
	}
}

func prepareGroupBy(p *pusher, op *ir.Op, candidates []*expr.Expr) []*expr.Expr {
	return p.withImplied(op, candidates, op.Desc.(*ir.GroupBy).StableKeys(), groupByObstacle)
}

// withImplied adds what the candidates imply about cols, as far as that can pass op.
func (p *pusher) withImplied(op *ir.Op, candidates []*expr.Expr, cols expr.ColSet, obstacle obstacleFunc) []*expr.Expr {
	for _, weaker := range implied(candidates, cols) {
		if obstacle(p, op, weaker) == "" {
			candidates = append(candidates, weaker)
		}
	}
	return candidates
}

package ppd

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// windowObstacle is R2: a window is a barrier, since a row's neighbours decide its values. Only the CBO passes it, with
// conjuncts that drop whole partitions.
func windowObstacle(p *pusher, op *ir.Op, conjunct *expr.Expr) string {
	switch {
	case !conjunct.Over(p.cols(op.Inputs[0])):
		return "it tests a window function"
	case !conjunct.Over(op.Desc.(*ir.Window).PartitionColumns()):
		return "below the window it would change the rows that the functions see"
	case !p.belowWindows:
		return "only the CBO passes a window, with hive.optimize.ppd.windowing on"
	case tellsEqualsApart(conjunct):
		return splitsEqualValues
	default:
		return ""
	}
}

// prepareWindow sets a top-N from a conjunct such as "rank <= 3". The conjunct stays, and decides the answer.
func prepareWindow(p *pusher, op *ir.Op, candidates []*expr.Expr) []*expr.Expr {
	window := op.Desc.(*ir.Window)
	for _, conjunct := range candidates {
		n := highestRank(window, conjunct)
		if p.topN && n > 0 && (window.TopN == 0 || n < window.TopN) {
			window.TopN = n
			window.TopBy = rankingIn(window, conjunct)
		}
	}
	return p.withImplied(op, candidates, window.PartitionColumns(), windowObstacle)
}

// rankings are the functions that are never less than a row's dense rank.
var rankings = []fn.ID{fn.Rank, fn.DenseRank, fn.RowNumber}

func isRanking(window *ir.Window, e *expr.Expr) bool {
	return e.Op == expr.OpColumn && slices.ContainsFunc(window.Calls, func(call ir.WindowCall) bool {
		return call.ID == e.Col && slices.Contains(rankings, call.Fn.ID)
	})
}

// rankingIn is the function of the call whose result a conjunct bounds.
func rankingIn(window *ir.Window, conjunct *expr.Expr) fn.ID {
	read := expr.Columns(conjunct)
	at := slices.IndexFunc(window.Calls, func(call ir.WindowCall) bool { return read.Has(call.ID) })
	return window.Calls[at].Fn.ID
}

// highestRank is the bound that conjunct puts on a ranking of the window, or 0.
func highestRank(window *ir.Window, conjunct *expr.Expr) int64 {
	ranking, op, bound, ok := conjunct.AsBound()
	if !ok || !isRanking(window, ranking) {
		return 0
	}
	switch op {
	case expr.OpLt:
		return max(bound.Value.Int(), 1) - 1
	case expr.OpLe, expr.OpEq:
		return bound.Value.Int()
	default:
		return 0
	}
}

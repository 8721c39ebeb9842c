package rules

import (
	"math"
	"slices"

	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// RemoveUnseenSorts drops an ORDER BY, SORT BY or DISTRIBUTE BY whose effect nothing above can observe, such as one in
// a subquery that is joined or summed. Scripts rely on the order that reaches a limit, a script, a window, an aggregate
// such as collect_list, or the output.
func RemoveUnseenSorts(g *ir.Graph) {
	seen := map[*ir.Op]bool{}
	for _, op := range slices.Backward(g.Ops()) {
		for _, input := range op.Inputs {
			seen[input] = seen[input] || seesOrder(op, seen[op])
		}
	}
	walk.Rewrite(g, func(op *ir.Op, _ ir.Consumers) *ir.Op {
		if op.Kind() == ir.RS && !isPlainExchange(op) && !seen[op] {
			return op.Inputs[0]
		}
		return op
	})
}

// seesRows reports whether an aggregate may depend on more than the bag of its arguments that are not NULL.
func seesRows(agg ir.AggCall) bool { return !agg.Fn.Has(fn.IgnoresOrder) }

// seesOrder reports whether the order of op's input can show, given whether that of its output can.
func seesOrder(op *ir.Op, outputSeen bool) bool {
	switch desc := op.Desc.(type) {
	case *ir.Limit, *ir.Script, *ir.Window, *ir.FileSink:
		return true
	case *ir.GroupBy:
		return slices.ContainsFunc(desc.Aggs, seesRows)
	case *ir.Join:
		return false
	case *ir.ReduceSink:
		return outputSeen && len(desc.Order) == 0
	default:
		return outputSeen || anyVolatile(op.Exprs())
	}
}

// PushLimits is Hive's LimitPushdownOptimizer: a sort under a limit keeps only the rows that the limit can take.
func PushLimits(g *ir.Graph) {
	consumers := g.Consumers()
	for _, op := range g.Ops() {
		limit, ok := op.Desc.(*ir.Limit)
		if !ok || limit.Count > math.MaxInt64-limit.Offset {
			continue
		}
		below := op.Inputs[0]
		for below.Kind() == ir.SEL && !consumers.Shared(below) {
			below = below.Inputs[0]
		}
		if sort, ok := below.Desc.(*ir.ReduceSink); ok && len(sort.Order) > 0 && len(sort.Partition) == 0 && !consumers.Shared(below) {
			sort.TopN = limit.Offset + limit.Count
		}
	}
}

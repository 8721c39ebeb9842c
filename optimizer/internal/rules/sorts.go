package rules

import (
	"math"

	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// RemoveUnseenSorts drops an ORDER BY, SORT BY or DISTRIBUTE BY whose effect nothing above can observe, such as one in
// a subquery that is joined or summed. Scripts rely on the order that reaches a limit, a script, a window, an aggregate
// such as collect_list, or the output.
func RemoveUnseenSorts(g *ir.Graph) {
	seen := map[*ir.Op]bool{}
	for op := range g.TopDown() {
		if !seesOrder(op, seen[op]) {
			continue
		}
		for _, input := range op.Inputs {
			seen[input] = true
		}
	}
	walk.Rewrite(g, func(op *ir.Op, _ ir.Consumers) *ir.Op {
		if op.Kind() == ir.RS && !op.IsPlainExchange() && !seen[op] {
			return op.Inputs[0]
		}
		return op
	})
}

// seesOrder reports whether the order of op's input can show, given whether that of its output can.
func seesOrder(op *ir.Op, outputSeen bool) bool {
	switch desc := op.Desc.(type) {
	case *ir.FileSink:
		return true
	case *ir.GroupBy, *ir.Join:
		return op.DependsOnOrder()
	case *ir.ReduceSink:
		return outputSeen && len(desc.Order) == 0
	default:
		return outputSeen || op.DependsOnOrder() || op.Volatile()
	}
}

// PushLimits is Hive's LimitPushdownOptimizer: a sort under a limit keeps only the rows that the limit can take.
func PushLimits(g *ir.Graph) {
	consumers := g.Consumers()
	for op := range g.BottomUp() {
		limit, ok := op.Desc.(*ir.Limit)
		if !ok || limit.Count > math.MaxInt64-limit.Offset {
			continue
		}
		below := op.Inputs[0]
		for below.Kind() == ir.SEL && !consumers.Shared(below) {
			below = below.Inputs[0]
		}
		sort, ok := below.Desc.(*ir.ReduceSink)
		if ok && len(sort.Order) > 0 && len(sort.Partition) == 0 && !consumers.Shared(below) {
			sort.TopN = limit.Offset + limit.Count
		}
	}
}

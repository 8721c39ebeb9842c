package rules

import (
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// RemoveRedundantDistincts makes a SEL of a GBY that has no aggregates, and whose rows are distinct as they arrive.
func RemoveRedundantDistincts(g *ir.Graph) {
	walk.Rewrite(g, func(op *ir.Op, _ ir.Consumers) *ir.Op {
		group, ok := op.Desc.(*ir.GroupBy)
		isDistinct := ok && len(group.Keys) > 0 && len(group.Aggs)+len(group.Sets) == 0
		if isDistinct && uniqueOn(op.Inputs[0], inputColumnsOf(op, group.KeyColumns())) {
			op.Desc = &ir.Select{Outputs: group.Keys}
			op.Inputs[0] = source(op, 0)
		}
		return op
	})
}

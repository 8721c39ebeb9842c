package rules

import (
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// RemoveIdleDistincts makes a SEL of a GBY that has no aggregates, and whose rows are distinct as they arrive.
func RemoveIdleDistincts(g *ir.Graph) {
	walk.Rewrite(g, func(op *ir.Op, _ ir.Consumers) *ir.Op {
		group, ok := op.Desc.(*ir.GroupBy)
		if ok && len(group.Keys) > 0 && len(group.Aggs)+len(group.Sets) == 0 && uniqueOn(op.Inputs[0], carriers(op, keyColumns(group))) {
			op.Desc, op.Inputs[0] = &ir.Select{Outputs: group.Keys}, source(op, 0)
		}
		return op
	})
}

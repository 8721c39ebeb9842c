package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/model/ir"
)

// OnlyFetches is the test of Hive's SimpleFetchOptimizer: whether rows go from one scan to the user with nothing between
// but filters, projections and limits.
func OnlyFetches(g *ir.Graph) bool {
	return !slices.ContainsFunc(g.Ops(), func(op *ir.Op) bool {
		if sink, ok := op.Desc.(*ir.FileSink); ok {
			return sink.Target != nil
		}
		return !slices.Contains([]ir.Kind{ir.TS, ir.FIL, ir.SEL, ir.LIM}, op.Kind())
	})
}

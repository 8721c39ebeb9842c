package cbo

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// inlineOneShared makes the graph a copy of itself, in which each consumer of one shared operator has its own. Their filters
// and runtime filters can then reach its scans. It picks the highest that has not been tried, and reports whether there
// was one. The source of a multi-insert stays shared, because reading it once is the point.
func inlineOneShared(graph *ir.Graph, tried map[int]bool) bool {
	if len(graph.Sinks) != 1 {
		return false
	}
	consumers := graph.Consumers()
	for _, op := range slices.Backward(graph.Ops()) {
		if !consumers.Shared(op) || tried[op.ID] || !repeatable(op) {
			continue
		}
		tried[op.ID] = true
		whole := ir.NewCloner(graph)
		graph.Sinks = []*ir.Op{whole.Clone(graph.Sinks[0])}
		inline(graph, whole.Copies[op])
		return true
	}
	return false
}

// inline gives a copy of a shared operator to each consumer but the first. What is shared below it stays so.
func inline(graph *ir.Graph, shared *ir.Op) {
	consumers := graph.Consumers()
	sharedBelow := slices.DeleteFunc(ir.Below(shared.Inputs...), func(op *ir.Op) bool { return !consumers.Shared(op) })
	for _, consumer := range consumers[shared][1:] {
		cloner := ir.NewRenamingCloner(graph)
		for _, op := range sharedBelow {
			cloner.Copies[op] = op
		}
		consumer.Inputs[0] = cloner.Clone(shared)
		consumer.RewriteExprs(cloner.Rename)
	}
}

// repeatable reports whether op is sure to yield the same rows each time that it runs.
func repeatable(op *ir.Op) bool { return !slices.ContainsFunc(ir.Below(op), mayVary) }

// mayVary reports whether op might make other rows of the same input when it runs again.
func mayVary(op *ir.Op) bool {
	switch desc := op.Desc.(type) {
	case *ir.Script, *ir.Limit:
		return true
	case *ir.TableScan:
		return desc.SamplePercent > 0
	case *ir.Window:
		return op.Volatile() || slices.ContainsFunc(desc.Calls, dependsOnTies)
	case *ir.GroupBy:
		return op.Volatile() || slices.ContainsFunc(desc.Aggs, dependsOnOrder)
	default:
		return op.Volatile()
	}
}

func dependsOnTies(call ir.WindowCall) bool {
	return call.Fn.ID != fn.Rank && call.Fn.ID != fn.DenseRank
}

// dependsOnOrder reports whether the order of the rows shows in an aggregate, if only in the last bit of a sum of doubles.
func dependsOnOrder(agg ir.AggCall) bool {
	if agg.Fn.ID == fn.Sum || agg.Fn.ID == fn.Avg {
		return agg.Args[0].Type.IsFloating()
	}
	return !agg.Fn.Has(fn.IgnoresOrder)
}

package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// RemoveDuplicateExchanges is Hive's ReduceSinkDeDuplication: a GBY or PTF needs no exchange if an earlier one has
// already brought the rows of each of its groups together.
//
//	GBY by a.k, x                GBY by a.k, x
//	  RS                  =>       JOIN a.k = b.k
//	    JOIN a.k = b.k
func RemoveDuplicateExchanges(g *ir.Graph) {
	for op := range g.BottomUp() {
		var keys expr.ColSet
		switch desc := op.Desc.(type) {
		case *ir.GroupBy:
			keys = inputColumnsOf(op, desc.StableKeys())
		case *ir.Window:
			keys = desc.PartitionColumns()
		}
		if !keys.Empty() && partitionedBy(source(op, 0), keys) {
			op.Inputs[0] = source(op, 0)
		}
	}
}

// MergeJoins lets a join share the exchange of a join below it that has the same keys.
func MergeJoins(g *ir.Graph) {
	for op := range g.BottomUp() {
		if op.Kind() != ir.JOIN {
			continue
		}
		for i := range op.Inputs {
			if below := source(op, i); below.Kind() == ir.JOIN && sameKeys(op, i, below) {
				op.Inputs[i] = below
			}
		}
	}
}

// sameKeys reports whether one side of upper, which is lower, is joined on the keys that lower itself has.
func sameKeys(upper *ir.Op, side int, lower *ir.Op) bool {
	join := lower.Desc.(*ir.Join)
	keys, rest := lower.JoinKeys()
	wanted := keySides(upper, side)
	if len(keys) == 0 || len(keys) != len(wanted) || join.Type != ir.InnerJoin && len(rest) > 0 {
		return false
	}
	for _, key := range keys {
		isWanted := func(side int) bool { return !join.Pads(side) && expr.Index(wanted, key.Sides[side]) >= 0 }
		if !isWanted(0) && !isWanted(1) {
			return false
		}
	}
	return true
}

// partitionedBy reports whether an exchange at or below op has put rows that agree on cols in one place.
func partitionedBy(op *ir.Op, cols expr.ColSet) bool {
	within := func(keys []*expr.Expr) bool {
		needsMore := func(key *expr.Expr) bool { return !key.Over(cols) || key.Volatile() }
		return len(keys) > 0 && !slices.ContainsFunc(keys, needsMore)
	}
	switch desc := op.Desc.(type) {
	case *ir.Filter:
		return partitionedBy(op.Inputs[0], cols)
	case *ir.Select:
		return partitionedBy(op.Inputs[0], inputColumnsOf(op, cols))
	case *ir.ReduceSink:
		return within(desc.Partition)
	case *ir.Window:
		return within(desc.Partition)
	case *ir.GroupBy:
		return len(desc.Sets) == 0 && desc.KeyColumns().SubsetOf(cols)
	case *ir.Join:
		return !desc.Broadcast && (!desc.Pads(0) && within(keySides(op, 0)) || !desc.Pads(1) && within(keySides(op, 1)))
	default:
		return false
	}
}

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
	for _, op := range g.Ops() {
		var keys expr.ColSet
		switch desc := op.Desc.(type) {
		case *ir.GroupBy:
			keys = carriers(op, desc.StableKeys())
		case *ir.Window:
			keys = desc.PartitionColumns()
		}
		if !keys.Empty() && together(source(op, 0), keys) {
			op.Inputs[0] = source(op, 0)
		}
	}
}

// MergeJoins lets a join share the exchange of a join below it that has the same keys.
func MergeJoins(g *ir.Graph) {
	for _, op := range g.Ops() {
		for i := range op.Inputs {
			if below := source(op, i); op.Kind() == ir.JOIN && below.Kind() == ir.JOIN && sameKeys(op, i, below) {
				op.Inputs[i] = below
			}
		}
	}
}

func sameKeys(upper *ir.Op, side int, lower *ir.Op) bool {
	keys, rest := lower.JoinKeys()
	wanted, join := keySides(upper, side), lower.Desc.(*ir.Join)
	missing := func(key ir.JoinKey) bool {
		return (join.Pads(0) || expr.Index(wanted, key.Sides[0]) < 0) && (join.Pads(1) || expr.Index(wanted, key.Sides[1]) < 0)
	}
	return len(keys) > 0 && len(keys) == len(wanted) && !slices.ContainsFunc(keys, missing) &&
		(join.Type == ir.InnerJoin || len(rest) == 0)
}

// together reports whether an exchange at or below op has put rows that agree on cols in one place.
func together(op *ir.Op, cols expr.ColSet) bool {
	within := func(keys []*expr.Expr) bool {
		return len(keys) > 0 && !slices.ContainsFunc(keys, func(key *expr.Expr) bool { return !key.Over(cols) || key.Volatile() })
	}
	switch desc := op.Desc.(type) {
	case *ir.Filter:
		return together(op.Inputs[0], cols)
	case *ir.Select:
		return together(op.Inputs[0], carriers(op, cols))
	case *ir.ReduceSink:
		return within(desc.Partition)
	case *ir.Window:
		return within(desc.Partition)
	case *ir.GroupBy:
		return len(desc.Sets) == 0 && keyColumns(desc).SubsetOf(cols)
	case *ir.Join:
		return !desc.Broadcast && (!desc.Pads(0) && within(keySides(op, 0)) || !desc.Pads(1) && within(keySides(op, 1)))
	default:
		return false
	}
}

package ir

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
)

// Definitions maps the outputs of a SEL or UNION, or the keys of a GBY, to their expressions over one input. It is nil
// for the other operators.
func (op *Op) Definitions(input int) map[expr.ColID]*expr.Expr {
	var outputs []Output
	switch desc := op.Desc.(type) {
	case *Select:
		outputs = desc.Outputs
	case *GroupBy:
		outputs = desc.Keys
	case *Union:
		outputs = desc.Outputs(input)
	default:
		return nil
	}
	definitions := make(map[expr.ColID]*expr.Expr, len(outputs))
	for _, output := range outputs {
		definitions[output.ID] = output.Expr
	}
	return definitions
}

// Outputs pairs the union's columns with what one branch puts in them.
func (u *Union) Outputs(branch int) []Output {
	outputs := make([]Output, len(u.Columns))
	for i, id := range u.Columns {
		outputs[i] = Output{id, u.Branches[branch][i]}
	}
	return outputs
}

// StableKeys is the keys that no grouping set leaves out.
func (g *GroupBy) StableKeys() expr.ColSet {
	var stable expr.ColSet
	for i, key := range g.Keys {
		if !slices.ContainsFunc(g.Sets, func(set uint64) bool { return set>>(len(g.Keys)-1-i)&1 != 0 }) {
			stable.Add(key.ID)
		}
	}
	return stable
}

// PartitionColumns is the partition keys that are just columns.
func (w *Window) PartitionColumns() expr.ColSet { return BareColumns(w.Partition) }

// BareColumns is the set of those of exprs that are just columns.
func BareColumns(exprs []*expr.Expr) expr.ColSet {
	var columns expr.ColSet
	for _, e := range exprs {
		if e.Op == expr.OpColumn {
			columns.Add(e.Col)
		}
	}
	return columns
}

// Yields reports whether the columns of one side are among the join's.
func (j *Join) Yields(side int) bool {
	return side == 0 || j.Type != SemiJoin && j.Type != AntiJoin && j.Type != MarkJoin
}

// Pads reports whether the join may put NULLs in place of one side's columns.
func (j *Join) Pads(side int) bool {
	return j.Type == FullJoin || side == 0 && j.Type == RightJoin || side == 1 && (j.Type == LeftJoin || j.Type == SingleJoin)
}

// DropsUnmatched reports whether a row of one side that matches nothing by On has no effect on the result.
func (j *Join) DropsUnmatched(side int) bool {
	if side == 0 {
		return j.Type == InnerJoin || j.Type == RightJoin || j.Type == SemiJoin
	}
	return j.Type != RightJoin && j.Type != FullJoin
}

// Narrowable reports whether one side may be filtered by what is known of the other's keys. The subquery of a NOT IN
// or of a mark join never is, as its NULLs matter.
func (j *Join) Narrowable(side int) bool {
	return j.DropsUnmatched(side) && len(j.In) == 0 && j.Type != MarkJoin
}

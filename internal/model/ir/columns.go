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

// KeyColumns is the set of the keys' ids.
func (g *GroupBy) KeyColumns() expr.ColSet { return expr.SetOf(outputIDs(g.Keys)...) }

// LeavesOut reports whether a grouping set leaves out the key with that index.
func (g *GroupBy) LeavesOut(set uint64, key int) bool { return set>>(len(g.Keys)-1-key)&1 != 0 }

// StableKeys is the keys that no grouping set leaves out.
func (g *GroupBy) StableKeys() expr.ColSet {
	var stable expr.ColSet
	for i, key := range g.Keys {
		if !slices.ContainsFunc(g.Sets, func(set uint64) bool { return g.LeavesOut(set, i) }) {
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

// ColSets remembers the columns of operators, for a rule that asks often and changes none. Op.ColSet itself walks all
// the way down a chain of joins.
type ColSets map[*Op]expr.ColSet

// Of is op.ColSet.
func (c ColSets) Of(op *Op) expr.ColSet {
	columns, known := c[op]
	if !known {
		columns = op.ColSet()
		c[op] = columns
	}
	return columns
}

// JoinKeys lists the keys of a JOIN.
func (c ColSets) JoinKeys(join *Op) []JoinKey {
	keys, _ := SplitKeys(join.Desc.(*Join).On, c.Of(join.Inputs[0]), c.Of(join.Inputs[1]))
	return keys
}

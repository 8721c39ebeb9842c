// Package rules holds the rewrites other than pushdown, one a file. The CBO and both transform lists share them.
package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// isPlainExchange reports whether op is an RS that only serves the operator above it.
func isPlainExchange(op *ir.Op) bool {
	exchange, ok := op.Desc.(*ir.ReduceSink)
	return ok && exchange.Plain()
}

// source is an input of op, looking through any exchange that only serves op.
func source(op *ir.Op, input int) *ir.Op {
	if isPlainExchange(op.Inputs[input]) {
		return op.Inputs[input].Inputs[0]
	}
	return op.Inputs[input]
}

// putUnder puts a new operator under an input of op, below any exchange that only serves op.
func putUnder(g *ir.Graph, op *ir.Op, input int, desc ir.Desc) {
	if isPlainExchange(op.Inputs[input]) {
		op, input = op.Inputs[input], 0
	}
	op.Inputs[input] = g.NewOp(desc, op.Inputs[input])
}

// passesColumns reports whether op's columns include those of its inputs, under the same ids.
func passesColumns(op *ir.Op) bool {
	return !slices.Contains([]ir.Kind{ir.SEL, ir.GBY, ir.UNION, ir.SCR, ir.UDTF, ir.FS}, op.Kind())
}

// carriers is the columns of a SEL's or GBY's input that it hands on unchanged as one of cols.
func carriers(op *ir.Op, cols expr.ColSet) expr.ColSet {
	var below expr.ColSet
	for id, definition := range op.Definitions(0) {
		if cols.Has(id) && definition.Op == expr.OpColumn {
			below.Add(definition.Col)
		}
	}
	return below
}

// keyColumns is the set of a GBY's keys.
func keyColumns(group *ir.GroupBy) expr.ColSet {
	var keys expr.ColSet
	for _, key := range group.Keys {
		keys.Add(key.ID)
	}
	return keys
}

// keySides lists one side of each of a join's keys.
func keySides(join *ir.Op, side int) []*expr.Expr {
	keys, _ := join.JoinKeys()
	operands := make([]*expr.Expr, len(keys))
	for i, key := range keys {
		operands[i] = key.Sides[side]
	}
	return operands
}

func anyVolatile(exprs []*expr.Expr) bool { return slices.ContainsFunc(exprs, (*expr.Expr).Volatile) }

// Package rules holds the rewrites other than pushdown, one a file. The CBO and both transform lists share them.
package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// source is an input of op, looking through any exchange that only serves op.
func source(op *ir.Op, input int) *ir.Op {
	if op.Inputs[input].IsPlainExchange() {
		return op.Inputs[input].Inputs[0]
	}
	return op.Inputs[input]
}

// putUnder puts a new operator under an input of op, below any exchange that only serves op.
func putUnder(g *ir.Graph, op *ir.Op, input int, desc ir.Desc) {
	if op.Inputs[input].IsPlainExchange() {
		exchange := op.Inputs[input]
		exchange.Inputs[0] = g.NewOp(desc, exchange.Inputs[0])
	} else {
		op.Inputs[input] = g.NewOp(desc, op.Inputs[input])
	}
}

// passesColumns reports whether op's columns include those of its inputs, under the same ids.
func passesColumns(op *ir.Op) bool {
	return !slices.Contains([]ir.Kind{ir.SEL, ir.GBY, ir.UNION, ir.SCR, ir.UDTF, ir.FS}, op.Kind())
}

// inputColumnsOf is the columns of a SEL's or GBY's input that it hands on unchanged as one of cols.
func inputColumnsOf(op *ir.Op, cols expr.ColSet) expr.ColSet {
	var below expr.ColSet
	for id, definition := range op.Definitions(0) {
		if cols.Has(id) && definition.Op == expr.OpColumn {
			below.Add(definition.Col)
		}
	}
	return below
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

// without is slices.DeleteFunc for a list that another operator may also hold.
func without[T any](list []T, unwanted func(T) bool) []T {
	if !slices.ContainsFunc(list, unwanted) {
		return list
	}
	return slices.DeleteFunc(slices.Clone(list), unwanted)
}

// except lists those of exprs that are not among others.
func except(exprs, others []*expr.Expr) []*expr.Expr {
	return without(exprs, expr.NewSet(others...).Has)
}

package rules

import (
	"maps"
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// RemoveIdentityProjections is Hive's IdentityProjectRemover: a SEL that hands on every column as it is goes.
func RemoveIdentityProjections(g *ir.Graph) {
	removeProjections(g, func(op *ir.Op) bool { return op.Inputs[0].ColSet().SubsetOf(expr.Columns(op.Exprs()...)) })
}

// RemoveProjections also removes the SELs that only drop columns, so that other rules find operators side by side.
func RemoveProjections(g *ir.Graph) {
	removeProjections(g, func(*ir.Op) bool { return true })
}

// removeProjections drops chosen SELs that compute nothing. Operators above then read the columns by their older ids.
//
// The SEL that a sink reads stays, as in Hive; and so do those of a shared operator, which keep its consumers' ids apart.
func removeProjections(g *ir.Graph, chosen func(*ir.Op) bool) {
	renamed := map[*ir.Op]map[expr.ColID]*expr.Expr{}
	walk.Rewrite(g, func(op *ir.Op, consumers ir.Consumers) *ir.Op {
		older := map[expr.ColID]*expr.Expr{}
		for _, input := range op.Inputs {
			maps.Copy(older, renamed[input])
		}
		if len(older) > 0 {
			op.RewriteExprs(func(e *expr.Expr) *expr.Expr { return e.Substitute(older) })
		}
		if passesColumns(op) {
			renamed[op] = older
		}
		if !onlyRenames(g, op) || consumers.Shared(op.Inputs[0]) || consumers[op][0].Kind() == ir.FS || !chosen(op) {
			return op
		}
		renamed[op.Inputs[0]] = op.Definitions(0)
		return op.Inputs[0]
	})
}

func onlyRenames(g *ir.Graph, op *ir.Op) bool {
	sel, ok := op.Desc.(*ir.Select)
	return ok && !slices.ContainsFunc(sel.Outputs, func(output ir.Output) bool {
		return output.Expr.Op != expr.OpColumn || output.Expr.Type != g.Column(output.ID).Type
	})
}

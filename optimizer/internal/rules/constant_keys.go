package rules

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// dropConstantKeys takes from a GBY the keys that tell no rows apart, and adds them back in a SEL. One key must stay, or
// there would be a row for no input.
func dropConstantKeys(g *ir.Graph, op *ir.Op, fixed constants) *ir.Op {
	group := op.Desc.(*ir.GroupBy)
	if len(fixed) == 0 || len(fixed) == len(group.Keys) {
		return op
	}
	restored := &ir.Select{}
	for _, id := range op.Cols() {
		restored.Outputs = append(restored.Outputs, ir.Output{ID: id, Expr: g.Ref(id).Substitute(fixed)})
	}
	group.Keys = without(group.Keys, func(key ir.Output) bool { return fixed[key.ID] != nil })
	return g.NewOp(restored, op)
}

// dropConstantJoinKeys takes from a join's condition the keys that are one constant on both sides, if another key stays.
func dropConstantJoinKeys(op *ir.Op, known constants) {
	if len(known) == 0 {
		return
	}
	join := op.Desc.(*ir.Join)
	rest := without(join.On, func(e *expr.Expr) bool { return known.apply(e).IsTrue() })
	if keys, _ := ir.SplitKeys(rest, op.Inputs[0].ColSet(), op.Inputs[1].ColSet()); len(keys) > 0 {
		join.On = rest
	}
}

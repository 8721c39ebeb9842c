package decorrelate

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// rename gives fresh ids to columns throughout plan, and returns a reference to each under its old id.
func (r *rewriter) rename(plan *ir.Op, ids []expr.ColID) map[expr.ColID]*expr.Expr {
	refs := map[expr.ColID]*expr.Expr{}
	for _, id := range ids {
		refs[id] = r.g.Ref(r.fresh(id))
	}
	for _, op := range ir.Below(plan) {
		op.RewriteExprs(func(e *expr.Expr) *expr.Expr { return e.Substitute(refs) })
		for _, id := range definitions(op) {
			if ref, ok := refs[*id]; ok {
				*id = ref.Col
			}
		}
	}
	return refs
}

// definitions lists the places where an operator names the columns that it makes.
func definitions(op *ir.Op) []*expr.ColID {
	self := func(id *expr.ColID) *expr.ColID { return id }
	output := func(o *ir.Output) *expr.ColID { return &o.ID }
	switch desc := op.Desc.(type) {
	case *ir.TableScan:
		ids := make([]*expr.ColID, len(desc.Columns))
		for i := range desc.Columns {
			ids[i] = &desc.Columns[i].ID
		}
		return ids
	case *ir.Select:
		return places(desc.Outputs, output)
	case *ir.GroupBy:
		aggs := places(desc.Aggs, func(a *ir.AggCall) *expr.ColID { return &a.ID })
		return append(append(aggs, places(desc.Keys, output)...), &desc.GroupingID)
	case *ir.Window:
		return places(desc.Calls, func(c *ir.WindowCall) *expr.ColID { return &c.ID })
	case *ir.Join:
		return []*expr.ColID{&desc.Mark}
	case *ir.Values:
		return places(desc.Columns, self)
	case *ir.Union:
		return places(desc.Columns, self)
	case *ir.Script:
		return places(desc.Columns, self)
	case *ir.TableFunction:
		return places(desc.Columns, self)
	default:
		return nil
	}
}

func places[T any](list []T, id func(*T) *expr.ColID) []*expr.ColID {
	ids := make([]*expr.ColID, len(list))
	for i := range list {
		ids[i] = id(&list[i])
	}
	return ids
}

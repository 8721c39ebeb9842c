package cbo

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// cloner copies operators deeply.
type cloner struct {
	graph  *ir.Graph
	copies map[*ir.Op]*ir.Op
	// columns maps the ids that have been replaced. If it is nil, copies keep the ids of columns and operators.
	columns map[expr.ColID]*expr.Expr
}

func (c *cloner) clone(op *ir.Op) *ir.Op {
	if done := c.copies[op]; done != nil {
		return done
	}
	inputs := make([]*ir.Op, len(op.Inputs))
	for i, input := range op.Inputs {
		inputs[i] = c.clone(input)
	}
	clone := c.graph.NewOp(copyDesc(op.Desc), inputs...)
	c.copies[op] = clone
	if c.columns == nil {
		clone.ID = op.ID
		return clone
	}
	clone.RewriteExprs(c.rename)
	for _, id := range definitions(clone.Desc) {
		if *id == 0 {
			continue
		}
		if c.columns[*id] == nil {
			c.columns[*id] = c.graph.Ref(c.graph.NewColumn(c.graph.Column(*id)))
		}
		*id = c.columns[*id].Col
	}
	if scan, ok := clone.Desc.(*ir.TableScan); ok {
		for i, conjunct := range scan.Partitions.Conjuncts {
			scan.Partitions.Conjuncts[i] = c.rename(conjunct)
		}
	}
	return clone
}

func (c *cloner) rename(e *expr.Expr) *expr.Expr { return e.Substitute(c.columns) }

// definitions lists the places where desc names the columns that it yields.
func definitions(desc ir.Desc) []*expr.ColID {
	itself := func(id *expr.ColID) *expr.ColID { return id }
	output := func(output *ir.Output) *expr.ColID { return &output.ID }
	switch d := desc.(type) {
	case *ir.TableScan:
		ids := places(d.Partitions.Keys, itself)
		for i := range d.Columns {
			ids = append(ids, &d.Columns[i].ID)
		}
		return ids
	case *ir.Values:
		return places(d.Columns, itself)
	case *ir.Select:
		return places(d.Outputs, output)
	case *ir.Join:
		return []*expr.ColID{&d.Mark}
	case *ir.GroupBy:
		aggs := places(d.Aggs, func(agg *ir.AggCall) *expr.ColID { return &agg.ID })
		return append(append(places(d.Keys, output), aggs...), &d.GroupingID)
	case *ir.Window:
		return places(d.Calls, func(call *ir.WindowCall) *expr.ColID { return &call.ID })
	case *ir.Union:
		return places(d.Columns, itself)
	case *ir.TableFunction:
		return places(d.Columns, itself)
	case *ir.Script:
		return places(d.Columns, itself)
	default:
		return nil
	}
}

func places[T any](list []T, place func(*T) *expr.ColID) []*expr.ColID {
	ids := make([]*expr.ColID, len(list))
	for i := range list {
		ids[i] = place(&list[i])
	}
	return ids
}

// copyDesc copies a Desc and its lists, so that either can be changed in place.
func copyDesc(desc ir.Desc) ir.Desc {
	switch d := desc.(type) {
	case *ir.TableScan:
		d = new(*d)
		d.Columns, d.Runtime = slices.Clone(d.Columns), slices.Clone(d.Runtime)
		d.Partitions.Keys, d.Partitions.Conjuncts = slices.Clone(d.Partitions.Keys), slices.Clone(d.Partitions.Conjuncts)
		return d
	case *ir.Values:
		return &ir.Values{Columns: slices.Clone(d.Columns), Rows: cloneLists(d.Rows)}
	case *ir.Filter:
		return new(*d)
	case *ir.Select:
		return &ir.Select{Outputs: slices.Clone(d.Outputs)}
	case *ir.ReduceSink:
		d = new(*d)
		d.Partition, d.Order = slices.Clone(d.Partition), slices.Clone(d.Order)
		return d
	case *ir.Join:
		d = new(*d)
		d.On, d.In = slices.Clone(d.On), slices.Clone(d.In)
		return d
	case *ir.GroupBy:
		d = new(*d)
		d.Keys, d.Aggs, d.Sets = slices.Clone(d.Keys), slices.Clone(d.Aggs), slices.Clone(d.Sets)
		for i := range d.Aggs {
			d.Aggs[i].Args = slices.Clone(d.Aggs[i].Args)
		}
		return d
	case *ir.Window:
		d = new(*d)
		d.Partition, d.Order, d.Calls = slices.Clone(d.Partition), slices.Clone(d.Order), slices.Clone(d.Calls)
		for i := range d.Calls {
			d.Calls[i].Args = slices.Clone(d.Calls[i].Args)
		}
		return d
	case *ir.Limit:
		return new(*d)
	case *ir.Union:
		return &ir.Union{Columns: slices.Clone(d.Columns), Branches: cloneLists(d.Branches)}
	case *ir.TableFunction:
		d = new(*d)
		d.Args, d.Columns = slices.Clone(d.Args), slices.Clone(d.Columns)
		return d
	case *ir.Script:
		d = new(*d)
		d.Args, d.Columns = slices.Clone(d.Args), slices.Clone(d.Columns)
		return d
	case *ir.FileSink:
		d = new(*d)
		d.Exprs = slices.Clone(d.Exprs)
		return d
	default:
		return desc // it has no fields
	}
}

func cloneLists(lists [][]*expr.Expr) [][]*expr.Expr {
	clone := make([][]*expr.Expr, len(lists))
	for i, list := range lists {
		clone[i] = slices.Clone(list)
	}
	return clone
}

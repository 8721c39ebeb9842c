package decorrelate

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// pushSelect gives the tag fresh ids, as it must if the input is shared.
func (d *domain) pushSelect(op *ir.Op, sel *ir.Select) tagged {
	var tag []expr.ColID
	for _, id := range d.pushThrough(op).tag {
		fresh := d.g.CopyColumn(id)
		tag = append(tag, fresh)
		sel.Outputs = append(sel.Outputs, ir.Output{ID: fresh, Expr: d.g.Ref(id)})
	}
	return tagged{op, tag}
}

func (d *domain) pushGroupBy(op *ir.Op, group *ir.GroupBy) tagged {
	grandTotal := uint64(1)<<len(group.Keys) - 1
	tooManyKeys := len(group.Sets) > 0 && len(group.Keys)+len(d.cols) > ir.MaxGroupingKeys
	if tooManyKeys || slices.Contains(group.Sets, grandTotal) {
		return d.refuse(op, "grouping sets that include a grand total")
	}
	hadKeys := !keyless(group)
	keys := d.g.PassOn(d.pushThrough(op).tag)
	for i := range keys {
		keys[i].ID = d.g.CopyColumn(keys[i].ID)
	}
	group.Keys = append(keys, group.Keys...) // in front, where they leave GROUPING__ID as it was
	tag := op.Cols()[:len(keys)]
	if hadKeys {
		return tagged{op, tag}
	}
	return d.addEmptyGroups(op, group, tag)
}

// addEmptyGroups gives an aggregate that had no keys a row for every value of the domain, even one that no input row has.
func (d *domain) addEmptyGroups(op *ir.Op, group *ir.GroupBy, tag []expr.ColID) tagged {
	values := d.scan()
	outputs := d.g.PassOn(values.tag)
	for i := range group.Aggs {
		outputs = append(outputs, ir.Output{ID: group.Aggs[i].ID})
		group.Aggs[i].ID = d.g.CopyColumn(group.Aggs[i].ID)
	}
	defaults := d.overNoRows(group)
	for i, agg := range group.Aggs {
		outputs[len(tag)+i].Expr = d.g.Ref(agg.ID).Substitute(defaults)
	}
	join := d.join(&ir.Join{Type: ir.LeftJoin, On: d.sameTag(values.tag, tag)}, values.op, op)
	return tagged{d.g.NewOp(&ir.Select{Outputs: outputs}, join), values.tag}
}

// pushJoin tags one input if that is enough, and otherwise both, which must then agree.
func (d *domain) pushJoin(op *ir.Op, join *ir.Join) tagged {
	main := 0
	if join.Type == ir.RightJoin || join.Type == ir.InnerJoin && !d.correlated[op.Inputs[0]] {
		main = 1
	}
	tag := d.pushJoinInput(op, main)
	if !d.correlated[op.Inputs[1-main]] && join.Type != ir.FullJoin {
		op.RewriteExprs(d.localize(tag))
		return tagged{op, tag}
	}
	other := d.pushJoinInput(op, 1-main)
	op.RewriteExprs(d.localize(tag))
	join.On = slices.Concat(join.On, d.sameTag(tag, other))
	if join.Type != ir.FullJoin {
		return tagged{op, tag}
	}
	outputs := d.g.PassOn(op.Cols())
	either := make([]expr.ColID, len(tag))
	for i := range tag {
		either[i] = d.g.CopyColumn(tag[i])
		outputs = append(outputs, ir.Output{ID: either[i], Expr: expr.Coalesce(d.g.Ref(tag[i]), d.g.Ref(other[i]))})
	}
	return tagged{d.g.NewOp(&ir.Select{Outputs: outputs}, op), either}
}

func (d *domain) pushJoinInput(op *ir.Op, side int) []expr.ColID {
	input := d.push(op.Inputs[side])
	op.Inputs[side] = input.op
	return input.tag
}

func (d *domain) pushUnion(op *ir.Op, union *ir.Union) tagged {
	for i := range op.Inputs {
		input := d.push(op.Inputs[i])
		op.Inputs[i] = input.op
		union.Branches[i] = append(union.Branches[i], d.refs(input.tag)...)
	}
	var tag []expr.ColID
	for _, id := range d.cols {
		tag = append(tag, d.g.CopyColumn(id))
	}
	union.Columns = append(union.Columns, tag...)
	return tagged{op, tag}
}

// pushLimit numbers the rows of each tag, in the order of the ORDER BY that is right below the limit.
func (d *domain) pushLimit(op *ir.Op, limit *ir.Limit) tagged {
	input := d.push(op.Inputs[0])
	window := &ir.Window{Partition: d.refs(input.tag)}
	if sink, ok := input.op.Desc.(*ir.ReduceSink); ok {
		window.Order = sink.Order
		input.op = input.op.Inputs[0]
	}
	call, number := RowNumber(d.g)
	window.Calls = []ir.WindowCall{call}
	position := func(n int64) *expr.Expr { return expr.Literal(types.BigInt, types.IntValue(n)) }
	within := expr.And(
		expr.Compare(expr.OpGt, number, position(limit.Offset)),
		expr.Compare(expr.OpLe, number, position(limit.Offset+limit.Count)))
	numbered := d.g.NewOp(window, d.g.NewExchange(input.op))
	return tagged{d.g.NewOp(&ir.Filter{Pred: within}, numbered), input.tag}
}

// RowNumber makes a call of row_number, and a reference to its result.
func RowNumber(g *ir.Graph) (ir.WindowCall, *expr.Expr) {
	function := builtin.ByID(fn.RowNumber)
	bound, _ := function.Window(fn.Call{Name: function.Name}) // there is no argument to object to
	id := g.NewColumn(ir.Column{Name: function.Name, Type: bound.Result})
	return ir.WindowCall{ID: id, Fn: function, Window: bound}, g.Ref(id)
}

// pushLateral runs a table function as a lateral view, which passes the tag on.
func (d *domain) pushLateral(source, udtf *ir.Op) tagged {
	input := d.push(source)
	forward := d.g.NewOp(&ir.LateralForward{}, input.op)
	udtf.Inputs[0] = forward
	udtf.RewriteExprs(d.localize(input.tag))
	return tagged{d.g.NewOp(&ir.LateralJoin{}, forward, udtf), input.tag}
}

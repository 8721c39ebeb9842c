package lower

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/aggregate"
	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/window"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

func (l *Lowerer) groupBy(o *ir.Op, desc *ir.GroupBy) source {
	exprs := ir.OutputExprs(desc.Keys) // and then the arguments
	layout := o.Cols()[:len(desc.Keys)]
	if desc.GroupingID != 0 {
		layout = append(layout, desc.GroupingID)
	}
	spec := aggregate.Spec{Keys: len(desc.Keys), Sets: desc.Sets, ExpectedRows: o.Inputs[0].Est.Rows}
	for _, agg := range desc.Aggs {
		call := aggregate.Call{Function: agg.Bound, Distinct: agg.Distinct}
		for _, arg := range agg.Args {
			at := expr.Index(exprs, arg)
			if at < 0 || arg.Volatile() {
				at = len(exprs)
				exprs = append(exprs, arg)
			}
			call.Args = append(call.Args, at)
		}
		spec.Calls = append(spec.Calls, call)
		layout = append(layout, agg.ID)
	}
	spec.Columns = expr.Types(exprs)
	input := l.project(l.lower(o.Inputs[0], demand{}.plus(exprs...)), exprs)
	return source{func(emit pipeline.Emit) error { return aggregate.Run(l.rt, spec, input, emit) }, layout}
}

// exchange sorts, if the RS has keys. Sorting by the partition keys first is one way to bring equal ones together.
func (l *Lowerer) exchange(o *ir.Op, desc *ir.ReduceSink, want demand) source {
	if desc.Plain() {
		return l.lower(o.Inputs[0], want)
	}
	exprs := o.Exprs()
	in, positions := l.arrange(l.lower(o.Inputs[0], demand{columns: want.columns}.plus(exprs...)), exprs, want.columns)
	spec := order.Spec{Columns: l.graph.Types(in.layout), Limit: int(desc.TopN)}
	for _, column := range positions[:len(desc.Partition)] {
		spec.Keys = append(spec.Keys, order.Key{Column: column, NullsFirst: true})
	}
	spec.Keys = append(spec.Keys, sortKeys(desc.Order, positions[len(desc.Partition):])...)
	return source{func(emit pipeline.Emit) error { return order.Run(l.rt, spec, in.stream, asOneWorker(emit)) }, in.layout}
}

func sortKeys(keys []expr.SortKey, positions []int) []order.Key {
	lowered := make([]order.Key, len(keys))
	for i, key := range keys {
		lowered[i] = order.Key{Column: positions[i], Descending: key.Descending, NullsFirst: key.NullsFirst}
	}
	return lowered
}

func (l *Lowerer) window(o *ir.Op, desc *ir.Window, want demand) source {
	exprs := slices.Clone(desc.Partition)
	for _, key := range desc.Order {
		exprs = append(exprs, key.Expr)
	}
	for _, call := range desc.Calls {
		exprs = append(exprs, argumentsRead(call)...)
	}
	in, positions := l.arrange(l.lower(o.Inputs[0], demand{columns: want.columns}.plus(exprs...)), exprs, want.columns)
	next := func(n int) []int {
		taken := slices.Clip(positions[:n])
		positions = positions[n:]
		return taken
	}
	spec := window.Spec{
		Columns: l.graph.Types(in.layout), Output: want.columns.PositionsIn(in.layout), TopN: desc.TopN, TopBy: desc.TopBy,
	}
	spec.Partition = next(len(desc.Partition))
	spec.Order = sortKeys(desc.Order, next(len(desc.Order)))
	layout := want.columns.Keep(in.layout)
	for _, call := range desc.Calls {
		spec.Calls = append(spec.Calls, window.Call{WindowCall: call, Columns: next(len(argumentsRead(call)))})
		layout = append(layout, call.ID)
	}
	return source{func(emit pipeline.Emit) error { return window.Run(l.rt, spec, in.stream, emit) }, layout}
}

// argumentsRead lists those for [window.Call]. The others are constants that the bound function knows.
func argumentsRead(call ir.WindowCall) []*expr.Expr {
	switch {
	case call.Aggregate != nil:
		return call.Args
	case call.Window.Rank != nil:
		return nil
	case call.Window.Fallback > 0:
		return []*expr.Expr{call.Args[0], call.Args[call.Window.Fallback]}
	default:
		return call.Args[:1]
	}
}

// Package lower turns an optimized graph into streams. It drops each column after its last use, and fuses filters into scans.
package lower

import (
	"fmt"
	"slices"

	"github.com/minihive/minihive/exec/internal/op"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/write"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
)

// Lowerer lowers the sinks of one graph.
type Lowerer struct {
	rt        *pipeline.Runtime
	env       *access.Env
	graph     *ir.Graph
	consumers ir.Consumers
	spools    map[*ir.Op]spooled
	// requests holds, for each join, the runtime filters that scans lowered so far have asked of it.
	requests map[*ir.Op][]request
	scans    map[*ir.Op]*pendingScan
}

// source is a stream, and the columns of its batches.
type source struct {
	stream pipeline.Stream
	layout []expr.ColID
}

type spooled struct {
	spool  *op.Spool
	layout []expr.ColID
}

// demand is what a consumer wants of an operator. It may get more columns.
type demand struct {
	columns expr.ColSet
	// ordered is set if someone would notice the order of the rows.
	ordered bool
}

// plus adds the columns that exprs read.
func (d demand) plus(exprs ...*expr.Expr) demand {
	return demand{d.columns.Union(expr.Columns(exprs...)), d.ordered}
}

// only keeps the order, but wants just the columns that exprs read.
func (d demand) only(exprs ...*expr.Expr) demand { return demand{expr.Columns(exprs...), d.ordered} }

// New prepares to lower graph. Operators that have an Actual are metered.
func New(rt *pipeline.Runtime, env *access.Env, graph *ir.Graph) *Lowerer {
	return &Lowerer{
		rt: rt, env: env, graph: graph, consumers: graph.Consumers(),
		spools: map[*ir.Op]spooled{}, requests: map[*ir.Op][]request{}, scans: map[*ir.Op]*pendingScan{},
	}
}

// Sink returns the stream of an FS. It yields the rows that are for the user; those for a table it stages.
// All sinks must be lowered before one runs.
func (l *Lowerer) Sink(fs *ir.Op) pipeline.Stream {
	desc := fs.Desc.(*ir.FileSink)
	in := l.lower(fs.Inputs[0], demand{ordered: desc.Target == nil}.plus(desc.Exprs...))
	rows := l.metered(fs, l.inPieces(l.project(in, desc.Exprs)))
	if desc.Target == nil {
		return rows
	}
	if desc.Target.ReplacesFiles {
		return func(pipeline.Emit) error { return write.Replace(l.rt, l.env, *desc.Target, rows) }
	}
	return func(pipeline.Emit) error { return write.Rows(l.rt, l.env, *desc.Target, rows) }
}

func (l *Lowerer) lower(o *ir.Op, want demand) source {
	if !l.consumers.Shared(o) {
		return l.lowerOnce(o, want)
	}
	shared, known := l.spools[o]
	if !known {
		var all demand
		for _, consumer := range l.consumers[o] {
			all = all.plus(consumer.Exprs()...)
		}
		in := l.trim(l.lowerOnce(o, all), all.columns)
		shared = spooled{op.NewSpool(l.rt, in.stream), in.layout}
		l.spools[o] = shared
	}
	return source{shared.spool.Reader(want.ordered || sorted(o)), shared.layout}
}

// sorted reports whether the rows of o still have the order of an ORDER BY or SORT BY.
func sorted(o *ir.Op) bool {
	switch o.Kind() {
	case ir.RS:
		return !o.Desc.(*ir.ReduceSink).Plain()
	case ir.FIL, ir.SEL, ir.LIM, ir.SCR, ir.UDTF, ir.LVF, ir.LVJ:
		return sorted(o.Inputs[0])
	default:
		return false
	}
}

func (l *Lowerer) lowerOnce(o *ir.Op, want demand) source {
	var out source
	switch desc := o.Desc.(type) {
	case *ir.TableScan:
		out = l.scan(o, nil, o.Est.Rows, want)
	case *ir.Values:
		out = source{op.Values(l.rt, l.graph.Types(desc.Columns), desc.Rows), desc.Columns}
	case *ir.Filter:
		out = l.filter(o, desc, want)
	case *ir.Select:
		out = l.selection(o, desc, want)
	case *ir.ReduceSink:
		out = l.exchange(o, desc, want)
	case *ir.Limit:
		in := l.lower(o.Inputs[0], want)
		out = source{op.Limit(l.rt, in.stream, desc.Offset, desc.Count), in.layout}
	case *ir.Union:
		out = l.union(o, desc, want)
	case *ir.Join:
		out = l.join(o, desc, want)
	case *ir.GroupBy:
		out = l.groupBy(o, desc)
	case *ir.Window:
		out = l.window(o, desc, want)
	case *ir.TableFunction:
		out = l.generate(o, demand{ordered: want.ordered})
	case *ir.LateralJoin:
		out = l.generate(o.Inputs[1], want)
		out.stream = l.metered(o.Inputs[1], out.stream)
	case *ir.LateralForward:
		out = l.lower(o.Inputs[0], want)
	case *ir.Script:
		out = l.script(o, desc, want)
	default:
		panic(fmt.Sprintf("%s cannot be lowered", o))
	}
	return source{l.metered(o, out.stream), out.layout}
}

// inPieces bounds the bytes of a stream's batches, for a consumer that copies them.
func (l *Lowerer) inPieces(stream pipeline.Stream) pipeline.Stream {
	return func(emit pipeline.Emit) error { return stream(pipeline.Cut(l.rt, emit)) }
}

func (l *Lowerer) metered(o *ir.Op, stream pipeline.Stream) pipeline.Stream {
	if o.Actual == nil {
		return stream
	}
	return l.rt.Meter(o.Actual, stream)
}

func (l *Lowerer) project(in source, exprs []*expr.Expr) pipeline.Stream {
	isColumn := func(e *expr.Expr, id expr.ColID) bool { return e.Op == expr.OpColumn && e.Col == id }
	if slices.EqualFunc(exprs, in.layout, isColumn) {
		return in.stream
	}
	return op.Project(l.rt, in.stream, in.layout, exprs)
}

// trim drops the columns that are not wanted.
func (l *Lowerer) trim(in source, wanted expr.ColSet) source {
	out, _ := l.arrange(in, nil, wanted)
	return out
}

// arrange yields the columns of in that are to be kept, and exprs. It says where each of exprs is.
func (l *Lowerer) arrange(in source, exprs []*expr.Expr, keep expr.ColSet) (source, []int) {
	layout := keep.Keep(in.layout)
	var outputs []*expr.Expr
	for _, id := range layout {
		outputs = append(outputs, l.graph.Ref(id))
	}
	positions := make([]int, len(exprs))
	for i, e := range exprs {
		positions[i] = expr.Index(outputs, e)
		if positions[i] < 0 || e.Volatile() {
			positions[i] = len(outputs)
			outputs = append(outputs, e)
			layout = append(layout, l.graph.NewColumn(ir.Column{Type: e.Type}))
		}
	}
	return source{l.project(in, outputs), layout}, positions
}

// asOneWorker adapts an operator whose rows have an order.
func asOneWorker(emit pipeline.Emit) func(*vec.Batch) error {
	return func(batch *vec.Batch) error { return emit(0, batch) }
}

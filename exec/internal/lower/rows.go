package lower

import (
	"github.com/minihive/minihive/exec/internal/op"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

func (l *Lowerer) filter(o *ir.Op, desc *ir.Filter, want demand) source {
	below := o.Inputs[0]
	conjuncts := desc.Pred.Conjuncts()
	if !l.readerMayFilter(below) {
		return l.keep(l.lower(below, want.plus(conjuncts...)), conjuncts, want.columns)
	}
	var fused, others []*expr.Expr
	for _, conjunct := range conjuncts {
		if conjunct.Volatile() || op.MayExpand(conjunct) {
			others = append(others, conjunct)
		} else {
			fused = append(fused, conjunct)
		}
	}
	in := l.scan(below, fused, o.Est.Rows, want.plus(others...))
	return l.keep(source{l.metered(below, in.stream), in.layout}, others, want.columns)
}

// readerMayFilter reports whether o is a scan whose reader may apply the filter above it.
func (l *Lowerer) readerMayFilter(o *ir.Op) bool {
	scan, ok := o.Desc.(*ir.TableScan)
	return ok && scan.ReaderFilters && scan.SamplePercent == 0 && !l.consumers.Shared(o)
}

// keep yields the wanted columns of the rows that pass conjuncts.
func (l *Lowerer) keep(in source, conjuncts []*expr.Expr, wanted expr.ColSet) source {
	if len(conjuncts) == 0 {
		return in
	}
	return source{op.Filter(l.rt, in.stream, in.layout, conjuncts, wanted.PositionsIn(in.layout)), wanted.Keep(in.layout)}
}

func (l *Lowerer) selection(o *ir.Op, desc *ir.Select, want demand) source {
	exprs := pipeline.At(ir.OutputExprs(desc.Outputs), want.columns.PositionsIn(o.Cols()))
	return source{l.project(l.lower(o.Inputs[0], want.only(exprs...)), exprs), want.columns.Keep(o.Cols())}
}

func (l *Lowerer) union(o *ir.Op, desc *ir.Union, want demand) source {
	wanted := want.columns.PositionsIn(desc.Columns)
	branches := make([]pipeline.Stream, len(o.Inputs))
	for i, input := range o.Inputs {
		exprs := pipeline.At(desc.Branches[i], wanted)
		branches[i] = l.project(l.lower(input, want.only(exprs...)), exprs)
	}
	return source{op.Concatenate(branches), pipeline.At(desc.Columns, wanted)}
}

// generate lowers a UDTF, and with it the lateral view around it if any columns of its input are wanted.
func (l *Lowerer) generate(udtf *ir.Op, want demand) source {
	desc := udtf.Desc.(*ir.TableFunction)
	in, args := l.arrange(l.lower(udtf.Inputs[0], want.plus(desc.Args...)), desc.Args, want.columns)
	spec := op.Generation{Function: desc.Bound, Args: args, Keep: want.columns.PositionsIn(in.layout), Outer: desc.Outer}
	return source{op.Generate(l.rt, in.stream, spec), append(want.columns.Keep(in.layout), desc.Columns...)}
}

func (l *Lowerer) script(o *ir.Op, desc *ir.Script, want demand) source {
	args := l.project(l.lower(o.Inputs[0], want.only(desc.Args...)), desc.Args)
	added := conf.AddedFiles.Get(l.env.Settings)
	return source{op.Script(l.rt, args, desc, l.graph.Types(desc.Columns), added), desc.Columns}
}

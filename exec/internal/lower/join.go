package lower

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/join"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

func (l *Lowerer) join(o *ir.Op, desc *ir.Join, want demand) source {
	needed := demand{columns: want.columns}.plus(o.Exprs()...)
	inputs := [2]source{l.lower(o.Inputs[0], needed), l.lower(o.Inputs[1], needed)}
	if len(desc.In) > 0 {
		return l.membership(desc, inputs, want.columns)
	}
	j := l.newJoin(desc, inputs)
	j.expected = [2]float64{o.Inputs[0].Est.Rows, o.Inputs[1].Est.Rows}
	j.requests = l.requests[o]
	return j.lower(want.columns)
}

// joinLowerer lowers a join that has no In.
type joinLowerer struct {
	*Lowerer
	desc     *ir.Join
	inputs   [2]source
	expected [2]float64
	requests []request
	// operands are what each side computes before the join, so that it is done once a row and not once a pair.
	operands [2][]ir.Output
}

func (l *Lowerer) newJoin(desc *ir.Join, inputs [2]source) *joinLowerer {
	return &joinLowerer{Lowerer: l, desc: desc, inputs: inputs}
}

func (j *joinLowerer) lower(wanted expr.ColSet) source {
	left := expr.SetOf(j.inputs[0].layout...)
	right := expr.SetOf(j.inputs[1].layout...)
	keys, rest := ir.SplitKeys(j.desc.On, left, right)
	lookups := ir.Lookups(keys, rest, left, right)
	spec := join.Spec{Type: j.desc.Type, BuildIsLeft: j.desc.Build == 0, CommonKeys: len(keys)}
	var sides [2]join.Side
	for _, lookup := range lookups {
		for i := range sides {
			sides[i].Operands = append(sides[i].Operands, j.operandsOf(lookup, i))
		}
	}
	j.addRuntimeFilters(&spec, keys)
	var tested expr.ColSet
	for i := range lookups {
		lowered := j.lookup(lookups[i], lookups[:i])
		spec.Lookups = append(spec.Lookups, lowered)
		tested = tested.Union(expr.Columns(lowered.Residual...))
	}

	var layout []expr.ColID
	for _, i := range []int{1 - j.desc.Build, j.desc.Build} {
		var output expr.ColSet
		if j.desc.Yields(i) {
			output = wanted
		}
		j.fillSide(&sides[i], i, output, tested)
		layout = append(layout, pipeline.At(sides[i].Layout, sides[i].Output)...)
	}
	spec.Probe, spec.Build = sides[1-j.desc.Build], sides[j.desc.Build]
	if j.desc.Type == ir.MarkJoin {
		layout = append(layout, j.desc.Mark)
	}
	return source{func(emit pipeline.Emit) error { return join.Run(j.rt, spec, emit) }, layout}
}

// operand has one side compute e, and returns its column.
func (j *joinLowerer) operand(side int, e *expr.Expr) int {
	at := expr.Index(ir.OutputExprs(j.operands[side]), e)
	if at >= 0 && !e.Volatile() {
		return at
	}
	id := e.Col
	if e.Op != expr.OpColumn {
		id = j.graph.NewColumn(ir.Column{Type: e.Type})
	}
	j.operands[side] = append(j.operands[side], ir.Output{ID: id, Expr: e})
	return len(j.operands[side]) - 1
}

func (j *joinLowerer) operandsOf(lookup ir.JoinLookup, side int) join.Operands {
	var operands join.Operands
	for _, key := range lookup.Keys {
		operands.Keys = append(operands.Keys, j.operand(side, key.Sides[side]))
	}
	for _, r := range lookup.Ranges {
		operands.Ranges = append(operands.Ranges, j.operand(side, r.Sides[side]))
	}
	if gates := lookup.Gates[side]; len(gates) > 0 {
		operands.Gate = []int{j.operand(side, expr.And(gates...))}
	}
	return operands
}

// lookup leaves a pair to the earlier lookups if they find it too.
func (j *joinLowerer) lookup(lookup ir.JoinLookup, earlier []ir.JoinLookup) join.Lookup {
	var lowered join.Lookup
	var conjuncts []*expr.Expr
	for _, key := range lookup.Keys {
		lowered.NullSafe = append(lowered.NullSafe, key.NullSafe)
	}
	for _, r := range lookup.Ranges {
		lowered.RangeOps = append(lowered.RangeOps, r.Op)
		conjuncts = append(conjuncts, expr.Compare(r.Op, r.Sides[0], r.Sides[1]))
	}
	if j.desc.Yields(1) {
		for _, other := range earlier {
			conjuncts = append(conjuncts, expr.Not(expr.Coalesce(other.Branch, expr.False)))
		}
	}
	for _, conjunct := range slices.Concat(conjuncts, lookup.Rest) {
		lowered.Residual = append(lowered.Residual, j.overOperands(conjunct))
	}
	return lowered
}

// overOperands replaces the parts of e that a side computes by their columns.
func (j *joinLowerer) overOperands(e *expr.Expr) *expr.Expr {
	if len(e.Args) == 0 {
		return e
	}
	for _, operand := range slices.Concat(j.operands[0], j.operands[1]) {
		if expr.Equal(operand.Expr, e) && !e.Volatile() {
			return j.graph.Ref(operand.ID)
		}
	}
	args := make([]*expr.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = j.overOperands(arg)
	}
	return e.WithArgs(args)
}

func (j *joinLowerer) addRuntimeFilters(spec *join.Spec, keys []ir.JoinKey) {
	build := j.desc.Build
	for _, r := range j.requests {
		if r.Compare != expr.OpEq {
			spec.Bounds = append(spec.Bounds, j.bound(r, j.operand(build, r.Key)))
			continue
		}
		key := slices.IndexFunc(keys, func(key ir.JoinKey) bool { return expr.Equal(key.Sides[build], r.Key) })
		if key >= 0 {
			spec.Summaries = append(spec.Summaries, join.Summary{Key: key, Rows: r.rows, Deliver: r.deliver})
		}
	}
}

// fillSide gives a side its stream, whose columns are its operands, and then any others that are output or tested.
func (j *joinLowerer) fillSide(side *join.Side, i int, output, tested expr.ColSet) {
	for _, id := range output.Union(tested).Keep(j.inputs[i].layout) {
		isOperand := slices.ContainsFunc(j.operands[i], func(operand ir.Output) bool { return operand.ID == id })
		if !isOperand {
			j.operands[i] = append(j.operands[i], ir.Output{ID: id, Expr: j.graph.Ref(id)})
		}
	}
	for _, operand := range j.operands[i] {
		side.Layout = append(side.Layout, operand.ID)
	}
	side.Stream = j.project(j.inputs[i], ir.OutputExprs(j.operands[i]))
	side.Types = j.graph.Types(side.Layout)
	side.Output = output.PositionsIn(side.Layout)
	side.Expected = j.expected[i]
}

package lower

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/join"
	"github.com/minihive/minihive/exec/internal/op"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

func (l *Lowerer) join(o *ir.Op, desc *ir.Join, want demand) source {
	needed := demand{columns: want.columns}.plus(o.Exprs()...)
	inputs := [2]source{l.lower(o.Inputs[0], needed), l.lower(o.Inputs[1], needed)}
	if len(desc.In) > 0 {
		return l.membership(desc, inputs, want.columns)
	}
	return l.hashJoin(desc, inputs, [2]float64{o.Inputs[0].Est.Rows, o.Inputs[1].Est.Rows}, want.columns, l.requests[o])
}

func (l *Lowerer) hashJoin(desc *ir.Join, inputs [2]source, expected [2]float64, wanted expr.ColSet, requests []request) source {
	keys, residual := ir.SplitKeys(desc.On, expr.SetOf(inputs[0].layout...), expr.SetOf(inputs[1].layout...))
	spec := join.Spec{Type: desc.Type, BuildIsLeft: desc.Build == 0, Residual: residual}
	var keyExprs [2][]*expr.Expr
	for _, key := range keys {
		spec.NullSafe = append(spec.NullSafe, key.NullSafe)
		keyExprs[0], keyExprs[1] = append(keyExprs[0], key.Sides[0]), append(keyExprs[1], key.Sides[1])
	}
	for _, r := range requests {
		if key := expr.Index(keyExprs[desc.Build], r.Key); r.Compare == expr.OpEq && key >= 0 {
			spec.Summaries = append(spec.Summaries, join.Summary{Key: key, Rows: r.rows, Deliver: r.deliver})
		}
	}
	bounds := slices.DeleteFunc(slices.Clone(requests), func(r request) bool { return r.Compare == expr.OpEq })
	for _, r := range bounds {
		keyExprs[desc.Build] = append(keyExprs[desc.Build], r.Key) // computed like a key, and split off below
	}
	var layout []expr.ColID
	side := func(i int) join.Side {
		var output expr.ColSet
		if desc.Yields(i) {
			output = wanted
		}
		in, positions := l.arrange(inputs[i], keyExprs[i], output.Union(expr.Columns(residual...)))
		layout = append(layout, output.Keep(in.layout)...)
		return join.Side{
			Stream: in.stream, Layout: in.layout, Types: l.graph.Types(in.layout), Keys: positions,
			Output: output.PositionsIn(in.layout), Expected: expected[i],
		}
	}
	spec.Probe, spec.Build = side(1-desc.Build), side(desc.Build)
	for i, r := range bounds {
		spec.Bounds = append(spec.Bounds, l.bound(r, spec.Build.Keys[len(keys)+i]))
	}
	spec.Build.Keys = spec.Build.Keys[:len(keys)]
	if desc.Type == ir.MarkJoin {
		layout = append(layout, desc.Mark)
	}
	return source{func(emit pipeline.Emit) error { return join.Run(l.rt, spec, emit) }, layout}
}

// membership answers IN in three-valued logic with three plain mark joins, each of which hashes. The answer is TRUE if
// a row of the subquery is equal. Else it is NULL if a comparison is, which takes a NULL on one side or the other.
func (l *Lowerer) membership(desc *ir.Join, inputs [2]source, wanted expr.ColSet) source {
	var hasNull [2][]*expr.Expr
	for _, equality := range desc.In {
		hasNull[0], hasNull[1] = append(hasNull[0], expr.IsNull(equality.Args[0])), append(hasNull[1], expr.IsNull(equality.Args[1]))
	}
	var unknown []*expr.Expr
	if len(desc.In) > 1 { // another pair of operands may still make it FALSE
		unknown = []*expr.Expr{expr.IsNull(expr.And(desc.In...))}
	}
	left, right := inputs[0], op.NewSpool(l.rt, inputs[1].stream)
	subquery := func() source { return source{right.Reader(false), inputs[1].layout} }
	kept := wanted.Union(expr.Columns(slices.Concat(desc.On, desc.In)...))
	exists := func(rows source, conditions []*expr.Expr) *expr.Expr {
		mark := l.graph.NewColumn(ir.Column{Type: types.Boolean})
		step := &ir.Join{Type: ir.MarkJoin, On: slices.Concat(desc.On, conditions), Mark: mark, Build: 1}
		left = l.hashJoin(step, [2]source{left, rows}, [2]float64{}, kept, nil)
		kept.Add(mark)
		return l.graph.Ref(mark)
	}
	equal := exists(subquery(), desc.In)
	nullRows := l.keep(subquery(), []*expr.Expr{expr.Or(hasNull[1]...)}, expr.SetOf(inputs[1].layout...))
	nullOnRight := exists(nullRows, unknown)
	// A constant key on the right lets only the left rows that have a NULL find a match.
	flagged, at := l.arrange(subquery(), []*expr.Expr{expr.True}, expr.SetOf(inputs[1].layout...))
	leftHasNull := expr.Compare(expr.OpEq, expr.Or(hasNull[0]...), l.graph.Ref(flagged.layout[at[0]]))
	nullOnLeft := exists(flagged, append(unknown, leftHasNull))

	if desc.Type == ir.AntiJoin {
		return l.keep(left, []*expr.Expr{expr.Not(equal), expr.Not(nullOnRight), expr.Not(nullOnLeft)}, wanted)
	}
	answer := expr.Case(equal, expr.True, expr.Or(nullOnRight, nullOnLeft), expr.Null(types.Boolean), expr.False)
	out, at := l.arrange(left, []*expr.Expr{answer}, wanted)
	out.layout[at[0]] = desc.Mark
	return out
}

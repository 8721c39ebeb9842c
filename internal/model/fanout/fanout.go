// Package fanout finds the joins that may make a sum or a count take a row more than once, and builds the queries
// that tell whether they really do. It works on a graph as it is bound.
package fanout

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// Suspect is a join below a sum, an average or a count.
type Suspect struct {
	Pos       diag.Pos
	Aggregate string
	// Sides are the inputs whose rows must be repeated for the aggregate to be inflated. That is the one that it reads.
	// For count(*), or a value computed from both, a join of one row to many is as intended, so it takes both.
	Sides []int

	graph *ir.Graph
	path  []*ir.Op // from the GBY down to the JOIN
}

// Suspects lists those of a graph, which may be nil, always in the same order.
func Suspects(g *ir.Graph) (suspects []Suspect) {
	if g == nil || slices.ContainsFunc(g.Ops(), func(op *ir.Op) bool { return op.Kind() == ir.SCR }) {
		return nil // a user's command must not run more often than the statement says
	}
	for _, op := range g.Ops() {
		group, isGroup := op.Desc.(*ir.GroupBy)
		if !isGroup {
			continue
		}
		first := len(suspects)
		for _, call := range group.Aggs {
			if call.Distinct || !slices.Contains([]fn.ID{fn.Sum, fn.Avg, fn.Count}, call.Fn.ID) {
				continue
			}
			start := Suspect{Aggregate: spell(g, call), graph: g, path: []*ir.Op{op}}
			for _, found := range start.below(op.Inputs[0], valueColumns(call.Args...)) {
				if !slices.ContainsFunc(suspects[first:], found.sameAs) {
					suspects = append(suspects, found)
				}
			}
		}
	}
	return suspects
}

func (s Suspect) sameAs(other Suspect) bool {
	return slices.Equal(s.path, other.path) && slices.Equal(s.Sides, other.Sides)
}

func spell(g *ir.Graph, call ir.AggCall) string {
	var args []string
	for _, arg := range call.Args {
		for arg.Op == expr.OpCast {
			arg = arg.Args[0]
		}
		args = append(args, g.Format(arg))
	}
	if len(args) == 0 {
		args = []string{"*"}
	}
	return call.Fn.Name + "(" + strings.Join(args, ", ") + ")"
}

// valueColumns is the columns that give exprs their values, without those that only choose a branch of a CASE.
func valueColumns(exprs ...*expr.Expr) (columns expr.ColSet) {
	for _, e := range exprs {
		if e.Op == expr.OpColumn {
			columns.Add(e.Col)
		}
		for i, arg := range e.Args {
			isCondition := e.Op == expr.OpCase && i%2 == 0 && i < len(e.Args)-1
			if !isCondition {
				columns = columns.Union(valueColumns(arg))
			}
		}
	}
	return columns
}

// below lists the joins at or under op, of whose columns the aggregate reads some.
func (s Suspect) below(op *ir.Op, reads expr.ColSet) []Suspect {
	s.path = append(slices.Clone(s.path), op)
	switch desc := op.Desc.(type) {
	case *ir.Select:
		var sources expr.ColSet
		for _, output := range desc.Outputs {
			if reads.Has(output.ID) {
				sources = sources.Union(valueColumns(output.Expr))
			}
		}
		return s.below(op.Inputs[0], sources)
	case *ir.LateralJoin:
		generator := op.Inputs[1]
		if reads.Intersects(generator.ColSet()) {
			reads = reads.Union(valueColumns(generator.Exprs()...))
		}
		return s.below(op.Inputs[0], reads)
	case *ir.Filter, *ir.ReduceSink, *ir.Window, *ir.LateralForward:
		return s.below(op.Inputs[0], reads)
	case *ir.Join:
		return s.atJoin(op, desc, reads)
	}
	return nil
}

func (s Suspect) atJoin(op *ir.Op, join *ir.Join, reads expr.ColSet) (suspects []Suspect) {
	for _, side := range []int{0, 1} {
		if join.Yields(side) && (reads.Empty() || reads.Intersects(op.Inputs[side].ColSet())) {
			s.Sides = append(s.Sides, side)
		}
	}
	for _, side := range s.Sides {
		deeper := s
		deeper.Sides = nil
		suspects = append(suspects, deeper.below(op.Inputs[side], reads)...)
	}
	s.Pos = join.Pos
	if join.Yields(1) && join.Pos.Known() && len(s.Sides) > 0 {
		suspects = append(suspects, s)
	}
	return suspects
}

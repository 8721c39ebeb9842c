package cbo

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// region is a tree of joins and filters taken apart, so that it can be put together in any order.
//
// Inner joins dissolve into their inputs and conjuncts. A left, semi, anti, mark or single join treats each left row on
// its own, so it commutes with all that happens to those rows: its left input dissolves too, and its right input becomes a
// dependent relation, which can be attached to any join that holds the columns that it needs. Full joins stay whole.
type region struct {
	*searcher
	relations []*relation
	conjuncts []*expr.Expr
	renames   map[expr.ColID]*expr.Expr // by the selects that were dissolved
}

// relation is an input of a region.
type relation struct {
	op       *ir.Op
	position int // in the order written
	// join attaches a dependent relation, as its right input. It is nil for the others.
	join *ir.Join
	// wasLeft is set if that join was written as a right join.
	wasLeft bool
	// after lists relations that must be joined first, beyond those that the condition reads.
	after []*relation
}

// maxRelations is the size of a set.
const maxRelations = 64

func (s *searcher) newRegion(root *ir.Op) *region {
	r := &region{searcher: s, renames: map[expr.ColID]*expr.Expr{}}
	r.dissolve(root, maxRelations)
	for i, conjunct := range r.conjuncts {
		r.conjuncts[i] = r.resolve(conjunct)
	}
	for _, rel := range r.relations {
		if rel.join != nil {
			rel.join = rewriteJoin(rel.join, r.resolve)
		}
	}
	return r
}

// startsRegion reports whether op is a join that may move, or is only filters and renames away from one.
func (s *searcher) startsRegion(op *ir.Op) bool {
	if op.Volatile() {
		return false
	}
	switch desc := op.Desc.(type) {
	case *ir.Join:
		return desc.Type != ir.FullJoin
	case *ir.Filter:
		return !desc.Sampling && s.leadsToJoin(op.Inputs[0])
	case *ir.Select:
		computes := slices.ContainsFunc(desc.Outputs, func(output ir.Output) bool { return len(output.Expr.Args) > 0 })
		return !computes && s.leadsToJoin(op.Inputs[0])
	default:
		return op.IsPlainExchange() && s.leadsToJoin(op.Inputs[0])
	}
}

func (s *searcher) leadsToJoin(input *ir.Op) bool { return !s.shared[input] && s.startsRegion(input) }

// dissolve adds op's relations, no more than room of them.
func (r *region) dissolve(op *ir.Op, room int) {
	if join, ok := op.Desc.(*ir.Join); ok {
		r.dissolveJoin(op, join, room)
		return
	}
	r.dissolve(op.Inputs[0], room)
	switch desc := op.Desc.(type) {
	case *ir.Filter:
		r.conjuncts = append(r.conjuncts, desc.Pred.Conjuncts()...)
	case *ir.Select:
		for _, output := range desc.Outputs {
			if output.Expr.Col != output.ID {
				r.renames[output.ID] = output.Expr
			}
		}
	}
}

func (r *region) dissolveJoin(op *ir.Op, join *ir.Join, room int) {
	first := len(r.relations)
	switch join.Type {
	case ir.InnerJoin:
		r.addInput(op.Inputs[0], room-1)
		r.addInput(op.Inputs[1], room-(len(r.relations)-first))
		r.conjuncts = append(r.conjuncts, join.On...)
	case ir.RightJoin:
		dependent := r.addRelation(op.Inputs[0])
		dependent.join = &ir.Join{Type: ir.LeftJoin, On: join.On}
		dependent.wasLeft = true
		r.addInput(op.Inputs[1], room-1)
	default:
		r.addInput(op.Inputs[0], room-1)
		left := slices.Clone(r.relations[first:])
		dependent := r.addRelation(op.Inputs[1])
		dependent.join = join
		if join.Type == ir.SingleJoin && mayRepeatKeys(dependent.op, len(join.On)) {
			dependent.after = left // earlier, it might fail on a row that the others would have dropped
		}
	}
}

func (r *region) addInput(op *ir.Op, room int) {
	if room > 1 && r.leadsToJoin(op) {
		r.dissolve(op, room)
	} else {
		r.addRelation(op)
	}
}

func (r *region) addRelation(op *ir.Op) *relation {
	rel := &relation{op: r.best(r.belowExchange(op)), position: len(r.relations)}
	r.relations = append(r.relations, rel)
	return rel
}

// mayRepeatKeys reports whether op might be anything but one row, or an aggregate by no more than the join's keys.
func mayRepeatKeys(op *ir.Op, keys int) bool {
	switch desc := op.Desc.(type) {
	case *ir.Select, *ir.Filter, *ir.ReduceSink:
		return mayRepeatKeys(op.Inputs[0], keys)
	case *ir.GroupBy:
		return len(desc.Keys) > keys || len(desc.Sets) > 0
	case *ir.Limit:
		return desc.Count > 1
	default:
		return true
	}
}

// resolve rewrites e in the columns of the relations.
func (r *region) resolve(e *expr.Expr) *expr.Expr {
	if len(r.renames) == 0 {
		return e
	}
	return e.Rewrite(func(node *expr.Expr) *expr.Expr {
		if renamed := r.renames[node.Col]; renamed != nil {
			return r.resolve(renamed)
		}
		return node
	})
}

// restore gives joined the columns of root again, if some were renamed on the way.
func (r *region) restore(joined, root *ir.Op) *ir.Op {
	if len(r.renames) == 0 {
		return joined
	}
	var outputs []ir.Output
	for _, id := range root.Cols() {
		outputs = append(outputs, ir.Output{ID: id, Expr: r.resolve(r.graph.Ref(id))})
	}
	return r.graph.NewOp(&ir.Select{Outputs: outputs}, joined)
}

func rewriteJoin(join *ir.Join, change func(*expr.Expr) *expr.Expr) *ir.Join {
	op := ir.Op{Desc: ir.CopyDesc(join)}
	op.RewriteExprs(change)
	return op.Desc.(*ir.Join)
}

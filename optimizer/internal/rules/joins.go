package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// SimplifyJoins gives each join the weakest type that yields the same rows, or removes it. The weaker the type, the more
// freely filters pass it and the CBO moves it.
func SimplifyJoins(g *ir.Graph) {
	needed := prune(g)
	walk.Rewrite(g, func(op *ir.Op, _ ir.Consumers) *ir.Op {
		switch {
		case op.Kind() == ir.JOIN:
			return simplifyLookup(op, needed[op])
		case op.Kind() == ir.FIL && op.Inputs[0].Kind() == ir.JOIN:
			return testExistence(op, needed[op])
		default:
			return op
		}
	})
}

// simplifyLookup serves joins that yield each left row once. A single join that cannot meet two matches is a left join,
// one that cannot miss is an inner join, and one whose result nobody reads is no join.
func simplifyLookup(op *ir.Op, needed expr.ColSet) *ir.Op {
	join := op.Desc.(*ir.Join)
	if join.Type == ir.InnerJoin && len(join.On) == 0 && isDummyRow(source(op, 0)) {
		return source(op, 1)
	}
	if join.Type == ir.MarkJoin && !needed.Has(join.Mark) {
		return source(op, 0)
	}
	if join.Type != ir.LeftJoin && join.Type != ir.SingleJoin {
		return op
	}
	right := op.Inputs[1]
	switch {
	case !uniqueOn(right, ir.BareColumns(keySides(op, 1))):
	case !needed.Intersects(right.ColSet()):
		return source(op, 0)
	case len(join.On) == 0 && hasRow(right):
		join.Type = ir.InnerJoin
	default:
		join.Type = ir.LeftJoin
	}
	return op
}

// testExistence makes a semi or anti join of a join whose result only the filter on it reads.
//
//	FIL b.id IS NULL
//	  JOIN left a.id = b.id   =>   JOIN anti a.id = b.id
func testExistence(op *ir.Op, neededAbove expr.ColSet) *ir.Op {
	filter := op.Desc.(*ir.Filter)
	below := op.Inputs[0]
	join := below.Desc.(*ir.Join)
	left := below.Inputs[0].ColSet()
	conjuncts := filter.Pred.Conjuncts()
	test := slices.IndexFunc(conjuncts, func(e *expr.Expr) bool { return !e.Over(left) })
	if test < 0 {
		return op
	}
	weaker := existenceTested(join, conjuncts[test])
	rest := expr.And(slices.Delete(conjuncts, test, test+1)...)
	readAbove := expr.SetOf(neededAbove.Keep(below.Cols())...)
	if weaker == "" || !rest.Over(left) || !readAbove.SubsetOf(left) {
		return op
	}
	join.Type = weaker
	join.Mark = 0
	if weaker == ir.SemiJoin {
		join.On = slices.Concat(join.On, join.In)
		join.In = nil
	}
	if rest.IsTrue() {
		return below
	}
	filter.Pred = rest
	return op
}

// existenceTested is the type of join that keeps the same left rows as a test of this one does, or nothing.
func existenceTested(join *ir.Join, test *expr.Expr) ir.JoinType {
	ofColumn := len(test.Args) == 1 && test.Args[0].Op == expr.OpColumn
	switch {
	case join.Type == ir.MarkJoin && test.Op == expr.OpColumn:
		return ir.SemiJoin
	case join.Type == ir.MarkJoin && test.Op == expr.OpNot && ofColumn:
		return ir.AntiJoin
	case join.Type == ir.LeftJoin && test.Op == expr.OpIsNull && ofColumn:
		if eval.RejectsNulls(expr.And(join.On...), expr.Columns(test)) {
			return ir.AntiJoin
		}
	}
	return ""
}

// uniqueOn reports whether no two rows of op can agree on all of cols.
func uniqueOn(op *ir.Op, cols expr.ColSet) bool {
	switch desc := op.Desc.(type) {
	case *ir.Values:
		return len(desc.Rows) <= 1
	case *ir.GroupBy:
		return len(desc.Sets) == 0 && desc.KeyColumns().SubsetOf(cols)
	case *ir.Limit:
		return desc.Count <= 1 || uniqueOn(op.Inputs[0], cols)
	case *ir.Select:
		return uniqueOn(op.Inputs[0], inputColumnsOf(op, cols))
	case *ir.Filter, *ir.ReduceSink, *ir.Window:
		return uniqueOn(op.Inputs[0], cols)
	case *ir.Join:
		return (!desc.Yields(1) || desc.Type == ir.SingleJoin) && uniqueOn(op.Inputs[0], cols)
	default:
		return false
	}
}

// isDummyRow reports whether op is what a SELECT without FROM reads.
func isDummyRow(op *ir.Op) bool {
	values, ok := op.Desc.(*ir.Values)
	return ok && len(values.Rows) == 1 && len(values.Columns) == 0
}

// hasRow reports whether op is sure to yield a row.
func hasRow(op *ir.Op) bool {
	switch desc := op.Desc.(type) {
	case *ir.Values:
		return len(desc.Rows) > 0
	case *ir.GroupBy:
		return len(desc.Keys) == 0
	case *ir.Select, *ir.ReduceSink, *ir.Window:
		return hasRow(op.Inputs[0])
	default:
		return false
	}
}

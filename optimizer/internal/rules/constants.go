package rules

import (
	"maps"

	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// constants maps columns to the literals that they equal in every row.
type constants map[expr.ColID]*expr.Expr

// PropagateConstants is Hive's ConstantPropagate. It folds every expression, and above a filter that fixes a column it
// puts the constant in the column's place. Other filters are spared that unless intoFilters is set.
//
//	SEL x, x + y              SEL 5, 5 + y
//	  FIL x = 5        =>       FIL x = 5
//
// A column is no longer constant once an outer join or a grouping set may have made it NULL.
func PropagateConstants(g *ir.Graph, intoFilters bool) {
	p := &propagation{g: g, intoFilters: intoFilters, known: map[*ir.Op]constants{}}
	walk.Rewrite(g, p.rewrite)
}

// propagation is the state of one walk.
type propagation struct {
	g           *ir.Graph
	intoFilters bool
	known       map[*ir.Op]constants // of each operator's output
}

func (p *propagation) rewrite(op *ir.Op, _ ir.Consumers) *ir.Op {
	below := constants{}
	for _, input := range op.Inputs {
		maps.Copy(below, p.known[input])
	}
	switch desc := op.Desc.(type) {
	case *ir.Filter:
		return p.filter(op, desc, below)
	case *ir.GroupBy:
		return p.groupBy(op, desc, below)
	case *ir.Join:
		p.known[op] = throughJoin(op, below, p.known)
	case *ir.Select, *ir.Union:
		op.RewriteExprs(below.apply)
		p.known[op] = definedConstants(op, below)
	default:
		op.RewriteExprs(simplify)
		if passesColumns(op) {
			p.known[op] = below
		}
	}
	return op
}

func (p *propagation) filter(op *ir.Op, filter *ir.Filter, known constants) *ir.Op {
	if p.intoFilters {
		filter.Pred = fixColumns(known.apply(filter.Pred), known)
	} else {
		filter.Pred = simplify(filter.Pred)
	}
	if filter.Pred.IsTrue() {
		return op.Inputs[0]
	}
	p.known[op] = known
	return op
}

func (p *propagation) groupBy(op *ir.Op, group *ir.GroupBy, below constants) *ir.Op {
	op.RewriteExprs(simplify)
	if len(group.Sets) > 0 {
		return op
	}
	fixed := definedConstants(op, below)
	op = dropConstantKeys(p.g, op, fixed)
	p.known[op] = fixed
	return op
}

func (c constants) apply(e *expr.Expr) *expr.Expr {
	if len(c) > 0 {
		e = e.Substitute(c)
	}
	return simplify(e)
}

func simplify(e *expr.Expr) *expr.Expr {
	if len(e.Args) == 0 {
		return e
	}
	return eval.Fold(e).Rewrite(unwrapCast)
}

// fixColumns adds to known the columns that pred equates with a literal, and applies them to its other conjuncts.
func fixColumns(pred *expr.Expr, known constants) *expr.Expr {
	conjuncts := pred.Conjuncts()
	fixing := make([]bool, len(conjuncts))
	found := constants{}
	for i, conjunct := range conjuncts {
		if id, literal := fixedColumn(conjunct); literal != nil && found[id] == nil {
			found[id] = literal
			fixing[i] = true
		}
	}
	if len(found) == 0 {
		return pred
	}
	maps.Copy(known, found)
	for i, conjunct := range conjuncts {
		if !fixing[i] {
			conjuncts[i] = found.apply(conjunct)
		}
	}
	return eval.Fold(expr.And(conjuncts...))
}

// fixedColumn reads "column = literal". A zero fixes no floating-point column, which may hold -0.0.
func fixedColumn(conjunct *expr.Expr) (expr.ColID, *expr.Expr) {
	column, op, literal, ok := conjunct.AsBound()
	if !ok || op != expr.OpEq || column.Op != expr.OpColumn {
		return 0, nil
	}
	if column.Type.IsNested() || column.Type.IsFloating() && literal.Value.Float == 0 {
		return 0, nil
	}
	return column.Col, expr.Literal(column.Type, literal.Value)
}

// throughJoin simplifies a join's condition, whose keys keep their columns so that they stay keys.
func throughJoin(op *ir.Op, below constants, known map[*ir.Op]constants) constants {
	join := op.Desc.(*ir.Join)
	var on []*expr.Expr
	for _, conjunct := range join.On {
		if conjunct.Op == expr.OpEq || conjunct.Op == expr.OpNullSafeEq {
			on = append(on, simplify(conjunct).Conjuncts()...)
		} else {
			on = append(on, below.apply(conjunct).Conjuncts()...)
		}
	}
	join.On = on
	dropConstantJoinKeys(op, below)
	above := constants{}
	for side, input := range op.Inputs {
		if join.Yields(side) && !join.Pads(side) {
			maps.Copy(above, known[input])
		}
	}
	return above
}

// definedConstants finds the columns that a SEL or GBY, or every branch of a UNION, sets to one constant.
func definedConstants(op *ir.Op, below constants) constants {
	defined := constants(op.Definitions(0))
	for id, e := range defined {
		if e.Op == expr.OpColumn && below[e.Col] != nil {
			defined[id] = below[e.Col]
		} else if e.Op != expr.OpLiteral {
			delete(defined, id)
		}
	}
	for i := 1; i < len(op.Inputs) && len(defined) > 0; i++ {
		branch := op.Definitions(i)
		maps.DeleteFunc(defined, func(id expr.ColID, e *expr.Expr) bool { return !expr.Equal(e, branch[id]) })
	}
	return defined
}

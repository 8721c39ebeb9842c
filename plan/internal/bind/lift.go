package bind

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// groupBy makes the GBY, and restates over it all that is computed later.
func (s *selection) groupBy(op *ir.Op) *ir.Op {
	group := s.group.GroupBy
	op = s.attachSubqueries(op, detached(&group).Exprs()...)
	if len(group.Keys)+len(group.Aggs)+len(group.Sets) == 0 {
		s.addAggregate(&group, builtinAggregate(fn.Count), s.clauses.Select) // a GBY must compute something
	}
	l := &lifter{selection: s, input: op.ColSet(), done: map[*expr.Expr]*expr.Expr{}}
	for i, it := range s.items {
		if at := s.group.placeOf(it.value); at >= 0 && len(group.Sets) > 0 {
			s.items[i].value = s.g.Ref(group.Keys[at].ID) // even a constant key is NULL where it is left out
		} else {
			s.items[i].value = l.lift(it.value)
		}
	}
	for _, conjuncts := range [][]conjunct{s.having, s.qualify} {
		for i := range conjuncts {
			conjuncts[i].Expr = l.lift(conjuncts[i].Expr)
		}
	}
	for _, w := range s.windows {
		detached(w).RewriteExprs(l.lift)
	}
	detached(&s.exchangeKeys).RewriteExprs(l.lift)
	return s.g.NewOp(&group, s.g.NewExchange(op))
}

// lifter restates expressions over the input of a GBY as expressions over its output.
type lifter struct {
	*selection
	input expr.ColSet
	done  map[*expr.Expr]*expr.Expr // so that an item and its uses by alias stay one expression
}

func (l *lifter) lift(e *expr.Expr) *expr.Expr {
	if e.Op == expr.OpLiteral || l.failed() {
		return e
	}
	if l.done[e] == nil {
		l.done[e] = l.restate(e)
	}
	return l.done[e]
}

func (l *lifter) restate(e *expr.Expr) *expr.Expr {
	if at := l.group.placeOf(e); at >= 0 {
		return l.g.Ref(l.group.Keys[at].ID)
	}
	if e.Op != expr.OpColumn {
		args := make([]*expr.Expr, len(e.Args))
		for i, arg := range e.Args {
			args[i] = l.lift(arg)
		}
		return e.WithArgs(args)
	}
	if subquery := l.subqueries[e.Col]; subquery != nil {
		for i, test := range subquery.Tests {
			subquery.Tests[i] = expr.Compare(test.Op, l.lift(test.Args[0]), test.Args[1])
		}
		for _, op := range ir.Below(subquery.Plan) {
			op.RewriteExprs(l.lift)
		}
	}
	if l.input.Has(e.Col) {
		l.fail(l.notGrouped(e))
	}
	return e
}

func (l *lifter) notGrouped(e *expr.Expr) error {
	name := l.g.Column(e.Col).Name
	if at := slices.IndexFunc(l.base.columns, func(c column) bool { return c.value.Col == e.Col }); at >= 0 {
		name = l.base.columns[at].name
	}
	err := diag.At(cmp.Or(l.mentions[e], l.clauses.Select.Pos), "column %s is neither in GROUP BY nor inside an aggregate", name)
	if key := l.group.constantKey; key != nil {
		return err.Hint("GROUP BY %s is a constant unless you SET %s=true", key.Text, conf.GroupByPosition.Key)
	}
	return err.Hint("add it to GROUP BY, or use an aggregate such as max(%s)", name)
}

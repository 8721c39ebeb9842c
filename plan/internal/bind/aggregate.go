package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

// aggregate binds a call of an aggregate function that has no window.
func (b *binder) aggregate(function *fn.Function, n *ast.Node, s *scope) *expr.Expr {
	args := b.aggregateArguments(function, n, s.insideAggregate(function.Name))
	owner := aggregateOwner(args, s)
	if !owner.aggregates {
		return b.fail(misplacedAggregate(function.Name, n.Pos, s.clause))
	}
	return b.addAggregate(&owner.selection.group.GroupBy, function, args, n.Is(ast.FunctionDistinct), n)
}

func (s *scope) insideAggregate(name string) *scope {
	inside := *s
	inside.aggregates, inside.windows, inside.window = false, false, nil
	inside.clause, inside.aliases = "the argument of "+name, min(s.aliases, aliasesLast)
	return &inside
}

func misplacedAggregate(name string, pos diag.Pos, clause string) error {
	err := diag.At(pos, "the aggregate %s cannot be used in %s", name, clause)
	if clause == "WHERE" {
		return err.Hint("test it in HAVING")
	}
	return err
}

func (b *binder) aggregateArguments(function *fn.Function, n *ast.Node, s *scope) []*expr.Expr {
	if n.Is(ast.FunctionStar) && function.ID == fn.Count {
		return nil
	}
	args := b.callArguments(n, s)
	order := n.Find(ast.WithinGroup).Child(0)
	if order == nil {
		return args
	}
	// percentile_cont(p) WITHIN GROUP (ORDER BY x DESC) is percentile_cont(x, p, TRUE).
	if !strings.HasPrefix(function.Name, "percentile_") || len(order.Children) != 1 || len(args) != 1 {
		b.fail(diag.At(order.Pos, "WITHIN GROUP is for the rank functions, and with one key for percentile_cont and _disc"))
		return args
	}
	key := order.Child(0)
	if args = []*expr.Expr{b.expr(key.Child(0), s), args[0]}; key.Is(ast.Desc) {
		args = append(args, expr.True)
	}
	return args
}

// aggregateOwner finds the query that computes an aggregate: the innermost whose columns its arguments read.
func aggregateOwner(args []*expr.Expr, s *scope) *scope {
	if s.outer == nil {
		return s
	}
	read := expr.Columns(args...)
	for level := s; level != nil; level = level.outer {
		if own := expr.Columns(valuesOf(level.columns)...); read.Intersects(own) {
			if level.aggregates {
				return level
			}
			break
		}
	}
	return s
}

// addAggregate adds a call to a GBY, unless it has an equal one, and returns its result.
func (b *binder) addAggregate(group *ir.GroupBy, function *fn.Function, args []*expr.Expr, distinct bool, at *ast.Node) *expr.Expr {
	bound, args := b.bindAggregate(function, args, at)
	if b.failed() {
		return placeholder()
	}
	for _, other := range group.Aggs {
		if other.Fn == function && other.Distinct == distinct && sameValues(other.Args, args) {
			return b.g.Ref(other.ID)
		}
	}
	result := b.newColumn("", "_"+function.Name+strconv.Itoa(len(group.Aggs)), bound.Result)
	group.Aggs = append(group.Aggs, ir.AggCall{ID: result.Col, Fn: function, Bound: bound, Args: args, Distinct: distinct})
	return result
}

func (b *binder) bindAggregate(function *fn.Function, args []*expr.Expr, at *ast.Node) (*fn.Aggregate, []*expr.Expr) {
	if b.failed() {
		return nil, nil
	}
	if function.ID == fn.Sum && len(args) == 1 && args[0].Type.IsText() {
		// Hive sums text that is no number as 0.
		number := expr.Coalesce(cast(args[0], types.Double), cast(integer(0), types.Double))
		args = []*expr.Expr{expr.Case(expr.IsNotNull(args[0]), number, expr.Null(types.Double))}
	}
	bound, err := function.Aggregate(expr.Describe(function, b.calls, args))
	if !b.ok(err, at) {
		return nil, nil
	}
	return bound, castAll(args, bound.Params)
}

// sameValues reports whether two lists are sure to give the same values.
func sameValues(a, b []*expr.Expr) bool {
	return slices.EqualFunc(a, b, expr.Equal) && !slices.ContainsFunc(a, (*expr.Expr).Volatile)
}

func (s *selection) readsAggregate(e *expr.Expr) bool {
	read := expr.Columns(e)
	return slices.ContainsFunc(s.group.Aggs, func(agg ir.AggCall) bool { return read.Has(agg.ID) })
}

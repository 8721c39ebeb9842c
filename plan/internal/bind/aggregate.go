package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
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
	if b.expansion != nil && slices.ContainsFunc(args, owner.selection.readsAggregate) { // by way of a macro's parameter
		return b.fail(diag.At(n.Pos, "the aggregate %s cannot be used on another aggregate", function.Name))
	}
	call := ir.AggCall{Fn: function, Args: args, Distinct: isDistinct(function, n)}
	return b.addAggregate(&owner.selection.group.GroupBy, call, n)
}

func isDistinct(function *fn.Function, call *ast.Node) bool {
	return call.Is(ast.FunctionDistinct) || function.Has(fn.Distinct)
}

func (s *scope) insideAggregate(name string) *scope {
	inside := *s
	inside.clause = "the argument of " + name
	inside.aliases = min(s.aliases, aliasesLast)
	inside.aggregates = false
	inside.windows = false
	inside.window = nil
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
	args = []*expr.Expr{b.expr(key.Child(0), s), args[0]}
	if key.Is(ast.Desc) {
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
		if !read.Intersects(expr.Columns(valuesOf(level.columns)...)) {
			continue
		}
		if level.aggregates {
			return level
		}
		break
	}
	return s
}

// callKey is the same for equal calls in one GBY or PTF.
type callKey struct {
	operator ir.Desc
	function *fn.Function
	argsHash uint64
}

func newCallKey(operator ir.Desc, function *fn.Function, args []*expr.Expr) callKey {
	return callKey{operator, function, (&expr.Expr{Args: args}).Hash()}
}

// addAggregate binds a call and adds it to a GBY, unless that has an equal one. It returns the call's result.
func (b *binder) addAggregate(group *ir.GroupBy, call ir.AggCall, at *ast.Node) *expr.Expr {
	call.Bound, call.Args = b.bindAggregate(call.Fn, call.Args, at)
	if b.failed() {
		return placeholder()
	}
	key := newCallKey(group, call.Fn, call.Args)
	for _, place := range b.callPlaces[key] {
		if other := group.Aggs[place]; other.Distinct == call.Distinct && sameValues(other.Args, call.Args) {
			return b.g.Ref(other.ID)
		}
	}
	place := len(group.Aggs)
	call.ID = b.newColumn("", "_"+call.Fn.Name+strconv.Itoa(place), call.Bound.Result).Col
	group.Aggs = append(group.Aggs, call)
	b.callPlaces[key] = append(b.callPlaces[key], place)
	return b.g.Ref(call.ID)
}

// builtinAggregate is a call of an aggregate that the statement needs but does not spell out.
func builtinAggregate(id fn.ID, args ...*expr.Expr) ir.AggCall {
	return ir.AggCall{Fn: builtin.ByID(id), Args: args}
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

package bind

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

func computesAny(w *ir.Window, read expr.ColSet) bool {
	return slices.ContainsFunc(w.Calls, func(call ir.WindowCall) bool { return read.Has(call.ID) })
}

func (s *selection) readsWindow(e *expr.Expr) bool {
	read := expr.Columns(e)
	return slices.ContainsFunc(s.windows, func(w *ir.Window) bool { return computesAny(w, read) })
}

// windowSpec is the clauses of an OVER, with those of the named windows that it builds on.
type windowSpec struct{ partition, order, frame *ast.Node }

func (s *selection) resolveWindow(n *ast.Node) windowSpec {
	var spec windowSpec
	for steps := 0; n != nil; steps++ {
		spec.partition = cmp.Or(spec.partition, n.Find(ast.DistributeBy))
		spec.order = cmp.Or(spec.order, n.Find(ast.OrderBy))
		spec.frame = cmp.Or(spec.frame, n.Find(ast.WindowRows), n.Find(ast.WindowRange))
		name := n.Find(ast.Identifier)
		if name == nil {
			break
		}
		n = s.namedWindow(name)
		if steps == len(s.clauses.Windows.List()) {
			s.fail(diag.At(name.Pos, "window %s is defined in terms of itself", name.Name()))
			break
		}
	}
	return spec
}

// namedWindow finds a window of the WINDOW clause.
func (s *selection) namedWindow(name *ast.Node) *ast.Node {
	var known []string
	for _, definition := range s.clauses.Windows.List() {
		if definition.Child(0).Name() == name.Name() {
			return definition.Child(1)
		}
		known = append(known, definition.Child(0).Name())
	}
	s.fail(diag.At(name.Pos, "there is no window %s", name.Name()).Suggest(name.Name(), known))
	return nil
}

// windowCall binds a call OVER a window. Within its arguments, lead and lag need no OVER of their own.
func (b *binder) windowCall(function *fn.Function, n *ast.Node, in *scope) *expr.Expr {
	over := n.Find(ast.WindowSpec)
	switch {
	case over == nil && in.window == nil:
		return b.fail(diag.At(n.Pos, "%s needs a window", function.Name).Hint("add OVER (PARTITION BY … ORDER BY …)"))
	case !in.windows:
		return b.fail(diag.At(n.Pos, "a window function cannot be used in %s", in.clause).Hint("compute it in a derived table"))
	}
	inside := *in
	var spec windowSpec
	if over != nil {
		spec = in.selection.resolveWindow(over)
		inside.window = b.windowKeys(spec, in)
	}
	call := ir.WindowCall{Fn: function, Distinct: isDistinct(function, n), Frame: b.windowFrame(spec, inside.window)}
	result := b.bindWindowCall(&call, n, &inside)
	if b.failed() {
		return placeholder()
	}
	return in.selection.addWindowCall(inside.window, call, result)
}

func (b *binder) windowKeys(spec windowSpec, in *scope) *ir.Window {
	w := &ir.Window{}
	keys := *in
	if in.clause == "SELECT" {
		keys.clause = "the keys of a window"
		keys.windows = false
		if in.selection.clauses.GroupBy == nil {
			keys.aliases = aliasesLast
		} else {
			keys.aliases = aliasesAfterKeys
		}
	}
	for _, key := range spec.partition.List() {
		if value := b.expr(key, &keys); value.Op != expr.OpLiteral {
			w.Partition = append(w.Partition, value)
		}
	}
	for _, key := range spec.order.List() {
		w.Order = append(w.Order, b.sortKey(b.expr(key.Child(0), &keys), key))
	}
	return w
}

// bindWindowCall fills in the function and arguments of a call, and returns its type.
func (b *binder) bindWindowCall(call *ir.WindowCall, n *ast.Node, in *scope) types.Type {
	function := call.Fn
	isNeighbour := function.ID == fn.Lead || function.ID == fn.Lag
	if n.Has(ast.IgnoreNulls) && function.ID != fn.FirstValue && function.ID != fn.LastValue && !isNeighbour {
		b.fail(diag.At(n.Pos, "IGNORE NULLS is supported for first_value, last_value, lead and lag, not for %s", function.Name))
	}
	if function.Aggregate != nil {
		call.Aggregate, call.Args = b.bindAggregate(function, b.aggregateArguments(function, n, in), n)
		if b.failed() {
			return types.Void
		}
		return call.Aggregate.Result
	}
	args := b.callArguments(n, in)
	if n.Has(ast.IgnoreNulls) && len(args) == 1 && !isNeighbour {
		args = append(args, expr.True)
	}
	if call.Distinct {
		b.fail(diag.At(n.Pos, "%s cannot take DISTINCT", function.Name))
	}
	bound, err := function.Window(expr.Describe(function, b.calls, args))
	if !b.ok(err, n) {
		return types.Void
	}
	call.Window = bound
	call.Args = castAll(args, bound.Params)
	if !bound.Framed {
		call.Frame = ir.Frame{}
	}
	if n.Has(ast.IgnoreNulls) && isNeighbour {
		skipNulls(call)
	}
	return bound.Result
}

// skipNulls makes lead or lag count only the rows that have a value. The call's arguments say so too, as those of first_value
// do, because they are what tells two calls apart.
func skipNulls(call *ir.WindowCall) {
	call.Window.IgnoreNulls = true
	defaults := []*expr.Expr{expr.Literal(types.Int, types.IntValue(1)), expr.Null(call.Window.Result), expr.True}
	call.Args = append(call.Args, defaults[len(call.Args)-1:]...)
}

// addWindowCall puts a call in a PTF, unless that has an equal one, and returns its result.
func (s *selection) addWindowCall(keys *ir.Window, call ir.WindowCall, result types.Type) *expr.Expr {
	w := s.windowFor(keys, call)
	key := newCallKey(w, call.Fn, call.Args)
	for _, place := range s.callPlaces[key] {
		other := w.Calls[place]
		if other.Distinct == call.Distinct && other.Frame == call.Frame && sameValues(other.Args, call.Args) {
			return s.g.Ref(other.ID)
		}
	}
	place := len(w.Calls)
	call.ID = s.newColumn("", fmt.Sprintf("%s_window_%d", call.Fn.Name, place), result).Col
	w.Calls = append(w.Calls, call)
	s.callPlaces[key] = append(s.callPlaces[key], place)
	return s.g.Ref(call.ID)
}

// windowFor finds or makes a PTF with the given keys that comes after those whose results the call reads.
func (s *selection) windowFor(keys *ir.Window, call ir.WindowCall) *ir.Window {
	read := expr.Columns(append(detached(keys).Exprs(), call.Args...)...)
	var found *ir.Window
	for _, w := range s.windows {
		if computesAny(w, read) {
			found = nil
		} else if found == nil && sameKeys(w, keys) {
			found = w
		}
	}
	if found == nil {
		found = &ir.Window{Partition: slices.Clone(keys.Partition), Order: slices.Clone(keys.Order)}
		s.windows = append(s.windows, found)
	}
	return found
}

func sameKeys(a, b *ir.Window) bool {
	return sameValues(a.Partition, b.Partition) && slices.EqualFunc(a.Order, b.Order, func(x, y expr.SortKey) bool {
		return x.Descending == y.Descending && x.NullsFirst == y.NullsFirst && expr.Equal(x.Expr, y.Expr) && !x.Expr.Volatile()
	})
}

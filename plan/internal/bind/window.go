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
	definitions := s.clauses.Windows.List()
	for steps := 0; ; steps++ {
		spec.partition = cmp.Or(spec.partition, n.Find(ast.DistributeBy))
		spec.order = cmp.Or(spec.order, n.Find(ast.OrderBy))
		spec.frame = cmp.Or(spec.frame, n.Find(ast.WindowRows), n.Find(ast.WindowRange))
		name := n.Find(ast.Identifier)
		if name == nil {
			return spec
		}
		var names []string
		for _, definition := range definitions {
			names = append(names, definition.Child(0).Name())
		}
		at := slices.Index(names, name.Name())
		if at < 0 {
			s.fail(diag.At(name.Pos, "there is no window %s", name.Name()).Suggest(name.Name(), names))
			return spec
		}
		if steps == len(definitions) {
			s.fail(diag.At(name.Pos, "window %s is defined in terms of itself", name.Name()))
			return spec
		}
		n = definitions[at].Child(1)
	}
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
	inside, spec := *in, windowSpec{}
	if over != nil {
		spec = in.selection.resolveWindow(over)
		inside.window = b.windowKeys(spec, in)
	}
	call := ir.WindowCall{Fn: function, Distinct: n.Is(ast.FunctionDistinct), Frame: b.windowFrame(spec, inside.window)}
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
		keys.windows, keys.clause, keys.aliases = false, "the keys of a window", aliasesLast
		if in.selection.clauses.GroupBy != nil {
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
	if n.Has(ast.IgnoreNulls) && function.ID != fn.FirstValue && function.ID != fn.LastValue {
		b.fail(diag.At(n.Pos, "IGNORE NULLS is supported for first_value and last_value, not for %s", function.Name))
	}
	if function.Aggregate != nil {
		if call.Aggregate, call.Args = b.bindAggregate(function, b.aggregateArguments(function, n, in), n); b.failed() {
			return types.Void
		}
		return call.Aggregate.Result
	}
	args := b.callArguments(n, in)
	if n.Has(ast.IgnoreNulls) && len(args) == 1 {
		args = append(args, expr.True)
	}
	if call.Distinct {
		b.fail(diag.At(n.Pos, "%s cannot take DISTINCT", function.Name))
	}
	bound, err := function.Window(expr.Describe(function, b.calls, args))
	if !b.ok(err, n) {
		return types.Void
	}
	if call.Window, call.Args = bound, castAll(args, bound.Params); !bound.Framed {
		call.Frame = ir.Frame{}
	}
	return bound.Result
}

// addWindowCall puts a call in a PTF with the same keys that comes after those whose results it reads.
func (s *selection) addWindowCall(keys *ir.Window, call ir.WindowCall, result types.Type) *expr.Expr {
	read := expr.Columns(append(draft(keys).Exprs(), call.Args...)...)
	var home *ir.Window
	for _, w := range s.windows {
		if computesAny(w, read) {
			home = nil
		} else if home == nil && sameKeys(w, keys) {
			home = w
		}
	}
	if home == nil {
		home = &ir.Window{Partition: slices.Clone(keys.Partition), Order: slices.Clone(keys.Order)}
		s.windows = append(s.windows, home)
	}
	for _, other := range home.Calls {
		if other.Fn == call.Fn && other.Distinct == call.Distinct && other.Frame == call.Frame && sameValues(other.Args, call.Args) {
			return s.g.Ref(other.ID)
		}
	}
	call.ID = s.newColumn("", fmt.Sprintf("%s_window_%d", call.Fn.Name, len(home.Calls)), result).Col
	home.Calls = append(home.Calls, call)
	return s.g.Ref(call.ID)
}

func sameKeys(a, b *ir.Window) bool {
	return sameValues(a.Partition, b.Partition) && slices.EqualFunc(a.Order, b.Order, func(x, y expr.SortKey) bool {
		return x.Descending == y.Descending && x.NullsFirst == y.NullsFirst && expr.Equal(x.Expr, y.Expr) && !x.Expr.Volatile()
	})
}

// windowFrame binds ROWS or RANGE. Without one, a call sees the rows up to the last that ORDER BY does not tell from this one.
func (b *binder) windowFrame(spec windowSpec, w *ir.Window) ir.Frame {
	n := spec.frame
	if n == nil {
		if len(w.Order) == 0 {
			return ir.Frame{}
		}
		return ir.Frame{Range: true, End: ir.Bound{Kind: ir.CurrentRow}}
	}
	start, end := n.Child(0), n.Child(1)
	frame := ir.Frame{Range: n.Is(ast.WindowRange), Start: b.frameBound(start), End: b.frameBound(end)}
	places := map[ast.Kind]int{ast.Preceding: -1, ast.Following: 1}
	switch {
	case start.Is(ast.Following) && frame.Start.Kind == ir.Unbounded, end.Is(ast.Preceding) && frame.End.Kind == ir.Unbounded,
		places[start.Kind] > places[end.Kind]:
		b.fail(diag.At(n.Pos, "this window frame ends before it starts"))
	case !frame.Range || max(frame.Start.Kind, frame.End.Kind) <= ir.CurrentRow:
	case len(w.Order) != 1:
		b.fail(diag.At(n.Pos, "RANGE with a distance needs exactly one ORDER BY key").Hint("use ROWS"))
	case w.Order[0].Expr.Type.IsText() && !start.Is(ast.Following) && !end.Is(ast.Preceding):
		// To Hive, strings that differ are further apart than any distance.
		frame.Start = ir.Bound{Kind: min(frame.Start.Kind, ir.CurrentRow)}
		frame.End = ir.Bound{Kind: min(frame.End.Kind, ir.CurrentRow)}
	case !w.Order[0].Expr.Type.IsNumeric() && !w.Order[0].Expr.Type.IsTemporal():
		b.fail(diag.At(n.Pos, "RANGE with a distance cannot be ordered by a %s", w.Order[0].Expr.Type).Hint("use ROWS"))
	}
	return frame
}

func (b *binder) frameBound(n *ast.Node) ir.Bound {
	switch {
	case n.Is(ast.Current):
		return ir.Bound{Kind: ir.CurrentRow}
	case len(n.Children) == 0:
		return ir.Bound{Kind: ir.Unbounded}
	case n.Is(ast.Preceding):
		return ir.Bound{Kind: ir.Preceding, Offset: b.count(n.Child(0), "PRECEDING")}
	default:
		return ir.Bound{Kind: ir.Following, Offset: b.count(n.Child(0), "FOLLOWING")}
	}
}

package bind

import (
	"cmp"
	"maps"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/state"
)

// call binds a call of any kind of function. A macro hides a function of the same name.
func (b *binder) call(n *ast.Node, s *scope) *expr.Expr {
	name := n.Child(0).Name()
	if macro := b.session.Macros[name]; macro != nil {
		return b.macroCall(name, macro, n, s)
	}
	if b.session.Functions[name] == nil && n.Is(ast.Function) && !n.Has(ast.WindowSpec) {
		if value := b.specialForm(name, n, s); value != nil {
			return value
		}
	}
	function := b.findFunction(n)
	switch {
	case b.failed():
		return placeholder()
	case function.Window != nil && n.Has(ast.WithinGroup) && !n.Has(ast.WindowSpec):
		return b.hypotheticalRank(function.Name, n, s)
	case function.Window != nil, function.Aggregate != nil && n.Has(ast.WindowSpec):
		return b.windowCall(function, n, s)
	case function.Aggregate != nil:
		return b.aggregate(function, n, s)
	case function.Table != nil:
		return b.fail(misplacedGenerator(n))
	case n.Is(ast.FunctionDistinct) || n.Has(ast.WindowSpec) || n.Has(ast.WithinGroup):
		return b.fail(diag.At(n.Pos, "%s is not an aggregate, so it takes neither DISTINCT, WITHIN GROUP nor OVER", name))
	default:
		return b.applyFunction(function, n, b.callArguments(n, s)...)
	}
}

func (b *binder) callArguments(n *ast.Node, s *scope) []*expr.Expr {
	if n.Is(ast.FunctionStar) {
		return valuesOf(b.star(n, s))
	}
	return b.arguments(n.Arguments(), s)
}

// function returns the function of that name, or nil.
func (b *binder) function(name string) *fn.Function {
	if function := b.session.Functions[name]; function != nil {
		return function
	}
	if b.session.JavaFunctions[name] != "" {
		return nil
	}
	return builtin.Lookup(name)
}

// findFunction returns the function that n calls.
func (b *binder) findFunction(n *ast.Node) *fn.Function {
	name := n.Child(0).Name()
	if function := b.function(name); function != nil {
		return function
	}
	if class := b.session.JavaFunctions[name]; class != "" {
		b.fail(diag.At(n.Pos, "function %s is the Java class %s, which needs a JVM", name, class).
			Hint("CREATE TEMPORARY MACRO %s(…) can stand in for it", name))
		return nil
	}
	known := builtin.Names()
	known = slices.AppendSeq(known, maps.Keys(b.session.Macros))
	known = slices.AppendSeq(known, maps.Keys(b.session.Functions))
	b.fail(diag.At(n.Pos, "there is no function %s", name).Suggest(name, known))
	return nil
}

// apply calls a built-in scalar function.
func (b *binder) apply(name string, at *ast.Node, args ...*expr.Expr) *expr.Expr {
	return b.applyFunction(cmp.Or(builtin.Lookup(name), &fn.Function{Name: name}), at, args...)
}

func (b *binder) applyFunction(function *fn.Function, at *ast.Node, args ...*expr.Expr) *expr.Expr {
	if function.Scalar == nil {
		b.fail(diag.At(at.Pos, "%s cannot be called in this way", function.Name))
	}
	if b.failed() {
		return placeholder()
	}
	call, err := expr.Call(function, b.calls, args...)
	if !b.ok(err, at) {
		return placeholder()
	}
	call.Args = castAll(args, call.Bound.Params)
	return fold(call)
}

func (b *binder) macroCall(name string, macro *state.Macro, n *ast.Node, s *scope) *expr.Expr {
	args := b.callArguments(n, s)
	if len(args) != len(macro.Params) {
		return b.fail(diag.At(n.Pos, "macro %s takes %s, not %d", name, plural(len(macro.Params), "argument"), len(args)))
	}
	for i, param := range macro.Params {
		args[i] = b.repeatable(b.convert(args[i], param.Type, n), 2, n, s)
	}
	value := placeholder()
	b.expand("macro "+name, n, func() {
		b.expansion.macros++
		value = b.expr(macro.Body, macroScope(macro, args))
	})
	return value
}

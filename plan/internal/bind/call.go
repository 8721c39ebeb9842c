package bind

import (
	"cmp"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
)

// call binds a call of any kind of function. A macro hides a function of the same name.
func (b *binder) call(n *ast.Node, s *scope) *expr.Expr {
	name := n.Child(0).Name()
	target := b.calleeOf(n)
	if target.macros != nil {
		return b.macroCall(target.macros, n, s)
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

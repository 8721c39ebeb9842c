package bind

import (
	"math"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// specialArity gives the least and most arguments of the calls that become nodes of their own, so that the evaluator can
// skip their operands and the optimizer can reason about them.
var specialArity = map[string]struct{ least, most int }{
	"isnull": {1, 1}, "isnotnull": {1, 1}, "between": {3, 3}, "in": {2, math.MaxInt}, "when": {2, math.MaxInt},
	"case": {3, math.MaxInt}, "if": {3, 3}, "coalesce": {1, math.MaxInt}, "nvl": {1, math.MaxInt}, "nullif": {2, 2},
	"grouping": {1, ir.MaxGroupingKeys},
}

// specialForm binds such a call, and returns nil for any other.
func (b *binder) specialForm(name string, n *ast.Node, s *scope) *expr.Expr {
	arity, special := specialArity[name]
	count := len(n.Arguments())
	switch {
	case !special && count == 1 && b.calleeOf(n).function == nil:
		return b.castByName(name, n, s)
	case !special:
		return nil
	case count < arity.least && arity.most > arity.least:
		return b.fail(diag.At(n.Pos, "%s takes at least %s", name, plural(arity.least, "argument")))
	case count < arity.least || count > arity.most:
		return b.fail(diag.At(n.Pos, "%s takes %s, not %d", name, plural(arity.most, "argument"), count))
	case name == "in":
		return b.inList(n, s)
	case name == "grouping":
		return b.groupingCall(n, s)
	}
	args := b.arguments(n.Arguments(), s)
	if b.failed() {
		return placeholder()
	}
	switch name {
	case "between", "nullif":
		args[0] = b.repeatable(args[0], 2, n, s)
	case "case":
		args[0] = b.repeatable(args[0], len(args)/2, n, s)
	}
	return fold(b.specialNode(name, args, n))
}

// castByName binds a type's name used as a function, as in int(x). It returns nil if name is no type.
func (b *binder) castByName(name string, n *ast.Node, s *scope) *expr.Expr {
	to, err := types.Parse(name)
	if err != nil {
		return nil
	}
	return b.convert(b.expr(n.Child(1), s), to, n)
}

func (b *binder) specialNode(name string, args []*expr.Expr, n *ast.Node) *expr.Expr {
	switch name {
	case "isnull":
		return b.isNull(args[0])
	case "isnotnull":
		return b.isNotNull(args[0])
	case "between":
		return expr.And(b.compare(expr.OpGe, args[0], args[1], n), b.compare(expr.OpLe, args[0], args[2], n))
	case "when":
		return b.choose(args, "CASE", n)
	case "if":
		return b.choose(args, "if", n)
	case "case":
		operand, branches := args[0], args[1:]
		for i := 0; i+1 < len(branches); i += 2 {
			branches[i] = b.compare(expr.OpEq, operand, branches[i], n)
		}
		return b.choose(branches, "CASE", n)
	case "nullif":
		return expr.Case(b.compare(expr.OpEq, args[0], args[1], n), expr.Null(args[0].Type), args[0])
	default: // coalesce and nvl
		if len(args) == 1 {
			return args[0]
		}
		return expr.Coalesce(b.unify(args, name, n)...)
	}
}

// choose makes a CASE from conditions and results in turn, which an ELSE result may follow.
func (b *binder) choose(args []*expr.Expr, what string, at *ast.Node) *expr.Expr {
	if len(args)%2 == 0 {
		args = append(args, expr.Null(types.Void))
	}
	last := len(args) - 1
	var results []*expr.Expr
	for i := 1; i < last; i += 2 {
		results = append(results, args[i])
	}
	results = b.unify(append(results, args[last]), what, at)
	for i := 0; i < last; i += 2 {
		args[i] = b.boolean(args[i], at)
		args[i+1] = results[i/2]
	}
	args[last] = results[len(results)-1]
	return expr.Case(args...)
}

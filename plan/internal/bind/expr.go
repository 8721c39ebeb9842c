package bind

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/plan/internal/ddl"
)

// expr binds an expression. Parts that are constant come back as literals.
func (b *binder) expr(n *ast.Node, s *scope) *expr.Expr {
	if b.failed() {
		return placeholder()
	}
	if s.aliases >= aliasesAfterKeys {
		if key := s.selection.writtenKey(n); key != nil {
			return key
		}
	}
	switch n.Kind {
	case ast.TableOrCol:
		return b.name(n, s)
	case ast.Dot:
		return b.dot(n, s)
	case ast.Index:
		return b.apply("index", n, b.expr(n.Child(0), s), b.expr(n.Child(1), s))
	case ast.And:
		return fold(expr.And(b.conditions(n.Children, s)...))
	case ast.Or:
		return fold(expr.Or(b.conditions(n.Children, s)...))
	case ast.Not:
		return fold(expr.Not(b.condition(n.Child(0), s)))
	case ast.Operator:
		return b.operator(n, s)
	case ast.Function, ast.FunctionDistinct, ast.FunctionStar:
		return b.call(n, s)
	case ast.Cast:
		return b.explicitCast(n, s)
	case ast.Interval:
		return b.interval(n, b.expr(n.Child(0), s))
	case ast.ScalarSubquery:
		return b.scalarSubquery(n, s)
	case ast.Exists, ast.InSubquery:
		return b.matchSubquery(n, s)
	case ast.AnySubquery, ast.AllSubquery:
		return b.quantified(n, s)
	case ast.Transform:
		return b.fail(misplacedGenerator(n))
	default:
		return b.literal(n)
	}
}

// fold evaluates a node whose arguments are all literals. Doing so at every node, leaves first, keeps binding linear.
func fold(e *expr.Expr) *expr.Expr {
	if e.Op == expr.OpColumn || e.Op == expr.OpLiteral || slices.ContainsFunc(e.Args, isVariable) {
		return e
	}
	return eval.FoldNode(e)
}

func isVariable(e *expr.Expr) bool { return e.Op != expr.OpLiteral }

// constant binds an expression that must be known before the statement runs.
func (b *binder) constant(n *ast.Node, what string) *expr.Expr {
	value := b.expr(n, &scope{clause: what, noSubqueries: true})
	if isVariable(value) {
		return b.fail(diag.At(n.Pos, "%s must be a constant", what))
	}
	return value
}

// condition binds an expression that must be a BOOLEAN.
func (b *binder) condition(n *ast.Node, s *scope) *expr.Expr { return b.boolean(b.expr(n, s), n) }

func (b *binder) boolean(e *expr.Expr, at *ast.Node) *expr.Expr {
	if e.Type != types.Boolean && e.Type != types.Void {
		err := diag.At(at.Pos, "a condition must be a boolean, but this is of type %s", e.Type)
		e = b.fail(err.Hint("compare it with something"))
	}
	return cast(e, types.Boolean)
}

func (b *binder) conditions(list []*ast.Node, s *scope) []*expr.Expr {
	conditions := make([]*expr.Expr, len(list))
	for i, n := range list {
		conditions[i] = b.condition(n, s)
	}
	return conditions
}

// arguments binds a list in which * stands for columns.
func (b *binder) arguments(list []*ast.Node, s *scope) []*expr.Expr {
	args := make([]*expr.Expr, 0, len(list))
	for _, n := range list {
		if n.Is(ast.AllColRef) {
			args = append(args, valuesOf(b.star(n, s))...)
		} else {
			args = append(args, b.expr(n, s))
		}
	}
	return args
}

func isRow(n *ast.Node) bool {
	return n.Is(ast.Function) && n.Child(0).Name() == "struct" && len(n.Children) > 1
}

// row binds (a, b) as its members, and anything else as one value.
func (b *binder) row(n *ast.Node, s *scope) []*expr.Expr {
	if isRow(n) {
		return b.arguments(n.Arguments(), s)
	}
	return []*expr.Expr{b.expr(n, s)}
}

var comparisons = map[string]expr.Op{
	"=": expr.OpEq, "<>": expr.OpNe, "<": expr.OpLt, "<=": expr.OpLe, ">": expr.OpGt, ">=": expr.OpGe, "<=>": expr.OpNullSafeEq,
}

func (b *binder) operator(n *ast.Node, s *scope) *expr.Expr {
	left, right := n.Child(0), n.Child(1)
	op, compares := comparisons[n.Text]
	switch {
	case (op == expr.OpEq || op == expr.OpNe) && isRow(left) && isRow(right):
		equal := b.equalRows(b.row(left, s), b.row(right, s), n)
		if op == expr.OpNe {
			return fold(expr.Not(equal))
		}
		return equal
	case compares:
		return b.comparison(op, n, s)
	case right != nil:
		return b.apply(n.Text, n, b.expr(left, s), b.expr(right, s))
	case n.Text == "-" && integerTypes[left.Kind] != types.Void:
		return b.sizedInteger(left, "-") // -128Y is a TINYINT, though 128Y is not
	case n.Text == "-":
		return b.apply("negative", n, b.expr(left, s))
	case n.Text == "+":
		return b.apply("positive", n, b.expr(left, s))
	default:
		return b.apply(n.Text, n, b.expr(left, s))
	}
}

func (b *binder) comparison(op expr.Op, n *ast.Node, s *scope) *expr.Expr {
	left := b.expr(n.Child(0), s)
	right := b.expr(n.Child(1), s)
	b.checkTypeSafety(left.Type, right.Type, n)
	return b.compare(op, left, right, n)
}

func (b *binder) typeOf(n *ast.Node) types.Type {
	t, err := ddl.Type(n)
	b.ok(err, n)
	return b.inSessionZone(t)
}

func (b *binder) explicitCast(n *ast.Node, s *scope) *expr.Expr {
	to := b.typeOf(n.Child(0))
	value := b.expr(n.Child(1), s)
	if format := n.Child(2); format != nil {
		return b.apply("cast_format", n, value, b.literal(format), expr.Null(to))
	}
	return b.convert(value, to, n)
}

// convert casts a value that may be of a type that cannot be cast.
func (b *binder) convert(value *expr.Expr, to types.Type, at *ast.Node) *expr.Expr {
	if !types.CanCast(value.Type, to) {
		return b.fail(diag.At(at.Pos, "a value of type %s cannot be cast to %s", value.Type, to))
	}
	steps, err := fn.CastSteps(b.env.Settings, value.Type, to)
	if !b.ok(err, at) {
		return placeholder()
	}
	for _, step := range steps {
		value = cast(value, step)
	}
	return value
}

// member takes the member that a Dot names from a struct, or from each struct of an array.
func (b *binder) member(value *expr.Expr, dot *ast.Node) *expr.Expr {
	name := dot.Child(1).Name()
	owner := value.Type
	if owner.Kind == types.KindArray {
		owner = owner.Element()
	}
	if owner.Kind != types.KindStruct {
		return b.fail(diag.At(dot.Pos, "a value of type %s has no member %s", value.Type, name))
	}
	var names []string
	for _, field := range owner.Fields() {
		names = append(names, strings.ToLower(field.Name))
	}
	index := slices.Index(names, name)
	switch {
	case index < 0:
		return b.fail(diag.At(dot.Pos, "%s has no member %s", owner, name).Suggest(name, names))
	case value.Type.Kind == types.KindArray:
		return b.applyFunction(builtin.ArrayMember, dot, value, integer(int64(index)))
	default:
		return fold(expr.Field(value, index))
	}
}

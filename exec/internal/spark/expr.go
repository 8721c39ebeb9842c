package spark

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

var infix = [...]string{
	expr.OpAnd: " AND ", expr.OpOr: " OR ", expr.OpEq: " = ", expr.OpNe: " <> ", expr.OpLt: " < ", expr.OpLe: " <= ",
	expr.OpGt: " > ", expr.OpGe: " >= ", expr.OpNullSafeEq: " <=> ",
}

// expr spells an expression so that it has our type for it on Spark, and so no coercion is left to Spark's rules.
func (r *renderer) expr(e *expr.Expr) string {
	if isUnknownType(e.Type) {
		return r.refuse("a value of type %s", e.Type)
	}
	switch e.Op {
	case expr.OpColumn:
		return column(e.Col)
	case expr.OpLiteral:
		return literal(e.Type, e.Value)
	case expr.OpCall:
		return r.call(e)
	}
	args := each(e.Args, r.expr)
	switch e.Op {
	case expr.OpCast:
		return r.cast(args[0], e.Args[0].Type, e.Type)
	case expr.OpField:
		return member(args[0], e.Args[0].Type.Fields()[e.Index])
	case expr.OpNot:
		return "(NOT " + args[0] + ")"
	case expr.OpIsNull:
		return "(" + args[0] + " IS NULL)"
	case expr.OpIsNotNull:
		return "(" + args[0] + " IS NOT NULL)"
	case expr.OpIn:
		return "(" + args[0] + " IN (" + strings.Join(args[1:], ", ") + "))"
	case expr.OpCoalesce:
		return "coalesce(" + strings.Join(args, ", ") + ")"
	case expr.OpCase:
		return caseWhen(args)
	default:
		return "(" + strings.Join(args, infix[e.Op]) + ")"
	}
}

func member(sql string, field types.Field) string { return sql + "." + identifier(field.Name) }

// caseWhen takes pairs of a condition and its result, and then the result for all else.
func caseWhen(args []string) string {
	last := len(args) - 1
	sql := "(CASE"
	for i := 0; i < last; i += 2 {
		sql += " WHEN " + args[i] + " THEN " + args[i+1]
	}
	return sql + " ELSE " + args[last] + " END)"
}

func literal(t types.Type, v types.Value) string {
	switch {
	case !v.Valid:
		return as(t, "NULL")
	case t == types.Boolean, t == types.Int && v.Int() >= 0:
		return types.Text(t, v)
	case t.IsText() && utf8.ValidString(v.Str):
		return quote(v.Str)
	case t.Layout() == types.Views:
		return as(t, fmt.Sprintf("X'%X'", v.Str))
	case t.IsInterval():
		return "INTERVAL " + quote(types.Text(t, v)) + strings.TrimPrefix(typeName(t), "interval")
	case !t.IsNested():
		return as(t, quote(types.Text(t, v)))
	}
	fields := t.Fields()
	items := make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = literal(fields[i%len(fields)].Type, item)
	}
	return as(t, t.Kind.String()+"("+strings.Join(items, ", ")+")")
}

// constantText returns the value of an argument that is a string literal.
func constantText(e *expr.Expr) (text string, ok bool) {
	return e.Value.Str, e.Op == expr.OpLiteral && e.Value.Valid
}

package spark

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

var infix = map[expr.Op]string{
	expr.OpAnd: " AND ", expr.OpOr: " OR ", expr.OpEq: " = ", expr.OpNe: " <> ", expr.OpLt: " < ", expr.OpLe: " <= ",
	expr.OpGt: " > ", expr.OpGe: " >= ", expr.OpNullSafeEq: " <=> ",
}

// expr spells an expression so that it has our type for it on Spark, and so no coercion is left to Spark's rules.
func (r *renderer) expr(e *expr.Expr) string {
	switch e.Op {
	case expr.OpColumn:
		return column(e.Col)
	case expr.OpLiteral:
		return r.literal(e.Type, e.Value)
	case expr.OpCall:
		return r.call(e)
	case expr.OpCast:
		return r.cast(r.expr(e.Args[0]), e.Args[0].Type, e.Type)
	}
	args := each(e.Args, r.expr)
	switch e.Op {
	case expr.OpField:
		return args[0] + "." + identifier(e.Args[0].Type.Fields()[e.Index].Name)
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
		text := "CASE"
		for ; len(args) > 1; args = args[2:] {
			text += " WHEN " + args[0] + " THEN " + args[1]
		}
		return text + " ELSE " + args[0] + " END"
	}
	return "(" + strings.Join(args, infix[e.Op]) + ")"
}

func (r *renderer) as(t types.Type, sql string) string {
	return "CAST(" + sql + " AS " + r.typeName(t) + ")"
}

func (r *renderer) literal(t types.Type, v types.Value) string {
	switch {
	case !v.Valid:
		return r.as(t, "NULL")
	case t == types.Boolean, t == types.Int && v.Int() >= 0:
		return types.Text(t, v)
	case t.IsText() && utf8.ValidString(v.Str):
		return quote(v.Str)
	case t.Layout() == types.Views:
		return r.as(t, fmt.Sprintf("X'%X'", v.Str))
	case t.IsInterval():
		return "INTERVAL " + quote(types.Text(t, v)) + strings.TrimPrefix(r.typeName(t), "interval")
	case !t.IsNested():
		return r.as(t, quote(types.Text(t, v)))
	}
	fields, items := t.Fields(), make([]string, len(v.Items))
	for i, item := range v.Items {
		items[i] = r.literal(fields[i%len(fields)].Type, item)
	}
	return r.as(t, t.Kind.String()+"("+strings.Join(items, ", ")+")")
}

// quote also escapes $, which would start one of Spark's variables, and all that is not printable.
func quote(text string) string {
	var quoted strings.Builder
	for _, c := range text {
		if c < ' ' || strings.ContainsRune(`'\$`, c) {
			fmt.Fprintf(&quoted, `\u%04X`, c)
		} else {
			quoted.WriteRune(c)
		}
	}
	return "'" + quoted.String() + "'"
}

func identifier(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

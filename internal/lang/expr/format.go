package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
)

var symbols = [OpCoalesce + 1]string{
	OpAnd: "and", OpOr: "or", OpEq: "=", OpNe: "<>", OpLt: "<", OpLe: "<=", OpGt: ">", OpGe: ">=", OpNullSafeEq: "<=>",
}

// Symbol is how SQL spells a comparison, AND or OR.
func (op Op) Symbol() string { return symbols[op] }

// maxItemsShown keeps a plan readable when an IN list has thousands of items.
const maxItemsShown = 20

// Format spells e for people, much as Hive's EXPLAIN does.
func (e *Expr) Format(name func(ColID) string) string { return formatter{name}.format(e) }

type formatter struct{ columnName func(ColID) string }

func (f formatter) format(e *Expr) string {
	switch e.Op {
	case OpColumn:
		return f.columnName(e.Col)
	case OpLiteral:
		return formatLiteral(e.Type, e.Value)
	case OpCast:
		return "CAST(" + f.format(e.Args[0]) + " AS " + e.Type.String() + ")"
	case OpField:
		return f.format(e.Args[0]) + "." + e.Args[0].Type.Fields()[e.Index].Name
	case OpNot:
		return "(not " + f.format(e.Args[0]) + ")"
	case OpIsNull:
		return f.format(e.Args[0]) + " is null"
	case OpIsNotNull:
		return f.format(e.Args[0]) + " is not null"
	case OpIn:
		return f.formatIn(e.Args[0], e.Args[1:])
	case OpCase:
		return f.formatCase(e.Args)
	case OpCoalesce:
		return "coalesce(" + f.join(e.Args, ", ") + ")"
	case OpCall:
		return f.formatCall(e)
	default:
		return "(" + f.join(e.Args, " "+e.Op.Symbol()+" ") + ")"
	}
}

func (f formatter) join(exprs []*Expr, separator string) string {
	parts := make([]string, len(exprs))
	for i, e := range exprs {
		parts[i] = f.format(e)
	}
	return strings.Join(parts, separator)
}

func (f formatter) formatIn(operand *Expr, items []*Expr) string {
	list := f.join(items[:min(len(items), maxItemsShown)], ", ")
	if len(items) > maxItemsShown {
		list += fmt.Sprintf(", and %d more", len(items)-maxItemsShown)
	}
	return "(" + f.format(operand) + " in (" + list + "))"
}

func (f formatter) formatCase(args []*Expr) string {
	last := len(args) - 1
	var text strings.Builder
	for pair := range slices.Chunk(args[:last], 2) {
		text.WriteString(" WHEN " + f.join(pair, " THEN "))
	}
	return "CASE" + text.String() + " ELSE " + f.format(args[last]) + " END"
}

func (f formatter) formatCall(e *Expr) string {
	if len(e.Args) == 2 && slices.Contains(infixFunctions, e.Fn.ID) {
		return "(" + f.join(e.Args, " "+e.Fn.Name+" ") + ")"
	}
	return e.Fn.Name + "(" + f.join(e.Args, ", ") + ")"
}

var infixFunctions = []fn.ID{
	fn.Add, fn.Subtract, fn.Multiply, fn.Divide, fn.Remainder, fn.IntegerDivide, fn.BitAnd, fn.BitOr, fn.BitXor, fn.Like, fn.Rlike,
}

var escapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\t", `\t`)

func formatLiteral(t types.Type, value types.Value) string {
	if !value.Valid {
		return "null"
	}
	text := types.Text(t, value)
	switch t.Kind {
	case types.KindString, types.KindVarchar, types.KindChar:
		return "'" + escapes.Replace(value.Str) + "'"
	case types.KindBinary:
		return fmt.Sprintf("X'%X'", value.Str)
	case types.KindDate, types.KindTimestamp:
		return strings.ToUpper(t.String()) + "'" + text + "'"
	case types.KindInstant:
		return "TIMESTAMPLOCALTZ'" + text + "'"
	case types.KindYearMonth, types.KindDayTime:
		return "INTERVAL'" + text + "'"
	default:
		return text
	}
}

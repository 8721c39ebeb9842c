package expr

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/minihive/minihive/internal/data/types"
)

var symbols = map[Op]string{
	OpAnd: "and", OpOr: "or", OpEq: "=", OpNe: "<>", OpLt: "<", OpLe: "<=", OpGt: ">", OpGe: ">=", OpNullSafeEq: "<=>",
}

// Symbol is how SQL spells a comparison, AND or OR.
func (op Op) Symbol() string { return symbols[op] }

// maxItemsShown keeps a plan readable when an IN list has thousands of items.
const maxItemsShown = 20

// Format spells e for people, much as Hive's EXPLAIN does.
func (e *Expr) Format(name func(ColID) string) string {
	list := func(args []*Expr, separator string) string {
		parts := make([]string, len(args))
		for i, arg := range args {
			parts[i] = arg.Format(name)
		}
		return strings.Join(parts, separator)
	}
	switch e.Op {
	case OpColumn:
		return name(e.Col)
	case OpLiteral:
		return formatLiteral(e.Type, e.Value)
	case OpCast:
		return "CAST(" + list(e.Args, "") + " AS " + e.Type.String() + ")"
	case OpField:
		return list(e.Args, "") + "." + e.Args[0].Type.Fields()[e.Index].Name
	case OpNot:
		return "(not " + list(e.Args, "") + ")"
	case OpIsNull:
		return list(e.Args, "") + " is null"
	case OpIsNotNull:
		return list(e.Args, "") + " is not null"
	case OpIn:
		items := e.Args[1:]
		text := list(items[:min(len(items), maxItemsShown)], ", ")
		if len(items) > maxItemsShown {
			text += fmt.Sprintf(", and %d more", len(items)-maxItemsShown)
		}
		return "(" + e.Args[0].Format(name) + " in (" + text + "))"
	case OpCase:
		text := "CASE"
		for i := 0; i+1 < len(e.Args); i += 2 {
			text += " WHEN " + list(e.Args[i:i+2], " THEN ")
		}
		return text + " ELSE " + e.Args[len(e.Args)-1].Format(name) + " END"
	case OpCoalesce:
		return "coalesce(" + list(e.Args, ", ") + ")"
	case OpCall:
		if len(e.Args) == 2 && isInfix(e.Fn.Name) {
			return "(" + list(e.Args, " "+e.Fn.Name+" ") + ")"
		}
		return e.Fn.Name + "(" + list(e.Args, ", ") + ")"
	default:
		return "(" + list(e.Args, " "+e.Op.Symbol()+" ") + ")"
	}
}

func isInfix(name string) bool {
	return !unicode.IsLetter(rune(name[0])) || name == "like" || name == "rlike" || name == "div"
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
	case types.KindYearMonth, types.KindDayTime:
		return "INTERVAL'" + text + "'"
	default:
		return text
	}
}

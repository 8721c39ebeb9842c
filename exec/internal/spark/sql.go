package spark

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
)

// quote spells a string literal. It also escapes $, which would start one of Spark's variables, and control characters.
func quote(text string) string {
	var quoted strings.Builder
	for _, c := range text {
		switch {
		case c == '\\':
			quoted.WriteString(`\\`)
		case c < ' ', c == '\'', c == '$':
			fmt.Fprintf(&quoted, `\u%04X`, c)
		default:
			quoted.WriteRune(c)
		}
	}
	return "'" + quoted.String() + "'"
}

func identifier(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }

// isUnknownType reports whether Spark has nothing that acts as t does.
func isUnknownType(t types.Type) bool {
	return t.Contains(types.KindUnion) || t.Contains(types.KindInstant)
}

func typeName(t types.Type) string {
	switch {
	case t.IsText():
		return "string"
	case t == types.YearMonth:
		return "interval year to month"
	case t == types.DayTime:
		return "interval day to second"
	case t.Kind == types.KindStruct:
		return "struct<" + list(t.Fields(), func(f types.Field) string { return identifier(f.Name) + ": " + typeName(f.Type) }) + ">"
	case t.IsNested():
		return t.Kind.String() + "<" + list(t.Fields(), func(f types.Field) string { return typeName(f.Type) }) + ">"
	default:
		return t.String()
	}
}

// as is Spark's own cast.
func as(t types.Type, sql string) string { return "CAST(" + sql + " AS " + typeName(t) + ")" }

// fill puts values in place of $1, $2 and so on. Text from quote holds no $, so it may be part of a template.
// A value that the template uses twice is computed once, since it may be random or long.
func (r *renderer) fill(template string, values ...string) string {
	var shared, names []string
	var pairs []string
	for i, value := range values {
		mark := "$" + strconv.Itoa(i+1)
		if strings.Count(template, mark) > 1 && !isSimple(value) {
			shared = append(shared, value)
			value = r.newVariable()
			names = append(names, value)
		}
		pairs = append(pairs, mark, value)
	}
	sql := strings.NewReplacer(pairs...).Replace(template)
	for i, value := range shared {
		sql = bind(names[i], value, sql)
	}
	return sql
}

// let gives body a name for a value, which is computed once.
func (r *renderer) let(value string, body func(name string) string) string {
	if isSimple(value) {
		return body(value)
	}
	name := r.newVariable()
	return bind(name, value, body(name))
}

// bind stands in for the LET that SQL lacks.
func bind(name, value, body string) string {
	return "transform(array(" + value + "), " + name + " -> " + body + ")[0]"
}

func (r *renderer) newVariable() string {
	r.variables++
	return fmt.Sprint("v", r.variables)
}

// lambda spells a function of one argument.
func (r *renderer) lambda(body func(name string) string) string {
	name := r.newVariable()
	return name + " -> " + body(name)
}

// isSimple reports whether sql is a name or a literal.
func isSimple(sql string) bool {
	isString := strings.HasPrefix(sql, "'") && strings.Index(sql[1:], "'") == len(sql)-2
	return isString || !strings.ContainsAny(sql, "( ")
}

// selectList gives a relation that has no columns one that nothing reads.
func selectList(items []string) string {
	if len(items) == 0 {
		return "SELECT 1 AS unused"
	}
	return "SELECT " + strings.Join(items, ", ")
}

func column(id expr.ColID) string { return fmt.Sprint("c", id) }

func columns(ids []expr.ColID) []string { return each(ids, column) }

func each[T any](items []T, spell func(T) string) []string {
	spelt := make([]string, len(items))
	for i, item := range items {
		spelt[i] = spell(item)
	}
	return spelt
}

func list[T any](items []T, spell func(T) string) string {
	return strings.Join(each(items, spell), ", ")
}

// clause is empty if its body is.
func clause(keyword, body string) string {
	if body == "" {
		return ""
	}
	return keyword + body
}

package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// printer spells the expressions of one operator. It qualifies a name only if the operator sees two such columns, and
// numbers those that still look alike, as the two sides of a CTE joined to itself do.
type printer struct {
	g         *ir.Graph
	namesakes map[string][]expr.ColID
}

func newPrinter(g *ir.Graph, op *ir.Op) printer {
	p := printer{g, map[string][]expr.ColID{}}
	for _, input := range op.Inputs {
		for _, id := range input.Cols() {
			name := g.Column(id).Name
			p.namesakes[name] = append(p.namesakes[name], id)
		}
	}
	return p
}

func (p printer) column(id expr.ColID) string {
	column := p.g.Column(id)
	namesakes := p.namesakes[column.Name]
	name := column.Name
	if len(namesakes) > 1 && column.Table != "" {
		name = column.Table + "." + name
	}
	ofOtherTable := func(other expr.ColID) bool { return p.g.Column(other).Table != column.Table }
	alike := slices.DeleteFunc(slices.Clone(namesakes), ofOtherTable)
	if place := slices.Index(alike, id); place > 0 {
		name += "#" + strconv.Itoa(place+1)
	}
	return name
}

func (p printer) expr(e *expr.Expr) string { return e.Format(p.column) }

func (p printer) columns(ids []expr.ColID) string { return list(ids, p.column) }

func (p printer) exprs(exprs []*expr.Expr) string { return list(exprs, p.expr) }

// named shows what is computed under a column's name, unless that would say one thing twice.
func (p printer) named(text string, id expr.ColID) string {
	name := p.g.Column(id).Name
	if name == "" || name == text || strings.HasSuffix(text, "."+name) {
		return text
	}
	return text + " AS " + name
}

func (p printer) outputs(outputs []ir.Output) string {
	return list(outputs, func(output ir.Output) string { return p.named(p.expr(output.Expr), output.ID) })
}

func (p printer) call(name string, distinct bool, args []*expr.Expr) string {
	switch {
	case distinct:
		return name + "(DISTINCT " + p.exprs(args) + ")"
	case name == "count" && len(args) == 0:
		return "count(*)"
	default:
		return name + "(" + p.exprs(args) + ")"
	}
}

func (p printer) sortKeys(keys []expr.SortKey) string {
	return list(keys, func(key expr.SortKey) string {
		text := p.expr(key.Expr)
		if key.Descending {
			text += " DESC"
		}
		switch {
		case key.NullsFirst == key.Descending:
			return text
		case key.NullsFirst:
			return text + " NULLS FIRST"
		default:
			return text + " NULLS LAST"
		}
	})
}

func list[T any](items []T, show func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = show(item)
	}
	return strings.Join(texts, ", ")
}

// words joins the parts that are not empty.
func words(parts ...string) string {
	var text []string
	for _, part := range parts {
		if part != "" {
			text = append(text, part)
		}
	}
	return strings.Join(text, " ")
}

// clause is text after its label, or nothing if there is no text.
func clause(label, text string) string {
	if text == "" {
		return ""
	}
	return label + " " + text
}

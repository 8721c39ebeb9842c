package bind

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// viewQuery binds the query of a view that is being made. It returns its columns, and those of the tables that it names.
func (b *binder) viewQuery(view *meta.Table, query *ast.Node) ([]types.Field, meta.ViewSources, error) {
	b.viewSources = meta.ViewSources{}
	b.expansion = newExpansion(nil, "view "+view.FullName())
	fields := b.query(query, frame{}).fields()
	b.checkNoTemporaryTables(view, query)
	return fields, b.viewSources, b.err
}

// view binds a view's query where it is used.
func (b *binder) view(view *meta.Table, use *ast.Node, depth int) relation {
	var rel relation
	b.expand("view "+view.FullName(), use, func() {
		query, err := b.parseView(view)
		if b.ok(err, use) {
			leave := b.enterView(view, query)
			rel = b.asDeclared(b.query(query, frame{depth: depth}), view)
			leave()
		}
	})
	if b.failed() {
		return b.nothing()
	}
	return rel
}

func (b *binder) parseView(view *meta.Table) (*ast.Node, error) {
	if view.Properties["presto_view"] == "true" {
		return nil, diag.Errorf("its query is in the SQL of Trino or Presto").Hint("query its tables, or create it again in HiveQL")
	}
	return b.session.Parse(view.ViewText)
}

// enterView makes names mean what they did where the view was made, until leave is called.
func (b *binder) enterView(view *meta.Table, query *ast.Node) (leave func()) {
	outer := *b
	inView := *b.env
	inView.Database = cmp.Or(view.ViewDatabase, view.Database)
	b.env = &inView
	b.viewSources = maps.Clone(view.ViewSources)
	b.enclosingView = b.g.Input(view)
	b.readsDefaultNames = b.readsDefaultNames || namesDefaultPartition(query)
	return func() {
		b.env = outer.env
		b.viewSources = outer.viewSources
		b.enclosingView = outer.enclosingView
		b.readsDefaultNames = outer.readsDefaultNames
	}
}

// asDeclared gives the columns of a view's query the names that the view declares.
func (b *binder) asDeclared(rel relation, view *meta.Table) relation {
	declared := view.AllColumns()
	selected := asSparkRecorded(rel.columns, view)
	if len(selected) != len(declared) {
		b.fail(diag.Errorf("its query now has %s, not %d", plural(len(selected), "column"), len(declared)).
			Hint("create the view again"))
		return rel
	}
	columns := make([]column, len(declared))
	for i, c := range declared {
		columns[i] = column{database: view.Database, name: c.Name, value: selected[i].value}
	}
	return relation{rel.op, columns}
}

// asSparkRecorded picks a query's columns by the names that they had when Spark made the view, since Spark leaves stars in
// its text. If any name is not there exactly once, as when Spark named an expression, the columns go by position.
func asSparkRecorded(columns []column, view *meta.Table) []column {
	picked := make([]column, len(view.AllColumns()))
	for i := range picked {
		name := view.Properties[fmt.Sprint("view.query.out.col.", i)]
		named := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return !strings.EqualFold(c.name, name) })
		if len(named) != 1 {
			return columns
		}
		picked[i] = named[0]
	}
	return picked
}

// seenByView narrows a table's columns to those that it had, in the order that they had, when the enclosing view was
// made. So the view's stars and bare names keep their meaning. While a view is being made, it records them.
func (b *binder) seenByView(table *meta.Table, columns []column) []column {
	if b.viewSources == nil {
		return columns
	}
	names, recorded := b.viewSources[table.FullName()]
	if !recorded {
		for _, c := range table.AllColumns() {
			names = append(names, c.Name)
		}
		b.viewSources[table.FullName()] = names
		return columns
	}
	var seen []column
	lost := ""
	for _, name := range names {
		at := slices.IndexFunc(columns, func(c column) bool { return c.name == name })
		if at >= 0 {
			seen = append(seen, columns[at])
		} else {
			lost = name
		}
	}
	for i := range seen {
		seen[i].droppedColumn = lost
	}
	return append(seen, slices.DeleteFunc(columns, func(c column) bool { return !c.virtual })...)
}

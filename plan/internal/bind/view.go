package bind

import (
	"cmp"
	"maps"
	"slices"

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
		statement, err := b.session.Parse(view.ViewText)
		if b.ok(err, use) {
			query := statement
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
	if len(rel.columns) != len(declared) {
		b.fail(diag.Errorf("its query now has %s, not %d", plural(len(rel.columns), "column"), len(declared)).
			Hint("create the view again"))
		return rel
	}
	columns := make([]column, len(declared))
	for i, c := range declared {
		columns[i] = column{database: view.Database, name: c.Name, value: rel.columns[i].value}
	}
	return relation{rel.op, columns}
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
		if at := slices.IndexFunc(columns, func(c column) bool { return c.name == name }); at >= 0 {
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

package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// apply makes the change to the catalog or the session that a statement stands for.
func (r *run) apply(a *attempt) error {
	if declaresFunction(a.tree) {
		r.declareFunction(a.tree)
		return nil
	}
	if a.bound == nil {
		return nil
	}
	for _, warning := range a.bound.Warnings {
		r.add(a.statement, warning.Pos, Warning, warning.Text)
	}
	if !definesNames(a.tree) {
		return nil
	}
	if err := r.execute(a); err != nil {
		return err
	}
	switch name := a.tree.Child(0).Name(); a.tree.Kind {
	case ast.Use:
		r.choseDatabase = true
	case ast.CreateDatabase:
		r.databases[name] = true
		r.declare(databaseKey(name))
	case ast.DropDatabase:
		r.forgetDatabase(name)
	case ast.CreateMacro:
		r.declareFunction(a.tree)
	case ast.CreateTable, ast.CreateView, ast.AlterTable, ast.AlterView, ast.DropTable, ast.DropView:
		r.define(a)
	}
	return nil
}

func (r *run) execute(a *attempt) error {
	if g := a.bound.Graph; g != nil {
		return r.session.Change(r.ctx, meta.Change{Kind: meta.CreateTable, Table: tableMadeBy(g.Sinks[0].Desc.(*ir.FileSink))})
	}
	result, err := a.bound.Run(r.ctx)
	if err != nil {
		return err
	}
	return result.Drain(nil)
}

// tableMadeBy returns the table of a CREATE TABLE AS. A value of unknown type makes a column of unknown type.
func tableMadeBy(sink *ir.FileSink) *meta.Table {
	table := *sink.Target.Table
	table.Columns = slices.Clone(table.Columns)
	for i := range table.Columns {
		if value := sink.Exprs[i]; value.Op == expr.OpCast && value.Args[0].Type == types.Void {
			table.Columns[i].Type = types.Void
		}
	}
	return &table
}

func (r *run) forgetDatabase(name string) {
	delete(r.databases, name)
	for _, tables := range []map[string]*definition{r.own, r.borrowed} {
		for full := range tables {
			if strings.HasPrefix(full, name+".") {
				delete(tables, full)
			}
		}
	}
}

func (r *run) declareFunction(statement *ast.Node) {
	_, name := functionName(statement)
	r.declare(functionKey(name))
}

func (r *run) declare(key string) {
	r.unit.definitions = append(r.unit.definitions, &definition{key: key, by: r.unit})
}

// define notes the table that a statement has made, changed or dropped. Other scripts never learn of a drop.
func (r *run) define(a *attempt) {
	for i, ref := range a.tables {
		if i > 0 && ref.use != creating {
			continue
		}
		d := &definition{tableName: ref.tableName, by: r.unit}
		if old := cmp.Or(r.own[ref.String()], r.borrowed[ref.String()]); old != nil && ref.use != creating {
			d.tableName, d.alterations = old.tableName, old.alterations+1
		}
		d.table, _ = r.session.FindTable(r.ctx, ref.database, ref.name) // there is none after a drop
		delete(r.borrowed, ref.String())
		switch {
		case d.table == nil:
			r.own[ref.String()] = nil
		case d.table.Kind == meta.Temporary && !r.unit.isInit:
			r.own[ref.String()] = d
		default:
			r.publish(ref, d)
		}
	}
}

// defineUnknown notes that a statement which could not be checked creates a table.
func (r *run) defineUnknown(a *attempt) {
	for _, ref := range a.tables {
		if ref.use == creating {
			r.publish(ref, &definition{tableName: ref.tableName, by: r.unit})
		}
	}
	if a.tree != nil {
		return
	}
	if match := createdName().FindStringSubmatch(a.statement.Text); match != nil {
		name := &ast.Node{Children: []*ast.Node{{Text: strings.ReplaceAll(match[1], "`", "")}}}
		ref := r.reference(name, creating)
		r.publish(ref, &definition{tableName: ref.tableName, by: r.unit})
	}
}

// createdName finds the table in a CREATE that does not parse.
var createdName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("(?i)^create\\s+(?:\\w+\\s+)*?(?:table|view)\\s+(?:if\\s+not\\s+exists\\s+)?([\\w.`]+)")
})

func (r *run) publish(ref *reference, d *definition) {
	d.key = tableKey(d.name)
	r.own[ref.String()] = d
	r.unit.definitions = append(r.unit.definitions, d)
}

// definesNames is false for what concerns only rows and partitions, of which the catalog in memory knows nothing.
func definesNames(statement *ast.Node) bool {
	switch statement.Kind {
	case ast.AlterTable:
		return changesColumns(statement) || statement.Has(ast.Rename)
	case ast.CreateDatabase, ast.DropDatabase, ast.Use, ast.CreateTable, ast.DropTable, ast.CreateView, ast.DropView, ast.AlterView,
		ast.CreateMacro, ast.DropMacro:
		return true
	}
	return false
}

func changesColumns(statement *ast.Node) bool {
	return (statement.Has(ast.AddColumns) || statement.Has(ast.ReplaceColumns) || statement.Has(ast.ChangeColumn)) &&
		!statement.Has(ast.PartSpec)
}

func createsTemporary(statement *ast.Node) bool {
	return statement.Is(ast.CreateTable) && statement.Has(ast.Temporary)
}

package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// use is what a statement does to a table that it names.
type use uint8

const (
	naming use = iota // it needs only the definition
	reading
	writing
	creating
)

// reference is a table's name in a statement.
type reference struct {
	tableName
	pos      diag.Pos
	use      use
	isPath   bool // as in parquet.`path`
	firstUse bool
	// candidates are the definitions that it may mean, if the script has none of its own.
	candidates []*definition
}

func (ref *reference) hasUnknownColumns() bool {
	return slices.ContainsFunc(ref.candidates, func(d *definition) bool { return d.table == nil && !isAllInvented(d.name, ref.name) })
}

// hasGuessedName reports whether the table was matched by the part of a name that is not a variable.
func (ref *reference) hasGuessedName() bool {
	return len(ref.candidates) > 0 && ref.candidates[0].name != ref.name && !isAllInvented(ref.candidates[0].name, ref.name)
}

// isAllInvented is true of a defined name that fits the wanted one only because it fits any.
func isAllInvented(defined, wanted string) bool {
	return defined != wanted && inventedPart().ReplaceAllString(defined, "") == ""
}

// references lists the tables that a statement names.
func (r *run) references(statement *ast.Node) (refs []*reference) {
	var ctes []string
	statement.Walk(func(n *ast.Node) bool {
		for _, cte := range n.Find(ast.CTE).List() {
			ctes = append(ctes, cte.Child(1).Name())
		}
		for _, name := range n.FindAll(ast.TabName) {
			isCTE := n.Is(ast.TabRef) && len(name.Children) == 1 && slices.Contains(ctes, name.Child(0).Name())
			if !isCTE && !n.Is(ast.AllColRef) {
				refs = append(refs, r.reference(name, useIn(n, statement)))
			}
		}
		if n.Is(ast.Update) || n.Is(ast.Delete) || n.Is(ast.Merge) {
			refs = append(refs, r.reference(n.Child(0).Child(0), writing))
		}
		return true
	})
	return refs
}

func useIn(parent, statement *ast.Node) use {
	switch {
	case parent.Is(ast.TabRef):
		return reading
	case parent.Is(ast.CreateTable) || parent.Is(ast.CreateView) || parent.Is(ast.Rename):
		return creating
	case parent.Is(ast.AlterTable) && parent.Has(ast.Rename):
		return reading
	case parent.Is(ast.Tab) && !statement.Is(ast.Analyze), parent.Is(ast.Msck), parent.Has(ast.AddPartitions):
		return writing
	}
	return naming
}

func (r *run) reference(name *ast.Node, use use) *reference {
	parts := name.Names()
	if len(parts) == 1 {
		parts = strings.SplitN(parts[0], ".", 2)
	}
	ref := &reference{pos: name.Pos, use: use}
	if len(parts) == 1 {
		ref.tableName = tableName{r.session.Database, parts[0], !r.choseDatabase}
	} else {
		ref.tableName = tableName{database: parts[0], name: parts[1]}
		ref.isPath = meta.FormatOfPrefix(ref.database) != "" && strings.ContainsAny(ref.name, "/.*")
	}
	ref.vague = ref.vague || isInvented(ref.database)
	return ref
}

// provide puts the databases and tables that a statement needs into the catalog.
func (r *run) provide(a *attempt) {
	switch a.tree.Kind {
	case ast.Use, ast.AlterDatabase, ast.DescribeDatabase, ast.ShowCreateDatabase:
		a.databases = []string{a.tree.Child(0).Name()}
	case ast.CreateMacro:
		if database, _ := functionName(a.tree); database != "" {
			a.databases = []string{database}
		}
	case ast.DropDatabase:
		r.provideDatabase(a.tree.Child(0).Name())
	case ast.ShowTables, ast.ShowViews:
		if database := a.tree.Find(ast.Identifier); database != nil {
			a.databases = []string{database.Name()}
		}
	}
	a.tables = r.references(a.tree)
	for _, ref := range a.tables {
		if ref.isPath {
			continue
		}
		a.databases = append(a.databases, ref.database)
		if ref.use == creating {
			r.giveBack(ref.tableName)
		} else {
			r.provideTable(ref)
		}
	}
	for _, database := range a.databases {
		r.provideDatabase(database)
	}
}

func (r *run) provideDatabase(name string) {
	if _, exists := r.databases[name]; !exists {
		r.databases[name] = false
		r.change(meta.Change{Kind: meta.CreateDatabase, Database: &meta.Database{Name: name, Location: "/" + name}})
	}
}

// change is tidying that no script asked for, so its failure is no finding.
func (r *run) change(change meta.Change) { _ = r.session.Change(r.ctx, change) }

func (r *run) provideTable(ref *reference) {
	if own, isOwn := r.own[ref.String()]; isOwn {
		if own != nil && own.table == nil {
			ref.candidates = []*definition{own}
		}
		return
	}
	var err error
	ref.candidates, err = r.registry.candidates(r.ctx, ref.tableName, r.unit)
	r.warehouseFault = cmp.Or(r.warehouseFault, err)
	ref.firstUse = r.borrowed[ref.String()] == nil
	if ref.firstUse && len(ref.candidates) > 0 && !isAllInvented(ref.candidates[0].name, ref.name) {
		r.borrow(ref.tableName, ref.candidates[0])
	}
}

// borrow copies a definition into the catalog under a name, with the tables that it needs if it is a view.
func (r *run) borrow(name tableName, d *definition) {
	if r.borrowed[name.String()] == d {
		return
	}
	r.giveBack(name)
	r.borrowed[name.String()] = d
	if d.table == nil {
		return
	}
	copied := *d.table
	copied.Database, copied.Name = name.database, name.name
	copied.ViewDatabase = cmp.Or(d.table.ViewDatabase, d.table.Database)
	copied.ReadOnly = ""
	if copied.Kind == meta.Temporary {
		copied.Kind = meta.Managed
	}
	r.provideDatabase(name.database)
	r.change(meta.Change{Kind: meta.CreateTable, Table: &copied})
	if copied.Kind == meta.View {
		r.provideSources(&copied)
	}
}

func (r *run) provideSources(view *meta.Table) {
	query, err := r.session.Parse(view.ViewText)
	if err != nil {
		return // binding the view reports it
	}
	current := r.session.Database
	r.session.Database = view.ViewDatabase
	sources := r.references(query)
	r.session.Database = current
	r.provideDatabase(view.ViewDatabase)
	for _, source := range sources {
		source.vague = true
		r.provideTable(source)
	}
	r.declareFunctions(query, false)
}

// giveBack removes a borrowed table from the catalog.
func (r *run) giveBack(name tableName) {
	if r.borrowed[name.String()] != nil {
		delete(r.borrowed, name.String())
		r.change(meta.Change{Kind: meta.DropTable, Table: &meta.Table{Database: name.database, Name: name.name}})
	}
}

// withoutStorage leaves out what Hive takes and minihive may not. With no data to read, it does not matter.
// It also lets a script create a database that has only been assumed.
func (r *run) withoutStorage(statement *ast.Node) *ast.Node {
	copied := *statement
	copied.Children = slices.Clone(statement.Children)
	switch statement.Kind {
	case ast.CreateTable:
		if !strings.Contains(statement.Source, "avro.schema.literal") { // which gives the columns
			copied.Children = slices.DeleteFunc(copied.Children, isForeignStorage)
		}
	case ast.AlterTable:
		change := statement.Child(1)
		if (change.Is(ast.SetSerde) || change.Is(ast.SetFileFormat)) && isForeignStorage(change.Child(0)) {
			copied.Children[1] = &ast.Node{Kind: ast.NoChange, Pos: change.Pos}
		}
	case ast.CreateDatabase:
		if !r.databases[statement.Child(0).Name()] {
			copied.Children = append(copied.Children, &ast.Node{Kind: ast.IfNotExists})
		}
	}
	return &copied
}

// isForeignStorage is true of the clauses that name what minihive may lack, or that make it read a schema from a file.
func isForeignStorage(clause *ast.Node) bool {
	if clause.Is(ast.FileFormat) {
		named := meta.Storage{Format: meta.FormatOfClass(clause.Child(0).Value())}
		isAvro := strings.Contains(strings.ToLower(clause.Text+clause.Child(0).Value()), "avro")
		return isAvro || clause.Text == "" && named.Unsupported() != ""
	}
	return clause.Is(ast.Serde) || clause.Is(ast.StorageHandler)
}

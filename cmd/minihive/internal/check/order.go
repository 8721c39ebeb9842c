package check

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
)

// A folder says nothing of the order in which its scripts run. So before a statement is bound, the scripts that
// define the names in it are checked. Tables are matched by their bare names, which at worst checks a script early.

func tableKey(name *ast.Node) string { return name.Child(len(name.Children) - 1).Name() }

func databaseKey(name *ast.Node) string { return name.Name() + "." }

// index notes what a script defines.
func (c *checker) index(file *script) {
	s := c.base.Fork()
	s.Warn = func(diag.Warning) {}
	creates := func(key string) { c.creators[key], file.creates[key] = append(c.creators[key], file), true }
	// Errors are reported when the script is checked.
	_ = s.Each(file.Script, func(statement engine.Statement, _ error) error {
		if statement.IsLocal() {
			_ = s.Apply(c.ctx, statement)
		}
		if verb := statement.Verb(); verb != "create" && verb != "alter" {
			return nil
		}
		switch tree, _ := statement.Tree(); {
		case tree.Is(ast.CreateDatabase):
			creates(databaseKey(tree.Child(0)))
		case tree.Is(ast.CreateView) || tree.Is(ast.CreateTable) && !tree.Has(ast.Temporary):
			creates(tableKey(tree.Child(0)))
		case tree.Has(ast.Rename):
			creates(tableKey(tree.Find(ast.Rename).Child(0)))
		case changesColumns(tree):
			key := tableKey(tree.Child(0))
			c.changers[key] = append(c.changers[key], file)
		}
		return nil
	})
}

// prepare brings the catalog to the state that a statement expects.
func (r *reading) prepare(statement *ast.Node) {
	if statement.Is(ast.Use) {
		r.need(databaseKey(statement.Child(0)))
	}
	statement.Walk(func(n *ast.Node) bool {
		if n.Is(ast.TabName) {
			if len(n.Children) == 2 {
				r.need(databaseKey(n.Child(0)))
			}
			r.need(tableKey(n))
		}
		return true
	})
	switch name := statement.Child(0); {
	case statement.Has(ast.Temporary) && statement.Is(ast.CreateTable):
		r.temporary = append(r.temporary, r.qualified(name))
	case statement.Has(ast.IfNotExists):
	case statement.Is(ast.CreateTable):
		r.replace(ast.DropTable, name)
	case statement.Is(ast.CreateView):
		r.replace(ast.DropView, name)
	}
}

func (r *reading) need(key string) {
	if r.script.creates[key] {
		return
	}
	for _, creator := range r.creators[key] {
		r.check(creator)
	}
	if !slices.Contains(r.changers[key], r.script) {
		for _, changer := range r.changers[key] {
			r.check(changer)
		}
	}
}

// replace lets several scripts each create a table of the same name, as they do with scratch tables.
func (r *reading) replace(kind ast.Kind, name *ast.Node) {
	name = r.qualified(name)
	if key := strings.Join(name.Names(), "."); !r.created[key] {
		r.created[key] = true
		r.drop(kind, name)
	}
}

func (r *reading) qualified(name *ast.Node) *ast.Node {
	if len(name.Children) == 2 {
		return name
	}
	return &ast.Node{Kind: ast.TabName, Children: []*ast.Node{{Kind: ast.Identifier, Text: r.session.Database}, name.Child(0)}}
}

// drop is tidying that no script asked for, so its failure is no finding.
func (r *reading) drop(kind ast.Kind, name *ast.Node) {
	statement := &ast.Node{Kind: kind, Children: []*ast.Node{name, {Kind: ast.IfExists}}}
	if result, err := r.session.ExecuteTree(r.ctx, statement); err == nil {
		_ = result.Close()
	}
}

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

func hasDatabase(name *ast.Node) bool { return len(name.Children) == 2 }

// index notes what a script defines.
func (c *checker) index(file *script) {
	s := c.base.Fork()
	s.Warn = func(diag.Warning) {}
	// Errors are reported when the script is checked.
	_ = s.Each(file.Script, func(statement engine.Statement, _ error) error {
		verb := statement.Verb()
		if statement.IsLocal() {
			_ = s.Apply(c.ctx, statement)
		} else if verb == "create" || verb == "alter" {
			tree, _ := statement.Tree()
			c.indexStatement(file, tree)
		}
		return nil
	})
}

func (c *checker) indexStatement(file *script, tree *ast.Node) {
	switch {
	case tree.Is(ast.CreateDatabase):
		c.addCreator(databaseKey(tree.Child(0)), file)
	case tree.Is(ast.CreateView) || tree.Is(ast.CreateTable) && !tree.Has(ast.Temporary):
		c.addCreator(tableKey(tree.Child(0)), file)
	case tree.Has(ast.Rename):
		c.addCreator(tableKey(tree.Find(ast.Rename).Child(0)), file)
	case changesColumns(tree):
		key := tableKey(tree.Child(0))
		c.changers[key] = append(c.changers[key], file)
	}
}

func (c *checker) addCreator(key string, file *script) {
	c.creators[key] = append(c.creators[key], file)
	file.creates[key] = true
}

// prepareCatalog brings the catalog to the state that a statement expects.
func (c *scriptCheck) prepareCatalog(statement *ast.Node) {
	if statement.Is(ast.Use) {
		c.checkDefinersOf(databaseKey(statement.Child(0)))
	}
	statement.Walk(func(n *ast.Node) bool {
		if n.Is(ast.TabName) {
			if hasDatabase(n) {
				c.checkDefinersOf(databaseKey(n.Child(0)))
			}
			c.checkDefinersOf(tableKey(n))
		}
		return true
	})
	name := statement.Child(0)
	switch {
	case statement.Has(ast.Temporary) && statement.Is(ast.CreateTable):
		c.temporary = append(c.temporary, c.qualified(name))
	case statement.Has(ast.IfNotExists):
	case statement.Is(ast.CreateTable):
		c.dropOtherScripts(ast.DropTable, name)
	case statement.Is(ast.CreateView):
		c.dropOtherScripts(ast.DropView, name)
	}
}

// checkDefinersOf first checks the other scripts that create or alter a name.
func (c *scriptCheck) checkDefinersOf(key string) {
	if c.script.creates[key] {
		return
	}
	for _, creator := range c.creators[key] {
		c.check(creator)
	}
	if !slices.Contains(c.changers[key], c.script) {
		for _, changer := range c.changers[key] {
			c.check(changer)
		}
	}
}

// dropOtherScripts drops what another script created by this name. That lets
// several scripts each create a table of the same name, as they do with scratch tables.
func (c *scriptCheck) dropOtherScripts(kind ast.Kind, name *ast.Node) {
	name = c.qualified(name)
	key := strings.Join(name.Names(), ".")
	if !c.created[key] {
		c.created[key] = true
		c.drop(kind, name)
	}
}

func (c *scriptCheck) qualified(name *ast.Node) *ast.Node {
	if hasDatabase(name) {
		return name
	}
	return &ast.Node{Kind: ast.TabName, Children: []*ast.Node{{Kind: ast.Identifier, Text: c.session.Database}, name.Child(0)}}
}

// drop is tidying that no script asked for, so its failure is no finding.
func (c *scriptCheck) drop(kind ast.Kind, name *ast.Node) {
	statement := &ast.Node{Kind: kind, Children: []*ast.Node{name, {Kind: ast.IfExists}}}
	result, err := c.session.ExecuteTree(c.ctx, statement)
	if err == nil {
		_ = result.Close()
	}
}

package check

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// scriptCheck is the check of one script.
type scriptCheck struct {
	*checker
	script  *script
	session *engine.Session

	created   map[string]bool // the tables and views that the script has created so far
	temporary []*ast.Node     // the names of its temporary tables
	// undefined holds the warnings from substituting the next statement's variables.
	undefined []diag.Warning
}

func (c *checker) newScriptCheck(script *script, s *engine.Session) *scriptCheck {
	return &scriptCheck{checker: c, script: script, session: s, created: map[string]bool{}}
}

func (c *scriptCheck) run() {
	c.session.Warn = func(warning diag.Warning) { c.undefined = append(c.undefined, warning) }
	_ = c.session.Each(c.script.Script, c.visit) // only QUIT can end it, or the context, which Run reports
}

// visit checks a statement, unless it comes with an error already.
func (c *scriptCheck) visit(statement engine.Statement, err error) error {
	for _, warning := range c.undefined {
		c.add(statement.File, warning.Pos, Warning, warning.Text)
	}
	if err == nil {
		err = c.checkStatement(statement)
	}
	if err != nil {
		pos, message := diag.Split(err)
		c.add(statement.File, cmp.Or(pos, statement.Pos()), Error, message)
	}
	c.undefined = nil // what a statement said as it ran is about minihive, not the script
	return c.ctx.Err()
}

func (c *scriptCheck) checkStatement(statement engine.Statement) error {
	if statement.IsLocal() {
		if statement.IsShell() {
			return nil // right or wrong, it is not SQL
		}
		return c.session.Apply(c.ctx, statement)
	}
	tree, err := statement.Tree()
	if err != nil {
		return err
	}
	if tree.Is(ast.CreateTable) {
		tree.Children = slices.DeleteFunc(tree.Children, isForeignStorage)
	}
	c.prepareCatalog(tree)
	bound, err := c.session.Prepare(c.ctx, tree)
	if err != nil {
		return err
	}
	for _, warning := range bound.Warnings {
		c.add(statement.File, cmp.Or(warning.Pos, statement.Pos()), Warning, warning.Text)
	}
	if !definesNames(tree) {
		return bound.Close()
	}
	if bound.Graph != nil {
		removeRows(bound.Graph)
	}
	result, err := bound.Run(c.ctx)
	if err != nil {
		return err
	}
	return result.Drain(nil)
}

// removeRows has CREATE TABLE AS make its table from no rows.
func removeRows(g *ir.Graph) {
	sink := g.Sinks[0]
	sink.Inputs[0] = g.NewOp(&ir.Values{Columns: sink.Inputs[0].Cols()})
}

func (c *scriptCheck) dropTemporaryTables() {
	for _, name := range c.temporary {
		c.drop(ast.DropTable, name)
	}
}

// isForeignStorage is true of the clauses that Hive takes and minihive may not. With no data to read, they do not matter.
func isForeignStorage(clause *ast.Node) bool {
	if clause.Is(ast.FileFormat) {
		classes := meta.Storage{Format: meta.FormatOfClass(clause.Child(0).Value())}
		return clause.Text == "" && classes.Unsupported() != ""
	}
	return clause.Is(ast.Serde) || clause.Is(ast.StorageHandler)
}

// definesNames is false for what concerns only rows and partitions, of which the catalog in memory knows nothing.
func definesNames(statement *ast.Node) bool {
	switch statement.Kind {
	case ast.AlterTable:
		return changesColumns(statement) || statement.Has(ast.Rename)
	case ast.CreateDatabase, ast.DropDatabase, ast.Use, ast.CreateTable, ast.DropTable, ast.CreateView, ast.DropView, ast.AlterView,
		ast.CreateMacro, ast.DropMacro, ast.CreateFunction, ast.DropFunction:
		return true
	}
	return false
}

func changesColumns(statement *ast.Node) bool {
	return (statement.Has(ast.AddColumns) || statement.Has(ast.ReplaceColumns) || statement.Has(ast.ChangeColumn)) &&
		!statement.Has(ast.PartSpec)
}

// Package ddl runs the statements that need no operators: CREATE, ALTER, DROP, LOAD, MSCK, SHOW, DESCRIBE and USE.
// It also reads the clauses that describe tables for the binder of queries.
package ddl

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
)

// Binder is what commands need of the binder of queries.
type Binder struct {
	// View binds a view's query.
	View func(view *meta.Table, query *ast.Node) ([]types.Field, meta.ViewSources, error)
	// Constant binds an expression and folds it to a literal.
	Constant func(node *ast.Node) (*expr.Expr, error)
	// Condition binds an expression over a table's partition keys.
	Condition func(table *meta.Table, where *ast.Node) (meta.PartitionFilter, error)
}

// command is a statement. It looks its names up when it runs, since it must hold a table's lock to trust what it finds.
type command struct {
	Binder
	session *state.State
	env     *meta.Env
	node    *ast.Node
}

// updates stage a change, which Run then commits.
var updates = map[ast.Kind]func(*command, context.Context) error{
	ast.CreateDatabase: (*command).createDatabase,
	ast.AlterDatabase:  (*command).alterDatabase,
	ast.DropDatabase:   (*command).dropDatabase,
	ast.Use:            (*command).use,
	ast.CreateTable:    (*command).createTable,
	ast.CreateView:     (*command).createView,
	ast.AlterTable:     (*command).alter,
	ast.AlterView:      (*command).alter,
	ast.DropTable:      (*command).drop,
	ast.DropView:       (*command).drop,
	ast.TruncateTable:  (*command).truncate,
	ast.Msck:           (*command).msck,
	ast.Load:           (*command).load,
}

// reports change nothing, and print rows.
var reports = map[ast.Kind]func(*command, context.Context) (meta.Rows, error){
	ast.ShowDatabases:      (*command).showDatabases,
	ast.ShowTables:         (*command).showTables,
	ast.ShowViews:          (*command).showTables,
	ast.ShowColumns:        (*command).showColumns,
	ast.ShowPartitions:     (*command).showPartitions,
	ast.ShowProperties:     (*command).showProperties,
	ast.ShowCreateTable:    (*command).showCreateTable,
	ast.ShowCreateDatabase: (*command).showCreateDatabase,
	ast.ShowFunctions:      (*command).showFunctions,
	ast.DescribeTable:      (*command).describeTable,
	ast.DescribeDatabase:   (*command).describeDatabase,
	ast.DescribeFunction:   (*command).describeFunction,
}

// Bind makes the command for a statement.
func Bind(_ context.Context, session *state.State, env *meta.Env, node *ast.Node, binder Binder) (ir.Command, error) {
	if updates[node.Kind] == nil && reports[node.Kind] == nil {
		return nil, diag.At(node.Pos, "minihive does not have this statement")
	}
	return &command{binder, session, env, node}, nil
}

func (c *command) String() string { return strings.Join(strings.Fields(c.node.Source), " ") }

func (c *command) Run(ctx context.Context, _ *meta.Env) (meta.Rows, error) {
	if report := reports[c.node.Kind]; report != nil {
		rows, err := report(c, ctx)
		return rows, diag.Locate(err, c.node.Pos)
	}
	err := updates[c.node.Kind](c, ctx)
	if err == nil {
		err = c.env.Txn.Commit(ctx)
	}
	if err != nil {
		return nil, diag.Locate(err, c.node.Pos)
	}
	return meta.NoRows(), nil
}

func (c *command) catalog() meta.Catalog { return c.env.Txn.Catalog() }

func warn(env *meta.Env, node *ast.Node, format string, args ...any) {
	env.Warn(diag.Warning{Pos: node.Pos, Text: fmt.Sprintf(format, args...)})
}

// properties returns base with the pairs of a Properties node added. It does not change base.
func properties(base map[string]string, list *ast.Node) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, base)
	for _, pair := range list.List() {
		merged[pair.Child(0).Value()] = pair.Child(1).Value()
	}
	return merged
}

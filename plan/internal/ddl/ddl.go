// Package ddl binds the statements that need no operators: CREATE, ALTER, DROP, LOAD, MSCK, ANALYZE, SHOW, DESCRIBE and USE.
// It resolves their names, takes their locks, and yields an ir.Action for exec to carry out. It changes no table.
//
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
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
)

// Binder is what commands need of the binder of queries.
type Binder struct {
	// View binds a view's query.
	View func(view *meta.Table, query *ast.Node) ([]types.Field, meta.ViewSources, error)
	// ExpandView spells the query of a view, whose columns are the fields, for other engines.
	ExpandView func(view *meta.Table, fields []types.Field) (string, error)
	// Constant binds an expression and folds it to a literal.
	Constant func(node *ast.Node) (*expr.Expr, error)
	// Condition binds an expression over a table's partition keys.
	Condition func(table *meta.Table, where *ast.Node) (meta.PartitionFilter, error)
	// WithStandIn checks a CREATE MACRO, and returns the function's stand-ins with it among them.
	WithStandIn func(function *meta.Function, create *ast.Node) ([]string, error)
	// WarnIfUncallable tells what a new Java function lacks.
	WarnIfUncallable func(function *meta.Function, create *ast.Node)
}

// command is a statement that is being bound.
type command struct {
	Binder
	session *state.State
	env     *access.Env
	node    *ast.Node
}

// binders return a nil action if there is nothing to do.
var binders = map[ast.Kind]func(*command, context.Context) (ir.Action, error){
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
	ast.Analyze:        (*command).analyze,
	ast.CreateFunction: (*command).createFunction,
	ast.DropFunction:   (*command).dropFunction,
	ast.CreateMacro:    (*command).createMacro,
	ast.DropMacro:      (*command).dropMacro,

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

// Describe makes the command for a statement that is only to be explained. It looks nothing up, and has no action.
func Describe(node *ast.Node) (*ir.Command, error) {
	if binders[node.Kind] == nil {
		return nil, diag.At(node.Pos, "minihive does not have this statement")
	}
	return &ir.Command{Description: strings.Join(strings.Fields(node.Source), " "), Pos: node.Pos}, nil
}

// Bind makes the command for a statement.
func Bind(ctx context.Context, session *state.State, env *access.Env, node *ast.Node, binder Binder) (*ir.Command, error) {
	bound, err := Describe(node)
	if err != nil {
		return nil, err
	}
	bound.Action, err = binders[node.Kind](&command{binder, session, env, node}, ctx)
	return bound, err
}

func (c *command) catalog() meta.Reader { return c.env.Snapshot.Catalog() }

// edit is the action that makes edits.
func edit(edits ...meta.Edit) ir.Action { return &ir.Edit{Edits: edits} }

func warn(env *access.Env, node *ast.Node, format string, args ...any) {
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

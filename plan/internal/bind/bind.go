// Package bind resolves the names in a statement, types its expressions, and generates its operators.
//
// The binder keeps its first error and goes on with placeholders: a NULL for an expression, no rows for a relation. So
// only code that would be led astray by a placeholder needs to ask whether binding has failed.
package bind

import (
	"context"
	"fmt"
	"sync"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/jvm"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/model/state"
	"github.com/minihive/minihive/plan/internal/decorrelate"
)

// Statement binds the tree of a statement, and locks the tables that it reads and writes.
func Statement(ctx context.Context, session *state.State, env *access.Env, n *ast.Node) (*ir.Statement, error) {
	statement := &ir.Statement{Env: env}
	if n.Is(ast.Explain) {
		statement.Explain = explainOptions(n)
		n = n.Child(0)
		if statement.Explain.Form == ir.ExplainAST {
			statement.Command = &ir.Command{Description: "Show the syntax tree"}
			return statement, nil
		}
	}
	b := newBinder(ctx, session, env)
	b.readsDefaultNames = namesDefaultPartition(n)
	b.checkNewName(n)
	switch {
	case n.IsQuery():
		b.deliver(n)
	case n.Is(ast.Update), n.Is(ast.Delete):
		b.updateOrDelete(n)
	case n.Is(ast.Merge):
		b.merge(n)
	case n.Is(ast.CreateTable) && n.Has(ast.As):
		statement.Command = b.createTableAs(n)
	default:
		statement.Command = b.command(n, statement.Explain != nil)
	}
	b.checkDestinations(n)
	if b.failed() || statement.Command != nil {
		return statement, diag.Locate(b.err, n.Pos)
	}
	statement.Graph = b.g
	statement.Warnings = b.warnings
	if statement.Explain != nil && !statement.Explain.Analyze {
		b.writes = nil // nothing is written, not even the warehouse's folder
	}
	return statement, env.Snapshot.Lock(ctx, b.reads, b.writes)
}

var explainForms = map[string]ir.ExplainForm{
	"ast": ir.ExplainAST, "logical": ir.ExplainLogical, "cbo": ir.ExplainCBO, "cost": ir.ExplainCBOCost,
	"joincost": ir.ExplainCBOCost, "formatted": ir.ExplainFormatted, "html": ir.ExplainHTML,
	"dependency": ir.ExplainDependency,
}

// explainOptions reads the words after EXPLAIN. Those that only add detail in Hive, such as EXTENDED, change nothing.
func explainOptions(n *ast.Node) *ir.Explain {
	explain := &ir.Explain{}
	for _, option := range n.FindAll(ast.ExplainOption) {
		explain.Form = max(explain.Form, explainForms[option.Text])
		explain.Analyze = explain.Analyze || option.Text == "analyze"
	}
	if explain.Form == ir.ExplainAST || explain.Form == ir.ExplainDependency {
		explain.Analyze = false
	}
	if explain.Form == ir.ExplainAST {
		explain.AST = n.Child(0).Indented()
	}
	return explain
}

// binder holds the state of one statement.
type binder struct {
	ctx     context.Context
	session *state.State
	env     *access.Env // inside a view, its Database is the view's
	calls   *fn.Context
	java    *jvm.Lease
	g       *ir.Graph

	err           error
	warnings      []diag.Warning        // for EXPLAIN and check
	warned        map[diag.Warning]bool // those that every run gives
	reads, writes []*meta.Table

	// subqueries holds, by the columns that answer them, those that no operator has needed yet.
	subqueries map[expr.ColID]*decorrelate.Subquery
	// mentions tells where a reference to a column was written.
	mentions map[*expr.Expr]diag.Pos
	// aliasOf tells under which name in FROM a column was last seen.
	aliasOf map[expr.ColID]string
	// callees holds what the names that needed the catalog mean, by the current database and the name.
	callees map[string]callee
	// callPlaces finds the calls in a GBY or PTF that may equal a new one.
	callPlaces map[callKey][]int

	partitionKeys expr.ColSet // as their scans yield them
	keyReadings   map[*ir.Origin]keyReading
	// readsDefaultNames is set if the statement, or the view being expanded, spells out the default partition's name.
	readsDefaultNames bool

	// isOwnJoin is set while a join is made that the statement only implies, as MERGE does.
	isOwnJoin bool
	// outermost is the least depth of a scope in which a subquery has looked for a name.
	outermost int
	// expansion is nil outside views and macros.
	expansion *expansion
	// enclosingView is the innermost view that is being expanded, if any.
	enclosingView *ir.Input
	// viewSources belongs to the view that is being made or expanded, if any.
	viewSources meta.ViewSources
	// valueTypes gives the types of the columns into which a VALUES list is inserted.
	valueTypes map[*ast.Node][]meta.Column
}

func newBinder(ctx context.Context, session *state.State, env *access.Env) *binder {
	b := &binder{
		ctx: ctx, session: session, env: env, g: &ir.Graph{},
		warned:      map[diag.Warning]bool{},
		subqueries:  map[expr.ColID]*decorrelate.Subquery{},
		mentions:    map[*expr.Expr]diag.Pos{},
		aliasOf:     map[expr.ColID]string{},
		callees:     map[string]callee{},
		callPlaces:  map[callKey][]int{},
		keyReadings: map[*ir.Origin]keyReading{},
		valueTypes:  map[*ast.Node][]meta.Column{},
	}
	b.calls = &fn.Context{
		Database: env.Database, Settings: env.Settings, Warn: env.Warn, Planning: ctx, Zone: sync.OnceValue(b.zone),
		Files: session.Warehouse.FileSystem(env.Settings).FS,
	}
	b.java = jvm.NewLease(env.Settings)
	b.calls.Reflect = b.bindReflect
	env.Release = b.java.Release
	b.calls.Now = b.now()
	return b
}

// failed reports whether binding has met an error, or has been interrupted.
func (b *binder) failed() bool {
	if b.err == nil {
		b.err = b.ctx.Err()
	}
	return b.err != nil
}

// fail records an error, and returns the placeholder for an expression.
func (b *binder) fail(err error) *expr.Expr {
	if b.err == nil {
		b.err = err
	}
	return placeholder()
}

// ok records err, if there is one, as a fault at n.
func (b *binder) ok(err error, n *ast.Node) bool {
	if err != nil {
		b.fail(diag.Locate(err, n.Pos))
	}
	return err == nil
}

func (b *binder) newColumn(table, name string, t types.Type) *expr.Expr {
	return b.g.Ref(b.g.NewColumn(ir.Column{Table: table, Name: name, Type: t}))
}

// detached gives access to the expressions of an operator that is not in the graph yet.
func detached(desc ir.Desc) *ir.Op { return &ir.Op{Desc: desc} }

// placeholder stands for an expression after an error.
func placeholder() *expr.Expr { return expr.Null(types.Void) }

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

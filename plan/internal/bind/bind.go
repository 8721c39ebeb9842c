// Package bind resolves the names in a statement, types its expressions, and generates its operators.
//
// The binder keeps its first error and goes on with placeholders: a NULL for an expression, no rows for a relation. So
// only code that would be led astray by a placeholder needs to ask whether binding has failed.
package bind

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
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
		statement.Explain, n = explainOptions(n), n.Child(0)
		if statement.Explain.Form == ir.ExplainAST {
			statement.Command = &ir.Command{Description: "Show the syntax tree"}
			return statement, nil
		}
	}
	b := newBinder(ctx, session, env)
	switch {
	case n.IsQuery():
		b.deliver(n)
	case n.Is(ast.CreateTable) && n.Has(ast.As):
		statement.Command = b.createTableAs(n)
	default:
		statement.Command = b.command(n, statement.Explain != nil)
	}
	if b.failed() || statement.Command != nil {
		return statement, diag.Locate(b.err, n.Pos)
	}
	statement.Graph, statement.Warnings = b.g, b.warnings
	if statement.Explain != nil && !statement.Explain.Analyze {
		b.writes = nil // nothing is written, not even the warehouse's folder
	}
	return statement, env.Snapshot.Lock(ctx, b.reads, b.writes)
}

var explainForms = map[string]ir.ExplainForm{
	"ast": ir.ExplainAST, "logical": ir.ExplainLogical, "cbo": ir.ExplainCBO, "cost": ir.ExplainCBOCost,
	"joincost": ir.ExplainCBOCost, "formatted": ir.ExplainFormatted, "html": ir.ExplainHTML,
}

// explainOptions reads the words after EXPLAIN. Those that only add detail in Hive, such as EXTENDED, change nothing.
func explainOptions(n *ast.Node) *ir.Explain {
	explain := &ir.Explain{}
	for _, option := range n.FindAll(ast.ExplainOption) {
		explain.Form = max(explain.Form, explainForms[option.Text])
		explain.Analyze = explain.Analyze || option.Text == "analyze"
	}
	if explain.Form == ir.ExplainAST {
		explain.Analyze, explain.AST = false, n.Child(0).Indented()
	}
	return explain
}

// binder holds the state of one statement.
type binder struct {
	ctx     context.Context
	session *state.State
	env     *access.Env // inside a view, its Database is the view's
	calls   *fn.Context
	g       *ir.Graph

	err           error
	warnings      []diag.Warning
	reads, writes []*meta.Table

	// subqueries holds, by the columns that answer them, those that no operator has needed yet.
	subqueries map[expr.ColID]*decorrelate.Subquery
	// mentions tells where a reference to a column was written.
	mentions map[*expr.Expr]diag.Pos
	// aliasOf tells under which name in FROM a column was last seen.
	aliasOf       map[expr.ColID]string
	partitionKeys expr.ColSet
	// outermost is the least depth of a scope in which a subquery has looked for a name.
	outermost int
	// expanding lists the views and macros being expanded, to catch one that is defined by itself.
	expanding []string
	// viewSources belongs to the view that is being made or expanded, if any.
	viewSources meta.ViewSources
	// valueTypes gives the types of the columns into which a VALUES list is inserted.
	valueTypes map[*ast.Node][]meta.Column
}

func newBinder(ctx context.Context, session *state.State, env *access.Env) *binder {
	calls := &fn.Context{Now: time.Now(), Database: env.Database, Settings: env.Settings, Planning: ctx}
	calls.Zone = sync.OnceValue(func() *time.Location { return zone(env) })
	return &binder{
		ctx: ctx, session: session, env: env, g: &ir.Graph{}, calls: calls,
		subqueries: map[expr.ColID]*decorrelate.Subquery{},
		mentions:   map[*expr.Expr]diag.Pos{},
		aliasOf:    map[expr.ColID]string{},
		valueTypes: map[*ast.Node][]meta.Column{},
	}
}

func zone(env *access.Env) *time.Location {
	name := conf.TimeZone.Get(env.Settings)
	if strings.EqualFold(name, "local") {
		return time.Local
	}
	location, err := time.LoadLocation(name)
	if err != nil {
		env.Warn(diag.Warning{Text: fmt.Sprintf("%s names no known zone: %q; UTC is used", conf.TimeZone.Key, name)})
		return time.UTC
	}
	return location
}

func (b *binder) failed() bool { return b.err != nil }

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

// expand runs bind on the definition of a view or macro. Positions in that text mean nothing to the user, so an error is
// reported at the place of use, and warnings are dropped.
func (b *binder) expand(what string, use *ast.Node, bind func()) {
	if slices.Contains(b.expanding, what) {
		b.fail(diag.At(use.Pos, "%s is defined in terms of itself", what))
	}
	if b.failed() {
		return
	}
	warnings := b.warnings
	b.expanding = append(b.expanding, what)
	bind()
	b.expanding, b.warnings = b.expanding[:len(b.expanding)-1], warnings
	if inner, ok := errors.AsType[*diag.Error](b.err); ok {
		b.err = &diag.Error{Pos: use.Pos, File: inner.File, Cause: fmt.Errorf("in %s: %w", what, inner.Cause), Advice: inner.Advice}
	}
}

func (b *binder) newColumn(table, name string, t types.Type) *expr.Expr {
	return b.g.Ref(b.g.NewColumn(ir.Column{Table: table, Name: name, Type: t}))
}

// exchange puts a plain RS on an operator.
func (b *binder) exchange(input *ir.Op) *ir.Op { return b.g.NewOp(&ir.ReduceSink{}, input) }

// draft gives access to the expressions of an operator that is not in the graph yet.
func draft(desc ir.Desc) *ir.Op { return &ir.Op{Desc: desc} }

// placeholder stands for an expression after an error.
func placeholder() *expr.Expr { return expr.Null(types.Void) }

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

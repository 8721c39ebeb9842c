package project

import (
	"context"
	"fmt"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
)

// Place is where something stands in a script as it is written.
type Place struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// PlaceIn returns the place of a position in a statement. The zero Pos gives the statement's own.
func PlaceIn(statement engine.Statement, pos diag.Pos) Place {
	written := statement.WrittenPos(pos)
	return Place{statement.File, written.Line, written.Column}
}

func (p Place) String() string {
	if p.File == "" {
		return fmt.Sprintf("line %d:%d", p.Line, p.Column)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Note is a message about a place. It serves as an error too.
type Note struct {
	Place
	Message string `json:"message"`
}

// NoteOf tells of a statement's error.
func NoteOf(statement engine.Statement, err error) *Note {
	pos, message := diag.Split(err)
	return &Note{PlaceIn(statement, pos), message}
}

func (n *Note) Error() string { return fmt.Sprintf("%s: %s", n.Place, n.Message) }

// Runner goes through scripts in a sandbox. It carries out SET and its kin, and skips shell commands.
type Runner struct {
	Session *engine.Session
	Trees   *Trees
	// Handle gets each statement that is SQL.
	Handle func(context.Context, engine.Statement, *ast.Node) error
	// Skipped lists the commands that were left out.
	Skipped []*Note
}

// Run goes through a script up to its first error, which is a *Note, engine.ErrQuit or the context's.
func (r *Runner) Run(ctx context.Context, script engine.Script) error {
	return r.Session.Each(script, r.visitor(ctx))
}

// RunStatement is Run for one statement, which may source others.
func (r *Runner) RunStatement(ctx context.Context, statement engine.Statement) error {
	return r.Session.Expand(statement, r.visitor(ctx))
}

func (r *Runner) visitor(ctx context.Context) func(engine.Statement, error) error {
	return func(statement engine.Statement, err error) error {
		if err == nil {
			err = r.execute(ctx, statement)
		}
		if ctx.Err() != nil || err == nil {
			return ctx.Err()
		}
		return NoteOf(statement, err)
	}
}

func (r *Runner) execute(ctx context.Context, statement engine.Statement) error {
	if statement.IsShell() {
		r.Skipped = append(r.Skipped, &Note{PlaceIn(statement, diag.Pos{}), "this command is skipped, since it could change real files"})
		return nil
	}
	if statement.IsLocal() {
		return r.Session.Apply(ctx, statement)
	}
	tree, err := r.Trees.Of(ctx, statement)
	if err != nil {
		return err
	}
	return r.Handle(ctx, statement, tree)
}

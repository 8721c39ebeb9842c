// Package sql cuts HiveQL scripts into statements and parses them.
package sql

import (
	"context"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/sql/internal/build"
)

// Statement is a parsed statement. It never changes, so it may be planned any number of times.
type Statement seal.Box[*ast.Node]

// String returns the statement's TOK_ tree on one line.
func (s *Statement) String() string { return seal.Open(s).String() }

// Parse parses one statement, which may end with a semicolon. Variables must have been substituted already.
func Parse(text string) (*Statement, error) {
	return Piece{Text: text, Line: 1, Column: 1}.Parse()
}

// Piece is the text of one statement and the place in its script where it starts, counted from 1.
type Piece struct {
	Text         string
	Line, Column int
}

// Parse parses the piece. Errors, then and later, give positions in the whole script.
func (p Piece) Parse() (*Statement, error) { return p.ParseContext(context.Background()) }

// ParseContext is like Parse, but gives up once ctx is done.
func (p Piece) ParseContext(ctx context.Context) (*Statement, error) {
	tree, err := build.Tree(ctx, p.Text, diag.Pos{Line: p.Line, Column: p.Column})
	if err != nil {
		return nil, err
	}
	return seal.Wrap[Statement](tree), nil
}

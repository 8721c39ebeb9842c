// Package check finds the mistakes in scripts without reading data: it applies their DDL to a catalog in memory,
// and binds every other statement against it.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
)

// Severity says whether a finding would stop its statement.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is a mistake, or a likely one.
type Finding struct {
	File     string   `json:"file"`
	Line     int      `json:"line"`
	Column   int      `json:"column"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
}

func (f Finding) String() string {
	if f.Severity == Warning {
		f.Message = "warning: " + f.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
}

// Input is what to check.
type Input struct {
	Database string   // in which each script starts, if not the default
	Init     []string // scripts whose settings, variables and macros the others start with
	Files    []string
}

// script is a file to check.
type script struct {
	engine.Script
	started bool
	creates map[string]bool
}

type checker struct {
	ctx      context.Context
	base     *engine.Session
	findings []Finding
	// The scripts that create, and that alter, each table, view and database.
	creators, changers map[string][]*script
}

// Run checks scripts, each in a fork of s, whose catalog must be in memory. The findings are in order of place.
func Run(ctx context.Context, s *engine.Session, input Input) ([]Finding, error) {
	c := &checker{ctx: ctx, base: s, findings: []Finding{}, creators: map[string][]*script{}, changers: map[string][]*script{}}
	s.Undefined = standIn
	if name := engine.QuoteName(input.Database); input.Database != "" {
		if err := s.Do(ctx, fmt.Sprintf("CREATE DATABASE IF NOT EXISTS %s; USE %[1]s", name)); err != nil {
			return nil, err
		}
	}
	for _, init := range c.read(input.Init) {
		c.checkIn(s, init)
	}
	scripts := c.read(input.Files)
	for _, script := range scripts {
		c.index(script)
	}
	for _, script := range scripts {
		c.check(script)
	}
	slices.SortFunc(c.findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(c.findings), ctx.Err() // a script that is sourced is met more than once
}

func (c *checker) read(files []string) (scripts []*script) {
	for _, file := range files {
		text, err := engine.ReadScript(file)
		if cause, ok := errors.AsType[*diag.Error](err); ok {
			cause.File = ""
			c.add(file, diag.Pos{Line: 1, Column: 1}, Error, cause.Message())
			continue
		}
		scripts = append(scripts, &script{Script: text, creates: map[string]bool{}})
	}
	return scripts
}

func (c *checker) add(file string, pos diag.Pos, severity Severity, message string) {
	c.findings = append(c.findings, Finding{file, pos.Line, pos.Column, severity, message})
}

func (c *checker) check(script *script) {
	if !script.started {
		script.started = true
		c.checkIn(c.base.Fork(), script)
	}
}

func (c *checker) checkIn(s *engine.Session, script *script) {
	r := &reading{checker: c, script: script, session: s, created: map[string]bool{}}
	var undefined []diag.Warning
	collect := func(warning diag.Warning) { undefined = append(undefined, warning) }
	s.Warn = collect
	// The only error that can end the script is QUIT or the context's, which Run reports.
	_ = s.Each(script.Script, func(statement engine.Statement, err error) error {
		s.Warn = func(diag.Warning) {} // what a statement says as it runs is about minihive, not the script
		if err == nil {
			err = r.statement(statement)
		}
		for _, warning := range undefined {
			c.add(statement.File, warning.Pos, Warning, warning.Text)
		}
		if err != nil {
			pos, message := diag.Split(err)
			c.add(statement.File, cmp.Or(pos, statement.Pos()), Error, message)
		}
		s.Warn, undefined = collect, nil
		return c.ctx.Err()
	})
	if s != c.base {
		for _, name := range r.temporary {
			r.drop(ast.DropTable, name)
		}
	}
}

// reading is the check of one script.
type reading struct {
	*checker
	script    *script
	session   *engine.Session
	created   map[string]bool
	temporary []*ast.Node
}

func (r *reading) statement(statement engine.Statement) error {
	if statement.IsLocal() {
		if statement.IsShell() {
			return nil // right or wrong, it is not SQL
		}
		return r.session.Apply(r.ctx, statement)
	}
	tree, err := statement.Tree()
	if err != nil {
		return err
	}
	if tree.Is(ast.CreateTable) {
		tree.Children = slices.DeleteFunc(tree.Children, isForeignStorage)
	}
	r.prepare(tree)
	p, err := r.session.Build(r.ctx, tree)
	if err != nil {
		return err
	}
	bound := seal.Open(p)
	for _, warning := range bound.Warnings {
		r.add(statement.File, cmp.Or(warning.Pos, statement.Pos()), Warning, warning.Text)
	}
	if !definesNames(tree) {
		return p.Close()
	}
	if g := bound.Graph; g != nil { // CREATE TABLE AS makes its table from no rows
		g.Sinks[0].Inputs[0] = g.NewOp(&ir.Values{Columns: g.Sinks[0].Inputs[0].Cols()})
	}
	result, err := engine.Run(r.ctx, p)
	if err != nil {
		return err
	}
	return result.Drain(nil)
}

// isForeignStorage is true of the clauses that Hive takes and minihive may not. With no data to read, they do not matter.
func isForeignStorage(clause *ast.Node) bool {
	return clause.Is(ast.Serde) || clause.Is(ast.StorageHandler) || clause.Is(ast.Transactional) ||
		clause.Is(ast.FileFormat) && slices.Contains([]string{"", "orc", "orcfile", "rcfile", "sequencefile", "avro"}, clause.Text)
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

// Package engine runs scripts: it substitutes variables, carries out SET and its kin, and takes every other
// statement through the compiler's phases. The command, the Go API and the tests all go through it.
package engine

import (
	"context"
	"maps"

	"github.com/minihive/minihive/exec"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/state"
	"github.com/minihive/minihive/optimizer"
	"github.com/minihive/minihive/plan"
	"github.com/minihive/minihive/sql"
	"github.com/minihive/minihive/stats"
	"github.com/minihive/minihive/storage"
)

// Session serves one statement at a time.
type Session struct {
	*state.State
	Variables map[string]string
	// RunsDFS allows dfs statements, which change files outside any transaction or sandbox.
	RunsDFS bool
	// Undefined, if set, gives the text for a variable that has no value. It is told what surrounds the variable.
	Undefined func(name, before, after string) string

	planner     *plan.Session
	initial     conf.Settings
	toldOfSpark bool
	isConfined  bool
}

// Open starts a session on the warehouse in dir. It touches no file.
func Open(dir string, options storage.Options) (*Session, error) {
	warehouse, err := storage.Open(dir, options)
	if err != nil {
		return nil, err
	}
	planner := plan.NewSession(warehouse)
	return &Session{State: seal.Open(planner), Variables: map[string]string{}, planner: planner}, nil
}

// Fork starts a session like s as it is now. They share their hold on the warehouse, so only s is to be closed.
func (s *Session) Fork() *Session {
	copied := *s.State
	copied.Settings = maps.Clone(s.Settings)
	copied.Macros = maps.Clone(s.Macros)
	copied.Functions = maps.Clone(s.Functions)
	copied.JavaFunctions = maps.Clone(s.JavaFunctions)
	fork := *s
	fork.State = &copied
	fork.planner = seal.Wrap[plan.Session](&copied)
	fork.Variables = maps.Clone(s.Variables)
	return &fork
}

// Close drops the session's temporary tables.
func (s *Session) Close() error { return s.Warehouse.Close() }

// Execute starts a statement.
func (s *Session) Execute(ctx context.Context, statement Statement) (*Result, error) {
	if statement.Verb() == "dfs" && s.RunsDFS {
		return s.runDFS(ctx, statement)
	}
	if command := statement.command(); command != nil {
		rows, err := command(s)
		if err != nil {
			return nil, err
		}
		return &Result{Rows: rows}, nil
	}
	tree, err := statement.TreeContext(ctx)
	if err != nil {
		return nil, err
	}
	return s.ExecuteTree(ctx, tree)
}

// Tree parses a statement that is not local to the session.
func (s Statement) Tree() (*ast.Node, error) { return s.TreeContext(context.Background()) }

// TreeContext is like Tree, but gives up once ctx is done.
func (s Statement) TreeContext(ctx context.Context) (_ *ast.Node, err error) {
	defer diag.Recover(&err)
	parsed, err := s.ParseContext(ctx)
	if err != nil {
		return nil, err
	}
	return seal.Open(parsed), nil
}

// ExecuteTree starts a parsed statement.
func (s *Session) ExecuteTree(ctx context.Context, tree *ast.Node) (*Result, error) {
	fanOuts := s.fanOutsToExplain(ctx, tree)
	p, err := s.Prepare(ctx, tree)
	if err != nil {
		return nil, err
	}
	p.Warnings = append(p.Warnings, fanOuts...)
	if conf.Engine.Get(s.Settings) == "spark" && conf.SparkURL.Get(s.Settings) == "" && !s.toldOfSpark {
		s.toldOfSpark = true
		s.Warn(diag.Warning{Text: "hive.execution.engine is spark, but minihive.spark.url is not set: running locally"})
	}
	return p.Run(ctx)
}

// Prepared is a statement that has been bound, and holds its locks. It must be run or closed.
type Prepared struct {
	*ir.Statement
	plan *plan.Plan
}

// Prepare binds a parsed statement.
func (s *Session) Prepare(ctx context.Context, tree *ast.Node) (_ *Prepared, err error) {
	defer diag.Recover(&err)
	built, err := plan.Build(ctx, s.planner, seal.Wrap[sql.Statement](tree))
	if err != nil {
		return nil, err
	}
	return &Prepared{seal.Open(built), built}, nil
}

// Close releases the locks of a statement that will not be run.
func (p *Prepared) Close() error { return p.plan.Close() }

// Run optimizes the statement and starts it.
func (p *Prepared) Run(ctx context.Context) (*Result, error) {
	result, err := p.start(ctx)
	if err != nil {
		p.Env.Close()
		return nil, err
	}
	return &Result{Rows: seal.Open(result).Rows, Plan: p.Statement}, nil
}

func (p *Prepared) start(ctx context.Context) (_ *exec.Result, err error) {
	defer diag.Recover(&err)
	if err := optimizer.Optimize(ctx, p.plan); err != nil {
		return nil, err
	}
	return exec.Run(ctx, p.plan)
}

// Analyze profiles a file or folder under the session's settings. progress may be nil.
func (s *Session) Analyze(ctx context.Context, path string, progress func(done, total int64)) (*stats.Table, error) {
	warn := func(text string) { s.Warn(diag.Warning{Text: text}) }
	options := stats.Options{Settings: s.Settings, Progress: progress, Warn: warn}
	return stats.Analyze(ctx, seal.Wrap[storage.Warehouse](s.Warehouse), path, options)
}

// Do runs a script for its effects, and stops at the first error.
func (s *Session) Do(ctx context.Context, text string) error {
	return s.Each(Script{Text: text}, func(statement Statement, err error) error {
		if err != nil {
			return err
		}
		return s.Apply(ctx, statement)
	})
}

// Apply runs a statement for its effects.
func (s *Session) Apply(ctx context.Context, statement Statement) error {
	result, err := s.Execute(ctx, statement)
	if err != nil {
		return err
	}
	return result.Drain(nil)
}

// Text makes a statement of text that needs no splitting and has no variables.
func Text(text string) Statement { return Statement{Piece: sql.Piece{Text: text, Line: 1, Column: 1}} }

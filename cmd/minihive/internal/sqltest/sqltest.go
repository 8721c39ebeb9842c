// Package sqltest runs scripts that hold their expected rows in comments, each in an empty warehouse of its own.
package sqltest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/cmd/minihive/internal/rowset"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/fanout"
)

// defaults make a test give the same rows on every day and machine. The command line and the test may change them.
var defaults = map[string]string{
	conf.FixedClock.Key:       "2024-01-01 00:00:00",
	conf.TimeZone.Key:         "UTC",
	conf.SubstituteFormat.Key: "true",
	// On a few rows these cost more than they save.
	conf.AutoGather.Key: "false",
	conf.CBO.Key:        "false",
}

// Result is the outcome of a test.
type Result struct {
	File     string          `json:"file"`
	Passed   bool            `json:"passed"`
	Updated  bool            `json:"updated,omitempty"`
	Seconds  float64         `json:"seconds"`
	Failures []Failure       `json:"failures"`
	Warnings []*project.Note `json:"warnings"`
}

// Failure is a statement that failed, or whose rows are not the expected ones.
type Failure struct {
	project.Note
	Missing []string `json:"missing,omitempty"`
	Extra   []string `json:"extra,omitempty"`
}

// Lines describes a failure for people.
func (f Failure) Lines() []string {
	lines := []string{f.Error()}
	for _, row := range f.Missing {
		lines = append(lines, "  missing: "+row)
	}
	for _, row := range f.Extra {
		lines = append(lines, "  extra:   "+row)
	}
	return lines
}

// Suite is tests that start alike.
type Suite struct {
	Session  *engine.Session // its settings and variables; its warehouse is not looked at
	Database string
	Init     []engine.Script
	Update   bool // rewrite the expected rows where they differ

	trees project.Trees
}

// Run runs the tests in parallel, and returns their results in the order of the files.
func (s *Suite) Run(ctx context.Context, files []string) ([]*Result, error) {
	for key, value := range defaults {
		if _, isSet := s.Session.Settings[key]; isSet {
			continue
		}
		if err := s.Session.Configure(key, value); err != nil {
			return nil, err
		}
	}
	var configs project.Configs
	tests := make([]*test, len(files))
	for i, file := range files {
		given, err := configs.Defaults(file)
		if err != nil {
			return nil, err
		}
		tests[i] = &test{Suite: s, given: given, result: &Result{File: file, Failures: []Failure{}, Warnings: []*project.Note{}}}
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	var results []*Result
	for _, t := range tests {
		results = append(results, t.result)
		group.Go(func() error { return t.run(ctx) })
	}
	return results, group.Wait()
}

// test is one file that is being run.
type test struct {
	*Suite
	given  project.Defaults
	result *Result
	runner project.Runner

	// The latest result that had columns, and whether its query has an ORDER BY.
	rows    *rowset.Set
	ordered bool
	stale   []*expectation // the blocks to rewrite
}

// run returns an error only if no test can go on.
func (t *test) run(ctx context.Context) (err error) {
	defer diag.Recover(&err)
	start := time.Now()
	script, err := engine.ReadScript(t.result.File)
	if err != nil {
		return err
	}
	session, err := t.Session.Sandbox(ctx, access.Empty)
	if err != nil {
		return err
	}
	defer session.Close()
	t.runner = project.Runner{Session: session, Trees: &t.trees, Handle: t.execute}
	err = t.setUp(ctx)
	if err == nil {
		err = t.runScript(ctx, script)
	}
	if failure, ok := errors.AsType[*project.Note](err); ok {
		t.result.Failures = append(t.result.Failures, Failure{Note: *failure})
	} else if err != nil && !errors.Is(err, engine.ErrQuit) {
		return err
	}
	t.result.Warnings = append(t.result.Warnings, t.runner.Skipped...)
	t.result.Passed = len(t.result.Failures) == 0
	t.result.Seconds = time.Since(start).Seconds()
	if len(t.stale) == 0 {
		return nil
	}
	t.result.Updated = true
	return os.WriteFile(script.File, []byte(rewritten(script.Text, t.stale)), 0o666)
}

func (t *test) setUp(ctx context.Context) error {
	session := t.runner.Session
	session.Warn = func(diag.Warning) {}
	for name, values := range t.given.Variables {
		if _, isSet := session.Variables[name]; !isSet && len(values) > 0 {
			session.Variables[name] = values[0]
		}
	}
	scripts := t.Init
	if database := cmp.Or(t.Database, t.given.Database); database != "" {
		use := fmt.Sprintf("CREATE DATABASE IF NOT EXISTS %s; USE %[1]s", engine.QuoteName(database))
		scripts = slices.Concat([]engine.Script{{Text: use}}, scripts)
	}
	for _, script := range scripts {
		if err := t.runner.Run(ctx, script); err != nil {
			return err
		}
	}
	return nil
}

// runScript goes on after wrong rows, and stops at an error that was not expected.
func (t *test) runScript(ctx context.Context, script engine.Script) error {
	statements := project.Statements(script)
	blocks, fault := expectations(script, statements)
	if fault != nil {
		return fault
	}
	for i, statement := range statements {
		t.rows = nil
		err := t.runner.RunStatement(ctx, statement)
		failure, failed := errors.AsType[*project.Note](err)
		block := blocks[i]
		place := project.PlaceIn(statement, diag.Pos{})
		switch {
		case errors.Is(err, engine.ErrQuit) && len(blocks) > 0:
			return &project.Note{Place: place, Message: "the session ends here, before all that is expected has been checked"}
		case block != nil && block.isError && failed:
			if !strings.Contains(failure.Message, block.errorText) {
				t.fail(place, "expected an error with %q, but got: %s", block.errorText, failure.Message)
			}
		case err != nil:
			return err
		case block == nil:
		case block.isError:
			t.fail(place, "expected an error, but the statement succeeded")
		default:
			t.checkRows(place, block)
		}
		delete(blocks, i)
	}
	return nil
}

func (t *test) fail(place project.Place, format string, args ...any) {
	t.result.Failures = append(t.result.Failures, Failure{Note: project.Note{Place: place, Message: fmt.Sprintf(format, args...)}})
}

func (t *test) checkRows(place project.Place, block *expectation) {
	if t.rows == nil {
		t.fail(place, "rows are expected, but this is no query")
		return
	}
	missing, extra := block.compare(t.rows)
	areSame := len(missing)+len(extra) == 0
	misplaced := -1
	if areSame && t.ordered {
		misplaced = block.firstOutOfOrder(t.rows)
	}
	switch {
	case areSame && misplaced < 0:
	case t.Update:
		block.actual = linesOf(t.rows.Rows)
		if !t.ordered {
			slices.Sort(block.actual)
		}
		t.stale = append(t.stale, block)
	case areSame:
		t.fail(place, "the order differs: row %d is %s, not %s", misplaced+1, t.rows.Rows[misplaced], block.rows[misplaced])
	default:
		t.fail(place, "the rows differ")
		failure := &t.result.Failures[len(t.result.Failures)-1]
		failure.Missing, failure.Extra = missing, extra
	}
}

func (t *test) execute(ctx context.Context, statement engine.Statement, tree *ast.Node) error {
	session := t.runner.Session
	if _, rest, found := strings.Cut(statement.Text, "${"); found {
		name, _, _ := strings.Cut(rest, "}")
		at := statement.Pos().Advance(strings.TrimSuffix(statement.Text, "${"+rest))
		t.warn(statement, diag.Warning{Pos: at, Text: fmt.Sprintf("variable ${%.60s} is not defined", name)})
	}
	result, err := t.start(ctx, statement, besideScript(tree, statement.File))
	if err != nil {
		return err
	}
	rows, err := rowset.Collect(result, conf.MemoryLimit.Get(session.Settings)/2)
	if len(rows.Columns) > 0 {
		t.rows = rows
		t.ordered = tree.Find(ast.Insert).Has(ast.OrderBy)
	}
	return err
}

func (t *test) warn(statement engine.Statement, warning diag.Warning) {
	note := &project.Note{Place: project.PlaceIn(statement, warning.Pos), Message: warning.Text}
	if !slices.ContainsFunc(t.result.Warnings, func(other *project.Note) bool { return other.Place == note.Place }) {
		t.result.Warnings = append(t.result.Warnings, note)
	}
}

// start looks for fan-outs first, since an insert may change what it reads.
func (t *test) start(ctx context.Context, statement engine.Statement, tree *ast.Node) (*engine.Result, error) {
	session := t.runner.Session
	bound, err := session.Prepare(ctx, tree)
	if err != nil {
		return nil, err
	}
	if len(fanout.Suspects(bound.Graph)) == 0 {
		return bound.Run(ctx)
	}
	_ = bound.Close() // it only lets go of locks
	for _, warning := range session.FanOuts(ctx, tree) {
		t.warn(statement, warning)
	}
	return session.ExecuteTree(ctx, tree)
}

// besideScript lets LOAD DATA find a file beside its script, as SOURCE does.
func besideScript(tree *ast.Node, script string) *ast.Node {
	if !tree.Is(ast.Load) || filepath.IsAbs(tree.Child(0).Text) {
		return tree
	}
	path := *tree.Child(0)
	path.Text = filepath.Join(filepath.Dir(script), path.Text)
	if matches, _ := filepath.Glob(path.Text); len(matches) == 0 {
		return tree
	}
	load := *tree
	load.Children = slices.Concat([]*ast.Node{&path}, tree.Children[1:])
	return &load
}

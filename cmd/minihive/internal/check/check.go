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
	"github.com/minihive/minihive/internal/engine"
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
		return fmt.Sprintf("%s:%d:%d: warning: %s", f.File, f.Line, f.Column, f.Message)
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
	creates map[string]bool // by tableKey and databaseKey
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
	if input.Database != "" {
		use := fmt.Sprintf("CREATE DATABASE IF NOT EXISTS %s; USE %[1]s", engine.QuoteName(input.Database))
		if err := s.Do(ctx, use); err != nil {
			return nil, err
		}
	}
	for _, init := range c.read(input.Init) {
		c.newScriptCheck(init, s).run()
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

// check does nothing for a script whose check has started already.
func (c *checker) check(script *script) {
	if script.started {
		return
	}
	script.started = true
	one := c.newScriptCheck(script, c.base.Fork())
	one.run()
	one.dropTemporaryTables()
}

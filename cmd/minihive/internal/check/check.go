// Package check binds the statements of scripts without reading data, and reports their mistakes.
//
// A folder says nothing of the order in which its scripts run. So each script gets a catalog of its own, in memory.
// A table that it names and has not made is copied there from the definitions that the other scripts leave behind.
// A script is checked again whenever a definition that it asked for changes.
package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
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

	missing tableName // the table that was not found, if that is the mistake
}

func (f Finding) String() string {
	if f.Severity == Warning {
		return fmt.Sprintf("%s:%d:%d: warning: %s", f.File, f.Line, f.Column, f.Message)
	}
	return fmt.Sprintf("%s:%d:%d: %s", f.File, f.Line, f.Column, f.Message)
}

// Input is what to check.
type Input struct {
	// Defaults are those of the command line, which win over a project file's.
	project.Defaults
	Init  []string // scripts whose settings, variables and macros the others start with
	Files []string
	// Warehouse, if set, has more tables than those that the scripts create. It is only read.
	Warehouse *engine.Session
}

// Report is what a check has learnt.
type Report struct {
	Findings []Finding // in order of place
	// Runs holds the statements of each script, once for each combination of its variables' values.
	Runs [][]Step
}

// Step is a statement that names tables. Each has the full name under which it was created.
type Step struct {
	File                   string
	Line                   int
	Reads, Writes, Creates []string
	// Bound is false if the statement has a mistake, or could not be checked.
	Bound bool
	// Graph is the operators of a query, an insert or a new view, as bound.
	Graph *ir.Graph
	// Aliases maps the names of Graph's tables to those under which they were created, where the two differ.
	Aliases map[string]string
	// These say what the statement creates, if it is no ordinary table.
	Temporary, View bool
}

// maxChecks ends the search among scripts that keep redefining each other's tables.
const maxChecks = 50

// unit is a script to check, and the outcome of its latest check.
type unit struct {
	project.Script
	defaults project.Defaults
	isInit   bool

	asked  map[string]bool // the keys that it has looked up
	checks int
	queued bool
	outcome
}

type outcome struct {
	findings    []Finding
	runs        [][]Step
	definitions []*definition
	sourced     []string           // files
	assumed     map[string]Finding // by database: where it was first used without having been created
}

type checker struct {
	ctx      context.Context
	base     *engine.Session
	trees    project.Trees
	registry *registry
	findings []Finding // those that belong to no unit
}

// Run checks scripts, each with the settings and variables of s. It changes no table.
func Run(ctx context.Context, s *engine.Session, input Input) (*Report, error) {
	c := &checker{ctx: ctx, base: s, registry: newRegistry(input.Warehouse), findings: []Finding{}}
	inits, err := c.read(input.Init, input.Defaults)
	if err != nil {
		return nil, err
	}
	for _, init := range inits {
		init.isInit = true
	}
	if err := c.settle(inits); err != nil {
		return nil, err
	}
	units, err := c.read(input.Files, input.Defaults)
	if err != nil {
		return nil, err
	}
	if err := c.settle(units); err != nil {
		return nil, err
	}
	return c.report(slices.Concat(inits, units)), nil
}

func (c *checker) read(files []string, given project.Defaults) (units []*unit, _ error) {
	var configs project.Configs
	for _, file := range files {
		defaults, err := configs.Defaults(file)
		if err != nil {
			return nil, err
		}
		defaults.Database = cmp.Or(given.Database, defaults.Database)
		maps.Copy(defaults.Variables, given.Variables)
		scripts, err := project.Read(file)
		if err != nil {
			c.findings = append(c.findings, unreadable(file, err))
		}
		for _, script := range scripts {
			units = append(units, &unit{Script: script, defaults: defaults, asked: map[string]bool{}})
		}
	}
	return units, nil
}

func unreadable(file string, err error) Finding {
	if cause, ok := errors.AsType[*diag.Error](err); ok {
		cause.File = ""
	}
	pos, message := diag.Split(err)
	finding := Finding{File: file, Line: max(pos.Line, 1), Column: max(pos.Column, 1), Severity: Error, Message: message}
	if project.IsShell(file) {
		finding.Severity = Warning // it may be for another shell
	}
	return finding
}

// settle checks scripts until no definition changes any more.
func (c *checker) settle(units []*unit) error {
	queue := slices.Clone(units)
	for _, u := range queue {
		u.queued = true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		u := queue[0]
		before := u.definitions
		u.queued = false
		u.checks++
		if err := c.check(u); err != nil {
			return err
		}
		for _, reader := range c.registry.replace(before, u.definitions) {
			if reader != u && !reader.queued && !reader.isInit && reader.checks < maxChecks {
				reader.queued = true
				queue = append(queue, reader)
			}
		}
	}
	return nil
}

// check runs through a script once for each combination of values, and once more for each value that it overrides unused.
func (c *checker) check(u *unit) error {
	u.outcome = outcome{assumed: map[string]Finding{}}
	combinations, err := u.defaults.Combinations()
	if err != nil {
		return err
	}
	for _, variables := range combinations {
		usual := c.newRun(u, variables, nil)
		if err := usual.all(); err != nil {
			return err
		}
		u.findings = append(u.findings, usual.findings...)
		u.runs = append(u.runs, usual.steps)
		if u.isInit {
			c.base = usual.session
			return nil
		}
		for _, pinned := range usual.assignments.alternatives() {
			if err := c.newRun(u, variables, pinned).all(); err != nil {
				return err
			}
		}
	}
	return nil
}

// report leaves out what was found in a script by itself if another sources it, since it may need what that sets up.
func (c *checker) report(units []*unit) *Report {
	report := &Report{Findings: c.findings}
	sourced := map[string]bool{}
	for _, u := range units {
		for _, file := range u.sourced {
			sourced[absolute(file)] = true
		}
	}
	warned := map[string]bool{}
	for _, u := range units {
		if sourced[absolute(u.File)] && len(u.sourced) == 0 {
			continue
		}
		report.Runs = append(report.Runs, u.runs...)
		for _, finding := range u.findings {
			report.Findings = append(report.Findings, c.registry.withSuggestion(finding))
		}
		for database, finding := range u.assumed {
			if !warned[database] && !c.registry.hasDatabase(c.ctx, database) {
				warned[database] = true
				report.Findings = append(report.Findings, finding)
			}
		}
	}
	slices.SortFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Message, b.Message))
	})
	report.Findings = slices.Compact(report.Findings) // a statement may be met more than once
	return report
}

package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/cmd/minihive/internal/diff"
	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/access"
)

// maxRowsShown is how many rows of each kind diff prints for an output. JSON has all.
const maxRowsShown = 20

// diffFlags are the flags that only diff has.
type diffFlags struct {
	keys []string
}

func diffCommand() command {
	own := &diffFlags{}
	return command{
		name:        "diff",
		operands:    "OLD NEW",
		minOperands: 2,
		maxOperands: 2,
		summary:     "run two versions of a script, and show the rows that differ",
		description: "Runs two scripts on the warehouse's tables, and compares their results and the tables that they write.\n" +
			"Their writes are kept apart and thrown away.",
		example:      "minihive diff old/daily.sql daily.sql -d dt=2024-03-02 --key id",
		sharedFlags:  "init warehouse root database hivevar hiveconf format silent",
		declareFlags: own.declare,
		run:          func(a *app, ctx context.Context) error { return a.diff(ctx, own) },
	}
}

func (f *diffFlags) declare(flags *pflag.FlagSet) {
	flags.StringSliceVar(&f.keys, "key", nil, "show rows with the same values in these `COLUMNS` as changed")
}

func (a *app) diff(ctx context.Context, flags *diffFlags) error {
	scripts, err := readScripts(a.args)
	if err != nil {
		return err
	}
	var report *diff.Report
	err = a.inSandbox(ctx, func(s *engine.Session) (err error) {
		report, err = diff.Run(ctx, s, scripts[0], scripts[1], flags.keys)
		return err
	})
	if err != nil {
		return err
	}
	if a.format == render.JSON {
		err = a.printJSON(report)
	} else {
		a.printDiff(report)
	}
	if err == nil && !report.Same {
		return errReported
	}
	return err
}

// inSandbox is inSession for work whose changes, and those of -i, are thrown away.
func (a *app) inSandbox(ctx context.Context, work func(*engine.Session) error) error {
	inits, err := readScripts(a.initFiles)
	if err != nil {
		return err
	}
	outer, err := a.open()
	if err != nil {
		return err
	}
	defer outer.Close()
	s, err := outer.Sandbox(ctx, access.CopyOnWrite)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := a.useDatabase(ctx, s); err != nil {
		return err
	}
	runner := project.Runner{Session: s, Trees: &project.Trees{}}
	runner.Handle = func(ctx context.Context, statement engine.Statement, _ *ast.Node) error {
		return s.Apply(ctx, statement)
	}
	for _, init := range inits {
		if err := runner.Run(ctx, init); err != nil {
			return err
		}
	}
	return work(s)
}

func (a *app) printDiff(report *diff.Report) {
	for _, warning := range report.Warnings {
		a.warn(diag.Warning{Text: warning.Error()})
	}
	if len(report.Outputs) == 0 {
		a.warn(diag.Warning{Text: "neither script has a query or writes a table"})
	}
	for _, o := range report.Outputs {
		if o.Same {
			a.printLine("%s: the same %s", o.Name, plural(o.NewRows, "row"))
			continue
		}
		a.printLine("%s (%s): %d added, %d lost, %d changed", o.Name, o.Place, len(o.Added), len(o.Lost), len(o.Changed))
		if o.OnlyIn != "" {
			a.printLine("  only the %s script has it", o.OnlyIn)
		}
		a.printSome("  column lost: ", o.LostColumns)
		a.printSome("  column added: ", o.AddedColumns)
		if len(o.Added)+len(o.Lost) > 0 {
			a.printLine("    %s", strings.Join(o.Columns, " | "))
		}
		a.printSome("  - ", spellEach(o.Lost))
		a.printSome("  + ", spellEach(o.Added))
		a.printSome("  ~ ", spellEach(o.Changed))
	}
}

func spellEach[T fmt.Stringer](items []T) (lines []string) {
	for _, item := range items {
		lines = append(lines, item.String())
	}
	return lines
}

func (a *app) printSome(prefix string, lines []string) {
	for _, line := range lines[:min(len(lines), maxRowsShown)] {
		a.printLine("%s%s", prefix, line)
	}
	if more := len(lines) - maxRowsShown; more > 0 {
		a.printLine("%s… and %d more", prefix, more)
	}
}

package main

import (
	"context"
	"strings"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/cmd/minihive/internal/check"
	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/access"
)

const sarifFormat = "sarif"

// checkFlags are the flags that only check has.
type checkFlags struct {
	strict bool
}

func checkCommand() command {
	own := &checkFlags{}
	return command{
		name:        "check",
		operands:    "PATH…",
		minOperands: 1,
		maxOperands: anyNumber,
		summary:     "find the mistakes in scripts, without data",
		description: "Finds syntax errors, unknown names and type errors in scripts, and in folders of them.\n" +
			"It takes the tables from the scripts' own DDL, and from --warehouse if that is given.\n" +
			"It reads no data and writes nothing. --format also takes sarif.",
		example:      "minihive check etl/ -d dt=2024-03-02",
		sharedFlags:  "init warehouse database hivevar hiveconf format silent",
		declareFlags: own.declare,
		ownFormats:   []string{sarifFormat},
		run:          func(a *app, ctx context.Context) error { return a.check(ctx, own) },
	}
}

func (f *checkFlags) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&f.strict, "strict", false, "fail on warnings too")
}

func (a *app) check(ctx context.Context, flags *checkFlags) error {
	files, err := project.Files(a.args)
	if err != nil {
		return err
	}
	report, err := a.bindScripts(ctx, files)
	if err != nil {
		return err
	}
	findings := report.Findings
	if err := a.printFindings(findings, len(files)); err != nil {
		return err
	}
	if countFindings(findings, check.Error) > 0 || flags.strict && len(findings) > 0 {
		return errReported
	}
	return nil
}

// bindScripts checks files. It takes tables from a warehouse or a metastore only if the command line names one.
func (a *app) bindScripts(ctx context.Context, files []string) (*check.Report, error) {
	s, err := a.open()
	if err != nil {
		return nil, err
	}
	defer s.Close()
	input := check.Input{Defaults: a.defaults(), Init: a.initFiles, Files: files}
	if a.namesWarehouse || conf.MetastoreURIs.Get(s.Settings) != "" {
		input.Warehouse, err = s.Sandbox(ctx, access.CopyOnWrite)
		if err != nil {
			return nil, err
		}
		defer input.Warehouse.Close()
	}
	return check.Run(ctx, s, input)
}

// defaults are the database and the variables of the command line. A variable that is given twice has both values.
func (a *app) defaults() project.Defaults {
	defaults := project.Defaults{Database: a.database, Variables: map[string][]string{}}
	for _, pair := range a.variables {
		name, value, _ := strings.Cut(pair, "=")
		defaults.Variables[name] = append(defaults.Variables[name], value)
	}
	return defaults
}

func (a *app) printFindings(findings []check.Finding, scripts int) error {
	switch a.format {
	case render.JSON:
		return a.printJSON(findings)
	case sarifFormat:
		return a.printJSON(check.SARIF(findings))
	}
	for _, finding := range findings {
		a.printf("%s\n", render.Printable(finding.String()))
	}
	if err := a.flush(); err != nil {
		return err
	}
	if !a.silent {
		errors := plural(countFindings(findings, check.Error), "error")
		warnings := plural(countFindings(findings, check.Warning), "warning")
		a.stderr.printf("%s: %s, %s", plural(scripts, "script"), errors, warnings)
	}
	return nil
}

func countFindings(findings []check.Finding, severity check.Severity) (count int) {
	for _, finding := range findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

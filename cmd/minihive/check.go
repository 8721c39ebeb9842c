package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/cmd/minihive/internal/check"
	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/storage"
)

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
			"It takes the tables from the scripts' own DDL. It reads no data and writes nothing.",
		example:      "minihive check etl/ -d dt=2024-03-02",
		sharedFlags:  "init database hivevar hiveconf format silent",
		declareFlags: own.declare,
		run:          func(a *app, ctx context.Context) error { return a.check(ctx, own) },
	}
}

func (f *checkFlags) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&f.strict, "strict", false, "fail on warnings too")
}

func (a *app) check(ctx context.Context, flags *checkFlags) error {
	files, err := check.Files(a.args)
	if err != nil {
		return err
	}
	s, err := a.open(storage.Options{InMemory: true})
	if err != nil {
		return err
	}
	defer s.Close()
	findings, err := check.Run(ctx, s, check.Input{Database: a.database, Init: a.initFiles, Files: files})
	if err != nil {
		return err
	}
	if err := a.printFindings(findings, len(files)); err != nil {
		return err
	}
	if countFindings(findings, check.Error) > 0 || flags.strict && len(findings) > 0 {
		return errReported
	}
	return nil
}

func (a *app) printFindings(findings []check.Finding, scripts int) error {
	if a.format == render.JSON {
		return a.printJSON(findings)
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

package main

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/cmd/minihive/internal/sqltest"
	"github.com/minihive/minihive/internal/base/diag"
)

// testFlags are the flags that only test has.
type testFlags struct {
	update bool
	junit  string
}

func testCommand() command {
	own := &testFlags{}
	return command{
		name:        "test",
		operands:    "PATH…",
		minOperands: 1,
		maxOperands: anyNumber,
		summary:     "run scripts on a test's own rows, and compare with expected rows",
		description: "Runs each *_test.sql and *_test.hql in an empty warehouse of its own.\n" +
			"The comment \"-- expect:\" after a query lists its rows. No real table or file is changed.",
		example:      "minihive test etl/ --junit report.xml",
		sharedFlags:  "init database hivevar hiveconf format silent",
		declareFlags: own.declare,
		run:          func(a *app, ctx context.Context) error { return a.test(ctx, own) },
	}
}

func (f *testFlags) declare(flags *pflag.FlagSet) {
	flags.BoolVar(&f.update, "update", false, "rewrite the expected rows where they differ")
	flags.StringVar(&f.junit, "junit", "", "write a JUnit report to `FILE`")
}

func (a *app) test(ctx context.Context, flags *testFlags) error {
	files, err := project.Tests(a.args)
	if err != nil {
		return err
	}
	inits, err := readScripts(a.initFiles)
	if err != nil {
		return err
	}
	s, err := a.open()
	if err != nil {
		return err
	}
	defer s.Close()
	suite := &sqltest.Suite{Session: s, Database: a.database, Init: inits, Update: flags.update}
	results, err := suite.Run(ctx, files)
	if err != nil {
		return err
	}
	if flags.junit != "" {
		if err := writeJUnit(flags.junit, results); err != nil {
			return diag.Errorf("cannot write the report: %w", err)
		}
	}
	return a.reportTests(results)
}

func writeJUnit(file string, results []*sqltest.Result) error {
	report, err := sqltest.JUnit(results)
	if err != nil {
		return err
	}
	return os.WriteFile(file, report, 0o666)
}

func (a *app) reportTests(results []*sqltest.Result) error {
	failed := 0
	for _, result := range results {
		if !result.Passed {
			failed++
		}
	}
	if a.format == render.JSON {
		if err := a.printJSON(results); err != nil {
			return err
		}
	} else {
		for _, result := range results {
			a.printTest(result)
		}
		a.printf("%s: %d passed, %d failed\n", plural(len(results), "test"), len(results)-failed, failed)
	}
	if failed > 0 {
		return errReported
	}
	return nil
}

func (a *app) printTest(result *sqltest.Result) {
	verdict := "ok"
	if !result.Passed {
		verdict = "FAIL"
	} else if result.Updated {
		verdict = "updated"
	}
	if !result.Passed || !a.silent {
		a.printLine("%s %s", verdict, result.File)
	}
	for _, failure := range result.Failures {
		for _, line := range failure.Lines() {
			a.printLine("  %s", line)
		}
	}
	for _, warning := range result.Warnings {
		if !a.silent {
			a.printLine("  %s: warning: %s", warning.Place, warning.Message)
		}
	}
}

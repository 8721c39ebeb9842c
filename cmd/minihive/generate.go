package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/cmd/minihive/internal/generate"
	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/engine"
)

// maxGeneratedRows keeps a table's rows within memory.
const maxGeneratedRows = 100_000

// generateFlags are the flags that only generate has.
type generateFlags struct {
	rows int
	seed uint64
}

func generateCommand() command {
	own := &generateFlags{}
	return command{
		name:     "generate",
		operands: "[-e SQL | -f FILE]",
		summary:  "fill the empty tables that a script reads with rows that get through it",
		description: "Makes up rows for the empty tables that a script reads, so that its joins match and its filters pass.\n" +
			"It never touches a table that has files, and does not keep what the script itself writes.",
		example:      "minihive generate -i tables.sql -f daily.sql -d dt=2024-03-02 --rows 500",
		sharedFlags:  "execute file init warehouse root database hivevar hiveconf format silent",
		declareFlags: own.declare,
		run:          func(a *app, ctx context.Context) error { return a.generate(ctx, own) },
	}
}

func (f *generateFlags) declare(flags *pflag.FlagSet) {
	flags.IntVar(&f.rows, "rows", 100, "put `N` rows in each table (default 100)")
	flags.Uint64Var(&f.seed, "seed", 1, "the same `N` gives the same rows (default 1)")
}

func (a *app) generate(ctx context.Context, flags *generateFlags) error {
	if flags.rows < 1 || flags.rows > maxGeneratedRows {
		return diag.Errorf("--rows must be from 1 to %d", maxGeneratedRows)
	}
	scripts, err := cancellable(ctx, a.scripts)
	if err != nil {
		return err
	}
	s, err := a.open()
	if err != nil {
		return err
	}
	defer s.Close()
	if err := a.startLocally(ctx, s); err != nil {
		return err
	}
	generator := &generate.Generator{Session: s, Scripts: scripts, Rows: flags.rows, Seed: flags.seed}
	report, err := generator.Run(ctx)
	if err != nil {
		return err
	}
	if a.format == render.JSON {
		return a.printJSON(report)
	}
	for _, table := range report.Tables {
		if table.Skipped == "" {
			a.printLine("%s: %s", table.Name, plural(table.Rows, "row"))
		} else {
			a.printLine("%s: left alone, since %s", table.Name, table.Skipped)
		}
	}
	if len(report.Tables) == 0 {
		a.warn(diag.Warning{Text: "the script reads no table that it has not written"})
	}
	for _, warning := range report.Warnings {
		a.warn(diag.Warning{Text: warning.Error()})
	}
	return nil
}

// startLocally follows --database and -i, unless they would reach a metastore.
func (a *app) startLocally(ctx context.Context, s *engine.Session) error {
	inits, err := readScripts(a.initFiles)
	if err != nil {
		return err
	}
	if err := refuseMetastore(s); err != nil {
		return err
	}
	if err := a.useDatabase(ctx, s); err != nil {
		return err
	}
	err = a.runAll(ctx, s, inits, func(ctx context.Context, s *engine.Session, statement engine.Statement) error {
		if err := refuseMetastore(s); err != nil {
			return err
		}
		return s.Apply(ctx, statement)
	})
	if err != nil {
		return err
	}
	return refuseMetastore(s)
}

func refuseMetastore(s *engine.Session) error {
	if s.Settings.Metastore() == "" {
		return nil
	}
	return diag.Errorf("generate does not write to the tables of a metastore").Hint("leave out %s, and give the DDL with -i", conf.MetastoreURIs.Key)
}

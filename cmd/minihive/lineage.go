package main

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/cmd/minihive/internal/lineage"
	"github.com/minihive/minihive/cmd/minihive/internal/project"
	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
)

const dotFormat = "dot"

// lineageFlags are the flags that only lineage has.
type lineageFlags struct {
	column string
}

func lineageCommand() command {
	own := &lineageFlags{}
	return command{
		name:        "lineage",
		operands:    "PATH…",
		minOperands: 1,
		maxOperands: anyNumber,
		summary:     "show where the tables and columns that scripts write come from",
		description: "Shows which script reads and writes which table, an order to run them in, and each column's sources.\n" +
			"It reads no data and writes nothing. --format also takes html and dot.",
		example:      "minihive lineage etl/ --format html > lineage.html\nminihive lineage etl/ --column ods.orders.price",
		sharedFlags:  "init warehouse database hivevar hiveconf format silent",
		declareFlags: own.declare,
		ownFormats:   []string{render.HTML, dotFormat},
		run:          func(a *app, ctx context.Context) error { return a.lineage(ctx, own) },
	}
}

func (f *lineageFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.column, "column", "", "show only what the column `DB.TABLE.COLUMN` comes from and feeds")
}

func (a *app) lineage(ctx context.Context, flags *lineageFlags) error {
	files, err := project.Files(a.args)
	if err != nil {
		return err
	}
	report, err := a.bindScripts(ctx, files)
	if err != nil {
		return err
	}
	found := lineage.Of(report)
	for _, place := range found.Unresolved {
		a.warn(diag.Warning{Text: fmt.Sprintf("%s: this statement's columns are left out; minihive check says why", place)})
	}
	if flags.column != "" {
		if err := found.Narrow(flags.column); err != nil {
			return err
		}
	}
	var lines []string
	switch a.format {
	case render.JSON:
		return a.printJSON(found)
	case render.HTML:
		a.printf("%s", found.Page())
	case dotFormat:
		lines = found.Dot()
	default:
		lines = found.Text()
	}
	for _, line := range lines {
		a.printLine("%s", line)
	}
	return nil
}

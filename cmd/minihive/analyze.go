package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"

	"github.com/minihive/minihive/cmd/minihive/internal/profile"
	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/stats"
)

func analyzeCommand() command {
	return command{
		name:        "analyze",
		operands:    "DIR|FILE",
		minOperands: 1,
		maxOperands: anyNumber, // analyze has better advice for a pattern that the shell expanded
		summary:     "show the statistics of a folder of data files, with no DDL",
		description: "Shows each column's type, NULLs, distinct values, bounds and distribution.\n" +
			"The statistics are kept in the warehouse, where later runs and queries find them.\n" +
			"With --format html, it prints a page that adds nested fields, keys, skipping and advice.",
		example:     "minihive analyze sales/ --format json",
		sharedFlags: "warehouse hiveconf format silent",
		ownFormats:  []string{render.HTML},
		run:         (*app).analyze,
	}
}

func (a *app) analyze(ctx context.Context) error {
	if len(a.args) > 1 {
		return diag.Errorf("analyze takes one path, but was given %d", len(a.args)).
			Hint("name the directory, or put a pattern in quotes")
	}
	s, err := a.open()
	if err != nil {
		return err
	}
	defer s.Close()
	var progress func(done, total int64)
	bar := &progressBar{out: a.stderr.out}
	if a.stderrIsTerminal && !a.silent {
		progress = bar.advance
	}
	table, err := s.Analyze(ctx, a.args[0], progress)
	bar.erase()
	if err != nil {
		return err
	}
	switch a.format {
	case render.JSON:
		return a.printJSON(table)
	case render.HTML:
		return a.printPage(ctx, s, table)
	case render.CSV, render.TSV:
		return a.printFigures(table)
	}
	return a.printProfile(table)
}

func (a *app) printPage(ctx context.Context, s *engine.Session, table *stats.Table) error {
	described, err := profile.New(ctx, s, a.args[0], table)
	if err != nil {
		return err
	}
	a.printf("%s", described.HTML())
	return nil
}

// progressBar draws nothing until it first advances. It ignores a terminal that cannot be drawn on.
type progressBar struct {
	out io.Writer
	bar *progressbar.ProgressBar
}

func (p *progressBar) advance(done, total int64) {
	if p.bar == nil {
		p.bar = progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(p.out),
			progressbar.OptionSetDescription("Analyzing"),
			progressbar.OptionShowBytes(true),
			progressbar.OptionThrottle(meterInterval),
			progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(done)
}

func (p *progressBar) erase() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}

func figureColumns() []types.Field {
	return []types.Field{
		{Name: "column", Type: types.String}, {Name: "type", Type: types.String}, {Name: "nulls", Type: types.BigInt},
		{Name: "distinct", Type: types.BigInt}, {Name: "min", Type: types.String}, {Name: "max", Type: types.String},
	}
}

func (a *app) printFigures(table *stats.Table) error {
	text := func(value *stats.Value) types.Value {
		if value == nil {
			return types.Null
		}
		return types.StringValue(value.String())
	}
	var rows [][]types.Value
	for _, c := range table.Columns {
		rows = append(rows, []types.Value{
			types.StringValue(c.Name), types.StringValue(c.Type),
			types.IntValue(c.NumNulls), types.IntValue(c.DistinctCount), text(c.Min), text(c.Max),
		})
	}
	return a.printRows(a.format, figureColumns(), rows)
}

func (a *app) printProfile(table *stats.Table) error {
	a.printf("%s\nrows: %s, files: %s, bytes: %s\n",
		render.Printable(a.args[0]), humanize.Comma(table.NumRows), humanize.Comma(table.NumFiles), humanize.Comma(table.TotalSize))
	var rows [][]string
	for _, c := range table.Columns {
		rows = append(rows, []string{
			c.Name, c.Type, humanize.Comma(c.NumNulls), humanize.Comma(c.DistinctCount), brief(c.Min), brief(c.Max), distribution(c),
		})
	}
	return render.Grid(a.stdout, append(figureColumns(), types.Field{Name: "distribution", Type: types.String}), rows)
}

func brief(value *stats.Value) string {
	const most = 19 // a timestamp's length
	if value == nil {
		return ""
	}
	text := []rune(value.String())
	if len(text) > most {
		return string(text[:most-1]) + "…"
	}
	return value.String()
}

// distribution draws the histogram, or else names the commonest values.
func distribution(c stats.Column) string {
	if len(c.Histogram) > 0 {
		return sparkline(c.Histogram)
	}
	const shown = 2
	var commonest []string
	for _, frequent := range c.Frequent[:min(len(c.Frequent), shown)] {
		commonest = append(commonest, fmt.Sprintf("%s %.0f%%", brief(&frequent.Value), 100*frequent.Share))
	}
	return strings.Join(commonest, ", ")
}

func sparkline(shares []float64) string {
	bars := []rune(" ▁▂▃▄▅▆▇█")
	highest := slices.Max(shares)
	var drawn strings.Builder
	for _, share := range shares {
		height := math.Ceil(share / highest * float64(len(bars)-1))
		drawn.WriteRune(bars[int(height)])
	}
	return drawn.String()
}

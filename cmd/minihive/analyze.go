package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats"
	"github.com/minihive/minihive/storage"
)

// analyze prints the statistics of a Parquet file or directory.
func (a *app) analyze(ctx context.Context) error {
	if len(a.args) > 1 {
		return diag.Errorf("analyze takes one path, but was given %d", len(a.args)).Hint("name the directory, or put a pattern in quotes")
	}
	s, err := a.open(storage.Options{})
	if err != nil {
		return err
	}
	defer s.Close()
	options := stats.Options{Settings: s.Settings, Warn: func(text string) { a.warn(diag.Warning{Text: text}) }}
	finish := func() {}
	if a.stderrIsTerminal && !a.silent {
		options.Progress, finish = a.progressBar()
	}
	table, err := stats.Analyze(ctx, seal.Wrap[storage.Warehouse, meta.Warehouse](s.Warehouse), a.args[0], options)
	finish()
	switch {
	case err != nil:
		return err
	case a.format == render.JSON:
		encoder := json.NewEncoder(a.stdout)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(table)
	case a.format == render.CSV || a.format == render.TSV:
		return a.printFigures(table)
	default:
		return a.printProfile(table)
	}
}

// progressBar returns functions that move a bar and that wipe it away.
func (a *app) progressBar() (advance func(done, total int64), finish func()) {
	var bar *progressbar.ProgressBar
	advance = func(done, total int64) {
		if bar == nil {
			bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetDescription("Analyzing"),
				progressbar.OptionShowBytes(true), progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
		}
		_ = bar.Set64(done) // a terminal that cannot be drawn on does not matter
	}
	return advance, func() {
		if bar != nil {
			_ = bar.Finish()
		}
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
	batch, err := meta.ListRows(figureColumns(), rows).Next()
	writer := render.New(a.format, a.stdout, figureColumns(), true)
	if err == nil {
		err = writer.Write(batch)
	}
	return cmp.Or(err, writer.Finish())
}

func (a *app) printProfile(table *stats.Table) error {
	a.printf("%s\nrows: %s, files: %s, bytes: %s\n",
		render.Printable(a.args[0]), grouped(table.NumRows), grouped(table.NumFiles), grouped(table.TotalSize))
	var rows [][]string
	for _, c := range table.Columns {
		rows = append(rows, []string{
			c.Name, c.Type, grouped(c.NumNulls), grouped(c.DistinctCount), brief(c.Min), brief(c.Max), distribution(c),
		})
	}
	return render.Grid(a.stdout, append(figureColumns(), types.Field{Name: "distribution", Type: types.String}), rows)
}

// grouped sets off thousands.
func grouped(n int64) string {
	if n < 1000 {
		return strconv.FormatInt(n, 10)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func brief(value *stats.Value) string {
	const most = 19 // a timestamp's length
	if value == nil {
		return ""
	}
	if text := []rune(value.String()); len(text) > most {
		return string(text[:most-1]) + "…"
	}
	return value.String()
}

// distribution draws the histogram, or else names the commonest values.
func distribution(c stats.Column) string {
	if len(c.Histogram) > 0 {
		bars, highest := []rune(" ▁▂▃▄▅▆▇█"), slices.Max(c.Histogram)
		var drawn strings.Builder
		for _, share := range c.Histogram {
			drawn.WriteRune(bars[int(math.Ceil(share/highest*float64(len(bars)-1)))])
		}
		return drawn.String()
	}
	var commonest []string
	for _, frequent := range c.Frequent[:min(len(c.Frequent), 2)] {
		commonest = append(commonest, fmt.Sprintf("%s %.0f%%", brief(&frequent.Value), 100*frequent.Share))
	}
	return strings.Join(commonest, ", ")
}

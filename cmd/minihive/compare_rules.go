package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/minihive/minihive/cmd/minihive/internal/compare"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
)

var ruleColumns = []types.Field{
	{Name: "line", Type: types.Int}, {Name: "rule", Type: types.String}, {Name: "bytes_saved", Type: types.BigInt},
	{Name: "rows_saved", Type: types.BigInt}, {Name: "time_saved_ms", Type: types.Decimal(18, 1)},
	{Name: "same_rows", Type: types.Boolean},
}

func (c comparison) compareRules(ctx context.Context, s *engine.Session, query *ast.Node, text string) error {
	base, trials, err := compare.Rules(ctx, s, query)
	if err != nil {
		return err
	}
	table := costTable{line: query.Pos.Line, query: text, columns: ruleColumns}
	plans := []compare.Picture{{Title: "all rules", Cost: base}}
	for _, trial := range trials {
		table.rows = append(table.rows, trialRow(query.Pos.Line, base, trial))
		if !trial.TimedOut {
			plans = append(plans, compare.Picture{Title: "without " + trial.Rule, Cost: trial.Cost})
		}
	}
	if err := c.show(ctx, table, plans); err != nil {
		return err
	}
	for _, trial := range trials {
		if trial.Difference != "" {
			return rowsDiffer("without "+trial.Rule, trial.Difference)
		}
	}
	c.conclude(fmt.Sprintf("With all rules, it reads %s bytes, handles %s rows and takes %.1f ms.",
		humanize.Comma(base.BytesRead), humanize.Comma(base.RowsHandled), 1000*base.Time.Seconds()))
	return nil
}

// trialRow gives the values of ruleColumns. Of a run that was stopped, only a least time is known.
func trialRow(line int, base compare.Cost, trial compare.Trial) []types.Value {
	row := []types.Value{types.IntValue(int64(line)), types.StringValue(trial.Rule)}
	timeSaved := milliseconds(trial.Time - base.Time)
	if trial.TimedOut {
		return append(row, types.Null, types.Null, timeSaved, types.Null)
	}
	bytesSaved := types.IntValue(trial.BytesRead - base.BytesRead)
	rowsSaved := types.IntValue(trial.RowsHandled - base.RowsHandled)
	return append(row, bytesSaved, rowsSaved, timeSaved, types.BoolValue(trial.Difference == ""))
}

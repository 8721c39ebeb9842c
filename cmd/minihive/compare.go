package main

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/minihive/minihive/cmd/minihive/internal/compare"
	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
)

func compareCommand() command {
	return command{
		name:     "compare",
		operands: "[-e SQL | -f FILE]",
		summary:  "run queries with pushdown and the CBO on and off",
		description: "Runs each query with predicate pushdown and the cost-based optimizer on and off.\n" +
			"It checks that the rows are the same, and shows what each plan costs. It writes nothing.",
		example:     "minihive compare -f report.hql",
		sharedFlags: "execute file init warehouse database hivevar hiveconf format silent",
		run:         (*app).compare,
	}
}

func (a *app) compare(ctx context.Context) error {
	compared := 0
	err := a.eachStatement(ctx, func(ctx context.Context, s *engine.Session, statement engine.Statement) error {
		queries, err := a.queriesToCompare(ctx, s, statement)
		if err != nil {
			return err
		}
		compared += len(queries)
		for _, query := range queries {
			if err := a.compareQuery(ctx, s, query, statement.Text); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && compared == 0 {
		return diag.Errorf("there is no query to compare").Hint("give a SELECT or an INSERT with -e or -f")
	}
	return err
}

// queriesToCompare carries out a statement that only changes the session, and skips one that would write.
func (a *app) queriesToCompare(ctx context.Context, s *engine.Session, statement engine.Statement) ([]*ast.Node, error) {
	if statement.IsLocal() {
		return nil, s.Apply(ctx, statement)
	}
	tree, err := statement.Tree()
	if err != nil {
		return nil, err
	}
	if engine.ChangesOnlySession(tree) {
		return nil, s.Apply(ctx, statement)
	}
	queries := compare.Queries(tree)
	if len(queries) == 0 {
		a.warn(diag.Warning{Pos: statement.Pos(), Text: "compare runs only queries and writes nothing, so it skips this statement"})
	}
	return queries, nil
}

var compareColumns = []types.Field{
	{Name: "line", Type: types.Int}, {Name: "ppd", Type: types.String}, {Name: "cbo", Type: types.String},
	{Name: "rows", Type: types.BigInt}, {Name: "time_ms", Type: types.Decimal(18, 1)}, {Name: "bytes_read", Type: types.BigInt},
	{Name: "rows_joined", Type: types.BigInt}, {Name: "same_rows", Type: types.Boolean},
}

func (a *app) compareQuery(ctx context.Context, s *engine.Session, query *ast.Node, text string) error {
	runs, err := compare.Query(ctx, s, query)
	if err != nil {
		return err
	}
	forPeople := a.format == render.Table || a.format == render.Hive
	if forPeople && text != "" {
		a.printf("line %d: %s\n", query.Pos.Line, abbreviate(text))
	}
	if err := a.printRuns(query.Pos.Line, runs, forPeople); err != nil {
		return err
	}
	for _, run := range runs {
		if run.Difference != "" {
			return diag.Errorf("the rows differ: with ppd %s and the CBO %s there are %s",
				onOff(run.PPD), onOff(run.CBO), run.Difference).
				Hint("unless the query leaves its answer open, as with rand() or a LIMIT without a total order, please report it")
		}
	}
	if forPeople {
		a.printf("All four settings give the same rows.\n\n")
	}
	return nil
}

func (a *app) printRuns(line int, runs []compare.Run, forPeople bool) error {
	var rows [][]types.Value
	for _, run := range runs {
		rows = append(rows, runRow(line, run))
	}
	if !forPeople {
		return a.printRows(a.format, compareColumns, rows)
	}
	for i, row := range rows {
		rows[i] = row[1:] // the line is in the title
	}
	return a.printRows(render.Table, compareColumns[1:], rows)
}

// runRow gives the values of compareColumns.
func runRow(line int, run compare.Run) []types.Value {
	const tenthOfMillisecond = 100 * time.Microsecond // the unit of a DECIMAL(18, 1) of milliseconds
	return []types.Value{
		types.IntValue(int64(line)),
		types.StringValue(onOff(run.PPD)),
		types.StringValue(onOff(run.CBO)),
		types.IntValue(run.Rows),
		types.IntValue(int64(run.Time / tenthOfMillisecond)),
		types.IntValue(run.BytesRead),
		types.IntValue(run.RowsJoined),
		types.BoolValue(run.Difference == ""),
	}
}

func onOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

func abbreviate(text string) string {
	const longest = 100
	oneLine := render.Printable(strings.Join(strings.Fields(text), " "))
	if utf8.RuneCountInString(oneLine) > longest {
		return fmt.Sprintf("%.*s…", longest, oneLine)
	}
	return oneLine
}

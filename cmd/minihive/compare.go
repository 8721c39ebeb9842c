package main

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/minihive/minihive/cmd/minihive/internal/compare"
	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
)

func compareCommand() command {
	var byRule bool
	return command{
		name:     "compare",
		operands: "[-e SQL | -f FILE]",
		summary:  "run queries with pushdown and the CBO on and off",
		description: "Runs each query with predicate pushdown and the cost-based optimizer on and off.\n" +
			"It checks that the rows are the same, and shows what each plan costs. It writes nothing.\n" +
			"With --format html, it draws the plans side by side.",
		example:     "minihive compare -f report.hql",
		sharedFlags: "execute file init warehouse database hivevar hiveconf format silent",
		ownFormats:  []string{render.HTML},
		declareFlags: func(flags *pflag.FlagSet) {
			flags.BoolVar(&byRule, "rules", false, "turn off each rule that fired, one at a time, and rank them")
		},
		run: func(a *app, ctx context.Context) error { return a.compare(ctx, byRule) },
	}
}

// comparison is one run of the command.
type comparison struct {
	*app
	page *compare.Page // nil unless the format is HTML
}

func (a *app) compare(ctx context.Context, byRule bool) error {
	c := comparison{app: a}
	if a.format == render.HTML {
		c.page = compare.NewPage()
		defer func() { a.printf("%s", c.page.Finish()) }()
	}
	compareQuery := c.compareSwitches
	if byRule {
		compareQuery = c.compareRules
	}
	compared := 0
	err := a.eachStatement(ctx, func(ctx context.Context, s *engine.Session, statement engine.Statement) error {
		queries, err := a.queriesToCompare(ctx, s, statement)
		if err != nil {
			return err
		}
		compared += len(queries)
		for _, query := range queries {
			if err := compareQuery(ctx, s, query, statement.Text); err != nil {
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

func (c comparison) compareSwitches(ctx context.Context, s *engine.Session, query *ast.Node, text string) error {
	runs, err := compare.Query(ctx, s, query)
	if err != nil {
		return err
	}
	table := costTable{line: query.Pos.Line, query: text, columns: compareColumns}
	var plans []compare.Picture
	for _, run := range runs {
		table.rows = append(table.rows, runRow(query.Pos.Line, run))
		plans = append(plans, compare.Picture{Title: switchesText(run.Switches), Cost: run.Cost})
	}
	if err := c.show(ctx, table, plans); err != nil {
		return err
	}
	for _, run := range runs {
		if run.Difference != "" {
			return rowsDiffer("with "+switchesText(run.Switches), run.Difference)
		}
	}
	c.conclude("All four settings give the same rows.")
	return nil
}

func switchesText(w compare.Switches) string {
	return fmt.Sprintf("ppd %s and the CBO %s", onOff(w.PPD), onOff(w.CBO))
}

func rowsDiffer(when, difference string) error {
	return diag.Errorf("the rows differ: %s there are %s", when, difference).
		Hint("unless the query leaves its answer open, as with rand() or a LIMIT without a total order, please report it")
}

// costTable is the figures of one query. The first column is its line.
type costTable struct {
	line    int
	query   string
	columns []types.Field
	rows    [][]types.Value
}

func (c comparison) forPeople() bool { return c.format == render.Table || c.format == render.Hive }

func (c comparison) show(ctx context.Context, table costTable, plans []compare.Picture) error {
	if c.page == nil && !c.forPeople() {
		return c.printRows(c.format, table.columns, table.rows)
	}
	// The line goes into the title.
	columns := table.columns[1:]
	var rows [][]types.Value
	for _, row := range table.rows {
		rows = append(rows, row[1:])
	}
	if c.page != nil {
		c.page.AddQuery(table.line, table.query, columns, rows)
		return c.page.AddPlans(ctx, plans)
	}
	if table.query != "" {
		c.printf("line %d: %s\n", table.line, abbreviate(table.query))
	}
	return c.printRows(render.Table, columns, rows)
}

func (c comparison) conclude(text string) {
	if c.forPeople() {
		c.printf("%s\n\n", text)
	}
}

// runRow gives the values of compareColumns.
func runRow(line int, run compare.Run) []types.Value {
	return []types.Value{
		types.IntValue(int64(line)),
		types.StringValue(onOff(run.PPD)),
		types.StringValue(onOff(run.CBO)),
		types.IntValue(run.Rows),
		milliseconds(run.Time),
		types.IntValue(run.BytesRead),
		types.IntValue(run.RowsJoined),
		types.BoolValue(run.Difference == ""),
	}
}

// milliseconds gives a DECIMAL(18, 1).
func milliseconds(d time.Duration) types.Value {
	const tenthOfMillisecond = 100 * time.Microsecond
	return types.IntValue(int64(d / tenthOfMillisecond))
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

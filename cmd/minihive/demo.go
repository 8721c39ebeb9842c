package main

import (
	"context"
	_ "embed"
	"os"
	"strings"

	"github.com/minihive/minihive/cmd/minihive/internal/compare"
	"github.com/minihive/minihive/cmd/minihive/internal/render"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/storage"
)

//go:embed demo.sql
var demoTables string

const demoQuery = `SELECT t1.*, t2.*
FROM tmp.test1 t1 LEFT JOIN tmp.test2 t2 ON t1.id = t2.id
WHERE t1.openid = 'pear' AND t2.openid = 'apple'`

// demoCaptions go with compare.All.
var demoCaptions = []string{
	"the plan as written. Every row is joined, and then filtered.",
	"'pear' is pushed down to its scan. 'apple' cannot pass a left join, whose right side supplies NULLs.",
	"the filter rejects those NULLs, so the join becomes inner and both filters are pushed down.",
	"the same plan, and now the scans skip what the filters rule out.",
}

func demoCommand() command {
	return command{
		name:    "demo",
		summary: "see one query optimized, on built-in data",
		description: "Runs one query on built-in data. It shows the plans, and what they cost, with predicate\n" +
			"pushdown and the cost-based optimizer on and off. It leaves no files behind.",
		example: "minihive demo",
		run:     (*app).demo,
	}
}

// demo works in a warehouse of its own, which it removes.
func (a *app) demo(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "minihive-demo-")
	if err != nil {
		return diag.Errorf("the demo needs a temporary folder: %w", err)
	}
	defer os.RemoveAll(dir)
	s, err := engine.Open(dir, storage.Options{})
	if err != nil {
		return err
	}
	defer s.Close()
	if err := s.Do(ctx, demoTables); err != nil {
		return err
	}
	query, err := engine.Text(demoQuery).Tree()
	if err != nil {
		return err
	}
	a.format = render.Table
	if err := a.showAnswer(ctx, s, query); err != nil {
		return err
	}
	for i, switches := range compare.All {
		a.printf("\n== ppd %s, CBO %s: %s\n\n", onOff(switches.PPD), onOff(switches.CBO), demoCaptions[i])
		if err := a.showPlan(ctx, switches.Apply(s), query); err != nil {
			return err
		}
	}
	a.printf("\n== What each plan costs\n\n")
	if err := (comparison{app: a}).compareSwitches(ctx, s, query, ""); err != nil {
		return err
	}
	a.printf("Now on your own files:\n  minihive -e 'SELECT count(*) FROM parquet.`path/to/dir`'\n  minihive compare -f query.sql\n")
	return nil
}

func (a *app) showAnswer(ctx context.Context, s *engine.Session, query *ast.Node) error {
	a.printf("tmp.test1 and tmp.test2 are Parquet tables of 100,000 rows each.\n\n%s\n\n", demoQuery)
	result, err := s.ExecuteTree(ctx, query)
	if err != nil {
		return err
	}
	if _, err := a.print(result, a.format, true); err != nil {
		return err
	}
	for _, warning := range result.Plan.Warnings {
		a.printf("\nEXPLAIN and check warn that %s.\n", warning.Text)
	}
	return nil
}

// showPlan prints the operators of EXPLAIN LOGICAL, without its details and the sections that follow.
func (a *app) showPlan(ctx context.Context, s *engine.Session, query *ast.Node) error {
	result, err := s.ExecuteTree(ctx, compare.Explain(query, "logical"))
	if err != nil {
		return err
	}
	return result.Drain(func(batch *vec.Batch) error {
		for row := 1; row < batch.Len; row++ { // row 0 is the title
			line := batch.Cols[0].Value(row).Str
			if line == "" {
				break
			}
			isDetail := strings.HasPrefix(strings.TrimSpace(line), "|")
			if !isDetail || strings.Contains(line, "runtime filter") {
				a.printf("%s\n", line)
			}
		}
		return nil
	})
}

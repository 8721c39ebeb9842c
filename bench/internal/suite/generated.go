package suite

import (
	"context"
	"embed"
	"fmt"
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
)

//go:embed */*.sql
var files embed.FS

// generated is one of our own suites. Its folder holds:
//
//	generate.sql   for DuckDB: writes each table into a directory of ${data}
//	tables.sql     declares the tables that are not plain Parquet directories, if there are any
//	queries.sql    the queries
//
// In all three, ${rows} is the scaled number of rows.
type generated struct {
	folder string
	rows   int // at scale 1
	// base is a suite whose tables the queries use too.
	base *generated
	// cases, if any, are the values of ${case}. Each query runs once for each, with the case at the end of its name.
	cases []string
}

const fewestRows = 10_000

var (
	pushdown  = generated{folder: "pushdown", rows: 5_000_000}
	skewed    = generated{folder: "skewed", rows: 4_000_000}
	etl       = generated{folder: "etl", rows: 4_000_000}
	etlMore   = generated{folder: "etl-more", rows: 4_000_000, base: &etl}
	functions = generated{folder: "functions", rows: 4_000_000, cases: []string{"distinct", "repeated"}}
	growth    = generated{folder: "growth", rows: 1_000_000, cases: []string{"small", "large"}}
)

func (g generated) load(ctx context.Context, l *lab.Lab, layout Layout) (lab.Workload, error) {
	dir, err := g.generate(ctx, l, layout)
	if err != nil {
		return lab.Workload{}, err
	}
	tables, err := g.tables(dir, layout)
	if err != nil {
		return lab.Workload{}, err
	}
	if g.base != nil {
		base, err := g.base.load(ctx, l, layout)
		if err != nil {
			return lab.Workload{}, err
		}
		tables = append(tables, base.Tables...)
	}
	return lab.Workload{Data: dir, Tables: tables, Queries: g.queries(layout)}, nil
}

// read returns one of the suite's files, or "" if it has none by that name.
func (g generated) read(name string, layout Layout) string {
	text, _ := files.ReadFile(g.folder + "/" + name)
	rows := max(int(layout.Scale*float64(g.rows)), fewestRows)
	return strings.NewReplacer("${rows}", fmt.Sprint(rows), "${layout}", layout.copyOptions()).Replace(string(text))
}

func (g generated) generate(ctx context.Context, l *lab.Lab, layout Layout) (dir string, err error) {
	duckDB, err := l.DuckDB(ctx)
	if err != nil {
		return "", err
	}
	script := g.read("generate.sql", layout)
	name := fmt.Sprintf("%s-%s-%s", g.folder, layout, lab.Fingerprint(script))
	return l.Cached(ctx, name, func(into string) error {
		_, err := lab.Output(ctx, duckDB, "run", "-e", strings.ReplaceAll(script, "${data}", DuckDBPath(into)))
		return err
	})
}

func (g generated) tables(dir string, layout Layout) ([]lab.Table, error) {
	tables, err := parquetTables(dir)
	if err != nil {
		return nil, err
	}
	for _, declared := range Parse(g.read("tables.sql", layout)) {
		tables = append(tables, lab.Table{
			Name:       declared.Name,
			Hive:       strings.ReplaceAll(declared.Hive, "${data}", HivePath(dir)),
			DuckDB:     strings.ReplaceAll(declared.DuckDB, "${data}", DuckDBPath(dir)),
			ClickHouse: strings.ReplaceAll(declared.ClickHouse, "${data}", HivePath(dir)),
		})
	}
	return tables, nil
}

func (g generated) queries(layout Layout) []lab.Query {
	written := Parse(g.read("queries.sql", layout))
	if len(g.cases) == 0 {
		return written
	}
	var queries []lab.Query
	for _, template := range written {
		for _, name := range g.cases {
			q := mapTexts(template, strings.NewReplacer("${case}", name).Replace)
			q.Name += "-" + name
			queries = append(queries, q)
		}
	}
	return queries
}

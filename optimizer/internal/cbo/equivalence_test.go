package cbo_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/storage"
)

var seeds = flag.Uint64("seeds", 6, "how many sets of statistics to try random joins under")

type fixture struct {
	testing.TB
	session   *engine.Session
	warehouse string
}

func newFixture(t testing.TB, options storage.Options) fixture {
	warehouse := t.TempDir()
	s, err := engine.Open(warehouse, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { s.Close() })
	return fixture{t, s, warehouse}
}

// run returns a statement's rows, sorted, and its plan.
func (f fixture) run(format string, args ...any) (rows []string, plan *ir.Statement) {
	f.Helper()
	text := fmt.Sprintf(format, args...)
	result, err := f.session.Execute(f.Context(), engine.Text(text))
	if err == nil {
		err = result.Drain(func(batch *vec.Batch) error {
			for row := range batch.Len {
				var cells []string
				for _, column := range batch.Cols {
					cells = append(cells, types.Text(column.Type, column.Value(row)))
				}
				rows = append(rows, strings.Join(cells, " "))
			}
			return nil
		})
	}
	if err != nil {
		f.Fatalf("%s: %v", text, err)
	}
	slices.Sort(rows)
	return rows, result.Plan
}

const tables = 4

// generator writes random joins of the tables t0 to t3, each (a, b, c).
type generator struct {
	*rand.Rand
	aliases int
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (g *generator) column(aliases []string) string {
	return pick(g.Rand, aliases...) + "." + pick(g.Rand, "a", "b", "c")
}

func (g *generator) condition(left, right []string) string {
	a, b := g.column(left), g.column(right)
	switch g.IntN(10) {
	case 0:
		return a + pick(g.Rand, " < ", " <=> ", " <> ") + b
	case 1:
		return fmt.Sprintf("%s + %s = %s", a, g.column(left), b)
	case 2, 3:
		return fmt.Sprintf("%s = %s AND %s", a, b, g.condition(left, right))
	default:
		return a + " = " + b
	}
}

func (g *generator) table() (text string, aliases []string) {
	g.aliases++
	alias := fmt.Sprint("r", g.aliases)
	return pick(g.Rand, "t0", "t1", "t2", "t3", "t0", "t1", "w") + " " + alias, []string{alias}
}

func (g *generator) join(size int) (text string, aliases []string) {
	if size == 1 {
		return g.table()
	}
	rightSize := pick(g.Rand, 1, 1, 1+g.IntN(size-1))
	left, aliases := g.join(size - rightSize)
	right, others := g.join(rightSize)
	if rightSize > 1 {
		right = "(" + right + ")"
	}
	kind := pick(g.Rand, "", "", "", "", "LEFT", "LEFT", "RIGHT", "FULL")
	return fmt.Sprintf("%s %s JOIN %s ON %s", left, kind, right, g.condition(aliases, others)), append(aliases, others...)
}

func (g *generator) filter(aliases []string) string {
	table, inner := g.table()
	switch g.IntN(7) {
	case 0:
		return fmt.Sprintf("%s EXISTS (SELECT 1 FROM %s WHERE %s)", pick(g.Rand, "", "NOT"), table, g.condition(aliases, inner))
	case 1, 2:
		return fmt.Sprintf("%s %s IN (SELECT %s FROM %s)", g.column(aliases), pick(g.Rand, "", "", "NOT"), g.column(inner), table)
	case 3:
		return fmt.Sprintf("(%s IS NULL OR %s IN (SELECT %s FROM %s))",
			g.column(aliases), g.column(aliases), g.column(inner), table)
	case 4:
		return fmt.Sprintf("%s <= (SELECT max(%s) FROM %s WHERE %s = %s)",
			g.column(aliases), g.column(inner), table, g.column(inner), g.column(aliases))
	case 5:
		return g.condition(aliases, aliases)
	default:
		return "TRUE"
	}
}

func (g *generator) query() string {
	from, aliases := g.join(2 + g.IntN(4))
	body := fmt.Sprintf("FROM %s WHERE %s AND %s", from, g.filter(aliases), g.filter(aliases))
	key := g.column(aliases)
	measured := []string{pick(g.Rand, aliases...)}
	const with = "WITH w AS (SELECT t2.a, t3.b, t3.c FROM t2 JOIN t3 ON t2.c = t3.a) SELECT "
	switch g.IntN(4) {
	case 0:
		return fmt.Sprintf("%s%s, %s %s", with, key, g.column(aliases), body)
	case 1:
		return fmt.Sprintf("%scount(*), max(%s) %s", with, g.column(measured), body)
	default:
		value := g.column(measured)
		sets := pick(g.Rand, "", "", " WITH ROLLUP")
		return fmt.Sprintf("%s%s, count(%s), %s(%s) %s GROUP BY %s%s",
			with, key, value, pick(g.Rand, "sum", "avg"), value, body, key, sets)
	}
}

// Made-up statistics lead the search to every kind of plan, which must all give the rows of the plan as written.
func TestAnyStatisticsGiveTheSameRows(t *testing.T) {
	f := newFixture(t, storage.Options{})
	r := rand.New(rand.NewPCG(1, 0))
	for i := range tables {
		rows := make([]string, 8)
		for j := range rows {
			cell := func() string { return pick(r, "0", "1", "1", "2", "2", "3", "NULL") }
			rows[j] = fmt.Sprintf("(%s, %s, %s)", cell(), cell(), cell())
		}
		f.run("CREATE TEMPORARY TABLE t%d (a INT, b INT, c BIGINT) STORED AS PARQUET", i)
		f.run("INSERT INTO t%d VALUES %s", i, strings.Join(rows, ", "))
	}
	for seed := range *seeds {
		g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
		for i := range tables {
			f.run("ALTER TABLE t%d UPDATE STATISTICS SET ('numRows'='%d')", i, 10<<g.IntN(20))
			f.run("ALTER TABLE t%d UPDATE STATISTICS FOR COLUMN %s SET ('numDVs'='%d')",
				i, pick(g.Rand, "a", "b", "c"), 2<<g.IntN(16))
		}
		for range 40 {
			query := g.query()
			f.run("SET hive.cbo.enable=false")
			want, _ := f.run("%s", query)
			f.run("SET hive.cbo.enable=true")
			got, plan := f.run("%s", query)
			if err := plan.Graph.Validate(); err != nil || !slices.Equal(got, want) {
				t.Fatalf("seed %d: %s\ngave %q with the CBO and %q without; %v", seed, query, got, want, err)
			}
		}
	}
}

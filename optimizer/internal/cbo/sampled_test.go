package cbo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/storage"
)

// numbers is a table of the numbers i below n.
func numbers(n int) string {
	return fmt.Sprintf("(SELECT posexplode(split(space(%d), ' ')) AS (i, blank)) numbers", n-1)
}

// newSkewedFixture has users, of whom the first are "gold" and make most of the visits and the posts.
// All three tables are too large to be sampled whole.
func newSkewedFixture(t *testing.T) fixture {
	f := newFixture(t, storage.Options{})
	f.run("SET minihive.runtime.filters=false")
	f.run(`CREATE TABLE users STORED AS PARQUET AS
		SELECT concat('user number ', i) AS name, if(i < 100, 'gold', 'basic') AS tier, i %% 50 AS city, i %% 50 DIV 10 AS country
		FROM %s`, numbers(100_000))
	f.run("CREATE TABLE visits (name STRING, city INT) PARTITIONED BY (day INT) STORED AS PARQUET")
	f.run(`INSERT INTO visits PARTITION (day)
		SELECT concat('user number ', who), who %% 50, i %% 4
		FROM (SELECT i, cast(100000 * pow(i / 60000, 6) AS INT) AS who FROM %s) v`, numbers(60_000))
	f.run(`CREATE TABLE posts STORED AS PARQUET AS
		SELECT concat('user number ', cast(100000 * pow(i / 20000, 2) AS INT)) AS name, i %% 7 AS topic FROM %s`, numbers(20_000))
	for _, table := range []string{"users", "visits", "posts"} {
		f.run("ANALYZE TABLE %s COMPUTE STATISTICS FOR COLUMNS", table)
	}
	return f
}

// top runs a query, and returns its last filter or join.
func (f fixture) top(from string) *ir.Op {
	f.Helper()
	_, plan := f.run("EXPLAIN ANALYZE SELECT 1 FROM %s", from)
	var top *ir.Op
	for op := range plan.Graph.BottomUp() {
		if op.Kind() == ir.FIL || op.Kind() == ir.JOIN {
			top = op
		}
	}
	return top
}

func qError(op *ir.Op) float64 {
	ratio := max(op.Est.Rows, 1) / float64(max(op.Actual.Rows.Load(), 1))
	return max(ratio, 1/ratio)
}

func TestSamplesSeeWhatFormulasMiss(t *testing.T) {
	f := newSkewedFixture(t)
	for _, from := range []string{
		"users WHERE city = 12 AND country = 1",
		"visits v, users u WHERE v.name = u.name AND u.tier = 'gold'",
		"visits v, users u WHERE v.name = u.name AND u.tier = 'gold' AND v.day = 2",
		"visits v, users u WHERE v.name = u.name AND v.city + 1 > u.city + 0 AND v.city < u.city + 1",
		"visits v LEFT SEMI JOIN users u ON v.name = u.name AND u.tier = 'gold'",
		"visits v LEFT ANTI JOIN users u ON v.name = u.name AND u.city > 0",
		"visits v, posts p WHERE v.name = p.name",
		"visits v, posts p, users u WHERE v.name = u.name AND p.name = u.name AND u.city < 20",
		"visits a, visits b WHERE a.name = b.name AND a.day = 0 AND b.day = 1 AND a.city > 0",
	} {
		f.run("SET minihive.stats.sampling=false")
		byFormula := f.top(from)
		f.run("SET minihive.stats.sampling=true")
		sampled := f.top(from)
		if qError(sampled) > 1.5 || qError(byFormula) < 2 {
			t.Errorf("%s: %d rows, but %.0f by samples and %.0f by formulas", from, sampled.Actual.Rows.Load(), sampled.Est.Rows, byFormula.Est.Rows)
		}
	}
}

func TestTheSampleFollowsTheFiles(t *testing.T) {
	f := newSkewedFixture(t)
	const gold = "visits v, users u WHERE v.name = u.name AND u.tier = 'gold'"
	for _, change := range []string{
		"INSERT INTO visits PARTITION (day=9) SELECT 'user number 77', 27 FROM " + numbers(90_000),
		"ALTER TABLE visits DROP PARTITION (day=9)",
		"INSERT OVERWRITE TABLE users SELECT name, if(tier = 'gold', 'basic', 'gold'), city, country FROM users",
	} {
		f.run("%s", change)
		if join := f.top(gold); qError(join) > 1.2 {
			t.Errorf("after %s: %d rows, but %.0f were expected", change, join.Actual.Rows.Load(), join.Est.Rows)
		}
	}
}

func TestNoCopyOfADeletedRowIsKept(t *testing.T) {
	f := newSkewedFixture(t)
	f.top("visits v, users u WHERE v.name = u.name AND u.tier = 'gold'")
	copies := func() (files int) {
		records, _ := filepath.Glob(filepath.Join(f.warehouse, ".minihive", "stats", "*", "*", "*"))
		for _, record := range records {
			if data, _ := os.ReadFile(record); strings.Contains(string(data), "goldgold") {
				files++
			}
		}
		return files
	}
	before := copies()
	f.run("TRUNCATE TABLE users")
	if after := copies(); before == 0 || after > 0 {
		t.Errorf("%d files had rows of users, and %d still have", before, after)
	}
}

func TestARecurringStatementReadsNoSample(t *testing.T) {
	f := newSkewedFixture(t)
	const join = "visits v, posts p, users u WHERE v.name = u.name AND p.name = u.name AND u.tier = 'basic'"
	first := f.top(join)
	records, _ := filepath.Glob(filepath.Join(f.warehouse, ".minihive", "stats", "*", "*", "[sl][ao]*"))
	if len(records) != 6 {
		t.Fatalf("the samples and lookups are %v", records)
	}
	for _, record := range records { // damages the columns, and leaves the header
		data, _ := os.ReadFile(record)
		clear(data[min(len(data), 1000):])
		if err := os.WriteFile(record, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if again := f.top(join); again.Est.Rows != first.Est.Rows {
		t.Errorf("%.0f rows were expected at first, and then %.0f", first.Est.Rows, again.Est.Rows)
	}
	if other := f.top("visits v, posts p WHERE v.name = p.name AND p.topic < 5"); qError(other) < 10 {
		t.Errorf("damaged samples gave %.0f rows, which the formulas cannot have", other.Est.Rows)
	}
}

func TestSamplesShowColumnsThatGoTogether(t *testing.T) {
	f := newFixture(t, storage.Options{})
	f.run("SET minihive.runtime.filters=false")
	f.run("CREATE TABLE calendar STORED AS PARQUET AS SELECT i AS day, i DIV 7 AS week, i DIV 365 AS year FROM %s", numbers(30_000))
	f.run(`CREATE TABLE items STORED AS PARQUET AS
		SELECT i DIV 10 AS receipt, pmod(hash(md5(cast(i DIV 10 AS STRING))), 700) + 20000 AS day FROM %s`, numbers(100_000))
	for _, from := range []string{
		"(SELECT DISTINCT receipt, day FROM items) r, calendar c WHERE r.day = c.day",
		"(SELECT DISTINCT receipt FROM items i, calendar c WHERE i.day = c.day AND c.week % 10 = 0) r, calendar d WHERE r.receipt = d.day",
		"(SELECT DISTINCT receipt FROM items WHERE day < 20035) r, calendar d WHERE r.receipt = d.day",
		"(SELECT DISTINCT week FROM items i, calendar c WHERE i.day = c.day) w, calendar d WHERE w.week = d.week",
	} {
		if join := f.top(from); qError(join) > 1.5 {
			t.Errorf("%s: %d rows, but %.0f were expected", from, join.Actual.Rows.Load(), join.Est.Rows)
		}
	}
}

func TestADearQuerySamplesPages(t *testing.T) {
	f := newFixture(t, storage.Options{})
	f.run("SET hive.stats.autogather=false")
	f.run("CREATE TABLE t (i INT, a INT, b INT) PARTITIONED BY (p INT) STORED AS PARQUET")
	f.run("INSERT INTO t PARTITION (p) SELECT i, i %% 20, i %% 20, i DIV 1000 FROM %s", numbers(64_000))
	filterOf := func(query string) ir.Estimate {
		_, plan := f.run("EXPLAIN %s", query)
		for op := range plan.Graph.BottomUp() {
			if op.Kind() == ir.FIL && op.Inputs[0].Desc.(*ir.TableScan).Alias == "x" {
				return op.Est
			}
		}
		t.Fatalf("%s has no filter of x", query)
		return ir.Estimate{}
	}
	const dear = "SELECT 1 FROM t x, t y, t z WHERE x.a = y.a AND y.b = z.b AND "
	if got := filterOf(dear + "x.a = x.b"); got.Rows < 60_000 {
		t.Errorf("all rows pass, but %.0f were expected, by %s", got.Rows, got.Basis)
	}
	if got := filterOf(dear + "x.i BETWEEN 1000 AND 1999"); got.Rows < 900 || got.Rows > 1100 {
		t.Errorf("1000 rows of a sorted column pass, but %.0f were expected, by %s", got.Rows, got.Basis)
	}
	if got := filterOf("SELECT 1 FROM t x, t y WHERE x.i = y.i AND x.a = x.b"); strings.Contains(got.Basis, "sample") {
		t.Error("a cheap query took a sample")
	}
}

func TestActualRowsServeTheNextRun(t *testing.T) {
	f := newFixture(t, storage.Options{})
	f.run("CREATE TABLE t STORED AS PARQUET AS SELECT i, i %% 10 AS a, cast(sqrt(i) AS INT) AS b FROM %s", numbers(1000))
	f.run("SET minihive.stats.sampling=false")
	f.run("SET hive.query.reexecution.stats.persist.scope=metastore")
	const where = " WHERE x.b = y.a AND y.b = z.b AND x.i * x.i < 900 AND z.a = z.b"
	estimates := func(tables string) (join *ir.Op) {
		_, plan := f.run("EXPLAIN SELECT 1 FROM %s", tables+where)
		for op := range plan.Graph.BottomUp() {
			if op.Kind() == ir.JOIN {
				join = op
			}
		}
		return join
	}

	f.run("SELECT 1 FROM t x, t y, t z%s LIMIT 1", where)
	if join := estimates("t x, t y, t z"); join.Est.Basis == "runTimeNumRows" {
		t.Errorf("a run that a limit cut short left %.0f rows", join.Est.Rows)
	}
	rows, _ := f.run("SELECT 1 FROM t x, t y, t z%s", where)
	for _, tables := range []string{"t x, t y, t z", "t z, t x, t y"} {
		if join := estimates(tables); join.Est.Rows != float64(len(rows)) || join.Est.Basis != "runTimeNumRows" {
			t.Errorf("%s: %d rows, but %.0f by %s", tables, len(rows), join.Est.Rows, join.Est.Basis)
		}
	}
	f.run("INSERT INTO t SELECT i, 0, 0 FROM %s", numbers(5000))
	if join := estimates("t x, t y, t z"); strings.Contains(join.Est.Basis, "runTime") {
		t.Error("the counts outlived the growth of the table")
	}
}

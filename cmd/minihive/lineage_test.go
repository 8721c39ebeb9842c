package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/cmd/minihive/internal/lineage"
)

func lineageOf(t *testing.T, args ...string) (found lineage.Lineage) {
	t.Helper()
	got := run("", append([]string{"lineage", "--format", "json"}, args...)...)
	if err := json.Unmarshal([]byte(got.stdout), &found); err != nil {
		t.Fatalf("got %v, %v", got, err)
	}
	return found
}

func TestLineage(t *testing.T) {
	inFolder(t, "a.sql", "INSERT INTO dw.top SELECT max(total) FROM dw.report;\nINSERT INTO dw.top SELECT x FROM `<b>`",
		"b.sql", `CREATE TEMPORARY TABLE paid AS SELECT price * qty AS amount, item FROM ods.big WHERE dt = '${dt}';

INSERT OVERWRITE TABLE dw.report PARTITION (dt = '${dt}') SELECT sum(amount) FROM paid GROUP BY item`,
		"c.sql", `CREATE TABLE ods.orders (item STRING, price INT, qty INT, who STRUCT<age: INT>) PARTITIONED BY (dt STRING);
CREATE VIEW ods.big AS SELECT * FROM ods.orders WHERE who.age > 17;
CREATE TABLE dw.report (total INT) PARTITIONED BY (dt STRING); CREATE TABLE dw.top (best INT)`,
		"d.sql", "LOAD DATA INPATH '/x' INTO TABLE ods.orders PARTITION (dt = '1')")
	found := lineageOf(t, ".")
	var order, columns []string
	for _, script := range found.Scripts {
		order = append(order, script.File)
	}
	for _, c := range found.Columns {
		columns = append(columns, fmt.Sprint(c.Target, c.Sources, c.Conditions, c.Place))
	}
	const want = "dw.report.total[ods.orders.price ods.orders.qty] [ods.orders.dt ods.orders.item ods.orders.who] b.sql:3"
	got := fmt.Sprint(order, found.Uncreated, found.Unresolved)
	if !slices.Contains(columns, want) || got != "[c.sql d.sql b.sql a.sql] [default.<b>] [a.sql:2]" {
		t.Errorf("got %s and %q", got, columns)
	}
	for column, want := range map[string]string{
		"orders.qty":    "&{ods.orders.qty [] [] [dw.report.total dw.top.best ods.big.qty] []}",
		"ods.orders.dt": "&{ods.orders.dt [] [] [ods.big.dt] [dw.report.dt dw.report.total dw.top.best]}",
		"DW.top.best": "&{dw.top.best [dw.report.total ods.orders.price ods.orders.qty] " +
			"[ods.orders.dt ods.orders.item ods.orders.who] [] []}",
	} {
		if got := fmt.Sprint(lineageOf(t, ".", "--column", column).Focus); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if page := run("", "lineage", ".", "--format", "html").stdout; strings.Contains(page, "<b>") || !strings.Contains(page, "&lt;b&gt;") {
		t.Errorf("got %s", page)
	}
	if dot := run("", "lineage", ".", "--format", "dot").stdout; !strings.Contains(dot, `"ods.big" -> "dw.report";`) {
		t.Errorf("got %s", dot)
	}
}

func TestLineageFindsCycles(t *testing.T) {
	inFolder(t, "a.sql", "INSERT INTO x SELECT * FROM y", "b.sql", "INSERT INTO y SELECT * FROM x",
		"c.sql", "CREATE TABLE x (i INT); CREATE TABLE y (i INT); CREATE VIEW v AS SELECT * FROM x")
	if found := lineageOf(t, "."); fmt.Sprint(found.Cycles) != "[[a.sql b.sql]]" || found.Scripts[0].File != "c.sql" {
		t.Errorf("got %v", found)
	}
}

// randomQuery returns a query over t1 and t2 that has, as they do, the columns a to d.
func randomQuery(random *rand.Rand, depth int) string {
	column := func() string { return string(rune('a' + random.IntN(4))) }
	if depth == 0 {
		return fmt.Sprintf("SELECT * FROM t%d", 1+random.IntN(2))
	}
	shapes := []string{
		"SELECT # + # a, # b, if(# > 1, #, 0) c, 1 d FROM (@) x WHERE # < 3",
		"SELECT x.# a, y.# b, x.# c, y.# d FROM (@) x LEFT JOIN (@) y ON x.# = y.#",
		"SELECT a, sum(#) b, max(#) c, count(*) d FROM (@) x GROUP BY a HAVING min(#) < 3",
		"SELECT # a, # b, rank() OVER (PARTITION BY # ORDER BY #) c, sum(#) OVER (PARTITION BY #) d FROM (@) x",
		"SELECT # a, # b, # c, # d FROM (@) x UNION ALL SELECT # a, # b, # c, # d FROM (@) y",
		"SELECT * FROM (@) x WHERE # IN (SELECT # FROM (@) y)",
		"SELECT DISTINCT # a, # b, 0 c, 0 d FROM (@) x",
		"SELECT e a, # b, # c, # d FROM (@) x LATERAL VIEW explode(array(#, #)) l AS e",
	}
	var query strings.Builder
	for _, r := range shapes[random.IntN(len(shapes))] {
		switch r {
		case '#':
			query.WriteString(column())
		case '@':
			query.WriteString(randomQuery(random, depth-1))
		default:
			query.WriteRune(r)
		}
	}
	return query.String()
}

func TestColumnsOutsideTheLineageDoNotMatter(t *testing.T) {
	const ddl = "CREATE TABLE t1 (a INT, b INT, c INT, d INT); CREATE TABLE t2 LIKE t1;"
	inFolder(t)
	changedSome := 0
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 0))
		query := randomQuery(random, 1+random.IntN(2))
		writeFile(t, "s.sql", ddl+"CREATE TEMPORARY TABLE step AS "+query+"; CREATE TABLE result AS SELECT * FROM step")
		columns := lineageOf(t, "s.sql").Columns
		target := columns[4+random.IntN(4)]
		named := slices.Concat(target.Sources, target.Conditions)
		rowsWith := func(others *rand.Rand) string {
			same := rand.New(rand.NewPCG(seed, 1))
			var tables []string
			for _, table := range []string{"t1", "t2"} {
				tables = append(tables, table+" AS "+randomValues(func(column string) *rand.Rand {
					if slices.Contains(named, "default."+table+"."+column) {
						return same
					}
					return others
				}))
			}
			name := strings.TrimPrefix(target.Target, "default.result.")
			got := run("", "-e", fmt.Sprintf("WITH %s SELECT %s FROM (%s) q ORDER BY 1", strings.Join(tables, ", "), name, query))
			if got.status != 0 {
				t.Fatalf("%s: got %v", query, got)
			}
			return got.stdout
		}
		if before, after := rowsWith(rand.New(rand.NewPCG(seed, 2))), rowsWith(rand.New(rand.NewPCG(seed, 3))); before != after {
			t.Errorf("%s of %s depends on more than %v", target.Target, query, named)
		}
		changedSome += min(1, 8-len(slices.Compact(slices.Sorted(slices.Values(named)))))
	}
	if changedSome < 50 {
		t.Errorf("only %d cases had a column to change", changedSome)
	}
}

// randomValues returns a query of rows with the columns a to d, each drawn from its own source.
func randomValues(sourceOf func(column string) *rand.Rand) string {
	var rows []string
	for range 8 {
		var cells []string
		for _, column := range []string{"a", "b", "c", "d"} {
			cells = append(cells, fmt.Sprint(sourceOf(column).IntN(4)))
		}
		rows = append(rows, "("+strings.Join(cells, ", ")+")")
	}
	return "(SELECT * FROM (VALUES " + strings.Join(rows, ", ") + ") v (a, b, c, d))"
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCompare(t *testing.T) {
	inFolder(t)
	run("CREATE TABLE t (id INT, x DOUBLE) STORED AS PARQUET; INSERT INTO t VALUES (1, 0.1), (2, 0.2), (3, 0.3)").expect(t, outcome{})
	got := run("SET hivevar:n=1; INSERT OVERWRITE TABLE t SELECT a.id, b.x FROM t a JOIN t b ON a.id = b.id WHERE a.id = ${n}",
		"compare", "--format", "json")
	var runs []struct {
		PPD, CBO   string
		Rows       int
		BytesRead  int  `json:"bytes_read"`
		RowsJoined int  `json:"rows_joined"`
		SameRows   bool `json:"same_rows"`
	}
	err := json.Unmarshal([]byte(got.stdout), &runs)
	if err != nil || len(runs) != 4 || got.status != 0 {
		t.Fatalf("%v: %v", err, got)
	}
	for i, r := range runs {
		if r.Rows != 1 || r.BytesRead == 0 || !r.SameRows || r.RowsJoined != []int{3, 1, 1, 1}[i] {
			t.Errorf("unexpected run %+v", r)
		}
	}

	got = run("DROP TABLE t; FROM t INSERT INTO u SELECT id INSERT INTO v SELECT sum(x); CREATE TABLE w AS SELECT 1", "compare")
	comparisons := strings.Count(got.stdout, "All four settings give the same rows")
	if comparisons != 3 || !strings.Contains(got.stderr, "skips this statement") {
		t.Errorf("want three comparisons and a warning: %v", got)
	}
	run("SHOW TABLES; SELECT count(*) FROM t").expect(t, outcome{stdout: "t\n3\n"})

	got = run("SELECT id, rand() FROM t", "compare")
	if got.status != 1 || !strings.Contains(got.stderr, "the rows differ") {
		t.Errorf("rand() passed for the same rows: %v", got)
	}
	run("SET a=b", "compare").expect(t, outcome{stderr: "no query to compare", status: 1})
}

// numbers is a table of the numbers 0 to 19,999 in order, in row groups of its four files.
const numbers = `CREATE TABLE numbers (n INT, digit INT, word STRING) STORED AS PARQUET;
	CREATE VIEW source AS SELECT n, n % 10 digit, md5(cast(n AS STRING)) word
		FROM (SELECT posexplode(split(space(19999), ' ')) AS (n, blank)) t;
	INSERT INTO numbers SELECT * FROM source WHERE n < 5000;
	INSERT INTO numbers SELECT * FROM source WHERE n BETWEEN 5000 AND 9999;
	INSERT INTO numbers SELECT * FROM source WHERE n BETWEEN 10000 AND 14999;
	INSERT INTO numbers SELECT * FROM source WHERE n >= 15000;`

func TestCompareRanksTheRulesThatFired(t *testing.T) {
	inFolder(t)
	run(numbers).expect(t, outcome{})
	got := run("SELECT a.word FROM numbers a JOIN numbers b ON a.n = b.n WHERE b.word = md5('7')", "compare", "--rules", "--format", "json")
	var trials []struct {
		Rule       string
		BytesSaved int  `json:"bytes_saved"`
		RowsSaved  int  `json:"rows_saved"`
		SameRows   bool `json:"same_rows"`
	}
	if err := json.Unmarshal([]byte(got.stdout), &trials); err != nil || got.status != 0 {
		t.Fatalf("%v: %v", err, got)
	}
	runtimeFiltersSaved := false
	for _, trial := range trials {
		if !trial.SameRows || trial.Rule == "PartitionPruner" || trial.Rule == "LimitPushdownOptimizer" {
			t.Errorf("unexpected trial %+v", trial)
		}
		if trial.Rule == "SyntheticJoinPredicate" {
			runtimeFiltersSaved = trial.BytesSaved > 0 && trial.RowsSaved >= 15000
		}
	}
	if !runtimeFiltersSaved || trials[0].BytesSaved == 0 {
		t.Errorf("runtime filters skip three of the four files, but got %+v", trials)
	}
}

func TestCompareDrawsEachDistinctPlan(t *testing.T) {
	inFolder(t)
	run(numbers).expect(t, outcome{})
	got := run("SELECT 1; SELECT count(*) FROM numbers a JOIN numbers b ON a.n = b.n WHERE b.word = '<b>'", "compare", "--format", "html")
	simple, join, _ := strings.Cut(strings.SplitN(got.stdout, "<h2>", 2)[1], "<h2>")
	if strings.Count(simple, "<svg") != 1 || strings.Count(join, "<svg") != 4 || got.status != 0 {
		t.Errorf("want one plan and then four: %v", got)
	}
	if strings.Contains(got.stdout, "<b>") || !strings.HasSuffix(got.stdout, "</html>\n") {
		t.Errorf("the page is not whole, or holds the query's markup: %v", got)
	}
	run("SELECT 1", "--format", "html").expect(t, outcome{stderr: "there is no format html", status: exitUsage})
}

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

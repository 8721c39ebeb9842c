package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minihive/minihive/cmd/minihive/internal/check"
)

func TestCheck(t *testing.T) {
	inFolder(t,
		// These two come first by name, but need the tables of the later ones.
		"etl/a_mistakes.hql", `USE shop;
SELEC 1;
SELECT nme FROM orders;
SELECT items + 1 FROM orders;
INSERT INTO totals SELECT id, 1, 2 FROM orders;
SELECT 1 FROM orders o LEFT JOIN totals t ON o.id = t.id WHERE t.total > 0;
SELECT * FROM scratch;`,
		"etl/b_right.sql", `ADD JAR hdfs:///x.jar; dfs -ls /;
CREATE TEMPORARY TABLE shop.scratch AS SELECT TRANSFORM (id) USING 'touch ran' AS (id) FROM shop.orders;
CREATE TABLE work (a INT); LOAD DATA INPATH '/not/here' INTO TABLE work;
ALTER TABLE shop.orders DROP PARTITION (dt = '2024-01-01');
SELECT s.id, o.note FROM shop.scratch s, shop.orders o;`,
		"etl/ddl/1.sql", `CREATE DATABASE shop;
CREATE EXTERNAL TABLE shop.orders (id INT, name STRING, items ARRAY<INT>) PARTITIONED BY (dt STRING)
STORED AS ORC LOCATION 'hdfs://nn/orders';
CREATE TABLE shop.totals STORED AS ORC AS SELECT id, count(*) AS total FROM shop.orders GROUP BY id;
CREATE TABLE work (b STRING); SELECT b FROM work;`,
		"etl/ddl/2.sql", "ALTER TABLE shop.orders ADD COLUMNS (note STRING)",
		"etl/notes.txt", "not SQL")
	got := run("", "check", "etl")
	lines := strings.Split(strings.TrimSpace(filepath.ToSlash(got.stdout)), "\n")
	wants := []string{"2:1: syntax error", "3:8: there is no column nme", "4:14: ", "5:", "6:72: warning: this WHERE", "7:15: "}
	if got.status != 1 || len(lines) != len(wants) || got.stderr != "4 scripts: 5 errors, 1 warning\n" {
		t.Fatalf("got %v", got)
	}
	for i, want := range wants {
		if !strings.HasPrefix(lines[i], "etl/a_mistakes.hql:"+want) {
			t.Errorf("got %s, want %s", lines[i], want)
		}
	}
	var findings []check.Finding
	err := json.Unmarshal([]byte(run("", "check", "etl", "--format", "json").stdout), &findings)
	if err != nil || len(findings) != len(wants) {
		t.Errorf("got %v, %v", findings, err)
	}
	if entries, _ := os.ReadDir("."); len(entries) != 1 {
		t.Errorf("check wrote files: %v", entries)
	}
}

func TestCheckStandsInForVariables(t *testing.T) {
	inFolder(t, "s.sql", "CREATE TABLE t_${env} (d DATE);\nSELECT d FROM t_${env} WHERE d = DATE '${day}' LIMIT ${n}")
	if got := run("", "check", "s.sql"); got.status != 0 || got.stderr != "1 script: 0 errors, 4 warnings\n" {
		t.Errorf("got %v", got)
	}
	if got := run("", "check", "--strict", "s.sql"); got.status != 1 {
		t.Errorf("got %v", got)
	}
	run("", "check", "gone").expect(t, outcome{stderr: "FAILED: gone: ", status: 1})
}

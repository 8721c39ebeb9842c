package main

import (
	"encoding/json"
	"fmt"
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

// checkFiles checks scripts that "|" separates, and returns the lines of its errors.
func checkFiles(t *testing.T, scripts string, args ...string) (errors []string) {
	t.Helper()
	var files []string
	for i, text := range strings.Split(scripts, " | ") {
		files = append(files, fmt.Sprintf("%d.sql", i+1), text)
	}
	inFolder(t, files...)
	got := run("", append([]string{"check", "."}, args...)...)
	for line := range strings.Lines(got.stdout) {
		if !strings.Contains(line, ": warning: ") {
			errors = append(errors, strings.TrimSpace(line))
		}
	}
	if (got.status == 0) != (len(errors) == 0) {
		t.Errorf("got %v", got)
	}
	return errors
}

func TestCheckMakesNoFalseErrors(t *testing.T) {
	for _, scripts := range []string{
		"CREATE TABLE sales.t (i INT); USE other",
		"CREATE DATABASE d | CREATE DATABASE d",
		"CREATE DATABASE ${db}; USE ${db}; CREATE TABLE t (i INT) | SELECT i FROM t",
		"SELECT i FROM ${db}.t | CREATE TABLE d.t (i INT)",
		"SET hivevar:s=; SET hivevar:s=_b; CREATE TABLE t${s} (i INT) | SELECT t.i FROM t, t_b",
		"SELECT i FROM t_prod | CREATE TABLE t_${env} (i INT)",
		"SELECT i FROM t | CREATE TABLE ${name} (i INT)",
		"SELECT i FROM ${source}",
		"CREATE TABLE a AS SELECT i FROM ${source} | CREATE TABLE b AS SELECT i FROM a | SELECT i FROM b",
		"CREATE TABLE d.t (i INT) | SELECT i FROM d${suffix}.t",
		"CREATE TABLE t (i INT) STORED AS ${format}; SELECT i FROM t WHERE i > 0 ${more}",
		"CREATE TABLE t (i INT); SELECT x.j FROM t ${joins}; SELECT c_${n} FROM t; SELECT 1 FROM t WHERE i IN ${list}",
		"CREATE TABLE t (${columns}) | SELECT i FROM t",
		"CREATE TABLE t (d DATE) PARTITIONED BY (h INT); INSERT INTO t PARTITION (h = '${h}') SELECT d FROM t WHERE d > ${day}",
		"SET hivevar:dt=${dt}; SET hivevar:table=${db}.t; SET hive.cbo.enable=${cbo}; SELECT '${dt}' FROM ${table}; SOURCE ${dir}/x.sql",
		"SELECT i FROM t; CREATE TABLE d.t (j INT) | CREATE TABLE t (i INT)",
		"CREATE TABLE t (i INT) | DROP TABLE t | SELECT i FROM t",
		"CREATE TABLE t (i INT) | CREATE TABLE t (j INT) | SELECT i FROM t | SELECT j FROM t",
		"CREATE TABLE a (i INT); SELECT j FROM b; CREATE TABLE c (k INT) | SELECT k FROM c; CREATE TABLE b AS SELECT i AS j FROM a",
		"SELECT i, x, y FROM t | ALTER TABLE t ADD COLUMNS (x INT) | ALTER TABLE t ADD COLUMNS (y INT) | CREATE TABLE t (i INT)",
		"SELECT i FROM v | CREATE VIEW v AS SELECT i FROM t | CREATE TABLE d.t (i INT)",
		"SET hive.default.fileformat=RCFile; CREATE EXTERNAL TABLE t (i INT); ALTER TABLE t SET SERDE 'a.B'",
		"CREATE TABLE t STORED AS AVRO TBLPROPERTIES ('avro.schema.url' = '/t.avsc') | SELECT i FROM t; SELECT * FROM parquet.`/not/here`",
		"CREATE TABLE t (i INT) PARTITIONED BY (dt STRING); ALTER TABLE t PARTITION (dt = '1') SET LOCATION '/x'",
		"UPDATE t SET i = 1; DELETE FROM t | CREATE TABLE t (i INT) STORED AS ORC TBLPROPERTIES ('transactional' = 'true')",
		"SELECT d.f(1), g(2) | CREATE FUNCTION d.f AS 'a.B'; CREATE MACRO e.g(x) x",
		"CREATE TEMPORARY TABLE t (i INT); SOURCE 2.sql | SELECT i FROM t",
		`CREATE TABLE t (i INT); SELECT f(i) + 1, f(i).a, f(i)[0] FROM t; SELECT f(i) FROM t GROUP BY 1 + i;
		 SELECT a, b FROM t LATERAL VIEW f(i) x AS a, b; SELECT a FROM t LATERAL VIEW explode(f(i)) x AS a;
		 CREATE TABLE u AS SELECT f(i) AS s FROM t; SELECT s.a FROM u | CREATE FUNCTION f AS 'a.B'`,
	} {
		if errors := checkFiles(t, scripts); len(errors) > 0 {
			t.Errorf("%s: got %q", scripts, errors)
		}
	}
}

func TestCheckFindsRealErrors(t *testing.T) {
	const ddl = "CREATE TABLE things (i INT) PARTITIONED BY (dt STRING); CREATE FUNCTION f AS 'a.B'; CREATE TABLE a.u (i INT) | "
	for script, want := range map[string]string{
		"ALTER TABLE nope ADD PARTITION (dt='1')":                    "1:13: table default.nope does not exist",
		"MSCK REPAIR TABLE thing":                                    "1:19: table default.thing does not exist; did you mean things?",
		"LOAD DATA INPATH '/x' INTO TABLE nope":                      "1:34: table default.nope does not exist",
		"ALTER TABLE things ADD PARTITION (day='1')":                 "1:35: day is not a partition key",
		"LOAD DATA INPATH '/x' INTO TABLE things PARTITION (d='1')":  "1:52: d is not a partition key",
		"SELECT f(i), nme FROM things":                               "1:14: there is no column nme",
		"SELECT f(nme) FROM things":                                  "1:10: there is no column nme",
		"SELECT nme FROM ${db}.things WHERE dt = '${dt}' LIMIT ${n}": "1:8: there is no column nme",
		"SELECT 1 FROM nope WHERE dt = '${dt}'":                      "1:15: table default.nope does not exist",
		"SELECT i FROM b.u":                                          "1:15: table b.u does not exist; did you mean a.u?",
		"DROP TABLE things;\nSELECT i FROM things":                   "2:15: table default.things does not exist",
		"SET hivevar:c=i,\ni,\ni;\nSELECT ${c}, nme FROM things":     "4:14: there is no column nme",
		"CREATE TABLE x (at DATETIME)":                               "1:20: unknown type DATETIME; use timestamp",
		"CREATE TABLE x (i INT(11))":                                 "1:19: type int takes no length; write just int",
		"-- hive -d from=things\nSELECT i FROM ${from}; SELEC":       "2:24: syntax error",
	} {
		if errors := checkFiles(t, ddl+script); len(errors) != 1 || !strings.HasPrefix(errors[0], "2.sql:"+want) {
			t.Errorf("%s: got %q, want %s", script, errors, want)
		}
	}
}

func TestCheckReadsShellScripts(t *testing.T) {
	inFolder(t, "ddl.sql", "CREATE DATABASE dw; CREATE TABLE dw.t (i INT, s STRING)", "other.sh", "touch ran", "load.sh", `#!/bin/bash
APP=dw
hive=/opt/hive/bin/hive
day=$(touch ran)
sql="
SELECT \"$day\", i,
  nme FROM ${APP}.t;
"
$hive -e "$sql"
n=$(beeline -u jdbc:hive2://host:10000/dw --hivevar c=i -e 'SELECT ${c}, x FROM t')
hive --database $APP <<END
SELECT y FROM t;
END
echo hive -e "not SQL"
`)
	got := run("", "check", ".")
	for _, want := range []string{"load.sh:7:3: there is no column nme", "load.sh:10:74: there is no column x", "load.sh:12:8: there is no column y"} {
		if !strings.Contains(got.stdout, want) {
			t.Errorf("got %s, want %s", got.stdout, want)
		}
	}
	if _, err := os.Stat("ran"); err == nil || got.stderr != "3 scripts: 3 errors, 1 warning\n" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestCheckTakesTablesFromAWarehouse(t *testing.T) {
	inFolder(t, "s.sql", "CREATE TABLE d.t (i INT); DROP TABLE d.u", "q.sql", "SELECT d.twice(j) FROM d.v")
	run("", "--warehouse", "w", "-e", "CREATE DATABASE d; CREATE TABLE d.t (i INT); CREATE TABLE d.u (j INT); CREATE VIEW d.v AS SELECT j FROM d.u",
		"-e", "CREATE MACRO d.twice(x) x * 2")
	run("", "check", "--warehouse", "w", "s.sql", "q.sql").expect(t, outcome{stderr: "0 errors, 0 warnings"})
	run("", "--warehouse", "w", "-e", "SHOW TABLES IN d").expect(t, outcome{stdout: "t\nu\nv\n"})
	if got := run("", "check", "q.sql", "--format", "sarif"); got.status != 1 || !strings.Contains(got.stdout, `"startColumn": 24`) {
		t.Errorf("got %v", got)
	}
}

func TestCheckReadsTheProjectFile(t *testing.T) {
	inFolder(t, "ddl/t.sql", "CREATE DATABASE IF NOT EXISTS dw; CREATE TABLE dw.t${suffix} (i INT)",
		"etl/q.sql", "SELECT t.${hiveconf:c} FROM t, t_old",
		"minihive.toml", "[variables]\nsuffix = ['', '_old']\n[folders.etl]\ndatabase = 'dw'\nvariables.c = 'i'")
	run("", "check", "--strict", ".").expect(t, outcome{stderr: "0 errors, 0 warnings"})
	inFolder(t, "q.sql", "SELECT 1", "minihive.toml", "databse = 'dw'")
	run("", "check", ".").expect(t, outcome{stderr: "there is no key databse", status: 1})
}

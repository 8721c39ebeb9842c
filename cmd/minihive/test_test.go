package main

import (
	"encoding/xml"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// filesHere returns the contents of every file in the working folder, and "" for each folder.
func filesHere(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		var text []byte
		if err == nil && !entry.IsDir() {
			text, err = os.ReadFile(path)
		}
		files[path] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func expectSameFiles(t *testing.T, before map[string]string) {
	t.Helper()
	if after := filesHere(t); !maps.Equal(before, after) {
		t.Errorf("the files were %q, and are %q", before, after)
	}
}

func TestTestPasses(t *testing.T) {
	inFolder(t, "etl/rows.txt", "7\n", "etl/job.sql", "CREATE TEMPORARY FUNCTION f AS 'a.B'; SELECT f(i) FROM t",
		"etl/a_test.sql", "\uFEFF"+strings.ReplaceAll(`CREATE TABLE t (i INT, s STRING) STORED AS RCFILE;
INSERT INTO t (i) VALUES (1), (2);
SELECT *, '' FROM t;
-- expect:
-- 2   | NULL |
-- 1 | NULL | 
CREATE TEMPORARY MACRO f(x INT) x * 10;
SOURCE job.sql; -- expect:
-- 10
-- 20

-- An ordinary comment.
SELECT current_date(), 0.1D + 0.2D, 'a | b\n';
-- expect:
-- 2024-01-01 | 0.30000000000000004 | a | b\n
SELECT 0.1D + 0.2D;
-- expect:
-- 0.3
SELECT nme FROM t;
-- expect error: no column nme
CREATE TABLE u (i INT); LOAD DATA LOCAL INPATH 'rows.txt' INTO TABLE u;
SELECT i FROM u;
-- expect:
-- 7
SELECT i FROM u WHERE i = 0
-- expect:`, "\n", "\r\n"))
	run("", "test", "etl", "-S").expect(t, outcome{stdout: "1 test: 1 passed, 0 failed\n"})
}

func TestTestFails(t *testing.T) {
	for script, want := range map[string]string{
		"SELECT explode(array(1, 1, 2));\n-- expect:\n-- 1\n-- 2\n-- 3":        "1:1: the rows differ\n    missing: 3\n    extra:   1\n",
		"SELECT explode(array(1, 2)) AS i ORDER BY i;\n-- expect:\n-- 2\n-- 1": "1:1: the order differs: row 1 is 1, not 2",
		"SELECT ' a';\n-- expect:\n-- a":                                       "the rows differ",
		"SELECT 1;\n-- expect error: x":                                        "the statement succeeded",
		"SELECT x;\n-- expect error: syntax":                                   "but got: there is no column x",
		"SET a=1;\n-- expect:":                                                 "this is no query",
		"SELECT 1\n-- expect:\n-- 2\nSELECT 2;":                                "2:1: this block follows no statement",
		"SELECT 1;\n-- expect: 2":                                              "on a line of its own",
		"QUIT;\nSELECT 1;\n-- expect:\n-- 2":                                   "the session ends here",
		"SOURCE job.sql":                                                       "job.sql:4:14: there is no column nme",
	} {
		inFolder(t, "a_test.hql", script, "job.sql", "SET hivevar:c=1,\n2;\n\nSELECT ${c}, nme")
		if got := run("", "test", "."); got.status != 1 || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %v, want %s", script, got, want)
		}
	}
	inFolder(t, "job.sql", "")
	run("", "test", ".").expect(t, outcome{stderr: "the folder has no tests", status: 1})
}

func TestTestUpdatesAndReports(t *testing.T) {
	inFolder(t, "a_test.sql", "SELECT explode(array('<b>', 'a'));\n-- expect:\n-- old\n\nSELECT 3;\n-- expect:")
	run("", "test", ".", "--junit", "report.xml")
	var report struct {
		Failure string `xml:"testcase>failure"`
	}
	if err := xml.Unmarshal([]byte(filesHere(t)["report.xml"]), &report); err != nil || !strings.Contains(report.Failure, "extra:   <b>") {
		t.Errorf("got %v, %v", report, err)
	}
	run("", "test", ".", "--update").expect(t, outcome{stdout: "updated a_test.sql\n1 test: 1 passed, 0 failed\n"})
	if got := filesHere(t)["a_test.sql"]; got != "SELECT explode(array('<b>', 'a'));\n-- expect:\n-- <b>\n-- a\n\nSELECT 3;\n-- expect:\n-- 3\n" {
		t.Errorf("got %s", got)
	}
}

// destructive changes the files in data, more and out in every way that a script can.
const destructive = `CREATE EXTERNAL TABLE IF NOT EXISTS e (i INT) LOCATION 'data';
INSERT OVERWRITE TABLE e VALUES (5);
LOAD DATA INPATH 'more/b.txt' INTO TABLE e;
INSERT OVERWRITE DIRECTORY 'out' SELECT i FROM e;
CREATE TABLE IF NOT EXISTS m (i INT) PARTITIONED BY (p INT);
INSERT INTO m PARTITION (p = 2) SELECT i FROM e;
ALTER TABLE m RENAME TO n;
dfs -rm -r more;
ALTER TABLE e SET TBLPROPERTIES ('EXTERNAL' = 'FALSE');
DROP TABLE e;
CREATE MACRO same(x) x;
SELECT same(sum(i)) FROM n;
`

func TestTestChangesNoRealFile(t *testing.T) {
	inFolder(t, "data/a.txt", "1\n", "more/b.txt", "2\n", "out/kept.txt", "3\n", "job.sql", destructive, "a_test.sql", `
CREATE EXTERNAL TABLE remote (i INT) LOCATION 'hdfs://nn/../../x'; INSERT INTO remote VALUES (1);
CREATE EXTERNAL TABLE e (i INT) LOCATION 'data'; SELECT * FROM e;
-- expect:
SOURCE job.sql;
-- expect:
-- 7`)
	before := filesHere(t)
	run("", "test", "-S", ".").expect(t, outcome{stdout: "1 test: 1 passed, 0 failed\n"})
	expectSameFiles(t, before)
}

func TestFanOuts(t *testing.T) {
	const tables = `CREATE TABLE o (id INT, c INT, amount INT); INSERT INTO o VALUES (1, 7, 10), (2, 7, 20), (3, 8, 5), (4, NULL, 1);
CREATE TABLE c (id INT, tag STRING, live BOOLEAN); INSERT INTO c VALUES (7, 'a', true), (7, 'b', false), (8, 'a', true);`
	inFolder(t, "a_test.sql", tables+"\nCREATE TABLE x AS SELECT sum(amount) s FROM o\nJOIN c ON o.c = c.id")
	if got := run("", "test", "."); got.status != 0 || !strings.Contains(got.stdout, "a_test.sql:4:15: warning: this join repeats rows") {
		t.Errorf("got %v", got)
	}
	run("", "-e", tables)
	for query, want := range map[string]string{
		"SELECT sum(amount) FROM o JOIN c ON o.c = c.id":                                          "sum(amount): a row with o.c = 7 matches 2 rows",
		"SELECT count(*) FROM o LEFT JOIN c ON o.c = c.id":                                        "count(*): a row with c.id = 7 matches 2 rows",
		"WITH j AS (SELECT amount * 2 AS a FROM c, o WHERE o.c = c.id) SELECT avg(a) FROM j":      "avg(a): a row with o.c = 7",
		"SELECT sum(CASE WHEN tag > '' THEN amount END) FROM o JOIN c ON o.c = c.id AND o.id = 1": "o.c = 7",
		"SELECT sum(amount) FROM o JOIN c ON o.c = c.id WHERE live":                               "",
		"SELECT tag, sum(amount) FROM o JOIN c ON o.c = c.id GROUP BY tag":                        "",
		"SELECT tag, sum(amount) FROM o JOIN c ON o.c = c.id GROUP BY tag WITH ROLLUP":            "o.c = 7",
		"SELECT max(amount), count(DISTINCT o.id) FROM o JOIN c ON o.c = c.id":                    "",
		"SELECT count(*), sum(amount) FROM o JOIN (SELECT DISTINCT id FROM c) d ON o.c = d.id":    "",
		"SELECT sum(amount) FROM o WHERE c IN (SELECT id FROM c)":                                 "",
	} {
		got := run("", "-e", "EXPLAIN ANALYZE "+query)
		if got.status != 0 || strings.Contains(got.stdout, "repeats rows") != (want != "") || !strings.Contains(got.stdout, want) {
			t.Errorf("%s: got %v, want %s", query, got, want)
		}
	}
}

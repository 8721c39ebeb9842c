package main

import (
	"strings"
	"testing"
)

func TestDiff(t *testing.T) {
	inFolder(t, "old.sql", "INSERT OVERWRITE TABLE r PARTITION (p = 'x') SELECT id, s FROM t WHERE id < 4;\nSELECT count(*), current_timestamp() FROM r",
		"new.sql", "INSERT OVERWRITE TABLE r PARTITION (p = 'x') SELECT id, coalesce(s, 'NULL') FROM t WHERE id > 1;\n"+
			"SELECT count(*), current_timestamp() FROM r", "bad.sql", "\nSELECT nme")
	run("", "-e", `CREATE TABLE t AS SELECT * FROM (VALUES (1, 'a'), (2, NULL), (3, 'c'), (4, 'd')) v (id, s);
		CREATE TABLE r (id INT, s STRING) PARTITIONED BY (p STRING); INSERT INTO r VALUES (9, 'z', 'other')`)
	before := filesHere(t)
	run("", "diff", "old.sql", "new.sql", "--key", "id").expect(t, outcome{status: 1, stdout: `result 1: the same 1 row
default.r (new.sql:1:1): 1 added, 1 lost, 1 changed
    id | s | p
  - 1 | a | x
  + 4 | d | x
  ~ 2: s NULL -> NULL
`})
	run("", "diff", "old.sql", "old.sql").expect(t, outcome{stdout: "result 1: the same 1 row\ndefault.r: the same 3 rows\n"})
	run("", "diff", "old.sql", "bad.sql").expect(t, outcome{status: 1, stderr: "bad.sql:2:8: there is no column nme"})
	run("", "diff", "old.sql", "new.sql", "--key", "nope").expect(t, outcome{status: 1, stderr: "--key nope"})
	if got := run("", "diff", "old.sql", "new.sql", "--format", "json"); !strings.Contains(got.stdout, "null,") {
		t.Errorf("got %v", got)
	}
	expectSameFiles(t, before)
}

func TestDiffChangesNoRealFile(t *testing.T) {
	inFolder(t, "data/a.txt", "1\n", "more/b.txt", "2\n", "out/kept.txt", "3\n", "old.sql", destructive,
		"new.sql", strings.Replace(destructive, "(5)", "(6)", 1), "init.sql", "INSERT INTO m VALUES (100, 3)")
	run("", "-e", `CREATE EXTERNAL TABLE e (i INT) LOCATION 'data';
		CREATE TABLE m (i INT) PARTITIONED BY (p INT); INSERT INTO m VALUES (10, 1)`)
	before := filesHere(t)
	got := run("", "diff", "-i", "init.sql", "old.sql", "new.sql")
	for _, want := range []string{"  - 117\n  + 118\n", "out (new.sql:4:1): 1 added, 1 lost", "  - 5 | 2\n  + 6 | 2\n"} {
		if got.status != 1 || !strings.Contains(got.stdout, want) {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	expectSameFiles(t, before)
}

package main

import (
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/tests/metastoretest"
)

const generateTables = `CREATE TABLE o (id BIGINT NOT NULL, c INT, price DECIMAL(7,2), at STRING, doc STRING, url STRING, tags ARRAY<STRING>,
  m MAP<STRING, INT>, who STRUCT<age: TINYINT>) PARTITIONED BY (dt STRING) STORED AS PARQUET;
CREATE TABLE c (id INT, state CHAR(2), name STRING, born DATE);`

func TestGenerateGetsRowsThrough(t *testing.T) {
	for _, query := range []string{
		"SELECT o.id FROM o JOIN c ON o.c = c.id WHERE dt = '2031-05-06' AND state IN ('ZZ', 'QQ') AND price BETWEEN 900.10 AND 900.20",
		"SELECT id FROM o WHERE get_json_object(doc, '$.a[1].b') = 'x' AND get_json_object(doc, '$.n') > 500",
		"SELECT get_json_object(doc, '$.a.b') FROM o WHERE get_json_object(doc, '$.a.b') IS NOT NULL",
		"SELECT k FROM o LATERAL VIEW json_tuple(doc, 'k') j AS k LATERAL VIEW explode(tags) t AS tag WHERE k = 'v' AND tag = 'red'",
		"SELECT id FROM o WHERE m['k'] = 777 AND who.age > 120 AND parse_url(url, 'QUERY', 'ref') = 'ad' AND to_date(at) = '1999-02-03'",
		"SELECT id FROM c WHERE name LIKE 'A%z' AND year(born) = 1950 AND month(born) = 7",
		"SELECT id FROM c WHERE name RLIKE '^[0-9]{3}-(ab|cd)+$'",
		"SELECT id FROM c WHERE split(name, ',')[2] = 'third'",
		"SELECT id FROM o WHERE from_unixtime(id, 'yyyyMMdd') = '20110203'",
		"SELECT c FROM o GROUP BY c HAVING count(*) > 12 AND sum(price) > 5000",
		"SELECT name FROM c WHERE id = (SELECT c FROM o WHERE price = 12345.67) AND NOT EXISTS (SELECT 1 FROM o WHERE o.url = c.name)",
		"SELECT 1 FROM o WHERE c = (SELECT id FROM c WHERE name = 'x') AND id > (SELECT id FROM c WHERE name = 'x')",
		"CREATE TEMPORARY TABLE s AS SELECT c * 2 + 1 AS odd, upper(url) AS u FROM o; SELECT odd FROM s WHERE odd = 9001 AND u = 'ABC'",
	} {
		inFolder(t, "ddl.sql", generateTables)
		if got := run("", "generate", "-i", "ddl.sql", "-e", query); got.status != 0 || got.stderr != "" {
			t.Errorf("%s: got %v", query, got)
		}
		if got := run("", "-e", query); got.status != 0 || got.stdout == "" {
			t.Errorf("%s: got %v", query, got)
		}
	}
}

func TestGenerateVariesItsRows(t *testing.T) {
	const query = "SELECT name, sum(price) FROM o JOIN c ON o.c = c.id WHERE dt = 'x' GROUP BY name"
	rows := func(seed string) string {
		inFolder(t, "ddl.sql", generateTables)
		run("", "generate", "-i", "ddl.sql", "-e", query, "--rows", "80", "--seed", seed).
			expect(t, outcome{stdout: "default.o: 80 rows\ndefault.c: 80 rows\n"})
		return run("", "-e", "SELECT * FROM o ORDER BY id, price, at, doc, url").stdout
	}
	if first := rows("1"); first != rows("1") || first == rows("2") {
		t.Error("the seed does not decide the rows")
	}
	run("", "-e", `SELECT count(*) = count(o.id), count(price) < count(*), count(DISTINCT o.c) < count(o.c), count(c.id) < count(o.c)
		FROM o LEFT JOIN (SELECT DISTINCT id FROM c) c ON o.c = c.id`).expect(t, outcome{stdout: "true\ttrue\ttrue\ttrue\n"})
}

func TestGenerateLeavesTablesWithFiles(t *testing.T) {
	inFolder(t, "data/dt=1/rows.txt", "1\n")
	run("", "-e", `CREATE EXTERNAL TABLE e (i INT) PARTITIONED BY (dt STRING) LOCATION 'data';
		CREATE TABLE kept AS SELECT 4242 AS i; CREATE TABLE target (i INT)`)
	before := filesHere(t)
	run("", "generate", "-e", "TRUNCATE TABLE kept; INSERT INTO target SELECT e.i FROM e, kept", "-S").
		expect(t, outcome{stdout: "default.e: left alone, since it has files\ndefault.kept: left alone, since it has files\n"})
	run("", "generate", "-e", "SELECT 1", "--hiveconf", "hive.metastore.uris="+metastoretest.Start(t, metastoretest.Hive4).URI()).
		expect(t, outcome{stderr: "does not write to the tables of a metastore", status: 1})
	for name, text := range filesHere(t) {
		if !strings.Contains(name, ".minihive") && before[name] != text {
			t.Errorf("%s has changed", name)
		}
	}
	const join = "SELECT DISTINCT i FROM d.t JOIN kept USING (i)"
	run("", "generate", "-e", "CREATE DATABASE d; CREATE TABLE d.t (i INT); "+join+"; SELECT i FROM d.t WHERE i > i").
		expect(t, outcome{stdout: "d.t: 100 rows\ndefault.kept: left alone, since it has files\n", stderr: "no rows get through"})
	run("", "-e", join).expect(t, outcome{stdout: "4242\n"})
}

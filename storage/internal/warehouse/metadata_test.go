package warehouse_test

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestReadingMakesNothing(t *testing.T) {
	c := connect(t, t.TempDir())
	c.putParquet("lake/dt=1/a", "SELECT 1 AS id")
	check(t, os.RemoveAll(c.path("warehouse")))
	before := c.tree("")
	c.want("SELECT * FROM parquet.`${dir}/lake`; SHOW DATABASES; SHOW TABLES; DROP TABLE IF EXISTS t", "1 1;default;")
	c.want("CREATE TEMPORARY TABLE t AS SELECT 2 AS id; SELECT * FROM t", "2;")
	if after := c.tree(""); !slices.Equal(after, before) {
		t.Errorf("got %v\nwant %v", after, before)
	}
}

func TestTemporaryTablesGoWithTheSession(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
	c := connect(t, dir)
	c.want("CREATE TEMPORARY TABLE t AS SELECT 2 AS id; SHOW TABLES", "t;")
	c.put("minihive-session-killed/.owner", "")
	other := connect(t, dir)
	other.want("SHOW TABLES; CREATE TEMPORARY TABLE t AS SELECT 3 AS id", "")
	check(t, other.Close())
	c.want("SELECT id FROM t", "2;")
	during := c.tree("")
	check(t, c.Close())
	if len(during) == 0 || len(c.tree("")) > 0 {
		t.Errorf("there was %v, and there is %v", during, c.tree(""))
	}
}

func TestAReadOnlyWarehouseCanBeQueried(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run("CREATE TABLE t AS SELECT 1 AS id; CREATE TABLE u AS SELECT 2 AS id")
	locks := c.files("warehouse/.minihive/locks")
	check(t, os.Remove(c.path("warehouse/.minihive/locks/"+locks[0])))
	setModes := func(mode fs.FileMode) {
		for _, path := range c.tree("") {
			check(t, os.Chmod(c.path(path), mode))
		}
	}
	setModes(0o555)
	defer setModes(0o755)
	if os.Mkdir(c.path("warehouse/probe"), 0o777) == nil {
		t.Skip("permissions do not bind this user")
	}
	c.want("SELECT * FROM t, u", "1 2;")
	c.wantError("INSERT INTO t VALUES (3)", "permission denied")
}

func TestANewerFormatIsRefusedUntouched(t *testing.T) {
	c := connect(t, t.TempDir())
	c.put("warehouse/.minihive/version", "3\n")
	before := c.tree("")
	for _, statement := range []string{
		"SHOW TABLES", "CREATE DATABASE d", "CREATE TABLE t (id INT)", "INSERT OVERWRITE DIRECTORY '${dir}/out' SELECT 1",
	} {
		c.wantError(statement, "format version 3")
	}
	if after := c.tree(""); !slices.Equal(after, before) {
		t.Errorf("got %v\nwant %v", after, before)
	}
}

func TestShowCreateTableMakesTheSameTable(t *testing.T) {
	c := connect(t, t.TempDir())
	for _, definition := range []string{
		"TABLE t (`a b` INT NOT NULL COMMENT 'it\\'s\\n\\\\', d INT DEFAULT 5, s STRUCT<`from`:MAP<INT,CHAR(2)>>) COMMENT '表' " +
			`PARTITIONED BY (p DATE) CLUSTERED BY (d) SORTED BY (d) INTO 2 BUCKETS
			ROW FORMAT DELIMITED FIELDS TERMINATED BY '\001' ESCAPED BY '\\' NULL DEFINED AS '' TBLPROPERTIES ('k'='v')`,
		"EXTERNAL TABLE t (s STRUCT<zipCode:INT>) STORED AS PARQUET LOCATION '${dir}/lake'",
		"TABLE t (a STRING) STORED AS JSONFILE",
		"VIEW t (n COMMENT 'one') COMMENT 'view' AS SELECT\n1",
	} {
		drop := "DROP TABLE IF EXISTS t; DROP VIEW IF EXISTS t;"
		shown := c.run(drop + "CREATE " + definition + "; SHOW CREATE TABLE t")
		c.want(drop+strings.ReplaceAll(shown, ";", "\n")+"; SHOW CREATE TABLE t", shown)
	}
}

func TestALostCatalogIsNoEmptyOne(t *testing.T) {
	c := connect(t, t.TempDir())
	c.want("INSERT OVERWRITE DIRECTORY '${dir}/out' SELECT 1; SHOW TABLES", "")
	c.run("CREATE EXTERNAL TABLE t (id INT) LOCATION '${dir}/out'")
	check(t, os.Truncate(c.path("warehouse/.minihive/catalog.db"), 0))
	c.wantError("SELECT * FROM t", "the catalog has been emptied")
	c.wantError("CREATE TABLE u (id INT)", "the catalog has been emptied")
	check(t, os.Remove(c.path("warehouse/.minihive/catalog.db")))
	c.wantError("SHOW TABLES", "the catalog is missing")
}

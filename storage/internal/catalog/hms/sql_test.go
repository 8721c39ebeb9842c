package hms_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/tests/metastoretest"
)

func TestDroppedRowsDoNotComeBack(t *testing.T) {
	onEachVersion(t, func(c cluster) {
		c.wantRows(plain + "DROP TABLE t; CREATE TABLE t (id INT); SELECT * FROM t")
		c.wantRows("DROP TABLE t;"+partitioned+"ALTER TABLE t DROP PARTITION (k='a'); MSCK REPAIR TABLE t; SELECT id FROM t", "2")
		c.wantRows("TRUNCATE TABLE t; SELECT id FROM t; DROP TABLE t")
		c.wantFiles()
	})
}

func TestOnlyTablesThatWereManagedLoseTheirFiles(t *testing.T) {
	onEachVersion(t, func(c cluster) {
		c.rows(plain + "ALTER TABLE t SET TBLPROPERTIES ('EXTERNAL'='TRUE'); DROP TABLE t")
		c.rows(`CREATE EXTERNAL TABLE u (id INT) TBLPROPERTIES ('external.table.purge'='true');
			INSERT INTO u VALUES (1); DROP TABLE u`)
		c.rows("CREATE TABLE v (id INT); CREATE EXTERNAL TABLE w LIKE v; INSERT INTO w VALUES (1); DROP TABLE w")
		c.wantFiles("/t", "/u", "/w")
	})
	c := newCluster(t, metastoretest.Hive4)
	c.rows(plain + "ALTER TABLE t SET TBLPROPERTIES ('external.table.purge'='false'); DROP TABLE t")
	c.wantFiles("/t")
}

func TestTheMetastoreMovesNoFolder(t *testing.T) {
	onEachVersion(t, func(c cluster) {
		c.rows(partitioned + "ALTER TABLE t RENAME TO u; ALTER TABLE u PARTITION (k='a') RENAME TO PARTITION (k='c')")
		c.wantRows("SELECT * FROM u ORDER BY id", "1\tc", "2\tb")
		c.wantFiles("/u/k=b", "/u/k=c")
		if c.ColumnStatistics("default.u", "k=b", "id") == nil {
			c.Error("the statistics did not follow the table")
		}

		c.rows("CREATE TABLE placed LOCATION '$ROOT/chosen' AS SELECT 5; ALTER TABLE placed RENAME TO renamed")
		c.wantRows("SELECT * FROM renamed", "5")
		c.wantFiles("/chosen", "/u/k=b", "/u/k=c")
		c.rows("DROP TABLE renamed; DROP TABLE u") // both still own their files
		c.wantFiles()
	})
}

func TestWithMappedLocationsTheMetastoresOwnFilesStay(t *testing.T) {
	onEachVersion(t, func(c cluster) {
		c.rows(partitioned + fmt.Sprintf("SET minihive.location.map=$ROOT=%s", c.TempDir()))
		c.rows("INSERT INTO t VALUES (3, 'a'); ALTER TABLE t PARTITION (k='a') RENAME TO PARTITION (k='c'); ALTER TABLE t RENAME TO u")
		c.wantRows("SELECT * FROM u", "3\tc")
		c.wantFiles("/t/k=a", "/t/k=b")
	})
}

func TestAnotherTablesPartitionIsNotDeleted(t *testing.T) {
	onEachVersion(t, func(c cluster) {
		c.rows(`CREATE DATABASE far; CREATE EXTERNAL TABLE far.o (id INT) PARTITIONED BY (k STRING);
			ALTER TABLE far.o ADD PARTITION (k='a') LOCATION '$ROOT/x'; INSERT INTO far.o VALUES (1, 'a');
			CREATE TABLE t (id INT) LOCATION '$ROOT/x'`)
		for _, statement := range []string{"DROP TABLE t", "TRUNCATE TABLE t", "INSERT OVERWRITE DIRECTORY '$ROOT/x' SELECT 2"} {
			c.wantFailure(statement, "the partition k=a of far.o")
		}
		c.SetFaults(faultIf(metastoretest.RefuseBefore, isPartitionListing))
		c.wantFailure("DROP TABLE t", "refused")
		c.wantRows("SELECT id FROM far.o", "1")
		c.wantRows("SET minihive.metastore.guard.partitions=false; CREATE TABLE u AS SELECT 1; DROP TABLE u") // lists no partitions
	})
}

func isPartitionListing(call metastoretest.Call) bool {
	return call.Method == "get_partitions" || call.Method == "get_partitions_with_specs"
}

func TestOddTablesBlockNoOtherWrite(t *testing.T) {
	onEachVersion(t, func(c cluster) {
		c.rows(plain + "CREATE TABLE acid (id INT); CREATE TABLE odd (id INT) PARTITIONED BY (k STRING)")
		c.SetParameters("default.acid", map[string]string{"transactional": "true", "transactional_properties": "insert_only"})
		c.EditTable("default.odd", func(table *api.Table) { table.Sd.Cols[0].Type = "geometry" })
		c.SetFaults(faultIf(metastoretest.Deny, isPartitionListing))
		c.wantRows("INSERT OVERWRITE TABLE t VALUES (2); SELECT * FROM t; TRUNCATE TABLE t; DROP TABLE t; SHOW COLUMNS IN acid", "2", "id")
	})
}

func TestTableFormatsAreNotTakenForPlainFiles(t *testing.T) {
	c := newCluster(t, metastoretest.Hive4)
	for i, test := range []struct{ key, value, format string }{
		{"transactional", "TRUE", "ACID"},
		{"transactional_properties", "insert_only", "ACID"},
		{"table_type", "iceberg", "Iceberg"},
		{"storage_handler", "io.delta.hive.DeltaStorageHandler", "Delta"},
		{"spark.sql.sources.provider", "delta", "Delta"},
		{"spark.sql.sources.provider", "hudi", "HUDI"},
		{"spark.sql.sources.provider", "csv", "Spark CSV"},
	} {
		name := fmt.Sprint("t", i)
		c.rows("CREATE TABLE " + name + " STORED AS PARQUET AS SELECT 1 AS id")
		c.SetParameters("default."+name, map[string]string{test.key: test.value})
		c.wantFailure("INSERT OVERWRITE TABLE "+name+" VALUES (2)", test.format)
		for _, statement := range []string{"TRUNCATE TABLE %s", "ALTER TABLE %s RENAME TO other", "DROP TABLE %s"} {
			c.wantFailure(fmt.Sprintf(statement, name), test.format)
		}
		c.wantFailure(fmt.Sprintf("ALTER TABLE %s UNSET TBLPROPERTIES ('%s')", name, test.key), test.format)
	}
}

func TestTablesWithALayoutOfAnotherEngineAreOnlyRead(t *testing.T) {
	for reason, edit := range map[string]func(*api.Table){
		"bucketed in Spark's way": func(table *api.Table) { table.Parameters["spark.sql.sources.schema.numBuckets"] = "4" },
		"materialized view":       func(table *api.Table) { table.TableType = "MATERIALIZED_VIEW" },
		"skewed values":           func(table *api.Table) { table.Sd.StoredAsSubDirectories = new(true) },
	} {
		c := newCluster(t, metastoretest.Hive3)
		c.rows(plain + "INSERT OVERWRITE DIRECTORY '$ROOT/inbox' SELECT 7")
		c.EditTable("default.t", edit)
		c.wantFailure("INSERT INTO t VALUES (2)", reason)
		c.wantFailure("LOAD DATA INPATH '$ROOT/inbox' INTO TABLE t", reason)
		c.wantRows("SELECT * FROM t", "1")
	}
}

func (c cluster) wantAccurate(parameters map[string]string, want ...string) {
	c.Helper()
	accuracy := metastoretest.AccuracyOf(parameters)
	got := slices.Sorted(maps.Keys(accuracy.Columns))
	if accuracy.Basic != "" {
		got = append(got, "rows="+parameters["numRows"])
	}
	if !slices.Equal(got, want) {
		c.Errorf("the metastore vouches for %q, want %q", got, want)
	}
}

func TestOnlyFiguresThatHiveCanAnswerFromAreAccurate(t *testing.T) {
	for _, format := range []string{"PARQUET", "TEXTFILE"} {
		c := newCluster(t, metastoretest.Hive3)
		c.rows(`CREATE TABLE t (finite DOUBLE, infinite DOUBLE, nan FLOAT, nothing DOUBLE, nested ARRAY<INT>) STORED AS ` + format + `;
			INSERT INTO t VALUES (-1e308, 1, 1, NULL, array(1)), (1e308, double('Infinity'), double('NaN'), NULL, array(2))`)
		c.rows("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS")
		c.wantAccurate(c.Table("default.t").Parameters, "finite", "nothing", "rows=2")
		if high := c.ColumnStatistics("default.t", "", "finite").DoubleStats.GetHighValue(); high != 1e308 {
			t.Errorf("the greatest value is %g", high)
		}

		c.FailMethod("set_aggr_stats_for", metastoretest.RefuseBefore)
		c.rows("INSERT INTO t (finite) VALUES (5)")
		c.wantAccurate(c.Table("default.t").Parameters)
	}
}

func TestPartitionsLoseTheirAccuracyWhenTheirFilesReadOtherwise(t *testing.T) {
	for change, stays := range map[string]bool{
		"ADD COLUMNS (more INT)":                           true,
		"SET TBLPROPERTIES ('owner'='etl')":                true,
		"SET TBLPROPERTIES ('skip.header.line.count'='1')": false,
		"CHANGE b b INT FIRST":                             false,
		"PARTITION (k='a') SET LOCATION '$ROOT/empty'":     false,
	} {
		c := newCluster(t, metastoretest.Hive2)
		c.rows(`CREATE TABLE t (a INT, b INT) PARTITIONED BY (k STRING); INSERT INTO t VALUES (1, 2, 'a');
			ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS; ALTER TABLE t ` + change)
		if stays {
			c.wantAccurate(c.Partition("default.t", "k=a").Parameters, "a", "b", "rows=1")
		} else {
			c.wantAccurate(c.Partition("default.t", "k=a").Parameters)
		}
	}
}

func (c cluster) wantPartitionColumns(partition string, want ...string) {
	c.Helper()
	var got []string
	for _, column := range c.Partition("default.t", partition).Sd.Cols {
		got = append(got, column.Name+" "+column.Type)
	}
	if !slices.Equal(got, want) {
		c.Errorf("partition %s has the columns %q, want %q", partition, got, want)
	}
}

func TestColumnChangesReachThePartitions(t *testing.T) {
	onEachVersion(t, func(c cluster) {
		c.rows(partitioned + "ALTER TABLE t ADD COLUMNS (more STRING) CASCADE; ALTER TABLE t CHANGE id id BIGINT")
		c.wantPartitionColumns("k=a", "id bigint", "more string")
		c.rows("ALTER TABLE t CHANGE id id BIGINT COMMENT 'the key'; ALTER TABLE t SET TBLPROPERTIES ('comment'='kept')")
		if table := c.Table("default.t"); table.Sd.Cols[0].Comment != "the key" || table.Parameters["comment"] != "kept" {
			c.Errorf("a change that needs no cascade was lost: %v", table)
		}
	})
}

func TestAnOverwriteGivesAPartitionItsTablesColumnsAndFormat(t *testing.T) {
	c := newCluster(t, metastoretest.Hive3)
	c.rows(`CREATE TABLE t (id INT, name STRING) PARTITIONED BY (k STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',';
		INSERT INTO t VALUES (1, 'x|y', 'a'), (2, 'z', 'b'); ALTER TABLE t SET SERDEPROPERTIES ('field.delim'='|');
		INSERT INTO t VALUES (3, 'p,q', 'c'), (4, 'w', 'a'); ALTER TABLE t SET FILEFORMAT PARQUET;
		ALTER TABLE t PARTITION (k='b') RENAME TO PARTITION (k='d'); INSERT INTO t VALUES (5, 'v', 'e')`)
	c.wantRows("SELECT id, name FROM t ORDER BY id", "1\tx|y", "2\tz", "3\tp,q", "4\tw", "5\tv")

	c.EditTable("default.t", func(table *api.Table) { // as Hive's ADD COLUMNS does without CASCADE
		table.Sd.Cols = append(table.Sd.Cols, &api.FieldSchema{Name: "more", Type: "int"})
	})
	c.rows("INSERT OVERWRITE TABLE t VALUES (6, 'u', 60, 'a'), (7, 't', 70, 'e')")
	for _, partition := range []string{"k=a", "k=e"} {
		c.wantPartitionColumns(partition, "id int", "name string", "more int")
		if format := c.Partition("default.t", partition).Sd.InputFormat; !strings.Contains(format, "Parquet") {
			t.Errorf("%s has the format %s", partition, format)
		}
	}
	c.wantPartitionColumns("k=c", "id int", "name string")
	c.wantRows("SELECT id, more FROM t ORDER BY id", "2\tNULL", "3\tNULL", "6\t60", "7\t70")
}

func TestAlteringKeepsWhatOthersStored(t *testing.T) {
	c := newCluster(t, metastoretest.Hive3)
	c.rows(plain)
	c.EditTable("default.t", func(table *api.Table) {
		table.Owner = "etl"
		table.Sd.InputFormat = "org.example.OrcInputFormat"
		table.Sd.NumBuckets = 4
		table.Sd.SortCols = []*api.Order{{Col: "id", Order: 0}}
	})
	want := c.Table("default.t")
	c.rows("ALTER TABLE t SET TBLPROPERTIES ('comment'='new')")
	got := c.Table("default.t")
	if got.Owner != "etl" || !got.Sd.Equals(want.Sd) || got.Parameters["comment"] != "new" {
		t.Errorf("got %v", got)
	}
	if got.Parameters["transient_lastDdlTime"] == want.Parameters["transient_lastDdlTime"] {
		t.Error("the time of the last change has stayed")
	}
}

const twoDatabases = `CREATE DATABASE a; CREATE TABLE a.t AS SELECT 1 AS id, 'of a' AS name;
	CREATE DATABASE b; CREATE TABLE b.t AS SELECT 2 AS id, 'of b' AS name;`

// replaceView gives b.v another query, as another engine would: it keeps the parameters that it does not know.
func (c cluster) replaceView(original, expanded string, parameters map[string]string) {
	c.EditTable("b.v", func(view *api.Table) {
		view.ViewOriginalText = original
		view.ViewExpandedText = expanded
		maps.Copy(view.Parameters, parameters)
	})
}

func TestViewsOfOtherEnginesReadTheirOwnTables(t *testing.T) {
	c := newCluster(t, metastoretest.Hive3)
	c.rows(twoDatabases + "USE b; CREATE VIEW v AS SELECT * FROM t")
	c.replaceView("SELECT * FROM t", "SELECT * FROM t", map[string]string{"view.default.database": "a"})
	c.wantRows("SELECT * FROM v", "1\tof a")

	c.rows("CREATE OR REPLACE VIEW v AS SELECT * FROM t")
	c.wantRows("SELECT * FROM v", "2\tof b")

	c.replaceView("SELECT * FROM t", "SELECT * FROM t", map[string]string{
		"view.catalogAndNamespace.part.0": "spark_catalog", "view.catalogAndNamespace.part.1": "a",
		"view.query.out.col.0": "id", "view.query.out.col.1": "name",
	})
	c.wantRows("ALTER TABLE a.t ADD COLUMNS (more INT); SELECT * FROM v", "1\tof a")
	c.SetParameters("b.v", map[string]string{"view.catalogAndNamespace.part.0": "lake"})
	c.wantFailure("SELECT * FROM v", "lake.a")

	c.rows("ALTER VIEW v AS SELECT * FROM t; ALTER TABLE t ADD COLUMNS (more INT)")
	c.replaceView("SELECT id, more FROM t", "SELECT `t`.`id`, `t`.`more` FROM `b`.`t`", nil)
	c.wantRows("SELECT * FROM v", "2\tNULL")

	c.replaceView("/* Presto View: e30= */", "/* Presto View */", map[string]string{"presto_view": "true"})
	c.wantFailure("SELECT * FROM v", "Trino")
}

func TestOurViewsMeanTheSameToOtherEngines(t *testing.T) {
	c := newCluster(t, metastoretest.Hive2)
	c.rows(twoDatabases)
	for definition, want := range map[string]string{
		"AS SELECT id FROM t":       "SELECT id FROM `a`.t",
		"AS SELECT * FROM `t`":      "SELECT `id` AS `id`, `name` AS `name` FROM (SELECT * FROM `a`.`t`) `v`",
		"(n) AS SELECT id+1 FROM t": "SELECT `_c0` AS `n` FROM (SELECT id+1 FROM `a`.t) `v`",
		"AS SELECT '数据\t' s -- t\r\n\tFROM T x JOIN b.t y WHERE x.id IN (SELECT id FROM t)": "" +
			"SELECT '数据\t' s -- t\r\n\tFROM `a`.T x JOIN b.t y WHERE x.id IN (SELECT id FROM `a`.t)",
		"AS WITH t AS (SELECT id FROM t), u AS (SELECT id FROM t) SELECT id FROM u UNION ALL SELECT id FROM t": "" +
			"WITH t AS (SELECT id FROM `a`.t), u AS (SELECT id FROM t) SELECT id FROM u UNION ALL SELECT id FROM t",
	} {
		rows := c.rows("USE a; CREATE OR REPLACE VIEW b.v " + definition + "; SELECT * FROM b.v")
		view := c.Table("b.v")
		if view.ViewExpandedText != want || !strings.HasSuffix(definition, view.ViewOriginalText) {
			t.Errorf("%s is stored as %q and expanded to %q", definition, view.ViewOriginalText, view.ViewExpandedText)
		}
		c.wantRows("USE b;"+view.ViewExpandedText, rows...)
	}
}

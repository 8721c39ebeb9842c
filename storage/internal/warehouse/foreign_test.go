package warehouse_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/vfs"
)

// foreignLayouts give the marker of a table in lake/t, and the folder that holds its partition dt=1.
var foreignLayouts = map[string]struct{ marker, partition string }{
	"Iceberg": {"metadata/v1.metadata.json", "data/dt=1"},
	"Delta":   {"_delta_log/0.json", "dt=1"},
	"Hudi":    {".hoodie/hoodie.properties", "dt=1"},
	"ACID":    {"dt=1/base_0000001/bucket_00000", "dt=1"},
}

func TestNothingChangesATableOfAnotherFormat(t *testing.T) {
	for kind, layout := range foreignLayouts {
		c := connect(t, t.TempDir())
		c.putParquet("lake/t/"+layout.partition+"/rows", "SELECT 1 AS id")
		c.putParquet("in/rows", "SELECT 2 AS id")
		c.put("lake/t/"+layout.marker, "{}")
		root, partition := "${dir}/lake/t", "${dir}/lake/t/"+layout.partition
		folders := []string{root, partition, partition + "/new"}
		if kind == "ACID" {
			folders[2] = partition + "/base_0000001"
		}
		if os.Symlink(c.path("lake/t/"+layout.partition), c.path("link")) == nil {
			folders = append(folders, "${dir}/link")
		}
		before := c.files("lake")
		for _, folder := range append(folders, "${dir}/lake") {
			c.wantError("INSERT OVERWRITE DIRECTORY '"+folder+"' SELECT 1", kind)
			c.wantError("CREATE TABLE u LOCATION '"+folder+"' AS SELECT 1 AS id", kind)
			c.run("CREATE TABLE t (id INT) STORED AS PARQUET LOCATION '" + folder + "'")
			statements := []string{"INSERT OVERWRITE TABLE t SELECT 1", "TRUNCATE TABLE t", "DROP TABLE t"}
			if kind != "ACID" || strings.Contains(folder, "base_") {
				statements = append(statements, "SELECT * FROM t")
			}
			if folder != "${dir}/lake" { // a new file beside the table's folder does it no harm
				statements = append(statements, "INSERT INTO t SELECT 1", "LOAD DATA LOCAL INPATH '${dir}/in' INTO TABLE t")
			}
			for _, statement := range statements {
				c.wantError(statement, kind)
			}
			c.run("ALTER TABLE t SET TBLPROPERTIES ('EXTERNAL'='TRUE'); DROP TABLE t")
		}
		keyed := strings.TrimSuffix(partition, "/dt=1")
		c.run("CREATE EXTERNAL TABLE p (id INT) PARTITIONED BY (dt INT) STORED AS PARQUET LOCATION '" + keyed + "'")
		c.wantError("INSERT INTO p VALUES (1, 2)", kind)
		if kind != "ACID" {
			c.wantError("ALTER TABLE p ADD PARTITION (dt=1); SELECT * FROM p", kind)
		}
		c.wantError("SELECT * FROM parquet.`"+partition+"/*`", kind)
		c.run("CREATE TABLE plain (id INT) STORED AS PARQUET LOCATION '${dir}/lake/t2'")
		c.wantError("LOAD DATA INPATH '"+partition+"/rows' INTO TABLE plain", kind)
		c.want("INSERT OVERWRITE TABLE plain SELECT * FROM parquet.`"+partition+"/rows`; SELECT * FROM plain; DROP TABLE plain", "1;")
		if after := c.files("lake"); !slices.Equal(after, before) {
			t.Errorf("%s: got %v\nwant %v", kind, after, before)
		}
	}
}

func TestAFolderThatCannotBeReachedIsNotMissing(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run("CREATE TABLE t (id INT) PARTITIONED BY (p INT); INSERT INTO t VALUES (1, 1); ALTER TABLE t ADD PARTITION (p=2)")
	loop := c.path("warehouse/t/p=2")
	check(t, os.Remove(loop))
	if os.Symlink(loop, loop) != nil {
		t.Skip("there are no links here")
	}
	c.want("MSCK REPAIR TABLE t DROP PARTITIONS; SHOW PARTITIONS t", "p=1;p=2;")
	c.wantError("SELECT * FROM t", "p=2")
	c.wantError("SELECT * FROM parquet.`${dir}/warehouse/t/*/*`", "p=2")
}

func TestAFileThatChangesDuringAQuery(t *testing.T) {
	for _, format := range []string{"TEXTFILE", "PARQUET"} {
		c := connect(t, t.TempDir())
		c.run("CREATE TABLE t STORED AS " + format + " AS SELECT 1 AS id")
		name := "warehouse/t/" + c.files("warehouse/t")[0]
		c.intercept(func(op vfs.Op, run func() error) error {
			if op.Name == "ReadAt" && op.Reads[0] == c.path(name) {
				c.put(name, "2\n3\n4\n")
			}
			return run()
		})
		c.wantError("SELECT id FROM t", "was changed while the statement was running")
	}
}

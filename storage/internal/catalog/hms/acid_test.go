package hms_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/minihive/minihive/internal/tests/metastoretest"
)

// putACID writes the rows of a query as a subfolder of the table t.
func (c cluster) putACID(name, query string) {
	c.Helper()
	c.rows("INSERT OVERWRITE DIRECTORY '$ROOT/staged' STORED AS ORC " + query)
	if err := os.Rename(filepath.Join(c.root, "staged"), filepath.Join(c.root, "t", name)); err != nil {
		c.Fatal(err)
	}
}

func deltaOf(first, last *metastoretest.Transaction) string {
	return fmt.Sprintf("delta_%07d_%07d", first.WriteID, last.WriteID)
}

func event(operation int, original, current *metastoretest.Transaction, id int) string {
	return fmt.Sprintf("SELECT %d AS operation, %dL AS originalTransaction, 0 AS bucket, 0L AS rowId, %dL AS currentTransaction, "+
		"named_struct('id', %d) AS `row`", operation, original.WriteID, current.WriteID, id)
}

func (c cluster) createACID(kind string) {
	c.rows("CREATE TABLE t (id INT) STORED AS ORC LOCATION '$ROOT/t'")
	c.SetParameters("default.t", map[string]string{"transactional": "true", "transactional_properties": kind})
}

func TestOnlyCommittedWritesAreRead(t *testing.T) {
	onEachVersion(t, func(c cluster) {
		c.createACID("default")
		first, aborted, second, deletion := c.Begin("default.t"), c.Begin("default.t"), c.Begin("default.t"), c.Begin("default.t")
		first.Commit()
		aborted.Abort()
		second.Commit()
		c.putACID(deltaOf(first, second), event(0, first, first, 1)+" UNION ALL "+event(0, aborted, aborted, 2)+
			" UNION ALL "+event(0, second, second, 3))
		c.putACID("delete_"+deltaOf(deletion, deletion), event(2, first, deletion, 0))
		c.wantRows("ANALYZE TABLE t COMPUTE STATISTICS FOR COLUMNS; SELECT count(*), min(id) FROM t", "2\t1")
		deletion.Commit()
		c.wantRows("SELECT count(*), min(id) FROM t", "1\t3")
	})
}

func TestOverwritesAndCompactionsCountOnceCommitted(t *testing.T) {
	c := newCluster(t, metastoretest.Hive4)
	c.createACID("insert_only")
	insert, overwrite, compaction := c.Begin("default.t"), c.Begin("default.t"), c.Begin("default.other")
	c.putACID(deltaOf(insert, insert), "SELECT 1 AS id")
	c.putACID("base_0000002", "SELECT 2 AS id")
	c.wantRows("SELECT * FROM t")
	insert.Commit()
	c.wantRows("SELECT * FROM t", "1")
	overwrite.Abort()
	c.wantRows("SELECT * FROM t", "1")
	c.putACID("base_0000002_v0000003", "SELECT 3 AS id")
	c.wantRows("SELECT * FROM t", "1")
	compaction.Commit()
	c.wantRows("SELECT * FROM t", "3")
}

func TestOurTransactionalTablesArePlainToHive(t *testing.T) {
	onEachVersion(t, func(c cluster) {
		c.rows("CREATE TABLE t (id INT) STORED AS ORC TBLPROPERTIES ('transactional'='true'); INSERT INTO t VALUES (1), (2)")
		c.wantRows("UPDATE t SET id = 3 WHERE id = 1; SELECT sum(id) FROM t; SHOW TBLPROPERTIES t ('minihive.transactional')", "5", "true")
		c.SetParameters("default.t", map[string]string{"transactional": "true"})
		c.wantFailure("DELETE FROM t", "ACID")
	})
}

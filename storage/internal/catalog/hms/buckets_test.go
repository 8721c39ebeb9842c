package hms_test

import (
	"testing"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/tests/metastoretest"
)

const bucketed = "CREATE TABLE t (id INT) PARTITIONED BY (k STRING) CLUSTERED BY (id) SORTED BY (id DESC) INTO 4 BUCKETS;"

func TestATableThatStatesNoVersionOfBucketsHasTheFirst(t *testing.T) {
	c := newCluster(t, metastoretest.Hive3)
	c.rows(bucketed)
	created := c.Table("default.t")
	if created.Parameters[meta.BucketVersionKey] != "2" || created.Sd.SortCols[0].Order != 0 {
		t.Errorf("got the parameters %v, and the order %v", created.Parameters, created.Sd.SortCols)
	}
	c.EditTable("default.t", func(table *api.Table) { delete(table.Parameters, meta.BucketVersionKey) })
	c.rows("INSERT INTO t VALUES (1, 'a'), (5, 'a'), (2, 'a')")
	c.wantRows("SELECT id, substring_index(INPUT__FILE__NAME, '/', -1) FROM t TABLESAMPLE (BUCKET 2 OUT OF 4)", "5\t000001_0", "1\t000001_0")
}

func TestAPartitionKeepsItsBucketsUntilItIsOverwritten(t *testing.T) {
	onEachVersion(t, func(c cluster) {
		c.rows(bucketed + "INSERT INTO t VALUES (1, 'a'); ALTER TABLE t CLUSTERED BY (id) INTO 2 BUCKETS")
		c.wantFailure("INSERT INTO t VALUES (2, 'a')", "has other buckets")
		c.wantRows("INSERT OVERWRITE TABLE t SELECT * FROM t; INSERT INTO t VALUES (2, 'a'); SELECT id FROM t ORDER BY id", "1", "2")
		if sd := c.Partition("default.t", "k=a").Sd; sd.NumBuckets != 2 || len(sd.SortCols) > 0 {
			c.Errorf("the partition has %d buckets, sorted by %v", sd.NumBuckets, sd.SortCols)
		}
	})
}

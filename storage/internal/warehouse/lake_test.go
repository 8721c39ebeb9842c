package warehouse_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/minihive/minihive/internal/model/meta"
)

const externalTable = "CREATE EXTERNAL TABLE t (id INT) PARTITIONED BY (%s) STORED AS PARQUET LOCATION '${dir}/lake'; MSCK REPAIR TABLE t"

func TestFolderNames(t *testing.T) {
	c := connect(t, t.TempDir())
	for i, value := range []string{"a%2Fb", "50%252F", "100%", "c++", "%E5%8C%97", "北京", "007", "k=v", meta.DefaultPartition} {
		c.putParquet("lake/Tag="+value+"/000000_0", fmt.Sprintf("SELECT %d AS id, 'stale' AS tag", i))
	}
	c.run(fmt.Sprintf(externalTable, "tag STRING"))
	for _, table := range []string{"t", "parquet.`${dir}/lake`"} {
		c.want("SELECT tag FROM "+table+" ORDER BY id", "a/b;50%2F;100%;c++;北;北京;007;k=v;NULL;")
		c.want("SELECT id FROM "+table+" WHERE tag = '北'; SELECT id FROM "+table+" WHERE tag IS NULL", "4;8;")
	}
	c.want("INSERT OVERWRITE TABLE t PARTITION (tag='北') SELECT 40; MSCK REPAIR TABLE t; SELECT id FROM t WHERE tag = '北'", "40;")
}

func TestOneValueInTwoFolders(t *testing.T) {
	c := connect(t, t.TempDir())
	for i, folder := range []string{"mon=02", "mon=2", "mon=20", "mon=feb"} {
		c.putParquet("lake/"+folder+"/a", fmt.Sprintf("SELECT %d AS id", i))
	}
	c.run(fmt.Sprintf(externalTable, "mon INT"))
	c.want("SHOW PARTITIONS t; SELECT id FROM t WHERE mon = 2 ORDER BY id", "mon=02;mon=2;mon=20;0;1;")
	c.want("INSERT OVERWRITE TABLE t SELECT 9, 2; SELECT * FROM t ORDER BY id", "2 20;9 2;")
	c.want("ALTER TABLE t DROP PARTITION (mon=2); SHOW PARTITIONS t", "mon=20;")
}

func TestDebrisIsLeftOutAndSubfoldersAreNot(t *testing.T) {
	c := connect(t, t.TempDir())
	for _, name := range []string{"_temporary/0/dt=3/a", "dt=1/.hive-staging/a", "dt=1/_tmp.a", "dt=1/a._COPYING_"} {
		c.putParquet("lake/"+name, "SELECT -1 AS id")
	}
	for _, name := range []string{"dt=1/_SUCCESS", "dt=1/.a.crc", "dt=1_$folder$", "dt=1/0empty", "dt=4/_SUCCESS"} {
		c.put("lake/"+name, "")
	}
	c.putParquet("lake/dt=1/a", "SELECT 1 AS id")
	c.putParquet("lake/dt=2/HIVE_UNION_SUBDIR_1/a", "SELECT 2 AS id")
	c.putParquet("lake/dt=2/2/deeper/a", "SELECT 3 AS id")
	c.run(fmt.Sprintf(externalTable, "dt STRING"))
	for _, table := range []string{"t", "parquet.`${dir}/lake`", "parquet.`${dir}/lake/*`"} {
		c.want("SELECT * FROM "+table+" ORDER BY id", "1 1;2 2;3 2;")
	}
	c.want("INSERT OVERWRITE TABLE t SELECT sum(id), dt FROM t GROUP BY dt; SELECT * FROM t ORDER BY id", "1 1;5 2;")
}

func TestAPrunedPartitionIsNeitherListedNorOpened(t *testing.T) {
	c := connect(t, t.TempDir())
	c.putParquet("lake/dt=1/a", "SELECT 1 AS id")
	c.put("lake/dt=2/cut.parquet", "PAR1 and no more")
	c.run(fmt.Sprintf(externalTable, "dt STRING"))
	for _, table := range []string{"t", "parquet.`${dir}/lake`"} {
		c.want("SELECT id FROM "+table+" WHERE dt = '1'", "1;")
		c.wantError("SELECT id FROM "+table, "cut.parquet")
	}
	c.put("lake/dt=2/_delta_log/0.json", "")
	c.wantError("SELECT id FROM t WHERE dt = '2'", "Delta")
	c.want("SELECT id FROM t WHERE dt < '2'", "1;")
}

func TestTableFormatsOverParquetAreRefused(t *testing.T) {
	for marker, name := range map[string]string{"_delta_log/0.json": "Delta", ".hoodie/x": "Hudi", "metadata/v1.metadata.json": "Iceberg"} {
		c := connect(t, t.TempDir())
		c.putParquet("lake/a", "SELECT 1 AS id")
		c.put("lake/"+marker, "")
		c.wantError("SELECT * FROM parquet.`${dir}/lake`", name)
		c.wantError(fmt.Sprintf(externalTable, "dt STRING"), name)
	}
}

func TestSchemasThatChanged(t *testing.T) {
	c := connect(t, t.TempDir())
	c.putParquet("lake/dt=1/a", "SELECT 1 AS id, CAST(1.5 AS DECIMAL(3,1)) AS price, 'x' AS dropped")
	c.putParquet("lake/dt=2/a", "SELECT 'VIP' AS coupon, 2.25 AS price, 5000000000 AS id")
	c.putParquet("lake/unpartitioned", "SELECT 3 AS id")
	c.want("SELECT * FROM parquet.`${dir}/lake` ORDER BY id", "1 1.50 x NULL 1;3 NULL NULL NULL NULL;5000000000 2.25 NULL VIP 2;")
	c.want(`CREATE EXTERNAL TABLE t LIKE FILE PARQUET '${dir}/lake' STORED AS PARQUET LOCATION '${dir}/lake';
		MSCK REPAIR TABLE t; SELECT id, dt FROM t WHERE price > 2`, "5000000000 2;")
}

func TestMissingFolders(t *testing.T) {
	c := connect(t, t.TempDir())
	c.putParquet("lake/dt=1/a", "SELECT 1 AS id")
	c.putParquet("lake/dt=2/a", "SELECT 2 AS id")
	c.run(fmt.Sprintf(externalTable, "dt STRING"))
	check(t, os.RemoveAll(c.path("lake/dt=2")))
	c.want("SELECT id FROM t; MSCK REPAIR TABLE t; SHOW PARTITIONS t", "1;dt=1;dt=2;")
	c.want("MSCK REPAIR TABLE t SYNC PARTITIONS; SHOW PARTITIONS t", "dt=1;")
	check(t, os.RemoveAll(c.path("lake")))
	c.wantError("SELECT id FROM t", "lake: the folder of default.t is missing")
}

func TestManyDynamicPartitions(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run("CREATE TABLE t (n INT, pad STRING) PARTITIONED BY (p INT) STORED AS PARQUET; SET minihive.threads=4")
	// Partition 0 is large enough for files of the workers' own, and the rest do not fit the memory all at once.
	insert := "INSERT OVERWRITE TABLE t SELECT n, repeat('x', 600), if(n % 2 = 0, 0, n % 200) FROM " + numbers(40000)
	c.wantError("SET hive.exec.max.dynamic.partitions=100;"+insert, "more than 100 partitions")
	for _, limit := range []string{"8MB", "1GB"} {
		c.run("SET hive.exec.max.dynamic.partitions=101; SET minihive.memory.limit=" + limit + ";" + insert)
		c.want("SELECT count(*), sum(n), count(DISTINCT p), max(if(p = 0, n % 2, abs(n % 200 - p))) FROM t", "40000 799980000 101 0;")
		if files := c.files("warehouse/t/p=7"); len(files) != 1 {
			t.Errorf("with %s a small partition has the files %v", limit, files)
		}
	}
}

// TestAPartitionKeepsTheOrderOfItsRows has each partition go from parked rows to a file, lose that, and park again.
func TestAPartitionKeepsTheOrderOfItsRows(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run(`CREATE TABLE t (n INT, pad ARRAY<STRING>) PARTITIONED BY (p INT) STORED AS PARQUET;
		SET minihive.threads=1; SET minihive.memory.limit=8MB;
		INSERT INTO t SELECT n, array(repeat('x', 400 + n DIV 9), NULL), if(n % 3 = 0, n DIV 3 % 9, n DIV 3000) FROM ` + numbers(27000))
	c.want("SELECT count(*), count(if(length(pad[0]) = 400 + n DIV 9 AND pad[1] IS NULL, 1, NULL)) FROM t", "27000 27000;")
	for p := range 9 {
		rows := fmt.Sprintf("SELECT n FROM t WHERE p = %d", p)
		if c.run(rows) != c.run(rows+" ORDER BY n") {
			t.Errorf("the rows of partition %d are out of order", p)
		}
	}
}

func TestConcatenate(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run(`CREATE TABLE t (id INT) PARTITIONED BY (p INT) STORED AS PARQUET;
		INSERT INTO t VALUES (3, 1), (4, 2); INSERT INTO t VALUES (1, 1), (2, 2); ALTER TABLE t PARTITION (p=1) CONCATENATE`)
	c.want("SET minihive.threads=1; SELECT * FROM t", "3 1;1 1;4 2;2 2;")
	if one, two := c.files("warehouse/t/p=1"), c.files("warehouse/t/p=2"); len(one) != 1 || len(two) != 2 {
		t.Errorf("the files are %v and %v", one, two)
	}
	c.wantError("ALTER TABLE t REPLACE COLUMNS (other INT); ALTER TABLE t CONCATENATE", "has id int")
}

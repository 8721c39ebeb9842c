package warehouse_test

import "testing"

func TestLongRowsThatTakeTurnsAmongPartitionsShareFiles(t *testing.T) {
	const partitions = 30
	c := connect(t, t.TempDir())
	c.run(`SET minihive.memory.limit=16MB; SET minihive.threads=1;
		CREATE TABLE t PARTITIONED BY (p) STORED AS PARQUET AS SELECT repeat(md5(CAST(n AS STRING)), 8000) s, n % 30 p FROM ` + numbers(300))
	c.want("SELECT count(DISTINCT md5(s)), min(length(s)), count(DISTINCT p) FROM t", "300 256000 30;")
	if files := len(c.files("warehouse/t")); files > 2*partitions {
		t.Errorf("%d partitions have %d files", partitions, files)
	}
}

// The rows of a lone worker pass to a second goroutine once they are many.
func TestASortedWriteKeepsItsOrder(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run("SET minihive.threads=2; CREATE TABLE t STORED AS PARQUET AS SELECT n FROM " + numbers(70000) + " ORDER BY n DESC")
	if c.run("SELECT n FROM t") != c.run("SELECT n FROM "+numbers(70000)+" ORDER BY n DESC") {
		t.Error("the rows are not in order")
	}
}

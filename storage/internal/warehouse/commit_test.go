package warehouse_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/warehouse"
)

const commitSetup = `
	CREATE TABLE p (id INT) PARTITIONED BY (a STRING, b INT) STORED AS PARQUET;
	INSERT INTO p VALUES (1, 'x', 1), (2, 'x', 2), (3, 'y', 1);
	CREATE TABLE t (id INT);
	LOAD DATA LOCAL INPATH '${dir}/in/ids' INTO TABLE t`

// snapshot is all that a user can see of the tables and of the folders that the statements below touch.
func (c *client) snapshot() string {
	tables := c.run("SHOW TABLES")
	state := tables
	for name := range strings.SplitSeq(strings.TrimSuffix(tables, ";"), ";") {
		partitions, _ := c.try("SHOW PARTITIONS " + name) // not all have any
		state += fmt.Sprintf("\n%s: %s %s", name, partitions, c.run("SELECT * FROM "+name+" ORDER BY 1"))
	}
	for _, path := range c.files("") {
		if !strings.Contains(path, ".minihive/") {
			state += "\n" + filepath.Dir(path)
		}
	}
	return state
}

// TestEveryStepOfACommit fails each step in turn: once, as a full disk would, or with all that follow, as a kill would.
func TestEveryStepOfACommit(t *testing.T) {
	base := connect(t, t.TempDir())
	base.put("in/ids", "7\n")
	base.run(commitSetup)
	base.put("in/ids", "8\n9\n")
	for name, statement := range map[string]string{
		"overwrite":        "INSERT OVERWRITE TABLE p SELECT id * 10, a, b + 1 FROM p",
		"multi-insert":     "FROM p INSERT INTO t SELECT id INSERT OVERWRITE TABLE p PARTITION (a='z', b=1) SELECT id",
		"create as":        "CREATE TABLE c PARTITIONED BY (a) AS SELECT id, a FROM p",
		"load":             "LOAD DATA INPATH '${dir}/in/ids' OVERWRITE INTO TABLE t",
		"drop":             "DROP TABLE p",
		"drop partitions":  "ALTER TABLE p DROP PARTITION (b=1)",
		"rename":           "ALTER TABLE p RENAME TO q",
		"rename partition": "ALTER TABLE p PARTITION (a='x', b=1) RENAME TO PARTITION (a='n', b=5)",
		"truncate":         "TRUNCATE TABLE p",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stopAtEveryStep(t, base.dir, statement)
		})
	}
}

func copyOf(t *testing.T, dir string) *client {
	clone := t.TempDir()
	check(t, os.CopyFS(clone, os.DirFS(dir)))
	return connect(t, clone)
}

func stopAtEveryStep(t *testing.T, base, statement string) {
	whole := copyOf(t, base)
	before := whole.snapshot()
	var steps []string
	warehouse.BeforeStep(whole.Warehouse, func(name string) error {
		steps = append(steps, name)
		return nil
	})
	whole.run(statement)
	after := whole.snapshot()
	if before == after || !slices.Contains(steps, "write intent") {
		t.Fatalf("the statement changed nothing, in the steps %v", steps)
	}
	for stop, step := range steps {
		for _, fatal := range []bool{false, true} {
			c := copyOf(t, base)
			failFrom(c, stop, fatal)
			_, err := c.try(statement)
			want := after
			if err != nil && (!fatal || stop <= slices.Index(steps, "write intent")) {
				want = before
			}
			if fatal { // recovery can be cut short too
				survivor := connect(t, c.dir)
				failFrom(survivor, stop%4, true)
				survivor.run("SHOW DATABASES")
			}
			next := connect(t, c.dir)
			if got := next.snapshot(); got != want {
				t.Fatalf("stopped at step %d, %s (fatal: %t) with %v\n got %s\nwant %s", stop, step, fatal, err, got, want)
			}
			next.wantNoDebris()
		}
	}
}

func failFrom(c *client, stop int, fatal bool) {
	var count atomic.Int32
	warehouse.BeforeStep(c.Warehouse, func(string) error {
		if n := int(count.Add(1)) - 1; n == stop || fatal && n > stop {
			return syscall.ENOSPC
		}
		return nil
	})
}

func TestAFailedQueryLeavesNothing(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run("CREATE TABLE t (id INT NOT NULL) STORED AS PARQUET; INSERT INTO t VALUES (1)")
	before := c.snapshot()
	c.wantError("INSERT OVERWRITE TABLE t SELECT if(n < 9000, n, NULL) FROM "+numbers(10000), "NOT NULL")
	c.wantError("CREATE TABLE u AS SELECT n, assert_true(n < 9000) AS ok FROM "+numbers(10000), "")
	c.wantNoDebris()
	if after := c.snapshot(); after != before {
		t.Errorf("got %s\nwant %s", after, before)
	}
}

func TestAWriterWaitsForAReader(t *testing.T) {
	reader := connect(t, t.TempDir())
	reader.run("CREATE TABLE t AS SELECT n FROM " + numbers(10))
	txn := reader.Warehouse.Begin(reader.Settings, func(string) {})
	table, err := txn.Catalog().Table(t.Context(), "default", "t")
	check(t, err)
	check(t, txn.Lock(t.Context(), []*meta.Table{table}, nil))
	writer := connect(t, reader.dir)
	writer.wantError("SET minihive.lock.timeout=0.01; TRUNCATE TABLE t", "default.t is still in use")
	writer.want("SELECT count(n) FROM t", "10;")
	check(t, txn.Close())
	writer.want("TRUNCATE TABLE t; SELECT count(n) FROM t", "0;")
}

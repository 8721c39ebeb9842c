package warehouse_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/storage/internal/commit"
)

const commitSetup = `
	CREATE TABLE p (id INT) PARTITIONED BY (a STRING, b INT) STORED AS PARQUET;
	ALTER TABLE p SET TBLPROPERTIES ('transactional'='true');
	INSERT INTO p VALUES (1, 'x', 1), (2, 'x', 2), (3, 'y', 1);
	CREATE TABLE t (id INT);
	LOAD DATA LOCAL INPATH '${dir}/in/ids' INTO TABLE t`

const everyMergeClause = `WHEN MATCHED AND n = 1 THEN DELETE WHEN MATCHED THEN UPDATE SET id = 20
	WHEN NOT MATCHED THEN INSERT VALUES (n, 'z', 1)`

var commitStatements = map[string]string{
	"overwrite":        "INSERT OVERWRITE TABLE p SELECT id * 10, a, b + 1 FROM p WHERE a = 'x'",
	"update":           "UPDATE p SET id = id * 10 WHERE b = 1",
	"delete":           "DELETE FROM p WHERE id < 3",
	"merge":            "MERGE INTO p USING (VALUES (1), (2), (7)) s (n) ON id = n " + everyMergeClause,
	"multi-insert":     "FROM t INSERT INTO t SELECT id INSERT OVERWRITE TABLE p PARTITION (a='z', b=1) SELECT id",
	"create as":        "CREATE TABLE c PARTITIONED BY (a) AS SELECT id, 'x' AS a FROM t",
	"load":             "LOAD DATA INPATH '${dir}/in/ids' OVERWRITE INTO TABLE t",
	"drop":             "DROP TABLE p",
	"drop partitions":  "ALTER TABLE p DROP PARTITION (b=1)",
	"rename":           "ALTER TABLE p RENAME TO q",
	"rename partition": "ALTER TABLE p PARTITION (a='x', b=1) RENAME TO PARTITION (a='n', b=5)",
	"truncate":         "TRUNCATE TABLE p PARTITION (a='x')",
}

// snapshot is all that a user can see of the tables and of the folders that the statements above touch.
func (c *client) snapshot() string {
	tables := c.run("SHOW TABLES")
	state := tables
	for name := range strings.SplitSeq(strings.TrimSuffix(tables, ";"), ";") {
		partitions, _ := c.try("SHOW PARTITIONS " + name) // not all have any
		state += fmt.Sprintf("\n%s: %s %s", name, partitions, c.run("SELECT * FROM "+name+" ORDER BY 1"))
	}
	for _, path := range append(c.files(""), c.objectPaths()...) {
		if !strings.Contains(path, ".minihive/") {
			state += "\n" + vfs.Dir(path)
		}
	}
	return state
}

// failure is a way for a file operation to go wrong.
type failure string

const (
	refused     failure = "refused"              // once, as by a full disk
	unconfirmed failure = "done but unconfirmed" // once, as when a reply is lost
	killed      failure = "killed"               // with all that follow
)

var stride = flag.Int("stride", 7, "fail every nth file operation of a commit; 1 for all")

func TestEveryFileOperationOfACommit(t *testing.T) {
	for _, renames := range []bool{true, false} {
		base := connect(t, t.TempDir())
		base.put("in/ids", "7\n")
		if renames {
			base.run("CREATE DATABASE d; USE d")
		} else {
			base.mountObjects(&vfs.Memory{})
			base.run("CREATE DATABASE d LOCATION '" + objectRoot + "/d'; USE d")
		}
		base.run(commitSetup)
		base.put("in/ids", "8\n9\n")
		check(t, os.Remove(base.path("warehouse/.minihive/reserve"))) // it would only be slow to copy
		for name, statement := range commitStatements {
			t.Run(fmt.Sprintf("%s, renames=%t", name, renames), func(t *testing.T) {
				t.Parallel()
				failEveryOperation(t, base, statement)
			})
		}
	}
}

func failEveryOperation(t *testing.T, base *client, statement string) {
	whole := base.copyTo(t)
	before := whole.snapshot()
	var ops []vfs.Op
	var mutex sync.Mutex
	whole.intercept(func(op vfs.Op, run func() error) error {
		mutex.Lock()
		ops = append(ops, op)
		mutex.Unlock()
		return run()
	})
	whole.run(statement)
	after := whole.reconnect().snapshot()
	if before == after {
		t.Fatal("the statement changed nothing")
	}
	for i, op := range ops {
		if (i+len(statement))%*stride != 0 {
			continue
		}
		failures := []failure{refused}
		if len(op.Writes) > 0 {
			failures = append(failures, unconfirmed, killed)
		}
		for _, how := range failures {
			c := base.copyTo(t)
			c.failAt(i, how)
			_, err := c.try(statement)
			if how == killed { // recovery can be cut short too
				survivor := c.reconnect()
				survivor.failAt(i%24, killed)
				_, _ = survivor.try("SHOW DATABASES")
			}
			next := c.reconnect()
			got := next.snapshot()
			mayBeNew := err == nil || errors.Is(err, commit.ErrUnfinished)
			isWhole := got == after && mayBeNew || got == before && err != nil
			if !isWhole {
				t.Fatalf("operation %d, about %v, was %s: %v\n   got %s\nbefore %s\n after %s", i, op, how, err, got, before, after)
			}
			next.wantNoDebris()
			check(t, os.RemoveAll(c.dir))
		}
	}
}

// copyTo opens a copy of the client's folder and objects, in the same database.
func (c *client) copyTo(t *testing.T) *client {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, os.DirFS(c.dir)))
	copied := &client{Session: c.Session, t: t, dir: dir}
	if c.objects != nil {
		copied.objects = &vfs.Memory{}
		for _, path := range c.objectPaths() {
			check(t, vfs.Transfer(t.Context(), c.objects, path, copied.objects, path))
		}
	}
	return copied.reconnect()
}

// reconnect starts another session on the same files. Its syncs do nothing, since no test cuts the power.
func (c *client) reconnect() *client {
	next := connect(c.t, c.dir)
	next.Database = c.Database
	maps.Copy(next.Settings, c.Settings)
	if c.objects != nil {
		next.mountObjects(c.objects)
	}
	next.intercept(func(op vfs.Op, run func() error) error {
		if op.Name == "Sync" {
			return nil
		}
		return run()
	})
	return next
}

func (c *client) failAt(number int, how failure) {
	var count atomic.Int32
	c.intercept(func(_ vfs.Op, run func() error) error {
		current := int(count.Add(1)) - 1
		if current < number || current > number && how != killed {
			return run()
		}
		if how == unconfirmed {
			_ = run()
		}
		return syscall.EIO
	})
}

func TestAFullDiskCanBeFreed(t *testing.T) {
	for _, statement := range []string{"DROP TABLE p", "ALTER TABLE p DROP PARTITION (a='x')", "TRUNCATE TABLE p"} {
		c := connect(t, t.TempDir())
		c.put("in/ids", "7\n")
		c.run(commitSetup)
		c.intercept(func(op vfs.Op, run func() error) error {
			_, reserveIsGone := os.Stat(c.path("warehouse/.minihive/reserve"))
			if reserveIsGone == nil && (op.Name == "MakeFolder" || op.Name == "Write") {
				return syscall.ENOSPC
			}
			return run()
		})
		c.wantError("INSERT OVERWRITE TABLE t VALUES (1)", syscall.ENOSPC.Error())
		c.run(statement)
		if files := c.files("warehouse"); slices.ContainsFunc(files, func(path string) bool { return strings.Contains(path, "a=x") }) {
			t.Errorf("%s left %v", statement, files)
		}
	}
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

package warehouse_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// TestTheWarehouseOfFormat1 opens a copy of a warehouse that every later release must still read and write.
// Never remake it: a new format version gets a fixture of its own.
func TestTheWarehouseOfFormat1(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, "warehouse"), os.DirFS("../../../testdata/warehouse-1")))
	c := connect(t, dir)
	c.want("SHOW DATABASES; SHOW TABLES IN shop; SHOW PARTITIONS shop.orders", "default;shop;big;orders;dt=2024-03-01;dt=a%2Fb;")
	c.want("SELECT * FROM shop.orders ORDER BY id", `1 9.50 ["new"] 2024-03-01;2 120.00 [] a/b;`)
	c.want("SELECT * FROM shop.big; SELECT * FROM cities; SHOW TBLPROPERTIES cities ('comment')", "2;北京 1;where we sell;")
	c.want("INSERT OVERWRITE TABLE shop.orders SELECT id + 2, price, tags, dt FROM shop.orders; SELECT * FROM shop.big", "4;")
	c.run("DROP DATABASE shop CASCADE")
	if slices.Contains(c.tree("warehouse"), "shop.db/") {
		t.Error("the copy's own folder was not the one deleted")
	}
}

// TestAnInterruptedCommitOfFormat1 completes an overwrite that the first release left after one of its three moves.
func TestAnInterruptedCommitOfFormat1(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(filepath.Join(dir, "warehouse"), os.DirFS("../../../testdata/warehouse-1-interrupted")))
	c := connect(t, dir)
	c.want("SELECT id, price, dt FROM shop.orders ORDER BY id; SELECT sum(id) FROM shop.ids", "2 2.50 1;3 3.50 a/b;5;")
	c.wantNoDebris()
}

func TestTheVersionRisesOnlyWhenItMust(t *testing.T) {
	c := connect(t, t.TempDir())
	version := func() string {
		text, err := os.ReadFile(c.path("warehouse/.minihive/version"))
		check(t, err)
		return string(text)
	}
	c.run("CREATE TABLE t (id INT) PARTITIONED BY (p INT); INSERT INTO t VALUES (1, 1); ALTER TABLE t SET SERDEPROPERTIES ('a'='b')")
	before := version()
	c.run("ALTER TABLE t SET FILEFORMAT PARQUET")
	if after := version(); before != "1\n" || after != "2\n" {
		t.Errorf("the version went from %q to %q", before, after)
	}
}

package warehouse_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/vfs"
)

const fileName = "substring_index(INPUT__FILE__NAME, '/', -1)"

func (c *client) wantFileNames(folder string, want ...string) {
	c.t.Helper()
	var got []string
	for _, file := range c.files(folder) {
		got = append(got, path.Base(file))
	}
	if !slices.Equal(got, want) {
		c.t.Errorf("got the files %v, want %v", got, want)
	}
}

func TestEachWriteGivesEveryBucketAFile(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run(`CREATE TABLE t (id INT) PARTITIONED BY (p INT) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS PARQUET;
		INSERT INTO t VALUES (1, 1), (1, 2); INSERT INTO t VALUES (2, 1); INSERT INTO t PARTITION (p=1) SELECT 1 WHERE false`)
	c.wantFileNames("warehouse/t/p=1", "000000_0", "000000_0_copy_1", "000001_0", "000001_0_copy_1")
	c.run("ALTER TABLE t PARTITION (p=1) CONCATENATE")
	c.wantFileNames("warehouse/t/p=1", "000000_0", "000001_0")
	c.run("FROM (SELECT 5 id) v INSERT INTO t PARTITION (p=2) SELECT id INSERT INTO t PARTITION (p=2) SELECT id + 1")
	c.want("SELECT id, p FROM t ORDER BY p, id", "1 1;2 1;1 2;5 2;6 2;")

	c.run(`SET hive.exec.compress.output=true; CREATE TABLE z (id INT) CLUSTERED BY (id) INTO 2 BUCKETS; INSERT INTO z VALUES (7)`)
	c.wantFileNames("warehouse/z", "000000_0.gz", "000001_0.gz")
	c.want("SELECT * FROM z", "7;")
}

// Without rename, the new files must stand beside the old ones for a moment.
func TestBucketsAreOverwrittenInAnObjectStore(t *testing.T) {
	c := connect(t, t.TempDir())
	c.mountObjects(&vfs.Memory{})
	c.run("CREATE TABLE t (id INT) CLUSTERED BY (id) INTO 2 BUCKETS LOCATION '" + objectRoot + "/t'; INSERT INTO t VALUES (1), (2)")
	c.want("INSERT OVERWRITE TABLE t SELECT id + 10 FROM t; SELECT id FROM t ORDER BY id", "11;12;")
}

func TestRowsAreInTheBucketOfTheirHashAndSorted(t *testing.T) {
	for version, hash := range map[int]string{1: "hash", 2: "murmur_hash"} {
		c := connect(t, t.TempDir())
		c.run(fmt.Sprintf(`SET minihive.memory.limit=16MB;
			CREATE TABLE t (k INT, s STRING, n INT) PARTITIONED BY (p STRING) CLUSTERED BY (k, s) SORTED BY (n DESC) INTO 7 BUCKETS
			STORED AS PARQUET TBLPROPERTIES ('bucketing_version'='%d');
			INSERT INTO t SELECT if(n %% 9 = 0, NULL, 50 - n %% 101), repeat('é', n %% 300), n, if(n %% 3 = 0, NULL, n %% 3) FROM %s`,
			version, numbers(60000)))
		c.want(fmt.Sprintf("SELECT count(*) FROM t WHERE %s = printf('%%06d_0', (%s(k, s) & 2147483647) %% 7)", fileName, hash), "60000;")
		first := strings.Split(c.run("SELECT n FROM t WHERE p = '1' AND "+fileName+" = '000003_0'"), ";")
		sorted := strings.Split(c.run("SELECT n FROM t WHERE p = '1' AND "+fileName+" = '000003_0' ORDER BY n DESC"), ";")
		if len(first) < 100 || !slices.Equal(first, sorted) {
			t.Errorf("version %d: the %d rows of a bucket are not in order", version, len(first))
		}
	}
}

func TestOtherBucketsAreNotOpened(t *testing.T) {
	c := connect(t, t.TempDir())
	c.run(`CREATE TABLE t (id INT) CLUSTERED BY (id) INTO 4 BUCKETS STORED AS PARQUET TBLPROPERTIES ('bucketing_version'='1');
		INSERT INTO t SELECT n FROM ` + numbers(8))
	check(t, os.WriteFile(c.path("warehouse/t/000002_0"), []byte("damaged"), 0o600))
	c.run("SET hive.stats.fetch.column.stats=false")
	c.want("SELECT id FROM t WHERE id IN (1, 7) ORDER BY id", "1;7;")
	c.want("SELECT id FROM t TABLESAMPLE (BUCKET 2 OUT OF 2) ORDER BY id", "1;3;5;7;")
	c.wantError("SELECT id FROM t WHERE id = 6", "000002_0")
}

func TestPruningLosesNoRowWhateverHappenedToTheTable(t *testing.T) {
	const query = "SELECT count(*), sum(k), sum(j) FROM t "
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		c := connect(t, t.TempDir())
		c.run("CREATE TABLE t (k INT, j INT) CLUSTERED BY (k) INTO 2 BUCKETS")
		c.put("in/000000_0", "1\x012\n2\x011\n3\x013\n")
		c.put("in/000001_0", "1\x012\n2\x011\n3\x013\n")
		for range 12 {
			statement := []string{
				"INSERT INTO t SELECT n % 5, n % 4 FROM " + numbers(20),
				"INSERT INTO t SELECT n % 5, n % 4 FROM " + numbers(20),
				"INSERT OVERWRITE TABLE t SELECT * FROM t",
				fmt.Sprintf("ALTER TABLE t CLUSTERED BY (%c) INTO %d BUCKETS", "kj"[random.IntN(2)], 2+2*random.IntN(2)),
				fmt.Sprintf("ALTER TABLE t SET TBLPROPERTIES ('bucketing_version'='%d')", 1+random.IntN(2)),
				"ALTER TABLE t CHANGE " + []string{"j j INT FIRST", "k k INT FIRST", "k k BIGINT"}[random.IntN(3)],
				"LOAD DATA LOCAL INPATH '${dir}/in' OVERWRITE INTO TABLE t",
			}[random.IntN(7)]
			c.run(statement)
			for value := range 4 {
				for _, column := range []string{"k", "j"} {
					c.want(fmt.Sprintf(query+"WHERE %s = %d", column, value), c.run(fmt.Sprintf(query+"WHERE abs(%s) = %d", column, value)))
				}
			}
			c.want("SELECT count(*) FROM (SELECT k FROM t TABLESAMPLE (BUCKET 1 OUT OF 2) UNION ALL SELECT k FROM t TABLESAMPLE (BUCKET 2 OUT OF 2)) u",
				c.run("SELECT count(k + j) FROM t"))
		}
	}
}

package formats_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/tests/sessiontest"
)

const serDePackage = "org.apache.hadoop.hive.serde2."

// containers are the formats whose files are rows of blocks, with each of their SerDes.
var containers = []string{
	"STORED AS AVRO",
	"STORED AS SEQUENCEFILE",
	"ROW FORMAT SERDE '" + serDePackage + "lazybinary.LazyBinarySerDe' STORED AS SEQUENCEFILE",
	"STORED AS RCFILE",
	"ROW FORMAT SERDE '" + serDePackage + "columnar.ColumnarSerDe' STORED AS RCFILE",
}

// eachContainer writes the rows of a query as the table t, with and without compression.
func eachContainer(t *testing.T, query string, test func(s suite, path string)) {
	for i, clause := range containers {
		for _, codec := range []string{"", "snappy"} {
			t.Run(fmt.Sprint(i, codec), func(t *testing.T) {
				s := suite{T: t, session: sessiontest.Open(t), dir: t.TempDir()}
				if codec != "" {
					s.rows("SET hive.exec.compress.output=true; SET avro.output.codec=snappy; SET mapred.output.compression.codec=SnappyCodec")
				}
				s.rows("SET minihive.threads=1; SET hive.stats.autogather=false; CREATE VIEW written AS " + query)
				s.rows(fmt.Sprintf("CREATE TABLE t %s LOCATION '%s' AS SELECT * FROM written", clause, s.dir))
				paths, _ := filepath.Glob(filepath.Join(s.dir, "part-*"))
				test(s, paths[0])
			})
		}
	}
}

func TestEveryRowIsInOneSplit(t *testing.T) {
	const query = "SELECT n, concat(sha2(string(n), 512), sha2(string(-n), 512)) AS noise " +
		"FROM (SELECT posexplode(split(space(39999), ' ')) AS (n, blank)) numbers"
	eachContainer(t, query, func(s suite, path string) {
		if info, err := os.Stat(path); err != nil || info.Size() < 8<<20 {
			s.Fatalf("the file does not have three splits: %v, %v", info, err)
		}
		s.rows("SET minihive.threads=2")
		s.same("SELECT count(*), sum(n), sum(hash(noise)) FROM %s", "t")
		s.same("SELECT noise FROM %s WHERE n %% 9999 = 0 ORDER BY n", "t")
	})
}

func TestRandomDamageToContainers(t *testing.T) {
	const mostMemory = 128 << 20
	query := "SELECT *, create_union(id % 2, id, ratio) AS either FROM (" + rowsQuery + ") r WHERE id < 30"
	eachContainer(t, query, func(s suite, path string) {
		s.same("SELECT * FROM %s", "t")
		whole, err := os.ReadFile(path)
		if err != nil {
			s.Fatal(err)
		}
		random := rand.New(rand.NewPCG(5, 5))
		for range 30 {
			data := bytes.Clone(whole)
			for range 1 + random.IntN(3) {
				data[random.IntN(len(data))] ^= []byte{1, 4, 0x40, 0x80, 0xff}[random.IntN(5)]
			}
			if random.IntN(8) == 0 {
				data = data[:random.IntN(len(data))]
			}
			if err := os.WriteFile(path, data, 0o666); err != nil {
				s.Fatal(err)
			}
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := sessiontest.Run(s.Context(), s.session, "SELECT * FROM t")
			runtime.ReadMemStats(&after)
			if err != nil && (!strings.Contains(err.Error(), path) || strings.Contains(err.Error(), "internal error")) {
				s.Fatal(err)
			}
			if allocated := after.TotalAlloc - before.TotalAlloc; allocated > mostMemory {
				s.Fatalf("a file of %d bytes took %d", len(data), allocated)
			}
		}
	})
}

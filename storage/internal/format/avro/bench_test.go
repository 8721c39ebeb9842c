package avro_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	library "github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/minihive/minihive/internal/tests/sessiontest"
)

// BenchmarkDecode compares a whole query with the library's decoding alone, in the form that needs no Go type for a table.
func BenchmarkDecode(b *testing.B) {
	const rows = 200_000
	session, dir := sessiontest.Open(b), b.TempDir()
	sessiontest.Rows(b, session, fmt.Sprintf("SET minihive.threads=1; SET hive.compute.query.using.stats=false; "+
		"CREATE TABLE t STORED AS AVRO LOCATION '%s' AS SELECT n, n / 7 AS ratio, cast(n / 8 AS DECIMAL(9,2)) AS price, "+
		"md5(string(n)) AS word, date_add('2000-01-01', n %% 999) AS day FROM (SELECT posexplode(split(space(%d), ' ')) AS (n, s)) t",
		dir, rows-1))
	paths, _ := filepath.Glob(filepath.Join(dir, "*.avro"))
	b.Run("query", func(b *testing.B) {
		for b.Loop() {
			sessiontest.Rows(b, session, "SELECT max(n), max(ratio), max(price), max(word), max(day) FROM t")
		}
	})
	b.Run("library", func(b *testing.B) {
		for b.Loop() {
			if err := decodeByLibrary(paths[0]); !errors.Is(err, io.EOF) {
				b.Fatal(err)
			}
		}
	})
}

func decodeByLibrary(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	reader, err := ocf.NewReader(file)
	var row library.ArrayRecord
	for err == nil {
		err = reader.Decode(&row)
	}
	return err
}

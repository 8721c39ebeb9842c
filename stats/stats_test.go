package stats_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/stats"
	"github.com/minihive/minihive/storage"
)

// lake is a directory of Parquet files that the warehouse which analyzes it did not write.
type lake struct {
	*testing.T
	dir, warehouse string
	settings       map[string]string
}

func newLake(t *testing.T) lake { return lake{T: t, dir: t.TempDir(), warehouse: t.TempDir()} }

func (l lake) write(folder, query string) {
	s, err := engine.Open(l.TempDir(), storage.Options{})
	if err == nil {
		defer s.Close()
		path := filepath.ToSlash(filepath.Join(l.dir, folder))
		err = s.Do(l.Context(), fmt.Sprintf("INSERT OVERWRITE DIRECTORY '%s' STORED AS PARQUET %s", path, query))
	}
	if err != nil {
		l.Fatal(err)
	}
}

// expect analyzes the lake, and compares the files scanned, the rows, and each column's nulls, bounds and distinct count.
func (l lake) expect(want string) *stats.Table {
	l.Helper()
	warehouse, err := storage.Open(l.warehouse, storage.Options{})
	if err != nil {
		l.Fatal(err)
	}
	defer warehouse.Close()
	table, err := stats.Analyze(l.Context(), warehouse, l.dir, stats.Options{Settings: l.settings})
	if err != nil {
		l.Fatal(err)
	}
	got := fmt.Sprintf("scanned %d, rows %d", table.FilesScanned, table.NumRows)
	for _, c := range table.Columns {
		got += fmt.Sprintf("; %d %v %v %d", c.NumNulls, c.Min, c.Max, c.DistinctCount)
	}
	if got != want {
		l.Errorf("got  %s\nwant %s", got, want)
	}
	return table
}

func TestOnlyNewAndChangedFilesAreRead(t *testing.T) {
	l := newLake(t)
	l.write("day=1", "SELECT explode(array(1, 2, 2, NULL)) AS x")
	l.write("day=2", "SELECT explode(array(2, 9)) AS x")
	l.expect("scanned 2, rows 6; 1 1 9 3; 0 1 2 2")
	l.expect("scanned 0, rows 6; 1 1 9 3; 0 1 2 2")
	l.write("day=3", "SELECT -4 AS x")
	l.expect("scanned 1, rows 7; 1 -4 9 4; 0 1 3 3")
	l.write("day=2", "SELECT 5 AS x")
	l.expect("scanned 1, rows 6; 1 -4 5 4; 0 1 3 3")
	if err := os.RemoveAll(filepath.Join(l.dir, "day=1")); err != nil {
		t.Fatal(err)
	}
	l.expect("scanned 0, rows 2; 0 -4 5 2; 0 2 3 2")
}

func TestDamagedStatisticsAreGatheredAgain(t *testing.T) {
	l := newLake(t)
	l.write("", "SELECT explode(array(1, 2)) AS x")
	l.expect("scanned 1, rows 2; 0 1 2 2")
	for _, pattern := range []string{"index", "????????????????"} {
		files, _ := filepath.Glob(filepath.Join(l.warehouse, ".minihive", "stats", "*", "*", pattern))
		if len(files) != 1 {
			t.Fatalf("%s matches %v", pattern, files)
		}
		data, _ := os.ReadFile(files[0])
		data[len(data)-1]++
		if err := os.WriteFile(files[0], data, 0o600); err != nil {
			t.Fatal(err)
		}
		l.expect("scanned 1, rows 2; 0 1 2 2")
		if pattern == "index" { // the segment that it named is an orphan now
			_ = os.RemoveAll(filepath.Dir(files[0]))
			l.expect("scanned 1, rows 2; 0 1 2 2")
		}
	}
}

func TestJSONSpellsValuesAsHiveDoes(t *testing.T) {
	l := newLake(t)
	l.write("", "SELECT 7 AS i, 1.50 AS d, DATE '2024-03-01' AS t, CAST('NaN' AS DOUBLE) AS f, array(1) AS a")
	text, err := json.Marshal(l.expect("scanned 1, rows 1; 0 7 7 1; 0 1.5 1.5 1; 0 2024-03-01 2024-03-01 1; 0 NaN NaN 1; 0 <nil> <nil> 1"))
	for _, want := range []string{`"min":7,`, `"min":"1.5"`, `"min":"2024-03-01"`, `"min":"NaN"`, `"min":null`} {
		if !strings.Contains(string(text), want) {
			t.Errorf("no %s in %s; %v", want, text, err)
		}
	}
}

func TestAWideTableIsReadInPassesUnderASmallLimit(t *testing.T) {
	const columns = 300
	var list []string
	for c := range columns {
		list = append(list, fmt.Sprintf("x + %d AS c%[1]d", c))
	}
	l := newLake(t)
	l.write("", "SELECT "+strings.Join(list, ", ")+" FROM (SELECT explode(array(1, 2, 2, NULL)) AS x) t")
	l.settings = map[string]string{"minihive.memory.limit": "64MB"}
	want := "scanned 1, rows 4"
	for c := range columns {
		want += fmt.Sprintf("; 1 %d %d 2", c+1, c+2)
	}
	l.expect(want)
}

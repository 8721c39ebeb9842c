package suite

import (
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/bench/internal/lab"
)

func TestParse(t *testing.T) {
	got := Parse("-- About.\n\n-- name: a\r\nSELECT ';'\nFROM t;\n-- duckdb\nFROM t;\n\n" +
		"-- More.\n-- name: b\nSELECT 1;\n-- clickhouse\nSELECT 2")
	want := []lab.Query{
		{Name: "a", Hive: "SELECT ';'\nFROM t", DuckDB: "FROM t"},
		{Name: "b", Hive: "SELECT 1", ClickHouse: "SELECT 2"},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEveryQueryIsComplete(t *testing.T) {
	for _, g := range []generated{pushdown, etl, etlMore, functions, growth} {
		seen := map[string]bool{}
		for _, q := range g.queries(AtScale(1)) {
			if seen[q.Name] || q.Hive == "" || strings.Contains(q.Hive+q.DuckDB+q.ClickHouse, "${") {
				t.Errorf("%s: %s is repeated, is empty or has an unknown variable", g.folder, q.Name)
			}
			seen[q.Name] = true
		}
		if len(seen) == 0 {
			t.Errorf("%s has no queries", g.folder)
		}
	}
}

func TestSelectKeepsEachQueryOnce(t *testing.T) {
	all := lab.Workload{Queries: []lab.Query{{Name: "q01"}, {Name: "q10"}, {Name: "q11"}}}
	chosen, err := Select(all, "q11", "q1*")
	if err != nil || queryNames(chosen) != "q11 q10" {
		t.Errorf("got %s, %v", queryNames(chosen), err)
	}
	if _, err := Select(all, "q2*"); err == nil {
		t.Error("a pattern that matches nothing was accepted")
	}
}

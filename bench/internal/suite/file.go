package suite

import (
	"strings"

	"github.com/minihive/minihive/bench/internal/lab"
)

// Parse reads a file of named statements. The Hive text comes first, and a peer's follows where it differs:
//
//	-- name: days
//	SELECT datediff(b, a) FROM t;
//	-- duckdb
//	SELECT b - a FROM t;
//	-- clickhouse
//	SELECT dateDiff('day', a, b) FROM t;
//
// Other lines that start with "--" are comments.
func Parse(file string) []lab.Query {
	var queries []lab.Query
	var text *string // the one that is being read
	for line := range strings.Lines(file) {
		comment, isComment := strings.CutPrefix(strings.TrimSpace(line), "--")
		name, isName := strings.CutPrefix(comment, " name: ")
		switch {
		case isComment && isName:
			queries = append(queries, lab.Query{Name: name})
			text = &queries[len(queries)-1].Hive
		case text == nil:
		case !isComment:
			*text += line
		case comment == " duckdb":
			text = &queries[len(queries)-1].DuckDB
		case comment == " clickhouse":
			text = &queries[len(queries)-1].ClickHouse
		}
	}
	for i, q := range queries {
		queries[i] = mapTexts(q, func(text string) string { return strings.TrimSuffix(strings.TrimSpace(text), ";") })
	}
	return queries
}

// mapTexts changes a query in every dialect.
func mapTexts(q lab.Query, change func(string) string) lab.Query {
	return lab.Query{Name: q.Name, Hive: change(q.Hive), DuckDB: change(q.DuckDB), ClickHouse: change(q.ClickHouse)}
}

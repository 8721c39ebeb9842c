package randquery

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// tableColumns are those of every table.
var tableColumns = scope{{"a", integer}, {"b", integer}, {"s", text}, {"p", integer}}

// tables gives each table's declaration from after its third column, and the number of statements that fill it.
var tables = []struct {
	name, storage string
	inserts       int
}{
	{"plain", ", p INT) STORED AS PARQUET", 1},
	{"files", ", p INT) STORED AS PARQUET", 3}, // small files, which their bounds can rule out
	{"parts", ") PARTITIONED BY (p INT) STORED AS PARQUET", 1},
	{"words", ", p INT) STORED AS TEXTFILE", 1},
	{"nothing", ", p INT) STORED AS PARQUET", 0},
}

// Tables returns the statements that make a seed's tables in Hive and in DuckDB. Their few values repeat, and many are NULL.
func Tables(seed uint64) (hive, duckDB []string) {
	g := &generator{random: rand.New(rand.NewPCG(seed, 2))}
	for _, table := range tables {
		create := "CREATE TABLE " + table.name + " (a INT, b BIGINT, s STRING"
		hive = append(hive, create+table.storage)
		duckDB = append(duckDB, create+", p INT)")
		for range table.inserts {
			tableRows := 5 + g.choose(6)
			insert := "INSERT INTO " + table.name + " VALUES " + g.rows(1+tableRows/table.inserts)
			hive = append(hive, insert)
			duckDB = append(duckDB, insert)
		}
		if g.oneIn(2) {
			hive = append(hive, "ANALYZE TABLE "+table.name+" COMPUTE STATISTICS FOR COLUMNS")
		}
	}
	return hive, duckDB
}

func (g *generator) rows(n int) string {
	nullable := make([]bool, len(tableColumns)) // a column without NULLs gives NOT IN something to return
	for i := range nullable {
		nullable[i] = !g.oneIn(4)
	}
	var rows []string
	for len(rows) < n {
		var row scope
		for i, column := range tableColumns {
			row = append(row, value{sql: g.cell(column.kind, nullable[i])})
		}
		rows = append(rows, fmt.Sprintf("(%s)", row))
		if g.oneIn(6) {
			rows = append(rows, rows[len(rows)-1])
		}
	}
	return strings.Join(rows, ", ")
}

func (g *generator) cell(k kind, nullable bool) string {
	literal := g.literal(k)
	if nullable && g.oneIn(4) {
		return "NULL"
	}
	return literal
}

package lab

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// Workload is a set of tables and the queries to run over them.
type Workload struct {
	Name      string
	Data      string // has a directory for each table; when empty, DuckDB cannot check the answers
	Warehouse string // an existing warehouse, used as it is, in place of Tables
	Tables    []Table
	Queries   []Query
}

// Query is one statement in each engine's dialect. A peer that has no text of its own runs the Hive text.
type Query struct {
	Name                     string
	Hive, DuckDB, ClickHouse string
}

// Table is the statements that declare a table to each engine. A peer that has none does not see the table.
type Table Query

// With returns the workload with other queries.
func (w Workload) With(queries ...Query) Workload {
	w.Queries = queries
	return w
}

func (t Table) declaration(engine Engine) string {
	switch engine {
	case DuckDBEngine:
		return t.DuckDB
	case ClickHouseEngine:
		return t.ClickHouse
	}
	return t.Hive
}

func (q Query) text(engine Engine) string { return cmp.Or(Table(q).declaration(engine), q.Hive) }

// tablesIn lists the tables whose names are words of a script.
func (w Workload) tablesIn(script string) []Table {
	words := strings.FieldsFunc(strings.ToLower(script), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	var tables []Table
	for _, table := range w.Tables {
		if slices.Contains(words, strings.ToLower(table.Name)) {
			tables = append(tables, table)
		}
	}
	return tables
}

// Script returns a query that stands alone: the tables that it names are declared before it.
func (w Workload) Script(engine Engine, query string) string {
	return declarations(engine, w.tablesIn(query)) + query
}

func declarations(engine Engine, tables []Table) string {
	var script strings.Builder
	for _, table := range tables {
		if declaration := table.declaration(engine); declaration != "" {
			script.WriteString(declaration + ";\n")
		}
	}
	return script.String()
}

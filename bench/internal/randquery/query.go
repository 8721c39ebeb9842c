// Package randquery makes small tables and random queries over them, to test that no optimization changes an answer.
//
// Every query has exactly one right multiset of rows, in Hive and in DuckDB alike. A query is a function of a list of
// choices in which 0 is always the simplest, so making the list shorter and its numbers smaller simplifies the query.
package randquery

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Query is the choices that make one query.
type Query []int

// New returns the query of a seed.
func New(seed uint64) Query {
	g := &generator{random: rand.New(rand.NewPCG(seed, 1))}
	g.statement()
	return g.choices
}

// Hive spells the query in HiveQL.
func (q Query) Hive() string { return (&generator{choices: q}).statement() }

// DuckDB spells the query in DuckDB's dialect.
func (q Query) DuckDB() string { return (&generator{choices: q, duckDB: true}).statement() }

const (
	// maxScans keeps a query's joins from growing to millions of rows.
	maxScans = 6
	// maxDepth is how many levels of subquery a statement may have.
	maxDepth = 2
)

type generator struct {
	random  *rand.Rand // nil when the choices are replayed
	choices Query
	used    int
	duckDB  bool
	ctes    []relation
	names   int
	scans   int
}

// choose returns a number below n. In a switch on it, the count of a case's numbers is the weight of that case.
func (g *generator) choose(n int) int {
	if g.random != nil {
		g.choices = append(g.choices, g.random.IntN(n))
	}
	g.used++
	if g.used > len(g.choices) {
		return 0
	}
	return g.choices[g.used-1] % n
}

// oneIn is true once in n times.
func (g *generator) oneIn(n int) bool { return g.choose(n) == n-1 }

func pick[T any](g *generator, options ...T) T { return options[g.choose(len(options))] }

// some makes from one to most things.
func some[T any](g *generator, most int, next func() T) []T {
	things := []T{next()}
	for len(things) < most && g.oneIn(2) {
		things = append(things, next())
	}
	return things
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) statement() string {
	if !g.oneIn(6) {
		return g.query(maxDepth).sql
	}
	body := g.query(maxDepth - 1)
	g.ctes = []relation{{"shared", body.columns}}
	return "WITH shared AS (" + body.sql + ") " + g.query(maxDepth).sql
}

type kind int

const (
	integer kind = iota
	text
)

// value is an expression, or the name of a column.
type value struct {
	sql  string
	kind kind
}

// scope is the columns that an expression may use.
type scope []value

func (s scope) String() string {
	list := make([]string, len(s))
	for i, v := range s {
		list[i] = v.sql
	}
	return strings.Join(list, ", ")
}

// relation is a query or a part of a FROM clause, with its columns.
type relation struct {
	sql     string
	columns scope
}

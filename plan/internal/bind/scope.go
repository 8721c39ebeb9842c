package bind

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// column is a name that a query can use.
type column struct {
	database, table, name string
	value                 *expr.Expr
	// virtual columns are left out of * and t.*.
	virtual bool
	// merged is set for the columns that USING has made one: they are known only under their table's name.
	merged bool
	// droppedColumn names a column that the table had when the enclosing view was made, and has no more.
	droppedColumn string
	// selectedFrom is the table that the SELECT list named, for the header of a result.
	selectedFrom string
}

// relation is an operator, and names for what it yields.
type relation struct {
	op      *ir.Op
	columns []column
}

// nothing is the placeholder for a relation.
func (b *binder) nothing() relation { return relation{op: b.g.NewOp(&ir.Values{})} }

func valuesOf(columns []column) []*expr.Expr {
	values := make([]*expr.Expr, len(columns))
	for i, c := range columns {
		values[i] = c.value
	}
	return values
}

func namesOf(columns []column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}

func (r relation) fields() []types.Field {
	fields := make([]types.Field, len(r.columns))
	for i, c := range r.columns {
		fields[i] = types.Field{Name: c.name, Type: c.value.Type}
	}
	return fields
}

// frame is what a query sees around it.
type frame struct {
	outer *scope // where the query is a subquery
	depth int    // how many scopes there are around it
	ctes  *cte
}

// scope is what an expression can see and do.
type scope struct {
	frame
	columns []column
	clause  string // for messages
	// selection is set in the clauses that can use the aliases of the SELECT list or its aggregates.
	selection *selection
	aliases   aliasRule
	// These say what may be called.
	aggregates, windows, noSubqueries bool
	// window is the enclosing window, in the arguments of a call that has one.
	window *ir.Window
}

// aliasRule says when a name means an item of the SELECT list.
type aliasRule uint8

const (
	aliasesNever     aliasRule = iota
	aliasesLast                // if there is no such column
	aliasesAfterKeys           // unless it is a column that is a GROUP BY key
	aliasesFirst
)

// answersTo reports whether a table's name, which may be empty, can stand before the column's.
func (c *column) answersTo(table string) bool {
	if table == "" {
		return !c.merged
	}
	return c.table == table
}

// find looks a column up in this scope alone. The table may be empty.
func (s *scope) find(table, name string, pos diag.Pos) (*column, error) {
	var found *column
	for i := range s.columns {
		c := &s.columns[i]
		if c.name != name || !c.answersTo(table) {
			continue
		}
		if found != nil && found.table != c.table {
			return nil, diag.At(pos, "column %s is in both %s and %s", name, found.table, c.table).
				Hint("write %s.%s or %s.%s", found.table, name, c.table, name)
		}
		if found != nil && !expr.Equal(found.value, c.value) {
			return nil, diag.At(pos, "%s has two columns named %s", c.table, name).Hint("give one of them an alias")
		}
		found = c
	}
	return found, nil
}

func (s *scope) hasTable(table string) bool {
	return slices.ContainsFunc(s.columns, func(c column) bool { return c.table == table })
}

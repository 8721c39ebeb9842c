package bind

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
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
	// lostSibling names a column that the table had when the enclosing view was made, and has no more.
	lostSibling string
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

// find looks a column up in this scope alone. The table may be empty.
func (s *scope) find(table, name string, pos diag.Pos) (*column, error) {
	var found *column
	for i := range s.columns {
		c := &s.columns[i]
		if c.name != name || table == "" && c.merged || table != "" && c.table != table {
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

// lookUp finds a column in one scope, or returns nil.
func (b *binder) lookUp(s *scope, table, name string, pos diag.Pos) *expr.Expr {
	found, err := s.find(table, name, pos)
	if err != nil && s.aggregates {
		// After GROUP BY only the keys are left, which may settle what the name means.
		found, _ = (&scope{columns: s.selection.keyColumns()}).find(table, name, pos)
	}
	if err != nil && found == nil {
		return b.fail(err)
	}
	if found == nil {
		return nil
	}
	return b.mention(found.value, pos)
}

// outward steps to the scope of the enclosing query, if there is one.
func (b *binder) outward(s *scope) *scope {
	if s.outer != nil {
		b.outermost = min(b.outermost, s.outer.depth)
	}
	return s.outer
}

func (b *binder) mention(value *expr.Expr, pos diag.Pos) *expr.Expr {
	if value.Op != expr.OpColumn {
		return value
	}
	ref := expr.Column(value.Col, value.Type)
	b.mentions[ref] = pos
	return ref
}

// name resolves a name without a table.
func (b *binder) name(n *ast.Node, s *scope) *expr.Expr {
	name := n.Child(0).Name()
	if s.aliases == aliasesFirst || s.aliases == aliasesAfterKeys && !slices.Contains(namesOf(s.selection.keyColumns()), name) {
		if value := s.selection.alias(name, n, s); value != nil {
			return value
		}
	}
	for level := s; level != nil; level = b.outward(level) {
		if value := b.lookUp(level, "", name, n.Pos); value != nil {
			return value
		}
		if level == s && s.aliases == aliasesLast {
			if value := s.selection.alias(name, n, s); value != nil {
				return value
			}
		}
	}
	if name == groupingIDName && s.aggregates {
		return s.selection.groupingID()
	}
	return b.fail(unknownColumn(name, n.Pos, s))
}

func unknownColumn(name string, pos diag.Pos, s *scope) error {
	err := diag.At(pos, "there is no column %s", name)
	if s.hasTable(name) {
		return err.Hint("%s is a table; write %s.* or name one of its columns", name, name)
	}
	var known []string
	for level := s; level != nil; level = level.outer {
		known = append(known, namesOf(level.columns)...)
	}
	if s.aliases != aliasesNever {
		known = append(known, s.selection.names()...)
	}
	return err.Suggest(name, known)
}

// dot resolves table.column, database.table.column or struct.member.
func (b *binder) dot(n *ast.Node, s *scope) *expr.Expr {
	owner, name := n.Child(0), n.Child(1).Name()
	table, isTable := tableOf(owner, s)
	if !isTable {
		return b.member(b.expr(owner, s), n)
	}
	var known, tables []string
	for level := s; level != nil; level = b.outward(level) {
		if value := b.lookUp(level, table, name, n.Pos); value != nil {
			return value
		}
		if found, _ := level.find("", table, n.Pos); found != nil && found.value.Type.IsNested() {
			return b.member(b.lookUp(level, "", table, n.Pos), n)
		}
		for _, c := range level.columns {
			if tables = append(tables, c.table); c.table == table {
				known = append(known, c.name)
			}
		}
	}
	switch {
	case len(known) > 0:
		return b.fail(diag.At(n.Pos, "there is no column %s in %s", name, table).Suggest(name, known))
	case s.aliases != aliasesNever && slices.Contains(s.selection.names(), table), slices.Contains(namesOf(s.columns), table):
		return b.member(b.expr(owner, s), n)
	default:
		return b.fail(diag.At(n.Pos, "there is no table or alias %s here", table).Suggest(table, tables))
	}
}

// tableOf returns the table that the part before a dot may name.
func tableOf(owner *ast.Node, s *scope) (table string, ok bool) {
	if owner.Is(ast.TableOrCol) {
		return owner.Child(0).Name(), true
	}
	if !owner.Is(ast.Dot) || !owner.Child(0).Is(ast.TableOrCol) {
		return "", false
	}
	database, table := owner.Child(0).Child(0).Name(), owner.Child(1).Name()
	for level := s; level != nil; level = level.outer {
		if slices.ContainsFunc(level.columns, func(c column) bool { return c.database == database && c.table == table }) {
			return table, true
		}
	}
	return "", false
}

// star lists the columns of * or table.*.
func (b *binder) star(n *ast.Node, s *scope) []column {
	table := ""
	if names := n.Find(ast.TabName).Names(); len(names) > 0 {
		table = names[len(names)-1]
	}
	var columns []column
	var tables []string
	for _, c := range s.columns {
		if tables = append(tables, c.table); !c.virtual && (table == "" && !c.merged || table != "" && c.table == table) {
			if c.lostSibling != "" {
				b.fail(diag.At(n.Pos, "%s no longer has the column %s", c.table, c.lostSibling).Hint("create the view again"))
			}
			c.value = b.mention(c.value, n.Pos)
			columns = append(columns, c)
		}
	}
	switch {
	case len(columns) > 0:
	case table == "":
		b.fail(diag.At(n.Pos, "* needs a FROM clause"))
	default:
		b.fail(diag.At(n.Pos, "there is no table or alias %s here", table).Suggest(table, tables))
	}
	return columns
}

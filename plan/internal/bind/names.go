package bind

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
)

// lookUp finds a column in one scope, or returns nil.
func (b *binder) lookUp(s *scope, table, name string, pos diag.Pos) *expr.Expr {
	found, err := s.find(table, name, pos)
	if err != nil && s.aggregates {
		// After GROUP BY only the keys are left, which may settle what the name means.
		found, _ = (&scope{columns: s.selection.group.columns}).find(table, name, pos)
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
	if s.prefersAlias(name) {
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

func (s *scope) prefersAlias(name string) bool {
	if s.aliases == aliasesAfterKeys {
		return !slices.ContainsFunc(s.selection.group.columns, func(key column) bool { return key.name == name })
	}
	return s.aliases == aliasesFirst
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
	owner := n.Child(0)
	name := n.Child(1).Name()
	table, isTable := tableOf(owner, s)
	if !isTable {
		return b.member(b.expr(owner, s), n)
	}
	for level := s; level != nil; level = b.outward(level) {
		if value := b.lookUp(level, table, name, n.Pos); value != nil {
			return value
		}
		if found, _ := level.find("", table, n.Pos); found != nil && found.value.Type.IsNested() {
			return b.member(b.lookUp(level, "", table, n.Pos), n)
		}
	}
	known, tables := s.namesInSight(table)
	isAlias := s.aliases != aliasesNever && slices.Contains(s.selection.names(), table)
	switch {
	case len(known) > 0:
		return b.fail(diag.At(n.Pos, "there is no column %s in %s", name, table).Suggest(name, known))
	case isAlias || slices.Contains(namesOf(s.columns), table):
		return b.member(b.expr(owner, s), n)
	default:
		return b.fail(diag.At(n.Pos, "there is no table or alias %s here", table).Suggest(table, tables))
	}
}

// namesInSight lists the columns of one table, and all the tables, in this scope and those around it.
func (s *scope) namesInSight(table string) (columns, tables []string) {
	for level := s; level != nil; level = level.outer {
		for _, c := range level.columns {
			tables = append(tables, c.table)
			if c.table == table {
				columns = append(columns, c.name)
			}
		}
	}
	return columns, tables
}

// tableOf returns the table that the part before a dot may name.
func tableOf(owner *ast.Node, s *scope) (table string, ok bool) {
	if owner.Is(ast.TableOrCol) {
		return owner.Child(0).Name(), true
	}
	if !owner.Is(ast.Dot) || !owner.Child(0).Is(ast.TableOrCol) {
		return "", false
	}
	database := owner.Child(0).Child(0).Name()
	table = owner.Child(1).Name()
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
	for _, c := range s.columns {
		if c.virtual || !c.answersTo(table) {
			continue
		}
		if c.droppedColumn != "" {
			b.fail(diag.At(n.Pos, "%s no longer has the column %s", c.table, c.droppedColumn).Hint("create the view again"))
		}
		c.value = b.mention(c.value, n.Pos)
		columns = append(columns, c)
	}
	switch {
	case len(columns) > 0:
	case table == "":
		b.fail(diag.At(n.Pos, "* needs a FROM clause"))
	default:
		_, tables := s.namesInSight(table)
		b.fail(diag.At(n.Pos, "there is no table or alias %s here", table).Suggest(table, tables))
	}
	return columns
}

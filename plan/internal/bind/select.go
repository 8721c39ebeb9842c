package bind

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/plan/internal/qb"
)

// selection is a SELECT list and the clauses after WHERE. They are all bound over the columns of FROM, which collects
// their aggregates and windows. Only then are the operators made, and the expressions restated over the GBY.
type selection struct {
	*binder
	clauses *qb.Clauses
	base    scope
	input   *ir.Op

	items           []item
	group           grouping
	windows         []*ir.Window
	having, qualify []conjunct
	exchangeKeys    ir.ReduceSink
}

// item is one column of a SELECT list.
type item struct {
	name  string
	table string    // set for a column of *, and for one that is written as table.column
	node  *ast.Node // nil for a column of *
	value *expr.Expr
}

// selectFrom applies the clauses from SELECT to LIMIT to rows that have passed WHERE.
func (b *binder) selectFrom(input relation, clauses *qb.Clauses, f frame) relation {
	s := b.newSelection(input, clauses, f)
	if generator := s.generator(); generator != nil {
		return s.selectGenerated(generator)
	}
	s.listItems(clauses.Select.Children)
	s.bindItems()
	s.bindOrder()
	return s.output(s.compute())
}

func (b *binder) newSelection(input relation, clauses *qb.Clauses, f frame) *selection {
	s := &selection{binder: b, clauses: clauses, input: input.op}
	s.base = scope{frame: f, columns: input.columns, selection: s}
	return s
}

// scope is the scope of a clause that is computed after GROUP BY.
func (s *selection) scope(clause string, aliases aliasRule) *scope {
	in := s.base
	in.clause = clause
	in.aliases = aliases
	in.aggregates = true
	in.windows = clause != "HAVING"
	return &in
}

func (s *selection) names() []string {
	names := make([]string, len(s.items))
	for i, it := range s.items {
		names[i] = it.name
	}
	return names
}

// listItems expands stars and names the columns.
func (s *selection) listItems(list []*ast.Node) {
	windows := 0
	for _, selected := range list {
		n := selected.Child(0)
		if columns, expanded := s.columnList(n); expanded {
			s.addColumns(columns)
			continue
		}
		s.items = append(s.items, item{name: s.itemName(selected, windows), table: s.itemTable(selected), node: n})
		if n.Has(ast.WindowSpec) {
			windows++
		}
	}
}

// itemName names the next item, which that many window calls come before.
func (s *selection) itemName(selected *ast.Node, windows int) string {
	n := selected.Child(0)
	aliases := selected.Children[1:]
	if len(aliases) > 1 {
		s.fail(diag.At(n.Pos, "only a table function can have several aliases"))
	}
	switch {
	case len(aliases) > 0:
		return aliases[0].Name()
	case n.Is(ast.TableOrCol), n.Is(ast.Dot):
		return n.Child(len(n.Children) - 1).Name()
	case n.Has(ast.WindowSpec):
		return fmt.Sprintf("%s_window_%d", n.Child(0).Name(), windows)
	default:
		return strings.ToLower(conf.ColumnPrefix.Get(s.env.Settings)) + strconv.Itoa(len(s.items))
	}
}

// itemTable is the table of an item that is table.column without an alias, and otherwise empty.
func (s *selection) itemTable(selected *ast.Node) string {
	n := selected.Child(0)
	if len(selected.Children) > 1 || !n.Is(ast.Dot) {
		return ""
	}
	if table, ok := tableOf(n.Child(0), &s.base); ok && s.base.hasTable(table) {
		return table
	}
	return ""
}

func (s *selection) addColumns(columns []column) {
	for _, c := range columns {
		s.items = append(s.items, item{name: c.name, table: c.table, value: c.value})
	}
}

// columnList expands *, table.*, or a regular expression in backticks.
func (s *selection) columnList(n *ast.Node) (columns []column, expanded bool) {
	if n.Is(ast.AllColRef) {
		return s.star(n, &s.base), true
	}
	qualified := n.Is(ast.Dot) && n.Child(0).Is(ast.TableOrCol)
	if !qualified && !n.Is(ast.TableOrCol) || conf.QuotedIdentifiers.Get(s.env.Settings) != "none" {
		return nil, false
	}
	pattern := n.Child(len(n.Children) - 1).Text
	if !strings.ContainsAny(pattern, `.*+?|()[]{}^$\`) {
		return nil, false
	}
	all := &ast.Node{Kind: ast.AllColRef, Pos: n.Pos}
	if qualified {
		all.Children = []*ast.Node{{Kind: ast.TabName, Children: n.Child(0).Children}}
	}
	matches, err := columnPattern(pattern)
	if !s.ok(err, n) {
		return nil, true
	}
	columns = slices.DeleteFunc(s.star(all, &s.base), func(c column) bool { return !matches(c.name) })
	if len(columns) == 0 {
		s.fail(diag.At(n.Pos, "no column matches `%s`", pattern))
	}
	return columns, true
}

// columnPattern compiles the pattern of a column list. Scripts leave columns out with `(a|b)?+.+`, whose possessive
// "?+" takes the first name that fits and never gives it back.
func columnPattern(pattern string) (func(name string) bool, error) {
	prefix, rest, possessive := strings.Cut(pattern, "?+")
	if !possessive {
		prefix = "()"
		rest = pattern
	}
	taken, prefixErr := regexp.Compile("(?i)^" + prefix + "?")
	whole, restErr := regexp.Compile("(?i)^(?:" + rest + ")$")
	if prefixErr != nil || restErr != nil {
		return nil, diag.Errorf("`%s` is not a column pattern that minihive can match", pattern)
	}
	return func(name string) bool {
		span := taken.FindStringIndex(name)
		return span != nil && whole.MatchString(name[span[1]:])
	}, nil
}

// bindItems binds GROUP BY, the SELECT list, HAVING and QUALIFY.
func (s *selection) bindItems() {
	s.bindGroupBy(s.clauses.GroupBy)
	in := s.scope("SELECT", aliasesNever)
	for i := range s.items {
		s.itemValue(i, in)
	}
	if having := s.clauses.Having; having != nil {
		s.having = s.conjuncts(having.Child(0), s.scope("HAVING", aliasesAfterKeys))
	}
	if qualify := s.clauses.Qualify; qualify != nil {
		s.qualify = s.conjuncts(qualify.Child(0), s.scope("QUALIFY", aliasesLast))
	}
}

// itemValue binds an item the first time that it is needed, which may be in GROUP BY.
func (s *selection) itemValue(i int, in *scope) *expr.Expr {
	if s.items[i].value == nil {
		withoutAliases := *in
		withoutAliases.aliases = aliasesNever
		s.items[i].value = s.expr(s.items[i].node, &withoutAliases)
	}
	return s.items[i].value
}

// alias returns the item of that name, or nil.
func (s *selection) alias(name string, at *ast.Node, in *scope) *expr.Expr {
	var found *expr.Expr
	for i, it := range s.items {
		if it.name != name {
			continue
		}
		value := s.itemValue(i, in)
		if found != nil && !expr.Equal(found, value) {
			return s.fail(diag.At(at.Pos, "the SELECT list has two columns named %s", name).Hint("give one of them an alias"))
		}
		found = value
	}
	if found == nil {
		return nil
	}
	if !in.windows && s.readsWindow(found) || !in.aggregates && s.readsAggregate(found) {
		return s.fail(diag.At(at.Pos, "%s is computed too late to be used in %s", name, in.clause))
	}
	return found
}

// position resolves a key of GROUP BY or ORDER BY, which may be the number of an item.
func (s *selection) position(n *ast.Node, in *scope, enabled conf.Setting[bool]) *expr.Expr {
	numbersArePositions := enabled.Get(s.env.Settings) || conf.BothPositions.Get(s.env.Settings)
	if !n.Is(ast.IntLiteral) || !numbersArePositions {
		return s.expr(n, in)
	}
	number, _ := strconv.Atoi(n.Text)
	if number < 1 || number > len(s.items) {
		return s.fail(diag.At(n.Pos, "%s %s: the SELECT list has %s", in.clause, n.Text, plural(len(s.items), "column")))
	}
	return s.itemValue(number-1, in)
}

// compute makes the operators up to QUALIFY, after which every item and sort key can be evaluated.
func (s *selection) compute() *ir.Op {
	if s.failed() {
		return s.input
	}
	op := s.input
	if s.grouped() {
		op = s.groupBy(op)
	}
	op = s.filter(op, s.having)
	for _, w := range s.windows {
		op = s.attachSubqueries(op, detached(w).Exprs()...)
		op = s.g.NewOp(w, s.g.NewExchange(op))
	}
	return s.filter(op, s.qualify)
}

func (s *selection) itemValues() []*expr.Expr {
	values := make([]*expr.Expr, len(s.items))
	for i, it := range s.items {
		values[i] = it.value
	}
	return values
}

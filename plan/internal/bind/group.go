package bind

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/builtin"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
)

const (
	groupingIDName = "grouping__id"
	// Hive's GROUPING__ID is a BIGINT, with a bit for each key.
	maxGroupingKeys = 64
	maxCubeKeys     = 12
)

// grouping is the GBY of a selection.
type grouping struct {
	ir.GroupBy
	// written holds the text of each key that is more than a name, by its place in Keys.
	written map[*ast.Node]int
	// constantKey is a key that was probably meant as a position.
	constantKey *ast.Node
}

func (s *selection) grouped() bool {
	return s.clauses.GroupBy != nil || s.clauses.Having != nil || len(s.group.Aggs) > 0
}

func (s *selection) bindGroupBy(n *ast.Node) {
	in := s.base
	in.clause, in.aliases = "GROUP BY", aliasesLast
	s.group.written = map[*ast.Node]int{}
	var listed []int
	var sets [][]int
	for _, child := range n.List() {
		if !child.Is(ast.GroupingSet) {
			listed = append(listed, s.addKey(child, &in))
			continue
		}
		set := []int{}
		for _, key := range child.Children {
			set = append(set, s.addKey(key, &in))
		}
		sets = append(sets, set)
	}
	switch {
	case n.Is(ast.RollupGroupBy):
		sets = rollup(listed)
	case n.Is(ast.CubeGroupBy) && len(listed) > maxCubeKeys:
		s.fail(diag.At(n.Pos, "a CUBE can have at most %d keys", maxCubeKeys).Hint("list the GROUPING SETS that you need"))
	case n.Is(ast.CubeGroupBy):
		sets = cube(listed)
	}
	s.addSets(sets, n)
	s.numberKeys()
}

// addKey returns the place of a key, which is new unless an equal one has been written before.
func (s *selection) addKey(n *ast.Node, in *scope) int {
	key := s.position(n, in, conf.GroupByPosition)
	if n.Is(ast.IntLiteral) && key.Op == expr.OpLiteral {
		s.group.constantKey = n
	}
	at := expr.Index(ir.OutputExprs(s.group.Keys), key)
	if at < 0 {
		at, s.group.Keys = len(s.group.Keys), append(s.group.Keys, ir.Output{Expr: key})
	}
	if !n.Is(ast.TableOrCol) && len(n.Children) > 0 {
		s.group.written[n] = at
	}
	return at
}

func rollup(keys []int) [][]int {
	var sets [][]int
	for n := len(keys); n >= 0; n-- {
		sets = append(sets, keys[:n])
	}
	return sets
}

func cube(keys []int) [][]int {
	sets := [][]int{{}}
	for _, key := range slices.Backward(keys) {
		var with [][]int
		for _, set := range sets {
			with = append(with, append([]int{key}, set...))
		}
		sets = append(with, sets...)
	}
	return sets
}

func (s *selection) addSets(sets [][]int, at *ast.Node) {
	keys := len(s.group.Keys)
	if len(sets) == 0 {
		return
	}
	if keys > maxGroupingKeys {
		s.fail(diag.At(at.Pos, "grouping sets can have at most %d keys", maxGroupingKeys))
		return
	}
	for _, set := range sets {
		id := uint64(1)<<keys - 1
		for _, key := range set {
			id &^= 1 << (keys - 1 - key)
		}
		if !slices.Contains(s.group.Sets, id) { // as in Hive, a set that is written twice counts once
			s.group.Sets = append(s.group.Sets, id)
		}
	}
	s.group.GroupingID = s.newColumn("", groupingIDName, types.BigInt).Col
}

// numberKeys gives each key its column. One that is a column of the input stays that column, unless it may turn NULL.
func (s *selection) numberKeys() {
	if len(s.group.Keys) == 0 {
		return
	}
	input := s.input.ColSet()
	for i, key := range s.group.Keys {
		switch {
		case key.Expr.Op != expr.OpColumn:
			s.group.Keys[i].ID = s.newColumn("", "_key"+strconv.Itoa(i), key.Expr.Type).Col
		case len(s.group.Sets) > 0 || !input.Has(key.Expr.Col):
			s.group.Keys[i].ID = s.g.NewColumn(s.g.Column(key.Expr.Col))
		default:
			s.group.Keys[i].ID = key.Expr.Col
		}
	}
}

// keyColumns lists the columns of FROM that are themselves keys.
func (s *selection) keyColumns() []column {
	keys := ir.OutputExprs(s.group.Keys)
	return slices.DeleteFunc(slices.Clone(s.base.columns), func(c column) bool { return expr.Index(keys, c.value) < 0 })
}

// writtenKey returns the key whose text n repeats, or nil. The names in it keep their meaning even if aliases now hide them.
func (s *selection) writtenKey(n *ast.Node) *expr.Expr {
	for written, at := range s.group.written {
		if sameText(written, n) {
			return s.group.Keys[at].Expr
		}
	}
	return nil
}

func sameText(a, b *ast.Node) bool {
	return a.Kind == b.Kind && (a.Text == b.Text || a.Is(ast.Identifier) && strings.EqualFold(a.Text, b.Text)) &&
		slices.EqualFunc(a.Children, b.Children, sameText)
}

func (s *selection) groupingID() *expr.Expr {
	if s.group.GroupingID == 0 {
		return expr.Literal(types.BigInt, types.IntValue(0))
	}
	return s.g.Ref(s.group.GroupingID)
}

// groupingCall binds grouping(a, …), which has a bit for each argument, set if the row's grouping set leaves it out.
func (b *binder) groupingCall(n *ast.Node, in *scope) *expr.Expr {
	s := in.selection
	if !in.aggregates || s.clauses.GroupBy == nil || len(n.Arguments()) == 0 {
		return b.fail(diag.At(n.Pos, "grouping takes keys of GROUP BY, and can only be used after it"))
	}
	var result *expr.Expr
	for _, arg := range n.Arguments() {
		at := expr.Index(ir.OutputExprs(s.group.Keys), b.expr(arg, in))
		if at < 0 {
			return b.fail(diag.At(arg.Pos, "this argument of grouping is not a key of GROUP BY"))
		}
		bit := b.apply("&", n, b.apply("shiftright", n, s.groupingID(), integer(int64(len(s.group.Keys)-1-at))), integer(1))
		if result != nil {
			bit = b.apply("+", n, b.apply("*", n, result, integer(2)), bit)
		}
		result = bit
	}
	return result
}

// groupBy makes the GBY, and restates over it all that is computed later.
func (s *selection) groupBy(op *ir.Op) *ir.Op {
	group := s.group.GroupBy
	op = s.provide(op, draft(&group).Exprs()...)
	if len(group.Keys)+len(group.Aggs)+len(group.Sets) == 0 {
		s.addAggregate(&group, builtin.ByID(fn.Count), nil, false, s.clauses.Select) // a GBY must compute something
	}
	l := &lifter{selection: s, input: op.ColSet(), keys: ir.OutputExprs(group.Keys), done: map[*expr.Expr]*expr.Expr{}}
	for i, it := range s.items {
		if at := expr.Index(l.keys, it.value); at >= 0 && len(group.Sets) > 0 {
			s.items[i].value = s.g.Ref(group.Keys[at].ID) // even a constant key is NULL where it is left out
		} else {
			s.items[i].value = l.lift(it.value)
		}
	}
	for _, conjuncts := range [][]conjunct{s.having, s.qualify} {
		for i := range conjuncts {
			conjuncts[i].Expr = l.lift(conjuncts[i].Expr)
		}
	}
	for _, w := range s.windows {
		draft(w).RewriteExprs(l.lift)
	}
	draft(&s.exchangeKeys).RewriteExprs(l.lift)
	return s.g.NewOp(&group, s.exchange(op))
}

// lifter restates expressions over the input of a GBY as expressions over its output.
type lifter struct {
	*selection
	input expr.ColSet
	keys  []*expr.Expr
	done  map[*expr.Expr]*expr.Expr // so that an item and its uses by alias stay one expression
}

func (l *lifter) lift(e *expr.Expr) *expr.Expr {
	if e.Op == expr.OpLiteral {
		return e
	}
	if l.done[e] == nil {
		l.done[e] = l.restate(e)
	}
	return l.done[e]
}

func (l *lifter) restate(e *expr.Expr) *expr.Expr {
	if at := expr.Index(l.keys, e); at >= 0 {
		return l.g.Ref(l.group.Keys[at].ID)
	}
	if e.Op != expr.OpColumn {
		args := make([]*expr.Expr, len(e.Args))
		for i, arg := range e.Args {
			args[i] = l.lift(arg)
		}
		return e.WithArgs(args)
	}
	if subquery := l.subqueries[e.Col]; subquery != nil {
		for i, test := range subquery.Tests {
			subquery.Tests[i] = expr.Compare(test.Op, l.lift(test.Args[0]), test.Args[1])
		}
		for _, op := range ir.Below(subquery.Plan) {
			op.RewriteExprs(l.lift)
		}
	}
	if l.input.Has(e.Col) {
		l.fail(l.notGrouped(e))
	}
	return e
}

func (l *lifter) notGrouped(e *expr.Expr) error {
	name := l.g.Column(e.Col).Name
	if at := slices.IndexFunc(l.base.columns, func(c column) bool { return c.value.Col == e.Col }); at >= 0 {
		name = l.base.columns[at].name
	}
	err := diag.At(cmp.Or(l.mentions[e], l.clauses.Select.Pos), "column %s is neither in GROUP BY nor inside an aggregate", name)
	if key := l.group.constantKey; key != nil {
		return err.Hint("GROUP BY %s is a constant unless you SET %s=true", key.Text, conf.GroupByPosition.Key)
	}
	return err.Hint("add it to GROUP BY, or use an aggregate such as max(%s)", name)
}

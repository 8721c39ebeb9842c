package bind

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

const (
	groupingIDName = "grouping__id"
	maxCubeKeys    = 12
)

// grouping is the GBY of a selection.
type grouping struct {
	ir.GroupBy
	keyExprs expr.Set // in the order of Keys
	// written holds the text of each key that is more than a name, by its place in Keys.
	written map[*ast.Node]int
	// columns lists the columns of FROM that are themselves keys.
	columns []column
	// constantKey is a key that was probably meant as a position.
	constantKey *ast.Node
}

// placeOf is the index of the key that equals e, or -1.
func (g *grouping) placeOf(e *expr.Expr) int {
	if !g.keyExprs.Has(e) {
		return -1
	}
	return g.keyExprs.Add(e)
}

func (s *selection) grouped() bool {
	return s.clauses.GroupBy != nil || s.clauses.Having != nil || len(s.group.Aggs) > 0
}

func (s *selection) bindGroupBy(n *ast.Node) {
	in := s.base
	in.clause = "GROUP BY"
	in.aliases = aliasesLast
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
	s.group.columns = s.keyColumns()
}

// addKey returns the place of a key, which is new unless an equal one has been written before.
func (s *selection) addKey(n *ast.Node, in *scope) int {
	key := s.position(n, in, conf.GroupByPosition)
	if n.Is(ast.IntLiteral) && key.Op == expr.OpLiteral {
		s.group.constantKey = n
	}
	at := s.group.keyExprs.Add(key)
	if at == len(s.group.Keys) {
		s.group.Keys = append(s.group.Keys, ir.Output{Expr: key})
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
	if keys > ir.MaxGroupingKeys {
		s.fail(diag.At(at.Pos, "grouping sets can have at most %d keys", ir.MaxGroupingKeys))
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
			s.group.Keys[i].ID = s.g.CopyColumn(key.Expr.Col)
		default:
			s.group.Keys[i].ID = key.Expr.Col
		}
	}
}

// keyColumns finds the columns of FROM that are themselves keys.
func (s *selection) keyColumns() []column {
	var columns []column
	for _, c := range s.base.columns {
		if s.group.keyExprs.Has(c.value) {
			columns = append(columns, c)
		}
	}
	return columns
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
	sameWord := a.Text == b.Text || a.Is(ast.Identifier) && strings.EqualFold(a.Text, b.Text)
	return a.Kind == b.Kind && sameWord && slices.EqualFunc(a.Children, b.Children, sameText)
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
		at := s.group.placeOf(b.expr(arg, in))
		if at < 0 {
			return b.fail(diag.At(arg.Pos, "this argument of grouping is not a key of GROUP BY"))
		}
		shifted := b.apply("shiftright", n, s.groupingID(), integer(int64(len(s.group.Keys)-1-at)))
		bit := b.apply("&", n, shifted, integer(1))
		if result == nil {
			result = bit
		} else {
			result = b.apply("+", n, b.apply("*", n, result, integer(2)), bit)
		}
	}
	return result
}

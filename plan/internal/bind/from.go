package bind

import (
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/plan/internal/qb"
)

// source is a part of a FROM clause. Its joins become operators only once WHERE is known, which may tell how to connect them.
type source struct {
	columns []column
	ids     expr.ColSet
	aliases int
	// op is set for a source that is no join.
	op *ir.Op
	// A run of inner joins is one source with many inputs. Any other join has two.
	join   ir.JoinType
	inputs []*source
	on     []conjunct
}

func leaf(rel relation) *source {
	return &source{columns: rel.columns, ids: rel.op.ColSet(), aliases: 1, op: rel.op}
}

// from binds the sources of a block.
func (b *binder) from(block *qb.QB, f frame) *source {
	if block.JoinExpr == nil {
		return leaf(relation{op: b.oneRow()})
	}
	relations := map[*ast.Node]relation{}
	for _, alias := range block.Aliases {
		relations[block.AliasToSrc[alias]] = b.relationOf(block, alias, f)
	}
	return b.source(block.JoinExpr, relations, f)
}

func (b *binder) oneRow() *ir.Op { return b.g.NewOp(&ir.Values{Rows: [][]*expr.Expr{{}}}) }

var joinTypes = map[ast.Kind]ir.JoinType{
	ast.Join: ir.InnerJoin, ast.CrossJoin: ir.InnerJoin, ast.LeftOuterJoin: ir.LeftJoin, ast.RightOuterJoin: ir.RightJoin,
	ast.FullOuterJoin: ir.FullJoin, ast.LeftSemiJoin: ir.SemiJoin, ast.LeftAntiJoin: ir.AntiJoin,
}

func (b *binder) source(n *ast.Node, relations map[*ast.Node]relation, f frame) *source {
	if rel, ok := relations[n]; ok {
		return leaf(rel)
	}
	if n.Is(ast.LateralView) || n.Is(ast.LateralViewOuter) {
		input := b.source(n.Child(1), relations, f)
		op, _ := b.generate(input)
		return leaf(b.lateralView(n, relation{op, input.columns}, f))
	}
	left := b.source(n.Child(0), relations, f)
	right := b.source(n.Child(1), relations, f)
	return b.joinSources(n, left, right, f)
}

func (b *binder) joinSources(n *ast.Node, left, right *source, f frame) *source {
	if b.failed() {
		return left
	}
	joined := &source{
		columns: slices.Concat(left.columns, right.columns),
		ids:     left.ids.Union(right.ids),
		aliases: left.aliases + right.aliases,
		join:    joinTypes[n.Kind],
		inputs:  []*source{left, right},
	}
	if condition := n.Child(2); condition.Is(ast.Using) {
		b.using(condition, joined)
	} else if condition != nil {
		joined.on = b.conjuncts(condition, &scope{frame: f, columns: joined.columns, clause: "ON"})
	}
	switch {
	case joined.join == ir.SemiJoin || joined.join == ir.AntiJoin:
		joined.columns = left.columns
		joined.ids = left.ids
	case joined.join == ir.InnerJoin && left.join == ir.InnerJoin:
		joined.inputs = append(left.inputs, right)
		joined.on = append(left.on, joined.on...)
	}
	return joined
}

// using joins on the named columns, each pair of which becomes one column, put first.
func (b *binder) using(n *ast.Node, joined *source) {
	var shared []column
	for _, name := range n.Children {
		left := b.usingColumn(name, joined.inputs[0], "left")
		right := b.usingColumn(name, joined.inputs[1], "right")
		if b.failed() {
			return
		}
		joined.on = append(joined.on, conjunct{b.compare(expr.OpEq, left, right, name), name})
		merged := column{name: name.Name()}
		switch joined.join {
		case ir.RightJoin:
			merged.value = right
		case ir.FullJoin:
			merged.value = expr.Coalesce(b.unify([]*expr.Expr{left, right}, "USING", name)...)
		default:
			merged.value = left
		}
		shared = append(shared, merged)
		for i, c := range joined.columns {
			joined.columns[i].merged = c.merged || c.name == merged.name
		}
	}
	joined.columns = append(shared, joined.columns...)
}

func (b *binder) usingColumn(name *ast.Node, input *source, side string) *expr.Expr {
	if value := b.lookUp(&scope{columns: input.columns}, "", name.Name(), name.Pos); value != nil {
		return value
	}
	err := diag.At(name.Pos, "the %s side of the join has no column %s", side, name.Name())
	return b.fail(err.Suggest(name.Name(), namesOf(input.columns)))
}

// takeJoinKeys copies the equalities of WHERE to the inner joins that they connect. WHERE still tests them itself.
func (s *source) takeJoinKeys(where []conjunct) {
	for _, c := range where {
		if (c.Op == expr.OpEq || c.Op == expr.OpNullSafeEq) && !c.Volatile() {
			s.takeJoinKey(c, expr.Columns(c.Args[0]), expr.Columns(c.Args[1]))
		}
	}
}

func (s *source) takeJoinKey(c conjunct, left, right expr.ColSet) {
	if left.Empty() || right.Empty() || !left.SubsetOf(s.ids) || !right.SubsetOf(s.ids) {
		return
	}
	for side, input := range s.inputs {
		if left.SubsetOf(input.ids) && right.SubsetOf(input.ids) {
			if !s.pads(side) {
				input.takeJoinKey(c, left, right)
			}
			return
		}
	}
	if s.join == ir.InnerJoin {
		s.on = append(s.on, c)
	}
}

// pads reports whether the join may put NULLs in place of a row of an input.
func (s *source) pads(side int) bool {
	return s.join != ir.InnerJoin && s.join != ir.AntiJoin && qb.Preserves(s.join, 1-side)
}

// lateralView pairs each row with those that a table function makes from it.
func (b *binder) lateralView(n *ast.Node, input relation, f frame) relation {
	item := n.Child(0).Child(0)
	s := &scope{frame: f, columns: input.columns, clause: "LATERAL VIEW"}
	alias := item.Find(ast.TabAlias).Child(0).Name()
	udtf, columns := b.tableFunction(item, b.arguments(item.Child(0).Arguments(), s), alias)
	if b.failed() {
		return b.nothing()
	}
	udtf.Outer = n.Is(ast.LateralViewOuter)
	forward := b.g.NewOp(&ir.LateralForward{}, b.attachSubqueries(input.op, udtf.Args...))
	return relation{b.g.NewOp(&ir.LateralJoin{}, forward, b.g.NewOp(udtf, forward)), slices.Concat(input.columns, columns)}
}

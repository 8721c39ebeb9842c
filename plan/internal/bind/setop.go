package bind

import (
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/plan/internal/decorrelate"
)

var setOperationNames = map[ast.Kind]string{
	ast.UnionAll: "UNION", ast.UnionDistinct: "UNION", ast.IntersectAll: "INTERSECT", ast.IntersectDistinct: "INTERSECT",
	ast.ExceptAll: "EXCEPT", ast.ExceptDistinct: "EXCEPT",
}

func (b *binder) setOperation(n *ast.Node, f frame) relation {
	name := setOperationNames[n.Kind]
	queries := n.Children[:2]
	if name == "UNION" {
		queries = unionBranches(n.Child(1), n.Kind, unionBranches(n.Child(0), n.Kind, nil))
	}
	inputs, rows := make([]*ir.Op, len(queries)), make([][]*expr.Expr, len(queries))
	var names []string
	for i, query := range queries {
		rel := b.query(query, f)
		if inputs[i], rows[i] = rel.op, valuesOf(rel.columns); i == 0 {
			names = namesOf(rel.columns)
		}
		if len(rows[i]) != len(names) {
			b.fail(diag.At(query.Pos, "this query has %s, but the first of the %s has %d",
				plural(len(rows[i]), "column"), name, len(names)))
		}
	}
	if b.failed() {
		return b.nothing()
	}
	columns := make([]column, len(names))
	ids := make([]expr.ColID, len(names))
	for i := range names {
		columns[i] = column{name: names[i], value: b.newColumn("", names[i], b.unifyColumn(rows, i, "the "+name, n))}
		ids[i] = columns[i].value.Col
	}
	if name != "UNION" {
		return relation{b.compareSets(n.Kind, inputs, rows, ids), columns}
	}
	op := b.g.NewOp(&ir.Union{Columns: ids, Branches: rows}, inputs...)
	if n.Is(ast.UnionDistinct) {
		op = b.distinct(op)
	}
	return relation{op, columns}
}

// unionBranches flattens nested unions into one. A UNION DISTINCT within a UNION ALL must stay on its own.
func unionBranches(n *ast.Node, within ast.Kind, branches []*ast.Node) []*ast.Node {
	if n.Has(ast.CTE) || !n.Is(ast.UnionAll) && !n.Is(within) {
		return append(branches, n)
	}
	return unionBranches(n.Child(1), within, unionBranches(n.Child(0), within, branches))
}

// compareSets makes an INTERSECT a semi join and an EXCEPT an anti join, in which NULL equals NULL. With ALL, the nth
// copy of a row matches only the nth copy on the other side.
func (b *binder) compareSets(kind ast.Kind, inputs []*ir.Op, rows [][]*expr.Expr, ids []expr.ColID) *ir.Op {
	var sides [2]*ir.Op
	all := kind == ast.IntersectAll || kind == ast.ExceptAll
	for side, input := range inputs {
		sel := &ir.Select{}
		for i, id := range ids {
			if side == 1 {
				id = b.g.NewColumn(b.g.Column(id))
			}
			sel.Outputs = append(sel.Outputs, ir.Output{ID: id, Expr: rows[side][i]})
		}
		if sides[side] = b.g.NewOp(sel, input); all {
			call, _ := decorrelate.RowNumber(b.g)
			copies := &ir.Window{Partition: ir.OutputExprs(b.passOn(sides[side].Cols())), Calls: []ir.WindowCall{call}}
			sides[side] = b.g.NewOp(copies, b.exchange(sides[side]))
		} else if side == 0 {
			sides[side] = b.distinct(sides[side])
		}
	}
	join := &ir.Join{Type: ir.SemiJoin, Build: 1}
	if kind == ast.ExceptAll || kind == ast.ExceptDistinct {
		join.Type = ir.AntiJoin
	}
	right := sides[1].Cols()
	for i, id := range sides[0].Cols() {
		join.On = append(join.On, expr.Compare(expr.OpNullSafeEq, b.g.Ref(id), b.g.Ref(right[i])))
	}
	return b.g.NewOp(join, b.exchange(sides[0]), b.exchange(sides[1]))
}

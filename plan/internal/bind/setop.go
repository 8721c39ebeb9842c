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
	var inputs []*ir.Op
	var rows [][]*expr.Expr
	var names []string
	for _, query := range operands(n) {
		rel := b.query(query, f)
		if len(inputs) == 0 {
			names = namesOf(rel.columns)
		}
		if len(rel.columns) != len(names) {
			b.fail(diag.At(query.Pos, "this query has %s, but the first of the %s has %d",
				plural(len(rel.columns), "column"), name, len(names)))
		}
		inputs = append(inputs, rel.op)
		rows = append(rows, valuesOf(rel.columns))
	}
	if b.failed() {
		return b.nothing()
	}
	union := &ir.Union{Branches: rows}
	columns := make([]column, len(names))
	for i := range names {
		value := b.newColumn("", names[i], b.unifyColumn(rows, i, "the "+name, n))
		columns[i] = column{name: names[i], value: value}
		union.Columns = append(union.Columns, value.Col)
	}
	switch n.Kind {
	case ast.UnionAll:
		return relation{b.g.NewOp(union, inputs...), columns}
	case ast.UnionDistinct:
		return relation{b.distinct(b.g.NewOp(union, inputs...)), columns}
	default:
		return relation{b.compareSets(n.Kind, inputs, union), columns}
	}
}

// operands lists the queries that a set operation combines. Nested unions count as one.
func operands(n *ast.Node) []*ast.Node {
	if !n.Is(ast.UnionAll) && !n.Is(ast.UnionDistinct) {
		return n.Children[:2]
	}
	return appendBranches(nil, n, n.Kind)
}

// appendBranches flattens a union that lies within another. A UNION DISTINCT within a UNION ALL must stay on its own.
func appendBranches(branches []*ast.Node, union *ast.Node, within ast.Kind) []*ast.Node {
	for _, child := range union.Children[:2] {
		if (child.Is(ast.UnionAll) || child.Is(within)) && !child.Has(ast.CTE) {
			branches = appendBranches(branches, child, within)
		} else {
			branches = append(branches, child)
		}
	}
	return branches
}

// compareSets makes an INTERSECT a semi join and an EXCEPT an anti join, in which NULL equals NULL. With ALL, the nth
// copy of a row matches only the nth copy on the other side. The sides' columns are lined up as for a union.
func (b *binder) compareSets(kind ast.Kind, inputs []*ir.Op, linedUp *ir.Union) *ir.Op {
	all := kind == ast.IntersectAll || kind == ast.ExceptAll
	left := b.g.NewOp(&ir.Select{Outputs: linedUp.Outputs(0)}, inputs[0])
	if all {
		left = b.numberCopies(left)
	} else {
		left = b.distinct(left)
	}
	outputs := linedUp.Outputs(1)
	for i := range outputs {
		outputs[i].ID = b.g.CopyColumn(outputs[i].ID)
	}
	right := b.g.NewOp(&ir.Select{Outputs: outputs}, inputs[1])
	if all {
		right = b.numberCopies(right)
	}
	join := &ir.Join{Type: ir.SemiJoin, Build: 1}
	if kind == ast.ExceptAll || kind == ast.ExceptDistinct {
		join.Type = ir.AntiJoin
	}
	rightColumns := right.Cols()
	for i, id := range left.Cols() {
		join.On = append(join.On, expr.Compare(expr.OpNullSafeEq, b.g.Ref(id), b.g.Ref(rightColumns[i])))
	}
	return b.g.NewOp(join, b.g.NewExchange(left), b.g.NewExchange(right))
}

// numberCopies adds a column that numbers equal rows.
func (b *binder) numberCopies(op *ir.Op) *ir.Op {
	call, _ := decorrelate.RowNumber(b.g)
	window := &ir.Window{Partition: ir.OutputExprs(b.g.PassOn(op.Cols())), Calls: []ir.WindowCall{call}}
	return b.g.NewOp(window, b.g.NewExchange(op))
}

package bind

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// values binds a VALUES list. Its columns take the types of those that it is inserted into, or else common types.
func (b *binder) values(n *ast.Node, f frame) relation {
	width := len(n.Child(0).Children)
	targets := b.valueTypes[n]
	if len(targets) != width {
		targets = nil // the INSERT reports this
	}
	values := &ir.Values{Rows: b.valueRows(n, targets, f)}
	if b.failed() {
		return b.nothing()
	}
	columns := make([]column, width)
	for i := range columns {
		if targets != nil {
			b.assignColumn(values.Rows, i, targets[i], n)
		}
		name := "col" + strconv.Itoa(i+1)
		value := b.newColumn("", name, b.unifyColumn(values.Rows, i, "VALUES", n))
		values.Columns = append(values.Columns, value.Col)
		columns[i] = column{name: name, value: value}
	}
	return relation{b.g.NewOp(values), columns}
}

func (b *binder) valueRows(n *ast.Node, targets []meta.Column, f frame) [][]*expr.Expr {
	s := &scope{frame: f, clause: "VALUES", noSubqueries: true}
	width := len(n.Child(0).Children)
	var rows [][]*expr.Expr
	for _, row := range n.Children {
		if len(row.Children) != width {
			b.fail(diag.At(row.Pos, "this row has %s, but the first has %d", plural(len(row.Children), "value"), width))
			return nil
		}
		cells := make([]*expr.Expr, width)
		for i, cell := range row.Children {
			if cell.Is(ast.Default) && targets != nil {
				cells[i] = b.defaultOf(targets[i], cell)
			} else {
				cells[i] = b.expr(cell, s)
			}
		}
		rows = append(rows, cells)
	}
	return rows
}

// assignColumn casts place i of each row to the column that it is inserted into. As in Hive, decimals first take
// their common type, which rounds them if it would need more than 38 digits.
func (b *binder) assignColumn(rows [][]*expr.Expr, i int, target meta.Column, n *ast.Node) {
	isOther := func(row []*expr.Expr) bool { return !isExactNumber(row[i].Type) && row[i].Type != types.Void }
	if target.Type.Kind == types.KindDecimal && !slices.ContainsFunc(rows, isOther) {
		b.unifyColumn(rows, i, "VALUES", n)
	}
	for r, row := range rows {
		row[i] = b.assign(row[i], target, n.Child(r).Child(i))
	}
}

// unifyColumn casts place i of each of rows to their common type.
func (b *binder) unifyColumn(rows [][]*expr.Expr, i int, what string, at *ast.Node) types.Type {
	cells := make([]*expr.Expr, len(rows))
	for r, row := range rows {
		cells[r] = row[i]
	}
	cells = b.unify(cells, fmt.Sprintf("column %d of %s", i+1, what), at)
	for r, row := range rows {
		row[i] = cells[r]
	}
	return cells[0].Type
}

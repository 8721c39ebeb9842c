package spark

import (
	"fmt"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

var joinKeywords = map[ir.JoinType]string{
	ir.InnerJoin: "JOIN", ir.LeftJoin: "LEFT JOIN", ir.RightJoin: "RIGHT JOIN", ir.FullJoin: "FULL JOIN",
	ir.SemiJoin: "LEFT SEMI JOIN", ir.AntiJoin: "LEFT ANTI JOIN",
}

// join leaves mark and single joins, which SQL cannot name, as the subqueries that they came from.
func (r *renderer) join(op *ir.Op, join *ir.Join) string {
	left := r.relation(op.Inputs[0])
	right := r.relation(op.Inputs[1])
	on := expr.And(join.On...)
	in := expr.And(join.In...)
	leftColumns := columns(op.Inputs[0].Cols())
	switch join.Type {
	case ir.MarkJoin:
		exists := func(condition *expr.Expr) string {
			return "EXISTS (SELECT 1 FROM " + right + " WHERE " + r.expr(expr.And(on, condition)) + ")"
		}
		mark := exists(in)
		if len(join.In) > 0 {
			mark = fmt.Sprintf("CASE WHEN %s THEN true WHEN %s THEN NULL ELSE false END", mark, exists(expr.IsNull(in)))
		}
		return selectList(append(leftColumns, mark+" AS "+column(join.Mark))) + " FROM " + left
	case ir.SingleJoin:
		for _, name := range columns(op.Inputs[1].Cols()) {
			leftColumns = append(leftColumns, fmt.Sprintf("(SELECT %s FROM %s WHERE %s) AS %[1]s", name, right, r.expr(on)))
		}
		return selectList(leftColumns) + " FROM " + left
	case ir.AntiJoin:
		if len(join.In) > 0 { // NOT IN keeps a row only if every comparison is false
			on = expr.And(on, expr.Or(in, expr.IsNull(in)))
		}
	}
	return fmt.Sprintf("%s FROM %s %s %s ON %s", selectList(columns(op.Cols())), left, joinKeywords[join.Type], right, r.expr(on))
}

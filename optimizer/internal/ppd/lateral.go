package ppd

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

const generatedColumns = "it tests a column that the table function generates"

// lateralObstacle is R9. A conjunct over the forwarded columns goes to the LVF, and by R8 below the whole view. One over
// generated columns stays above the LVJ, where it also sees the rows that an OUTER view pads with NULL.
func lateralObstacle(p *pusher, op *ir.Op, conjunct *expr.Expr) string {
	if conjunct.Over(p.cols(op.Inputs[0])) {
		return ""
	}
	return generatedColumns
}

package ppd

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// prepareScan is R4: all that arrived becomes one FIL on the scan, and the reader may skip by it. So it may by a filter
// that was there already and could not move. A PERCENT sample picks rows by their places, so none may go missing first.
func prepareScan(p *pusher, op *ir.Op, candidates []*expr.Expr) []*expr.Expr {
	if scan, ok := op.Desc.(*ir.TableScan); ok && p.readerFilters && scan.SamplePercent == 0 {
		above := p.consumers[op][0]
		scan.ReaderFilters = len(candidates) > 0 || above.Kind() == ir.FIL && !p.dissolved[above]
	}
	return candidates
}

package task

import (
	"context"
	"maps"

	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// keepRowCounts stores the actual rows of filters, joins and aggregates, each with the table below it whose location sorts
// first. That is the same table for every order of the joins.
func (g *Graph) keepRowCounts(ctx context.Context, _ Emit) error {
	graph := g.stmt.Graph
	partial := partialOps(graph)
	firstTable := map[*ir.Op]*meta.Table{}
	counts := map[*meta.Table][]meta.RowCount{}
	for op := range graph.BottomUp() {
		if scan, ok := op.Desc.(*ir.TableScan); ok {
			firstTable[op] = scan.Table
		}
		for _, input := range op.Inputs {
			table := firstTable[input]
			if table != nil && (firstTable[op] == nil || table.Location < firstTable[op].Location) {
				firstTable[op] = table
			}
		}
		table := firstTable[op]
		isEstimated := op.Kind() == ir.FIL || op.Kind() == ir.JOIN || op.Kind() == ir.GBY
		if isEstimated && table != nil && op.Actual != nil && !partial[op] {
			count := meta.RowCount{Signature: op.Est.Signature, Rows: op.Actual.Rows.Load(), Scanned: int64(op.Est.Scanned)}
			counts[table] = append(counts[table], count)
		}
	}
	for table, some := range counts {
		g.stmt.Env.Statistics.KeepRowCounts(ctx, table, some)
	}
	return nil
}

// partialOps finds the operators that may have yielded only some of their rows.
func partialOps(graph *ir.Graph) map[*ir.Op]bool {
	partial := map[*ir.Op]bool{}
	stoppable := map[*ir.Op]bool{}
	consumers := graph.Consumers()
	for _, op := range graph.Ops() {
		switch desc := op.Desc.(type) {
		case *ir.Limit:
			markStreaming(op.Inputs[0], stoppable)
		case *ir.TableScan:
			for _, filter := range desc.Runtime {
				markUpTo(op, filter.Join, consumers, partial)
			}
		case *ir.Join:
			for side, input := range op.Inputs {
				if input.Actual != nil && input.Actual.Rows.Load() == 0 { // the other side need not have run
					for _, skipped := range ir.Below(op.Inputs[1-side]) {
						partial[skipped] = true
					}
				}
			}
		}
	}
	maps.Copy(partial, stoppable)
	return partial
}

// markStreaming marks the operators that a limit above op can stop early. A sort or an aggregate reads all of its input first.
func markStreaming(op *ir.Op, marked map[*ir.Op]bool) {
	sink, isExchange := op.Desc.(*ir.ReduceSink)
	if marked[op] || isExchange && len(sink.Order) > 0 {
		return
	}
	marked[op] = true
	if op.Kind() == ir.GBY {
		return
	}
	for _, input := range op.Inputs {
		markStreaming(input, marked)
	}
}

// markUpTo marks the operators between a scan and the join whose runtime filter has dropped rows from it.
func markUpTo(op, join *ir.Op, consumers ir.Consumers, partial map[*ir.Op]bool) {
	for op != join && len(consumers[op]) > 0 {
		partial[op] = true
		op = consumers[op][0]
	}
}

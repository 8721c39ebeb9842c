package rules

import (
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// pruners take from an operator what computes only columns that are not needed.
var pruners = map[ir.Kind]func(op *ir.Op, needed expr.ColSet){
	ir.TS: pruneScan, ir.SEL: pruneSelect, ir.GBY: pruneGroupBy, ir.PTF: pruneWindow, ir.UNION: pruneUnion,

	ir.FIL: keepAll, ir.RS: keepAll, ir.JOIN: keepAll, ir.LIM: keepAll, ir.LVF: keepAll, ir.LVJ: keepAll,
	ir.UDTF: keepAll, ir.SCR: keepAll, ir.FS: keepAll,
}

// PruneColumns is Hive's ColumnPruner. It drops the columns, aggregates and window calls that nothing reads. A shared
// operator keeps what any of its consumers reads.
func PruneColumns(g *ir.Graph) {
	prune(g)
	walk.Rewrite(g, func(op *ir.Op, _ ir.Consumers) *ir.Op {
		switch desc := op.Desc.(type) {
		case *ir.Window:
			if len(desc.Calls) == 0 {
				return source(op, 0)
			}
		case *ir.GroupBy:
			if len(desc.Keys)+len(desc.Aggs)+len(desc.Sets) == 0 {
				return g.NewOp(&ir.Values{Rows: [][]*expr.Expr{{}}})
			}
		}
		return op
	})
}

// prune drops what nothing reads. It returns, for each operator, a set that holds those of its columns that are read.
func prune(g *ir.Graph) map[*ir.Op]expr.ColSet {
	needed := map[*ir.Op]expr.ColSet{}
	for op := range g.TopDown() {
		pruners[op.Kind()](op, needed[op])
		reads := expr.Columns(op.Exprs()...)
		if passesColumns(op) {
			reads = reads.Union(needed[op])
		}
		for _, input := range op.Inputs {
			needed[input] = needed[input].Union(reads)
		}
	}
	return needed
}

// keepAll serves operators that compute no column, or cannot leave one out.
func keepAll(*ir.Op, expr.ColSet) {}

func pruneScan(op *ir.Op, needed expr.ColSet) {
	switch scan := op.Desc.(type) {
	case *ir.TableScan:
		scan.Columns = without(scan.Columns, func(column meta.ScanColumn) bool { return !needed.Has(column.ID) })
	case *ir.Values:
		scan.Columns, scan.Rows = pruneMatrix(scan.Columns, scan.Rows, needed)
	}
}

func pruneSelect(op *ir.Op, needed expr.ColSet) {
	sel := op.Desc.(*ir.Select)
	sel.Outputs = without(sel.Outputs, func(output ir.Output) bool { return !needed.Has(output.ID) })
}

func pruneGroupBy(op *ir.Op, needed expr.ColSet) {
	group := op.Desc.(*ir.GroupBy)
	group.Aggs = without(group.Aggs, func(agg ir.AggCall) bool { return !needed.Has(agg.ID) })
}

func pruneWindow(op *ir.Op, needed expr.ColSet) {
	window := op.Desc.(*ir.Window)
	window.Calls = without(window.Calls, func(call ir.WindowCall) bool { return !needed.Has(call.ID) })
	if len(window.Calls) == 0 {
		*window = ir.Window{}
	}
}

func pruneUnion(op *ir.Op, needed expr.ColSet) {
	union := op.Desc.(*ir.Union)
	union.Columns, union.Branches = pruneMatrix(union.Columns, union.Branches, needed)
}

func pruneMatrix(columns []expr.ColID, rows [][]*expr.Expr, needed expr.ColSet) ([]expr.ColID, [][]*expr.Expr) {
	kept := needed.Keep(columns)
	if len(kept) == len(columns) {
		return columns, rows
	}
	narrow := make([][]*expr.Expr, len(rows))
	for i, row := range rows {
		for j, id := range columns {
			if needed.Has(id) {
				narrow[i] = append(narrow[i], row[j])
			}
		}
	}
	return kept, narrow
}

// NarrowJoinInputs puts a SEL over each table or subquery that brings to a join columns that only its own filters read.
func NarrowJoinInputs(g *ir.Graph) {
	needed := prune(g)
	for op := range g.BottomUp() {
		for i := range op.Inputs {
			if op.Kind() != ir.JOIN || source(op, i).Kind() == ir.JOIN {
				continue
			}
			all := op.Inputs[i].Cols()
			if kept := needed[op.Inputs[i]].Keep(all); len(kept) < len(all) {
				putUnder(g, op, i, &ir.Select{Outputs: g.PassOn(kept)})
			}
		}
	}
}

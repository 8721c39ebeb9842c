package rules

import (
	"slices"

	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/optimizer/internal/walk"
)

// PrunePartitions is Hive's PartitionPruner: a scan reads only the partitions for which the FIL on it can be TRUE.
//
//	FIL (dt = 'a' AND x > 0) OR dt = 'b'   =>   partitions dt = 'a' OR dt = 'b'
func PrunePartitions(g *ir.Graph) {
	for op := range g.BottomUp() {
		scan := filteredScan(op)
		if scan == nil || len(scan.Table.PartitionKeys) == 0 {
			continue
		}
		keys := make([]expr.ColID, len(scan.Table.PartitionKeys))
		copy(keys, scan.Partitions.Keys)
		for _, column := range scan.Columns {
			if key := column.Index - len(scan.Table.Columns); key >= 0 {
				keys[key] = column.ID
			}
		}
		condition := expr.Implied(op.Desc.(*ir.Filter).Pred, expr.SetOf(keys...))
		conjuncts := expr.Distinct(slices.Concat(scan.Partitions.Conjuncts, condition.Conjuncts()))
		if len(conjuncts) > 0 {
			scan.Partitions = meta.PartitionFilter{Keys: keys, Conjuncts: conjuncts}
		}
	}
}

// RemovePartitionConditions is Hive's PartitionConditionRemover: what picked the partitions is not tested on their rows.
func RemovePartitionConditions(g *ir.Graph) {
	walk.Rewrite(g, func(op *ir.Op, _ ir.Consumers) *ir.Op {
		scan := filteredScan(op)
		if scan == nil || len(scan.Partitions.Conjuncts) == 0 {
			return op
		}
		filter := op.Desc.(*ir.Filter)
		filter.Pred = expr.And(except(filter.Pred.Conjuncts(), scan.Partitions.Conjuncts)...)
		if filter.Pred.IsTrue() {
			return op.Inputs[0]
		}
		return op
	})
}

// filteredScan is the scan of a table on which op, a FIL, sits; or else nil.
func filteredScan(op *ir.Op) *ir.TableScan {
	if op.Kind() != ir.FIL {
		return nil
	}
	scan, _ := op.Inputs[0].Desc.(*ir.TableScan)
	return scan
}

package cbo

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// AnswerFromStatistics is Hive's StatsOptimizer. It replaces count, min and max over whole partitions by their values:
//
//	GBY count(*), max(x)
//	  TS t                    =>     TS (6001215, 50)
//
// Every file must have an exact summary with its present fingerprint. Figures that were set by hand or that a metastore
// holds never count.
func AnswerFromStatistics(ctx context.Context, statement *ir.Statement) error {
	for _, op := range statement.Graph.Ops() {
		group, ok := op.Desc.(*ir.GroupBy)
		if !ok || len(group.Keys)+len(group.Sets) > 0 {
			continue
		}
		scan, indexes := wholeColumns(group, op.Inputs[0])
		if scan == nil {
			continue
		}
		columns := slices.DeleteFunc(slices.Clone(indexes), func(index int) bool { return index == allRows })
		stats, err := statement.Env.Statistics.Exact(ctx, scan.Table, scan.Partitions, columns)
		if err != nil {
			return err
		}
		if stats == nil {
			continue
		}
		if row := answers(group, indexes, scan.Table, *stats); row != nil {
			op.Desc, op.Inputs = &ir.Values{Columns: op.Cols(), Rows: [][]*expr.Expr{row}}, nil
		}
	}
	return nil
}

// allRows stands for the column of count(*).
const allRows = -1

// wholeColumns returns the scan whose rows all reach group, and the index of the column of each aggregate; or nil.
func wholeColumns(group *ir.GroupBy, input *ir.Op) (*ir.TableScan, []int) {
	args := make([]*expr.Expr, len(group.Aggs))
	for i, agg := range group.Aggs {
		if id := agg.Fn.ID; len(agg.Args) > 1 || id != fn.Min && id != fn.Max && (id != fn.Count || agg.Distinct) {
			return nil, nil
		}
		args[i] = append(agg.Args[:len(agg.Args):len(agg.Args)], expr.True)[0]
	}
	for ; input.Kind() == ir.SEL || isPlainExchange(input); input = input.Inputs[0] {
		if input.Kind() == ir.SEL {
			for i := range args {
				args[i] = args[i].Substitute(input.Definitions(0))
			}
		}
	}
	scan, ok := input.Desc.(*ir.TableScan)
	if !ok || scan.SamplePercent > 0 {
		return nil, nil
	}
	indexes := make([]int, len(args))
	for i, arg := range args {
		at := slices.IndexFunc(scan.Columns, func(c meta.ScanColumn) bool { return c.ID == arg.Col && c.Index != meta.FileNameColumn })
		switch {
		case at >= 0:
			indexes[i] = scan.Columns[at].Index
		case arg.Op == expr.OpLiteral && !arg.IsNull() && group.Aggs[i].Fn.ID == fn.Count:
			indexes[i] = allRows
		default:
			return nil, nil
		}
	}
	return scan, indexes
}

// answers returns the result of each aggregate, or nil if stats lack one.
func answers(group *ir.GroupBy, indexes []int, table *meta.Table, stats meta.Statistics) []*expr.Expr {
	var row []*expr.Expr
	for i, agg := range group.Aggs {
		column := &meta.ColStatistics{}
		if indexes[i] != allRows {
			column = stats.ColumnStats[table.AllColumns()[indexes[i]].Name]
		}
		if column == nil {
			return nil
		}
		value := types.IntValue(stats.NumRows - column.NumNulls)
		if agg.Fn.ID != fn.Count {
			if value = column.Min; agg.Fn.ID == fn.Max {
				value = column.Max
			}
			// Nested values have no bounds, and a bound does not say which of 0.0 and -0.0 a scan would keep.
			if column.ColType.IsNested() || column.ColType.IsFloating() && value.Valid && value.Float == 0 {
				return nil
			}
		}
		row = append(row, expr.Literal(agg.Bound.Result, value))
	}
	return row
}

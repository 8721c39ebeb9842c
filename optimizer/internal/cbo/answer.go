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
			op.Desc = &ir.Values{Columns: op.Cols(), Rows: [][]*expr.Expr{row}}
			op.Inputs = nil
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
		switch {
		case !inStatistics(agg):
			return nil, nil
		case len(agg.Args) == 0:
			args[i] = expr.True // count(*) counts any constant
		default:
			args[i] = agg.Args[0]
		}
	}
	for input.Kind() == ir.SEL || input.IsPlainExchange() {
		definitions := input.Definitions(0)
		for i := range args {
			args[i] = args[i].Substitute(definitions)
		}
		input = input.Inputs[0]
	}
	scan, ok := input.Desc.(*ir.TableScan)
	if !ok || scan.SamplePercent > 0 {
		return nil, nil
	}
	indexes := make([]int, len(args))
	for i, arg := range args {
		at := slices.IndexFunc(scan.Columns, func(c meta.ScanColumn) bool { return c.ID == arg.Col })
		switch {
		case at >= 0 && scan.Columns[at].Index != meta.FileNameColumn:
			indexes[i] = scan.Columns[at].Index
		case arg.Op == expr.OpLiteral && !arg.IsNull() && group.Aggs[i].Fn.ID == fn.Count:
			indexes[i] = allRows
		default:
			return nil, nil
		}
	}
	return scan, indexes
}

// inStatistics reports whether a call is one that statistics can answer.
func inStatistics(agg ir.AggCall) bool {
	id := agg.Fn.ID
	return len(agg.Args) <= 1 && (id == fn.Min || id == fn.Max || id == fn.Count && !agg.Distinct)
}

// answers returns the result of each aggregate, or nil if stats lack one.
func answers(group *ir.GroupBy, indexes []int, table *meta.Table, stats meta.Statistics) []*expr.Expr {
	var row []*expr.Expr
	for i, agg := range group.Aggs {
		if indexes[i] == allRows {
			row = append(row, expr.Literal(agg.Bound.Result, types.IntValue(stats.NumRows)))
			continue
		}
		value, ok := answer(agg.Fn.ID, stats.NumRows, stats.ColumnStats[table.AllColumns()[indexes[i]].Name])
		if !ok {
			return nil
		}
		row = append(row, expr.Literal(agg.Bound.Result, value))
	}
	return row
}

// answer is the count, min or max of a column, whose statistics may be nil.
func answer(function fn.ID, rows int64, column *meta.ColStatistics) (value types.Value, ok bool) {
	switch {
	case column == nil:
		return value, false
	case function == fn.Count:
		return types.IntValue(rows - column.NumNulls), true
	case function == fn.Min:
		value = column.Min
	default:
		value = column.Max
	}
	// Nested values have no bounds, and a bound does not say which of 0.0 and -0.0 a scan would keep.
	isFloatingZero := column.ColType.IsFloating() && value.Valid && value.Float == 0
	return value, !column.ColType.IsNested() && !isFloatingZero
}

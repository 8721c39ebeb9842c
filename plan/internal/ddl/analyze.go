package ddl

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// statisticsTarget is a table, and the partitions that a statement about statistics names.
type statisticsTarget struct {
	table      *meta.Table
	filter     meta.PartitionFilter
	partitions []*meta.Partition
}

func (c *command) findStatisticsTarget(ctx context.Context, name, spec *ast.Node) (*statisticsTarget, error) {
	table, err := FindTable(ctx, c.env, name)
	if err != nil {
		return nil, err
	}
	if table.Kind == meta.View {
		return nil, diag.At(name.Pos, "%s is a view, and has no statistics", table.FullName()).Hint("analyze the tables that it reads")
	}
	if table.Kind != meta.Path {
		table, err = c.lockTable(ctx, name)
		if err != nil {
			return nil, err
		}
	}
	filter, err := specFilter(table, spec, c.Binder)
	if err != nil {
		return nil, err
	}
	partitions, _, err := c.catalog().Partitions(ctx, table, filter)
	if err == nil && len(partitions) == 0 && len(filter.Conjuncts) > 0 {
		err = noSuchPartition(spec, table)
	}
	return &statisticsTarget{table, filter, partitions}, err
}

func (c *command) analyze(ctx context.Context) (ir.Action, error) {
	tab := c.node.Child(0)
	target, err := c.findStatisticsTarget(ctx, tab.Child(0), tab.Find(ast.PartSpec))
	if err != nil {
		return nil, err
	}
	analysis := meta.Analysis{
		Table: target.table, Partitions: target.filter, NoScan: c.node.Has(ast.NoScan), CacheFooters: c.node.Has(ast.CacheMetadata),
	}
	if list := c.node.Find(ast.ForColumns); list != nil {
		columns, err := analyzedColumns(target.table, list.Children)
		if err != nil {
			return nil, err
		}
		if analysis.NoScan { // footers are all that can be had of columns without reading them
			analysis.CacheFooters = true
		} else {
			analysis.Columns = columns
		}
	}
	edits := target.editPartitions(meta.WithoutOverrides)
	if len(target.filter.Conjuncts) == 0 {
		edits = append(edits, target.editTable(meta.WithoutOverrides)...)
	}
	return &ir.Analyze{Analysis: analysis, Edits: edits}, nil
}

// analyzedColumns resolves names, of which none means all. Partition keys need no scan.
func analyzedColumns(table *meta.Table, names []*ast.Node) ([]int, error) {
	if len(names) == 0 {
		return table.ColumnIndexes(), nil
	}
	var indexes []int
	for _, name := range names {
		index, err := findColumn(table, table.AllColumns(), name)
		if err != nil {
			return nil, err
		}
		if index < len(table.Columns) && !slices.Contains(indexes, index) {
			indexes = append(indexes, index)
		}
	}
	return indexes, nil
}

package ddl

import (
	"context"
	"maps"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// updateStatistics keeps figures that are set by hand among the properties of the table, or of the partitions named.
func (c *command) updateStatistics(ctx context.Context) (ir.Action, error) {
	name := c.node.Child(0)
	spec := c.node.Find(ast.PartSpec)
	target, err := c.findStatisticsTarget(ctx, name, spec)
	if err != nil {
		return nil, err
	}
	if target.table.Kind == meta.Path {
		return nil, readOnlyPath(name, target.table)
	}
	figures, err := readFigures(target.table, c.node.Child(1))
	if err != nil {
		return nil, err
	}
	withFigures := func(old map[string]string) map[string]string {
		changed := properties(old, nil)
		maps.Copy(changed, figures)
		return changed
	}
	if spec != nil {
		return edit(target.editPartitions(withFigures)...), nil
	}
	return edit(target.editTable(withFigures)...), nil
}

func readFigures(table *meta.Table, change *ast.Node) (map[string]string, error) {
	var column *meta.Column
	if name := change.Find(ast.Identifier); name != nil {
		index, err := findColumn(table, table.AllColumns(), name)
		if err != nil {
			return nil, err
		}
		if index >= len(table.Columns) {
			return nil, diag.At(name.Pos, "%s is a partition key, whose statistics come from the partitions", name.Name())
		}
		column = &table.Columns[index]
	}
	figures := map[string]string{}
	for _, pair := range change.Child(0).List() {
		key, err := meta.OverrideKey(column, pair.Child(0).Value(), pair.Child(1).Value())
		if err != nil {
			return nil, diag.Locate(err, pair.Pos)
		}
		figures[key] = pair.Child(1).Value()
	}
	return figures, nil
}

// propertyChange returns changed properties, and leaves the old ones alone.
type propertyChange func(properties map[string]string) map[string]string

func (t *statisticsTarget) editTable(change propertyChange) []meta.Edit {
	altered := *t.table
	altered.Properties = change(t.table.Properties)
	if maps.Equal(altered.Properties, t.table.Properties) {
		return nil
	}
	return []meta.Edit{meta.Change{Kind: meta.AlterTable, Table: t.table, Altered: &altered}}
}

func (t *statisticsTarget) editPartitions(change propertyChange) []meta.Edit {
	var edited []*meta.Partition
	for _, partition := range t.partitions {
		changed := *partition
		changed.Properties = change(partition.Properties)
		if !maps.Equal(changed.Properties, partition.Properties) {
			edited = append(edited, &changed)
		}
	}
	return partitionChanges(meta.PutPartitions, t.table, edited)
}

package analyze

import (
	"context"
	"maps"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/statistics"
)

// update keeps figures that are set by hand among the properties of the table, or of the partitions named.
func (c *command) update(ctx context.Context, env *meta.Env) error {
	name, spec := c.node.Child(0), c.node.Find(ast.PartSpec)
	t, err := c.findTarget(ctx, env, name, spec)
	if err != nil {
		return err
	}
	if t.table.Kind == meta.Path {
		return diag.At(name.Pos, "%s can only be read", t.table.FullName()).Hint("create an external table at that location")
	}
	figures, err := readFigures(t.table, c.node.Child(1))
	if err != nil {
		return err
	}
	withFigures := func(properties map[string]string) map[string]string {
		changed := map[string]string{}
		maps.Copy(changed, properties)
		maps.Copy(changed, figures)
		return changed
	}
	if spec != nil {
		return stage(ctx, env, t.partitionChanges(withFigures))
	}
	return stage(ctx, env, t.tableChanges(withFigures))
}

func readFigures(table *meta.Table, change *ast.Node) (map[string]string, error) {
	var column *meta.Column
	if name := change.Find(ast.Identifier); name != nil {
		index, err := findColumn(table, name)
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
		key, err := statistics.OverrideKey(column, pair.Child(0).Value(), pair.Child(1).Value())
		if err != nil {
			return nil, diag.Locate(err, pair.Pos)
		}
		figures[key] = pair.Child(1).Value()
	}
	return figures, nil
}

// edit returns changed properties, and leaves the old ones alone.
type edit func(properties map[string]string) map[string]string

func (t target) tableChanges(change edit) []meta.Change {
	altered := *t.table
	if altered.Properties = change(t.table.Properties); maps.Equal(altered.Properties, t.table.Properties) {
		return nil
	}
	return []meta.Change{{Kind: meta.AlterTable, Table: t.table, Altered: &altered}}
}

func (t target) partitionChanges(change edit) []meta.Change {
	put := meta.Change{Kind: meta.PutPartitions, Table: t.table}
	for _, partition := range t.partitions {
		changed := *partition
		if changed.Properties = change(partition.Properties); !maps.Equal(changed.Properties, partition.Properties) {
			put.Partitions = append(put.Partitions, &changed)
		}
	}
	if len(put.Partitions) == 0 {
		return nil
	}
	return []meta.Change{put}
}

func stage(ctx context.Context, env *meta.Env, changes []meta.Change) error {
	if len(changes) == 0 {
		return nil
	}
	return env.Txn.Change(ctx, changes...)
}

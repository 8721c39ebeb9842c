package ddl

import (
	"context"
	"slices"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// alter serves ALTER TABLE and ALTER VIEW.
func (c *command) alter(ctx context.Context) (ir.Action, error) {
	name := c.node.Child(0)
	change := c.node.Child(1)
	switch change.Kind {
	case ast.Rename:
		return c.rename(ctx, change)
	case ast.ExchangePartition:
		return c.exchangePartitions(ctx, change)
	case ast.UpdateStatistics:
		return c.updateStatistics(ctx)
	}
	table, err := c.lockTable(ctx, name)
	switch {
	case err != nil:
		return nil, err
	case table.Kind != meta.View && c.node.Is(ast.AlterView):
		return nil, notView(name, table).Hint("use ALTER TABLE")
	case table.Kind == meta.View && c.node.Is(ast.AlterTable) && !change.Is(ast.SetProperties):
		return nil, isView(name, table).Hint("use ALTER VIEW")
	}
	spec := c.node.Find(ast.PartSpec)
	switch {
	case change.Is(ast.NoChange):
		return nil, nil
	case change.Is(ast.AddPartitions):
		return c.addPartitions(ctx, table, change)
	case change.Is(ast.DropPartitions):
		return c.dropPartitions(ctx, table, change)
	case change.Is(ast.Concatenate):
		return c.concatenate(ctx, table, spec)
	case spec != nil:
		return c.alterPartitions(ctx, table, spec, change)
	default:
		return c.alterTable(ctx, table, change)
	}
}

func (c *command) alterTable(ctx context.Context, table *meta.Table, change *ast.Node) (ir.Action, error) {
	altered := *table
	if err := c.alterDefinition(&altered, change); err != nil {
		return nil, err
	}
	if err := c.followSchema(&altered, change); err != nil {
		return nil, err
	}
	if altered.Buckets.Count > 0 && !table.KeepsBuckets(&altered) {
		altered = *altered.WithBucketsSince(time.Now())
	}
	kept, err := c.keepPartitionFormats(ctx, table, &altered)
	alter := meta.Change{Kind: meta.AlterTable, Table: table, Altered: &altered}
	return edit(append([]meta.Edit{alter}, partitionChanges(meta.PutPartitions, &altered, kept)...)...), err
}

// followSchema keeps the columns of a table those of the schema that it names, if it names one.
func (c *command) followSchema(altered *meta.Table, change *ast.Node) error {
	asked := altered.Columns
	if err := takeDeclaredColumns(c.env, altered, change, false); err != nil {
		return err
	}
	changesColumns := change.Is(ast.AddColumns) || change.Is(ast.ReplaceColumns) || change.Is(ast.ChangeColumn)
	if changesColumns && altered.Traits().Snapshots {
		return diag.Locate(altered.CheckWritable(), change.Pos)
	}
	if changesColumns && !slices.Equal(asked, altered.Columns) {
		return diag.At(change.Pos, "the columns of %s come from the schema in its properties", altered.FullName()).Hint("change that schema")
	}
	return nil
}

// alterDefinition changes a shallow copy of a table, and so replaces the slices and maps that it touches.
func (c *command) alterDefinition(table *meta.Table, change *ast.Node) (err error) {
	if table.HiveACID {
		return diag.At(change.Pos, "%s %s, so minihive only reads it", table.FullName(), table.ReadOnly).Hint("alter it with Hive")
	}
	switch change.Kind {
	case ast.As:
		return c.defineView(table, change.Child(0), nil)
	case ast.SetProperties:
		table.Properties = properties(table.Properties, change.Child(0))
		warnOfProperties(c.env, table, change.Child(0))
		applyProperties(c.env, table, change)
	case ast.UnsetProperties:
		return unsetProperties(c.env, table, change)
	case ast.SetSerdeProperties, ast.SetSerde, ast.SetFileFormat:
		err = c.alterStorage(&table.Storage, change)
		fitColumns(c.env, table, change)
	case ast.SetLocation:
		table.Location, err = locate(c.env, change.Child(0))
	case ast.SetBuckets:
		table.Buckets, err = readBuckets(table, change.Find(ast.Buckets))
	case ast.AddColumns, ast.ReplaceColumns, ast.ChangeColumn:
		return c.alterColumns(table, change)
	default:
		return diag.At(change.Pos, "this change needs a PARTITION clause before it")
	}
	return err
}

func (c *command) alterStorage(storage *meta.Storage, change *ast.Node) error {
	if change.Is(ast.SetSerdeProperties) {
		storage.SerDeProperties = properties(storage.SerDeProperties, change.Child(0))
		return nil
	}
	if err := readStorage(storage, change); err != nil {
		return err
	}
	return admitFormat(c.env, change, storage, false)
}

// keepPartitionFormats returns the partitions whose records must change for their files to be read as before.
// As in Hive, a partition keeps the format and SerDe that its table had when it was added.
func (c *command) keepPartitionFormats(ctx context.Context, old, altered *meta.Table) ([]*meta.Partition, error) {
	if old.SameEncoding(altered.Storage) {
		return nil, nil
	}
	partitions, _, err := c.catalog().Partitions(ctx, old, meta.PartitionFilter{})
	if err != nil {
		return nil, err
	}
	var changed []*meta.Partition
	differing := 0
	for _, partition := range partitions {
		kept := withStorage(partition, altered, old.As(partition).Storage)
		if kept.Storage != nil {
			differing++
		}
		if (kept.Storage == nil) != (partition.Storage == nil) {
			changed = append(changed, kept)
		}
	}
	if differing > 0 {
		warn(c.env, c.node, "as in Hive, the %d existing partitions of %s keep their format and SerDe; "+
			"to change them too, repeat the statement with PARTITION (%s)", differing, old.FullName(), old.PartitionKeys[0].Name)
	}
	return changed, nil
}

// withStorage returns a copy of a partition of table whose files are stored in the given way.
func withStorage(partition *meta.Partition, table *meta.Table, storage meta.Storage) *meta.Partition {
	storage.Location = ""
	changed := *partition
	changed.Storage = &storage
	if table.As(&changed).SameEncoding(table.Storage) {
		changed.Storage = nil
	}
	return &changed
}

func (c *command) rename(ctx context.Context, change *ast.Node) (ir.Action, error) {
	target, err := namedTable(ctx, c.env, change.Child(0))
	if err != nil {
		return nil, err
	}
	table, err := c.lockTable(ctx, c.node.Child(0), func(table *meta.Table) *meta.Table {
		target.Kind = table.Kind // the lock of a temporary table is the session's own
		return target
	})
	if err != nil {
		return nil, err
	}
	renamed := *table
	renamed.Database, renamed.Name = target.Database, target.Name
	if taken, err := nameTaken(ctx, c.env, change, &renamed); taken {
		return nil, err
	}
	// A managed table's folder follows its name, unless the user chose the folder.
	usual, err := c.env.Snapshot.DefaultLocation(ctx, table)
	if err == nil && table.OwnsFiles() && table.Location == usual {
		renamed.Location, err = c.env.Snapshot.DefaultLocation(ctx, &renamed)
	}
	return edit(meta.Change{Kind: meta.AlterTable, Table: table, Altered: &renamed}), err
}

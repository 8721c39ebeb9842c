package ddl

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// partitionChanges returns one change, or none if there are no partitions.
func partitionChanges(kind meta.ChangeKind, table *meta.Table, partitions []*meta.Partition) []meta.Edit {
	if len(partitions) == 0 {
		return nil
	}
	return []meta.Edit{meta.Change{Kind: kind, Table: table, Partitions: partitions}}
}

func (c *command) addPartitions(ctx context.Context, table *meta.Table, change *ast.Node) (ir.Action, error) {
	var added []*meta.Partition
	listed := map[string]bool{}
	for _, node := range change.FindAll(ast.Partition) {
		partition, exists, err := c.newPartition(ctx, table, node.Child(0))
		if err != nil {
			return nil, err
		}
		if exists || listed[partition.Name] {
			if change.Has(ast.IfNotExists) {
				continue
			}
			return nil, diag.At(node.Pos, "partition %s %w", partition.Name, meta.ErrExists).Hint("add IF NOT EXISTS")
		}
		if location := node.Find(ast.Location); location != nil {
			partition.Location, err = c.partitionLocation(table, location)
			if err != nil {
				return nil, err
			}
		}
		added = append(added, partition)
		listed[partition.Name] = true
	}
	return edit(partitionChanges(meta.PutPartitions, table, added)...), nil
}

// newPartition describes the partition that spec names, in its usual folder, and reports whether the table has it already.
func (c *command) newPartition(ctx context.Context, table *meta.Table, spec *ast.Node) (*meta.Partition, bool, error) {
	values, err := c.fullSpec(table, spec)
	if err != nil {
		return nil, false, err
	}
	existing, _, err := c.catalog().Partitions(ctx, table, meta.Pin(table.PartitionKeys, values))
	return table.NewPartition(values), len(existing) > 0, err
}

// partitionLocation takes a bare relative path from the table's folder, as Hive does, and one that starts with a dot
// from the working directory, like every other path.
func (c *command) partitionLocation(table *meta.Table, location *ast.Node) (string, error) {
	path := location.Text
	if filepath.IsLocal(path) && !strings.HasPrefix(path, ".") && !strings.Contains(path, ":/") {
		return table.Location + "/" + filepath.ToSlash(filepath.Clean(path)), nil
	}
	return locate(c.env, location)
}

func (c *command) dropPartitions(ctx context.Context, table *meta.Table, change *ast.Node) (ir.Action, error) {
	find := c.namedPartitions
	if change.Has(ast.IfExists) || conf.DropIgnoresMissing.Get(c.env.Settings) {
		find = c.matchingPartitions
	}
	dropped := map[string]*meta.Partition{}
	for _, spec := range change.FindAll(ast.PartSpec) {
		for _, item := range spec.Children {
			if item.Child(1) == nil {
				return nil, diag.At(item.Pos, "the partition key %s needs a value", item.Child(0).Name())
			}
		}
		partitions, err := find(ctx, table, spec)
		if err != nil {
			return nil, err
		}
		for _, partition := range partitions {
			dropped[partition.Name] = partition
		}
	}
	if len(dropped) > 0 {
		c.warnOfKeptFiles(table)
	}
	return edit(partitionChanges(meta.DropPartitions, table, slices.Collect(maps.Values(dropped)))...), nil
}

// alterPartitions serves ALTER TABLE … PARTITION (…).
func (c *command) alterPartitions(ctx context.Context, table *meta.Table, spec, change *ast.Node) (ir.Action, error) {
	switch change.Kind {
	case ast.SetLocation:
		return c.relocatePartition(ctx, table, spec, change.Child(0))
	case ast.RenamePartition:
		return c.renamePartition(ctx, table, spec, change.Child(0))
	case ast.SetSerdeProperties, ast.SetSerde, ast.SetFileFormat:
		return c.alterPartitionStorage(ctx, table, spec, change)
	default:
		return nil, requireTableColumns(table, change)
	}
}

func (c *command) relocatePartition(ctx context.Context, table *meta.Table, spec, location *ast.Node) (ir.Action, error) {
	partition, err := c.onePartition(ctx, table, spec)
	if err != nil {
		return nil, err
	}
	moved := *partition
	moved.Location, err = c.partitionLocation(table, location)
	return edit(meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: []*meta.Partition{&moved}}), err
}

func (c *command) alterPartitionStorage(ctx context.Context, table *meta.Table, spec, change *ast.Node) (ir.Action, error) {
	partitions, err := c.namedPartitions(ctx, table, spec)
	if err != nil {
		return nil, err
	}
	for i, partition := range partitions {
		storage := table.As(partition).Storage
		if err := c.alterStorage(&storage, change); err != nil {
			return nil, err
		}
		partitions[i] = withStorage(partition, table, storage)
	}
	return edit(partitionChanges(meta.PutPartitions, table, partitions)...), nil
}

// requireTableColumns accepts a change that brings a partition's columns in line with its table's, which ours always are.
func requireTableColumns(table *meta.Table, change *ast.Node) error {
	columns, err := readColumns(cmp.Or(change.Find(ast.TabColList), change))
	if err != nil {
		return err
	}
	for _, column := range columns {
		if !slices.ContainsFunc(table.Columns, func(own meta.Column) bool { return own.Name == column.Name && own.Type == column.Type }) {
			return diag.At(change.Pos, "partitions have the columns of their table").Hint("leave out the PARTITION clause")
		}
	}
	return nil
}

func (c *command) renamePartition(ctx context.Context, table *meta.Table, spec, newSpec *ast.Node) (ir.Action, error) {
	old, err := c.onePartition(ctx, table, spec)
	if err != nil {
		return nil, err
	}
	renamed, exists, err := c.newPartition(ctx, table, newSpec)
	if err != nil {
		return nil, err
	}
	if exists {
		return nil, diag.At(newSpec.Pos, "partition %s %w", renamed.Name, meta.ErrExists)
	}
	renamed.Properties = old.Properties
	renamed.Storage = old.Storage
	if !table.OwnsFiles() {
		renamed.Location = old.Location
	}
	return edit(meta.MovePartition{From: table, To: table, Old: old, New: renamed}), nil
}

func (c *command) msck(ctx context.Context) (ir.Action, error) {
	table, err := c.lockData(ctx, c.node.Child(0))
	if err != nil {
		return nil, err
	}
	filter, err := specFilter(table, c.node.Find(ast.PartSpec), c.Binder)
	if err != nil || len(table.PartitionKeys) == 0 {
		return nil, err
	}
	repair := &ir.Repair{Table: table, Partitions: filter}
	if c.node.Has(ast.Repair) {
		repair.Add = c.node.Text != "drop"
		repair.Drop = c.node.Text == "drop" || c.node.Text == "sync"
	}
	return repair, nil
}

package ddl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

func (c *command) addPartitions(ctx context.Context, table *meta.Table, change *ast.Node) error {
	var added []*meta.Partition
	listed := map[string]bool{}
	for _, node := range change.FindAll(ast.Partition) {
		partition, exists, err := c.newPartition(ctx, table, node.Child(0))
		if err != nil {
			return err
		}
		if exists || listed[partition.Name] {
			if change.Has(ast.IfNotExists) {
				continue
			}
			return diag.At(node.Pos, "partition %s %w", partition.Name, meta.ErrExists).Hint("add IF NOT EXISTS")
		}
		if location := node.Find(ast.Location); location != nil {
			if partition.Location, err = c.partitionLocation(table, location); err != nil {
				return err
			}
		}
		added, listed[partition.Name] = append(added, partition), true
	}
	return c.changePartitions(ctx, meta.PutPartitions, table, added...)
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
	if path := location.Text; filepath.IsLocal(path) && !strings.HasPrefix(path, ".") && !strings.Contains(path, ":/") {
		return table.Location + "/" + filepath.ToSlash(filepath.Clean(path)), nil
	}
	return locate(c.env, location)
}

func (c *command) changePartitions(ctx context.Context, kind meta.ChangeKind, table *meta.Table, partitions ...*meta.Partition) error {
	if len(partitions) == 0 {
		return nil
	}
	return c.env.Txn.Change(ctx, meta.Change{Kind: kind, Table: table, Partitions: partitions})
}

func (c *command) dropPartitions(ctx context.Context, table *meta.Table, change *ast.Node) error {
	find := c.namedPartitions
	if change.Has(ast.IfExists) || conf.DropIgnoresMissing.Get(c.env.Settings) {
		find = c.matchingPartitions
	}
	dropped := map[string]*meta.Partition{}
	for _, spec := range change.FindAll(ast.PartSpec) {
		for _, item := range spec.Children {
			if item.Child(1) == nil {
				return diag.At(item.Pos, "the partition key %s needs a value", item.Child(0).Name())
			}
		}
		partitions, err := find(ctx, table, spec)
		if err != nil {
			return err
		}
		for _, partition := range partitions {
			dropped[partition.Name] = partition
		}
	}
	return c.changePartitions(ctx, meta.DropPartitions, table, slices.Collect(maps.Values(dropped))...)
}

func (c *command) alterPartition(ctx context.Context, table *meta.Table, spec, change *ast.Node) error {
	if !change.Is(ast.SetLocation) && !change.Is(ast.RenamePartition) {
		return requireInherited(table, change)
	}
	partition, err := c.onePartition(ctx, table, spec)
	if err != nil {
		return err
	}
	if change.Is(ast.RenamePartition) {
		return c.renamePartition(ctx, table, partition, change.Child(0))
	}
	moved := *partition
	if moved.Location, err = c.partitionLocation(table, change.Child(0)); err != nil {
		return err
	}
	return c.changePartitions(ctx, meta.PutPartitions, table, &moved)
}

// requireInherited accepts a change that brings a partition in line with its table, which ours always are.
func requireInherited(table *meta.Table, change *ast.Node) error {
	storage := table.Storage
	if change.Is(ast.SetSerdeProperties) {
		storage.SerDeProperties = properties(storage.SerDeProperties, change.Child(0))
	}
	columns, err := readColumns(cmp.Or(change.Find(ast.TabColList), change))
	if err := cmp.Or(err, readStorage(&storage, change)); err != nil {
		return err
	}
	foreign := func(column meta.Column) bool {
		return !slices.ContainsFunc(table.Columns, func(own meta.Column) bool { return own.Name == column.Name && own.Type == column.Type })
	}
	if slices.ContainsFunc(columns, foreign) || storage.Format != table.Format || storage.RowFormat() != table.RowFormat() ||
		!maps.Equal(storage.SerDeProperties, table.SerDeProperties) {
		return diag.At(change.Pos, "partitions have the columns and format of their table").Hint("leave out the PARTITION clause")
	}
	return nil
}

func (c *command) renamePartition(ctx context.Context, table *meta.Table, old *meta.Partition, spec *ast.Node) error {
	renamed, exists, err := c.newPartition(ctx, table, spec)
	if err != nil {
		return err
	}
	if exists {
		return diag.At(spec.Pos, "partition %s %w", renamed.Name, meta.ErrExists)
	}
	if renamed.Properties = old.Properties; !table.OwnsFiles() {
		renamed.Location = old.Location
	}
	return c.env.Txn.RenamePartition(ctx, table, old, renamed)
}

// msck brings the catalog's partitions in line with the folders. Without REPAIR it only warns of the differences.
func (c *command) msck(ctx context.Context) error {
	table, err := c.lockData(ctx, c.node.Child(0))
	if err != nil {
		return err
	}
	filter, err := SpecFilter(table, c.node.Find(ast.PartSpec), c.Binder)
	if err != nil || len(table.PartitionKeys) == 0 {
		return err
	}
	unknown, missing, err := c.env.Txn.Survey(ctx, table, filter)
	if err != nil {
		return err
	}
	repair := c.node.Has(ast.Repair)
	if !repair || c.node.Text == "drop" {
		c.warnOf("Partitions not in metastore", unknown)
		unknown = nil
	}
	if !repair || c.node.Text != "drop" && c.node.Text != "sync" {
		c.warnOf("Partitions missing from filesystem", missing)
		missing = nil
	}
	return errors.Join(
		c.changePartitions(ctx, meta.DropPartitions, table, missing...), c.changePartitions(ctx, meta.PutPartitions, table, unknown...))
}

func (c *command) warnOf(what string, partitions []*meta.Partition) {
	const mostShown = 20
	names := partitionNames(partitions)
	if len(names) > mostShown {
		names = append(names[:mostShown], fmt.Sprintf("and %d more", len(names)-mostShown))
	}
	if len(names) > 0 {
		warn(c.env, c.node, "%s: %s", what, strings.Join(names, " "))
	}
}

func partitionNames(partitions []*meta.Partition) []string {
	names := make([]string, len(partitions))
	for i, partition := range partitions {
		names[i] = partition.Name
	}
	return names
}

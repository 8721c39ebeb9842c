package ddl

import (
	"cmp"
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// alter serves ALTER TABLE and ALTER VIEW.
func (c *command) alter(ctx context.Context) error {
	name, change := c.node.Child(0), c.node.Child(1)
	if change.Is(ast.Rename) {
		return c.rename(ctx, change)
	}
	table, err := c.lockTable(ctx, name)
	switch {
	case err != nil:
		return err
	case table.Kind != meta.View && c.node.Is(ast.AlterView):
		return notView(name, table).Hint("use ALTER TABLE")
	case table.Kind == meta.View && c.node.Is(ast.AlterTable) && !change.Is(ast.SetProperties):
		return isView(name, table).Hint("use ALTER VIEW")
	}
	switch spec := c.node.Find(ast.PartSpec); {
	case change.Is(ast.NoChange):
		return nil
	case change.Is(ast.AddPartitions):
		return c.addPartitions(ctx, table, change)
	case change.Is(ast.DropPartitions):
		return c.dropPartitions(ctx, table, change)
	case change.Is(ast.Concatenate):
		return c.concatenate(ctx, table, spec)
	case spec != nil:
		return c.alterPartition(ctx, table, spec, change)
	}
	altered := *table
	if err := c.alterDefinition(ctx, &altered, change); err != nil {
		return err
	}
	return c.env.Txn.Change(ctx, meta.Change{Kind: meta.AlterTable, Table: table, Altered: &altered})
}

// alterDefinition changes a shallow copy of a table, and so replaces the slices and maps that it touches.
func (c *command) alterDefinition(ctx context.Context, table *meta.Table, change *ast.Node) (err error) {
	switch change.Kind {
	case ast.As:
		return c.defineView(table, change.Child(0), nil)
	case ast.SetProperties:
		table.Properties = properties(table.Properties, change.Child(0))
		return applyProperties(table, change)
	case ast.UnsetProperties:
		return unsetProperties(table, change)
	case ast.SetSerdeProperties:
		table.SerDeProperties = properties(table.SerDeProperties, change.Child(0))
	case ast.SetSerde, ast.SetFileFormat:
		return c.setStorage(ctx, table, change)
	case ast.SetLocation:
		table.Location, err = locate(c.env, change.Child(0))
	case ast.SetBuckets:
		if table.Buckets = (meta.Buckets{}); change.Has(ast.Buckets) {
			table.Buckets, err = readBuckets(table, change.Child(0))
		}
	case ast.AddColumns, ast.ReplaceColumns, ast.ChangeColumn:
		return c.alterColumns(table, change)
	default:
		return diag.At(change.Pos, "this change needs a PARTITION clause before it")
	}
	return err
}

func (c *command) rename(ctx context.Context, change *ast.Node) error {
	target, err := namedTable(ctx, c.env, change.Child(0))
	if err != nil {
		return err
	}
	table, err := c.lockTable(ctx, c.node.Child(0), target)
	if err != nil {
		return err
	}
	renamed := *table
	renamed.Database, renamed.Name = target.Database, target.Name
	if taken, err := nameTaken(ctx, c.env, change, &renamed); taken {
		return err
	}
	// A managed table's folder follows its name, unless the user chose the folder.
	usual, err := c.env.Txn.DefaultLocation(ctx, table)
	if err == nil && table.OwnsFiles() && table.Location == usual {
		renamed.Location, err = c.env.Txn.DefaultLocation(ctx, &renamed)
	}
	if err != nil {
		return err
	}
	return c.env.Txn.Change(ctx, meta.Change{Kind: meta.AlterTable, Table: table, Altered: &renamed})
}

func unsetProperties(table *meta.Table, change *ast.Node) error {
	table.Properties = shownProperties(table)
	for _, pair := range change.Child(0).List() {
		key := pair.Child(0).Value()
		if _, set := table.Properties[key]; !set && !change.Has(ast.IfExists) {
			return diag.At(pair.Pos, "%s has no property %s", table.FullName(), key).Hint("add IF EXISTS")
		}
		delete(table.Properties, key)
	}
	if table.Comment = ""; table.Kind == meta.External && table.Properties["EXTERNAL"] == "" {
		return diag.At(change.Pos, "EXTERNAL cannot be unset").Hint("set it to FALSE to make the table a managed one")
	}
	return applyProperties(table, change)
}

// setStorage changes the format. Hive would leave the old one to existing partitions, but ours have only the table's.
func (c *command) setStorage(ctx context.Context, table *meta.Table, change *ast.Node) error {
	old := *table
	if err := readStorage(&table.Storage, change); err != nil {
		return err
	}
	if err := admitFormat(c.env, change, &table.Storage, false); err != nil {
		return err
	}
	fitColumns(c.env, table, change)
	if len(table.PartitionKeys) == 0 || table.Format == old.Format && table.RowFormat() == old.RowFormat() {
		return nil
	}
	partitions, _, err := c.catalog().Partitions(ctx, &old, meta.PartitionFilter{})
	if err == nil && len(partitions) > 0 {
		return diag.At(change.Pos, "all partitions of %s must have one format", table.FullName()).
			Hint("drop its partitions first, or copy the rows to a new table")
	}
	return err
}

func (c *command) alterColumns(table *meta.Table, change *ast.Node) error {
	columns, err := readColumns(cmp.Or(change.Find(ast.TabColList), change))
	if err != nil {
		return err
	}
	switch change.Kind {
	case ast.AddColumns:
		table.Columns = slices.Concat(table.Columns, columns)
	case ast.ReplaceColumns:
		table.Columns = columns
	default:
		if err := c.changeColumn(table, change, columns[0]); err != nil {
			return err
		}
	}
	for _, name := range slices.Concat(table.Buckets.Columns, table.Buckets.SortedBy) {
		if !slices.Contains(columnNames(table.Columns), name) {
			return diag.At(change.Pos, "%s is clustered or sorted by %s", table.FullName(), name).Hint("make it NOT CLUSTERED first")
		}
	}
	fitColumns(c.env, table, change)
	return checkColumns(table, change)
}

func (c *command) changeColumn(table *meta.Table, change *ast.Node, column meta.Column) error {
	at, err := findColumn(table, table.Columns, change.Child(0))
	if err != nil {
		return err
	}
	old := table.Columns[at]
	column.Comment = cmp.Or(column.Comment, old.Comment)
	if column.Name != old.Name && table.Format == meta.Parquet {
		warn(c.env, change, "Parquet columns are found by name, so %s is NULL in the files that have it as %s", column.Name, old.Name)
	}
	table.Columns = slices.Delete(slices.Clone(table.Columns), at, at+1)
	if after := change.Find(ast.After); after != nil {
		if at, err = findColumn(table, table.Columns, after.Child(0)); err != nil {
			return err
		}
		at++
	} else if change.Has(ast.First) {
		at = 0
	}
	table.Columns = slices.Insert(table.Columns, at, column)
	return nil
}

package ddl

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

func (c *command) load(ctx context.Context) (ir.Action, error) {
	path := c.node.Child(0)
	tab := c.node.Child(1)
	table, err := c.lockData(ctx, tab.Child(0))
	if err != nil {
		return nil, err
	}
	static, err := PartitionSpec(table, tab.Find(ast.PartSpec), c.Binder)
	if err != nil {
		return nil, err
	}
	target := meta.Target{Table: table, Static: static, Overwrite: c.node.Has(ast.Overwrite)}
	if !target.IsDynamic() {
		return edit(meta.Load{Target: target, Pattern: path.Text, Copy: c.node.Has(ast.Local)}), nil
	}
	// The files hold the dynamic keys as their last columns, so their rows must be sorted into partitions.
	source := &meta.Table{Kind: meta.Path, Storage: table.Storage, Properties: table.Properties}
	source.Columns = slices.Concat(table.Columns, table.PartitionKeys[len(static):])
	source.Location, err = locate(c.env, path)
	return &ir.LoadRows{Source: source, Target: target}, err
}

func (c *command) concatenate(ctx context.Context, table *meta.Table, spec *ast.Node) (ir.Action, error) {
	if _, err := c.namedPartitions(ctx, table, spec); err != nil {
		return nil, err
	}
	if traits := table.Traits(); traits.Name != "" && !traits.NamedColumns {
		return nil, diag.Errorf("only files that name their columns, such as Parquet, can be concatenated, and %s is stored as %s",
			table.FullName(), table.Format).Hint("overwrite the table from itself")
	}
	filter, err := specFilter(table, spec, c.Binder)
	return &ir.Concatenate{Table: table, Partitions: filter}, err
}

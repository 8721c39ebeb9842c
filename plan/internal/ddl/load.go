package ddl

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/meta"
)

func (c *command) load(ctx context.Context) error {
	path, tab := c.node.Child(0), c.node.Child(1)
	table, err := c.lockData(ctx, tab.Child(0))
	if err != nil {
		return err
	}
	target := meta.Target{Table: table, Overwrite: c.node.Has(ast.Overwrite)}
	if target.Static, err = PartitionSpec(table, tab.Find(ast.PartSpec), c.Binder); err != nil {
		return err
	}
	if len(target.Static) == len(table.PartitionKeys) {
		return diag.Locate(c.env.Txn.Load(ctx, target, path.Text, c.node.Has(ast.Local)), path.Pos)
	}
	// The files hold the dynamic keys as their last columns, so their rows must be sorted into partitions.
	source := &meta.Table{Kind: meta.Path, Storage: table.Storage, Properties: table.Properties}
	source.Columns = slices.Concat(table.Columns, table.PartitionKeys[len(target.Static):])
	if source.Location, err = locate(c.env, path); err != nil {
		return err
	}
	listing, err := c.env.Txn.Files(ctx, source, meta.PartitionFilter{})
	if err != nil {
		return diag.Locate(err, path.Pos)
	}
	return c.copyRows(ctx, source, listing.Files, target)
}

// copyRows stages, in their order, the rows of some files of source.
func (c *command) copyRows(ctx context.Context, source *meta.Table, files []meta.File, target meta.Target) error {
	budget := c.env.Share.Budget()
	spec := meta.ScanSpec{Table: source, Files: files, Threads: 1, BatchRows: vec.BatchRows, Budget: budget, Counts: &meta.ScanCounts{}}
	for i := range source.Columns {
		id := expr.ColID(i + 1)
		spec.Columns, spec.Output = append(spec.Columns, meta.ScanColumn{ID: id, Index: i}), append(spec.Output, id)
	}
	write, err := c.env.Txn.Write(ctx, meta.WriteSpec{Target: target, Budget: budget})
	if err != nil || len(files) == 0 {
		return err
	}
	rows, err := c.env.Txn.Scan(ctx, spec)
	if err != nil {
		return err
	}
	defer rows.Close()
	reader, writer := rows.NewReader(), write.NewWriter()
	defer reader.Close()
	for morsel := range rows.Morsels() {
		if err := reader.Read(ctx, morsel, writer.Write); err != nil {
			return err
		}
	}
	return writer.Close()
}

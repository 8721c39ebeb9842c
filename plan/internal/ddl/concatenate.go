package ddl

import (
	"context"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/ast"
	"github.com/minihive/minihive/internal/model/meta"
)

// concatenate rewrites each folder that has several files as one file.
func (c *command) concatenate(ctx context.Context, table *meta.Table, spec *ast.Node) error {
	if _, err := c.namedPartitions(ctx, table, spec); err != nil {
		return err
	}
	filter, err := SpecFilter(table, spec, c.Binder)
	if err != nil {
		return err
	}
	listing, err := c.env.Txn.Files(ctx, table, filter)
	if err != nil {
		return err
	}
	if table.Format != meta.Parquet {
		return diag.Errorf("only Parquet files can be concatenated, and %s is stored as %s", table.FullName(), table.Format).
			Hint("overwrite the table from itself")
	}
	// Folders that spell one value differently are overwritten together.
	folders := map[string][]meta.File{}
	for _, file := range listing.Files {
		name := meta.PartitionName(table.PartitionKeys, file.PartitionValues())
		folders[name] = append(folders[name], file)
	}
	for _, files := range folders {
		if err := c.merge(ctx, table, files); err != nil {
			return err
		}
	}
	return nil
}

func (c *command) merge(ctx context.Context, table *meta.Table, files []meta.File) error {
	if len(files) < 2 {
		return nil
	}
	for _, file := range files {
		if file.Size == 0 {
			continue
		}
		stored, err := c.env.Txn.PathTable(ctx, file.Path)
		if err != nil {
			return err
		}
		for _, column := range stored.Columns {
			keeps := func(own meta.Column) bool { return own.Name == column.Name && covers(own.Type, column.Type) }
			if !slices.ContainsFunc(table.AllColumns(), keeps) {
				return diag.InFile(file.Path, "has %s %s, which the table does not fully declare and so would lose", column.Name, column.Type).
					Hint("add the column, or overwrite the table from itself to let it go")
			}
		}
	}
	return c.copyRows(ctx, table, files, meta.Target{Table: table, Static: files[0].PartitionValues(), Overwrite: true})
}

// covers reports whether declared has a place for every member within stored.
func covers(declared, stored types.Type) bool {
	return !slices.ContainsFunc(stored.Fields(), func(member types.Field) bool {
		return !slices.ContainsFunc(declared.Fields(), func(own types.Field) bool {
			return strings.EqualFold(own.Name, member.Name) && covers(own.Type, member.Type)
		})
	})
}

package command

import (
	"context"
	"slices"
	"strings"

	"github.com/minihive/minihive/exec/internal/op"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/write"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// concatenate rewrites each folder that has several files as one file.
func (r runner) concatenate(ctx context.Context, concatenate *ir.Concatenate) error {
	table := concatenate.Table
	listing, err := r.Snapshot.Files(ctx, table, concatenate.Partitions)
	if err != nil {
		return err
	}
	// Folders that spell one value differently are overwritten together.
	folders := map[string][]meta.File{}
	for _, file := range listing.Files {
		name := meta.PartitionName(table.PartitionKeys, file.PartitionValues())
		folders[name] = append(folders[name], file)
	}
	for _, files := range folders {
		if len(files) < 2 {
			continue
		}
		for _, file := range files {
			if err := r.checkNothingIsLost(ctx, table.As(file.Partition), file); err != nil {
				return err
			}
		}
		if err := r.copyRows(ctx, table, files, meta.Target{Table: table, Static: files[0].PartitionValues(), Overwrite: true}); err != nil {
			return err
		}
	}
	return nil
}

// checkNothingIsLost refuses to rewrite a file that holds more than its table declares.
func (r runner) checkNothingIsLost(ctx context.Context, table *meta.Table, file meta.File) error {
	if file.Size == 0 {
		return nil
	}
	if !table.Traits().NamedColumns {
		return diag.InFile(file.Path, "is stored as %s, which cannot be concatenated", table.Format).Hint("overwrite the partition from itself")
	}
	stored, err := r.Snapshot.PathTable(ctx, table.Format, file.Path)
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
	return nil
}

// covers reports whether declared has a place for every member within stored.
func covers(declared, stored types.Type) bool {
	return !slices.ContainsFunc(stored.Fields(), func(member types.Field) bool {
		return !slices.ContainsFunc(declared.Fields(), func(own types.Field) bool {
			return strings.EqualFold(own.Name, member.Name) && covers(own.Type, member.Type)
		})
	})
}

func (r runner) loadRows(ctx context.Context, load *ir.LoadRows) error {
	listing, err := r.Snapshot.Files(ctx, load.Source, meta.PartitionFilter{})
	if err != nil {
		return err
	}
	return r.copyRows(ctx, load.Source, listing.Files, load.Target)
}

// copyRows stages, in their order, the rows of some files of source.
func (r runner) copyRows(ctx context.Context, source *meta.Table, files []meta.File, target meta.Target) error {
	rt := pipeline.NewRuntime(ctx, r.Env)
	defer rt.Disk.Close()
	rt = rt.Alone()
	spec := meta.ScanSpec{Table: source, Files: files, Counts: &meta.ScanCounts{}}
	for i := range source.Columns {
		id := expr.ColID(i + 1)
		spec.Columns = append(spec.Columns, meta.ScanColumn{ID: id, Index: i})
		spec.Output = append(spec.Output, id)
	}
	rows := func(emit pipeline.Emit) error { return op.Scan(rt, r.Snapshot, spec, false, emit) }
	return write.Rows(rt, r.Env, target, rows)
}

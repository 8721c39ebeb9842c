package warehouse

import (
	"context"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/lake"
	"github.com/minihive/minihive/storage/internal/lake/delta"
	"github.com/minihive/minihive/storage/internal/lake/iceberg"
)

func newLakes(ctx context.Context, s *snapshot) *lake.Format {
	env := &lake.Env{Files: s.files, Resolve: s.resolve, FormatOf: s.formats.Of}
	return lake.NewFormat(ctx, env, map[meta.Format]lake.Loader{meta.Iceberg: iceberg.Load, meta.Delta: delta.Load})
}

// formatOf returns what reads a table's files.
func (s *snapshot) formatOf(table *meta.Table) (format.Format, error) {
	if table.Traits().Snapshots {
		return s.lakes, nil
	}
	return s.formats.Of(table)
}

// lakeAt describes the table of iceberg.`path` or delta.`path`.
func (s *snapshot) lakeAt(tableFormat meta.Format, path string) (table *meta.Table, err error) {
	table = &meta.Table{Kind: meta.Path, Storage: meta.Storage{Location: path, Format: tableFormat}}
	table.Columns, err = s.lakes.DeclaredColumns(table)
	if err != nil {
		return nil, err
	}
	return table, nil
}

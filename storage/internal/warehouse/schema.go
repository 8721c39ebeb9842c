package warehouse

import (
	"context"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

const maxSchemaBytes = 16 << 20

// declarerOf is nil unless the table's format takes a schema from its properties.
func (s *snapshot) declarerOf(table *meta.Table) format.Declarer {
	if !table.Traits().TableSchemas {
		return nil
	}
	fileFormat, _ := s.formatOf(table) // it is for reading and writing to report what the table lacks
	declarer, _ := fileFormat.(format.Declarer)
	return declarer
}

func (s *snapshot) DeclaredColumns(table *meta.Table) ([]meta.Column, error) {
	declarer := s.declarerOf(table)
	if declarer == nil {
		return nil, nil
	}
	columns, err := declarer.DeclaredColumns(table)
	if err != nil && s.warehouse.inMemory && len(table.Columns) > 0 { // a script is checked far from its cluster's files
		return nil, nil
	}
	return columns, err
}

// withDeclaredColumns follows a schema that may have changed since the table was stored. One that cannot be read must not
// keep the table from being altered or dropped, so that is left for a scan or a write to report.
func (s *snapshot) withDeclaredColumns(table *meta.Table) *meta.Table {
	columns, _ := s.DeclaredColumns(table)
	if columns == nil {
		return table
	}
	current := *table
	current.Columns = columns
	if table.Traits().Snapshots { // whose keys are among its columns
		current.PartitionKeys = nil
	}
	return &current
}

func (s *snapshot) readSchemaFile(ctx context.Context, location string) (string, error) {
	return s.schemas.get(location, func() (string, error) {
		path, err := s.resolve(s.underRoot(location))
		if err != nil {
			return "", err
		}
		info, err := s.files.Stat(ctx, path)
		if err != nil {
			return "", err
		}
		if info.Kind != vfs.RegularFile || info.Size > maxSchemaBytes {
			return "", diag.InFile(path, "is not a file of at most %d bytes", maxSchemaBytes)
		}
		text, err := vfs.ReadFile(ctx, s.files, path)
		return string(text), err
	})
}

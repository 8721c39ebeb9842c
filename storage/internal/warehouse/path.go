package warehouse

import (
	"context"
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/layout"
)

// pathTable is the files at a path, and the partitions that their folders spell.
type pathTable struct {
	layout.Expansion
	keys       []meta.Column
	partitions []*meta.Partition
}

func (s *snapshot) pathTable(ctx context.Context, pattern string) (*pathTable, error) {
	return s.paths.get(pattern, func() (*pathTable, error) {
		path, err := s.resolveInput(ctx, pattern)
		if err != nil {
			return nil, err
		}
		expansion, err := s.lister.WithACID(meta.AllWrites()).Expand(ctx, path)
		if err != nil {
			return nil, err
		}
		if foreign := expansion.PartOf; foreign != nil {
			s.warnOnce(fmt.Sprintf("%s is one file of %s table at %s, and may hold rows that the table no longer has", path, foreign.Kind, foreign.Root))
		}
		keys, partitions := layout.InferPartitions(expansion.Base, expansion.Files)
		return &pathTable{expansion, keys, partitions}, nil
	})
}

func (s *snapshot) PathTable(ctx context.Context, format meta.Format, path string) (*meta.Table, error) {
	path = s.underRoot(path)
	if (meta.Storage{Format: format}).Traits().Snapshots {
		return s.lakeAt(format, path)
	}
	found, err := s.pathTable(ctx, path)
	if err != nil {
		return nil, err
	}
	if format == "" {
		format, err = s.source().DetectFormat(ctx, found.Files)
		if err != nil {
			return nil, err
		}
	}
	table := &meta.Table{Kind: meta.Path, PartitionKeys: found.keys, Storage: meta.Storage{Location: path, Format: format}}
	columns, err := s.source().InferColumns(ctx, table, found.Files)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, diag.InFile(path, "holds no %s file to take the columns from", table.Traits().Title).
			Hint("empty files, and names that start with _ or ., do not count")
	}
	// Where a file has a column named like a folder's key, the folder wins.
	table.Columns = slices.DeleteFunc(columns, func(column meta.Column) bool {
		return slices.ContainsFunc(found.keys, func(key meta.Column) bool { return key.Name == column.Name })
	})
	return table, nil
}

func (s *snapshot) pathFiles(ctx context.Context, table *meta.Table, partitions []*meta.Partition) ([]meta.File, error) {
	found, err := s.pathTable(ctx, table.Location)
	if err != nil {
		return nil, err
	}
	passed := map[*meta.Partition]bool{}
	for _, partition := range partitions {
		passed[partition] = true
	}
	var files []meta.File
	for _, file := range found.Files {
		if len(table.PartitionKeys) == 0 {
			file.Partition = nil
		} else if !passed[file.Partition] {
			continue
		}
		files = append(files, file)
	}
	return files, nil
}

// snapshotCatalog adds the partitions of paths to the catalog.
type snapshotCatalog struct {
	*catalogView
	snapshot *snapshot
}

func (c snapshotCatalog) Partitions(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) ([]*meta.Partition, int, error) {
	if table.Kind != meta.Path || len(table.PartitionKeys) == 0 {
		return c.catalogView.Partitions(ctx, table, filter)
	}
	return c.remembered(ctx, table, filter, func() ([]*meta.Partition, int, error) {
		found, err := c.snapshot.pathTable(ctx, table.Location)
		if err != nil {
			return nil, 0, err
		}
		return found.partitions, 0, nil
	})
}

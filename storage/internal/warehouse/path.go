package warehouse

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

// pathTable is the files at a path, and the partitions that their folders spell.
type pathTable struct {
	files      []meta.File
	keys       []meta.Column
	partitions []*meta.Partition
}

func (t *txn) pathTable(pattern string) (*pathTable, error) {
	return t.paths.get(pattern, func() (*pathTable, error) {
		path, err := t.locations.Resolve(pattern)
		if err != nil {
			return nil, err
		}
		files, base, err := lake.Expand(path)
		keys, partitions := lake.InferPartitions(base, files)
		return &pathTable{files, keys, partitions}, err
	})
}

func (t *txn) PathTable(_ context.Context, path string) (*meta.Table, error) {
	found, err := t.pathTable(path)
	if err != nil {
		return nil, err
	}
	columns, err := t.inferColumns(found.files)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, diag.InFile(path, "holds no Parquet file to take the columns from").Hint("names that start with _ or . do not count")
	}
	// Where a file has a column named like a folder's key, the folder wins.
	columns = slices.DeleteFunc(columns, func(column meta.Column) bool {
		return slices.ContainsFunc(found.keys, func(key meta.Column) bool { return key.Name == column.Name })
	})
	storage := meta.Storage{Location: path, Format: meta.Parquet}
	return &meta.Table{Kind: meta.Path, Columns: columns, PartitionKeys: found.keys, Storage: storage}, nil
}

// inferColumns passes over a damaged file in a partition. That is an error only for a query that does not prune it.
func (t *txn) inferColumns(files []meta.File) ([]meta.Column, error) {
	columns, err := t.parquet.Infer(files)
	if err == nil || files[0].Partition == nil {
		return columns, err
	}
	sound := slices.DeleteFunc(slices.Clone(files), func(file meta.File) bool {
		_, err := t.parquet.Infer([]meta.File{file})
		return err != nil
	})
	if columns, again := t.parquet.Infer(sound); again == nil && len(columns) > 0 {
		return columns, nil
	}
	return nil, err
}

func (t *txn) pathFiles(table *meta.Table, partitions []*meta.Partition) ([]meta.File, error) {
	found, err := t.pathTable(table.Location)
	if err != nil {
		return nil, err
	}
	passed := map[*meta.Partition]bool{}
	for _, partition := range partitions {
		passed[partition] = true
	}
	var files []meta.File
	for _, file := range found.files {
		if len(table.PartitionKeys) == 0 {
			file.Partition = nil
		} else if !passed[file.Partition] {
			continue
		}
		files = append(files, file)
	}
	return files, nil
}

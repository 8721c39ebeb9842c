package warehouse

import (
	"context"
	"maps"
	"slices"

	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

func (c *changes) removeFiles(ctx context.Context, removal meta.RemoveFiles) error {
	if len(removal.Files) == 0 {
		return nil
	}
	table := removal.Table
	if err := c.touch(table); err != nil {
		return err
	}
	partitions := []*meta.Partition{nil}
	if len(table.PartitionKeys) > 0 {
		var err error
		partitions, _, err = c.catalog.Partitions(ctx, table, meta.Among(table.PartitionKeys, distinctKeys(removal)))
		if err != nil {
			return err
		}
	}
	for _, partition := range partitions {
		f, err := c.folderOf(ctx, table, partition)
		if err != nil {
			return err
		}
		f.losesFiles = true
	}
	for path := range removal.Files {
		c.transaction.Delete(path, vfs.Dir(path))
		c.removedFiles = append(c.removedFiles, path)
	}
	return nil
}

func distinctKeys(removal meta.RemoveFiles) [][]types.Value {
	byName := map[string][]types.Value{}
	for _, values := range removal.Files {
		byName[meta.PartitionName(removal.Table.PartitionKeys, values)] = values
	}
	return slices.Collect(maps.Values(byName))
}

package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/formats"
)

// maxMissingWarnings is how many missing folders a statement names.
const maxMissingWarnings = 5

func (s *snapshot) Files(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) (meta.Listing, error) {
	if err := formats.CheckSupported(table); err != nil {
		return meta.Listing{}, err
	}
	if table.Traits().Snapshots && !s.warehouse.inMemory {
		files, err := s.lakes.Files(ctx, table)
		return meta.Listing{Files: files}, err
	}
	partitions, pruned, err := s.Catalog().Partitions(ctx, table, filter)
	if err != nil {
		return meta.Listing{}, err
	}
	listing := meta.Listing{Partitions: partitions, Pruned: pruned}
	switch {
	case table.Kind == meta.Path:
		listing.Files, err = s.pathFiles(ctx, table, partitions)
	case s.warehouse.inMemory:
	case len(table.PartitionKeys) == 0:
		listing.Files, err = s.filesOf(ctx, table, nil)
	default:
		var lists [][]meta.File
		kind := resource.IO
		if s.IsRemote(table) {
			kind = resource.RoundTrips
		}
		lists, err = resource.Map(ctx, kind, partitions, func(ctx context.Context, partition *meta.Partition) ([]meta.File, error) {
			return s.filesOf(ctx, table, partition)
		})
		listing.Files = slices.Concat(lists...)
	}
	if err != nil {
		return meta.Listing{}, err
	}
	return listing, s.checkACIDFiles(table, listing.Files)
}

// listingKey is a location, and the transactional table whose writes decide which of its files count.
type listingKey struct{ location, acidTable string }

// filesOf returns, in a new slice, the files of a partition, or of the table if that is nil.
func (s *snapshot) filesOf(ctx context.Context, table *meta.Table, partition *meta.Partition) ([]meta.File, error) {
	location := table.Location
	if partition != nil {
		location = partition.Location
	}
	key := listingKey{location: location}
	if table.HiveACID {
		key.acidTable = table.FullName()
	}
	listed, err := s.listings.get(key, func() ([]meta.File, error) {
		path, err := s.resolve(location)
		if err != nil {
			return nil, err
		}
		files, err := s.listForReading(ctx, table, path)
		if !errors.Is(err, fs.ErrNotExist) {
			return files, err
		}
		if exists, _ := vfs.Exists(ctx, s.files, path); exists { // it is something inside that has gone
			return nil, err
		}
		return nil, s.missingFolder(ctx, table, partition, path)
	})
	files := slices.Clone(listed)
	for i := range files {
		files[i].Partition = partition
	}
	return files, err
}

// missingFolder lets a folder count as empty, as Hive does, unless all of an external table's data is out of reach.
func (s *snapshot) missingFolder(ctx context.Context, table *meta.Table, partition *meta.Partition, path string) error {
	root, err := s.resolve(table.Location)
	if err == nil && !table.OwnsFiles() && vfs.Within(path, root) {
		exists, err := vfs.Exists(ctx, s.files, root)
		if err != nil {
			return err
		}
		if !exists {
			return diag.InFile(root, "the folder of %s is missing", table.FullName()).Hint("restore it, or use ALTER TABLE … SET LOCATION")
		}
	}
	switch {
	case s.missingFolders.Add(1) > maxMissingWarnings:
	case partition == nil:
		s.warnOnce(fmt.Sprintf("the folder %s is missing, so %s counts as empty", path, table.FullName()))
	default:
		s.warnOnce(fmt.Sprintf("the folder %s is missing, so its partition counts as empty; MSCK REPAIR TABLE %s DROP PARTITIONS forgets it",
			path, table.FullName()))
	}
	return nil
}

func (s *snapshot) DiffPartitions(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) (access.PartitionDiff, error) {
	var diff access.PartitionDiff
	if s.warehouse.inMemory {
		return diff, nil
	}
	known, _, err := s.Catalog().Partitions(ctx, table, filter)
	if err != nil {
		return diff, err
	}
	found, err := s.discover(ctx, table, filter)
	if err != nil {
		return diff, err
	}
	pathOf := map[string]string{} // by a partition's name
	inUse := map[string]bool{}    // by path
	for _, partition := range known {
		path, err := s.resolve(partition.Location)
		if err != nil {
			return diff, err
		}
		pathOf[partition.Name] = path
		inUse[path] = true
	}
	seen := map[string]bool{}
	for _, partition := range found {
		path, _ := s.resolve(partition.Location) // it has just been listed
		seen[path] = true
		switch other := pathOf[partition.Name]; {
		case inUse[path]:
		case other != "":
			s.warn(fmt.Sprintf("%s is left out, because the partition %s is at %s", path, partition.Name, other))
		default:
			diff.Unknown = append(diff.Unknown, partition)
			pathOf[partition.Name] = path
		}
	}
	unseen := slices.DeleteFunc(known, func(partition *meta.Partition) bool { return seen[pathOf[partition.Name]] })
	exists, err := resource.Map(ctx, resource.IO, unseen, func(ctx context.Context, partition *meta.Partition) (bool, error) {
		return vfs.Exists(ctx, s.files, pathOf[partition.Name])
	})
	for i := range exists {
		if !exists[i] {
			diff.Missing = append(diff.Missing, unseen[i])
		}
	}
	return diff, err
}

// discover returns the partitions that pass filter among those that the table's folders spell.
func (s *snapshot) discover(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) ([]*meta.Partition, error) {
	root, err := s.resolve(table.Location)
	if err != nil {
		return nil, err
	}
	found, err := s.lister.Discover(ctx, table, root, conf.DefaultPartitionName.Get(s.settings))
	if err != nil {
		return nil, err
	}
	if len(found.Strays) == 1 {
		s.warn("left out: " + found.Strays[0])
	} else if len(found.Strays) > 1 {
		s.warn(fmt.Sprintf("left out, with %d more: %s", len(found.Strays)-1, found.Strays[0]))
	}
	return prune(ctx, table, found.Partitions, filter)
}

package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/text"
	"github.com/minihive/minihive/storage/internal/lake"
	"github.com/minihive/minihive/storage/internal/scan"
)

// format returns the reader of a table's files.
func (t *txn) format(table *meta.Table) (scan.Format, error) {
	if err := checkReadable(table); err != nil {
		return nil, err
	}
	if table.Format == meta.Parquet {
		return &t.parquet, nil
	}
	return text.New(table)
}

func checkReadable(table *meta.Table) error {
	if table.Kind == meta.View {
		return diag.Errorf("%s is a view, not a table", table.FullName())
	}
	if lacking := table.Unsupported(); lacking != "" {
		return diag.Errorf("%s is stored with %s, which minihive does not have", table.FullName(), lacking).
			Hint("convert it to Parquet or text")
	}
	return nil
}

func (t *txn) Footers(ctx context.Context, table *meta.Table, files []meta.File) ([]meta.Footer, error) {
	format, err := t.format(table)
	if err != nil {
		return nil, err
	}
	return scan.Summarize(ctx, table, files, format)
}

func (t *txn) Scan(ctx context.Context, spec meta.ScanSpec) (meta.Scan, error) {
	format, err := t.format(spec.Table)
	if err != nil {
		return nil, err
	}
	opened, err := scan.Open(ctx, spec, format)
	if lines, isText := format.(*text.Format); isText && err == nil {
		return textScan{opened, lines, t}, nil
	}
	return opened, err
}

func (t *txn) Files(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) (listing meta.Listing, err error) {
	if err := checkReadable(table); err != nil {
		return listing, err
	}
	if listing.Partitions, listing.Pruned, err = t.catalog.Partitions(ctx, table, filter); err != nil {
		return listing, err
	}
	switch {
	case table.Kind == meta.Path:
		listing.Files, err = t.pathFiles(table, listing.Partitions)
	case t.warehouse.inMemory:
	case len(table.PartitionKeys) == 0:
		listing.Files, err = t.list(table, nil)
		listing.Files = slices.Clone(listing.Files)
	default:
		listing.Files, err = t.partitionFiles(ctx, table, listing.Partitions)
	}
	return listing, err
}

func (t *txn) partitionFiles(ctx context.Context, table *meta.Table, partitions []*meta.Partition) ([]meta.File, error) {
	lists := make([][]meta.File, len(partitions))
	err := lake.Parallel(partitions, func(i int, partition *meta.Partition) error {
		files, err := t.list(table, partition)
		for _, file := range files {
			file.Partition = partition
			lists[i] = append(lists[i], file)
		}
		return cmp.Or(err, ctx.Err())
	})
	return slices.Concat(lists...), err
}

// list returns the files of a partition, or of the table if that is nil.
func (t *txn) list(table *meta.Table, partition *meta.Partition) ([]meta.File, error) {
	location := table.Location
	if partition != nil {
		location = partition.Location
	}
	return t.listings.get(location, func() ([]meta.File, error) {
		path, err := t.locations.Resolve(location)
		if err != nil {
			return nil, err
		}
		files, err := lake.List(path)
		if !errors.Is(err, fs.ErrNotExist) || lake.Exists(path) {
			return files, err
		}
		return nil, t.missingFolder(table, partition, path)
	})
}

// missingFolder lets a folder count as empty, as Hive does, unless all of an external table's data is out of reach.
func (t *txn) missingFolder(table *meta.Table, partition *meta.Partition, path string) error {
	root, err := t.locations.Resolve(table.Location)
	if err == nil && !table.OwnsFiles() && lake.Within(path, root) && !lake.Exists(root) {
		return diag.InFile(root, "the folder of %s is missing", table.FullName()).Hint("restore it, or use ALTER TABLE … SET LOCATION")
	}
	const mostWarnings = 5
	switch {
	case t.missing.Add(1) > mostWarnings:
	case partition == nil:
		t.warn(fmt.Sprintf("the folder %s is missing, so %s counts as empty", path, table.FullName()))
	default:
		t.warn(fmt.Sprintf("the folder %s is missing, so its partition counts as empty; MSCK REPAIR TABLE %s DROP PARTITIONS forgets it",
			path, table.FullName()))
	}
	return nil
}

func (t *txn) Survey(
	ctx context.Context, table *meta.Table, filter meta.PartitionFilter,
) (unknown, missing []*meta.Partition, err error) {
	if t.warehouse.inMemory {
		return nil, nil, nil
	}
	known, _, err := t.catalog.Partitions(ctx, table, filter)
	if err != nil {
		return nil, nil, err
	}
	found, err := t.discover(ctx, table, filter)
	if err != nil {
		return nil, nil, err
	}
	pathOf, claimed := map[string]string{}, map[string]bool{}
	for _, partition := range known {
		path, err := t.locations.Resolve(partition.Location)
		if err != nil {
			return nil, nil, err
		}
		if pathOf[partition.Name], claimed[path] = path, true; !lake.Exists(path) {
			missing = append(missing, partition)
		}
	}
	for _, partition := range found {
		path, _ := t.locations.Resolve(partition.Location) // it has just been listed
		if other := pathOf[partition.Name]; !claimed[path] && other == "" {
			unknown, pathOf[partition.Name] = append(unknown, partition), path
		} else if !claimed[path] {
			t.warn(fmt.Sprintf("%s is left out, because the partition %s is at %s", path, partition.Name, other))
		}
	}
	return unknown, missing, nil
}

func (t *txn) discover(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) ([]*meta.Partition, error) {
	root, err := t.locations.Resolve(table.Location)
	if err != nil {
		return nil, err
	}
	found, strays, err := lake.Discover(table, root)
	if err != nil {
		return nil, err
	}
	if len(strays) == 1 {
		t.warn("left out: " + strays[0])
	} else if len(strays) > 1 {
		t.warn(fmt.Sprintf("left out, with %d more: %s", len(strays)-1, strays[0]))
	}
	return prune(ctx, table, found, filter)
}

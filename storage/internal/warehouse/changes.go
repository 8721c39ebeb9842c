package warehouse

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"syscall"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/commit"
	"github.com/minihive/minihive/storage/internal/guard"
	"github.com/minihive/minihive/storage/internal/record"
)

// changes implements access.Changes.
type changes struct {
	*statement
	snapshot *snapshot
	guard    guard.Guard

	// The mutex guards the rest. It is held across calls of the file system, so it is taken with resource.Lock.
	mutex        sync.Mutex
	transaction  *commit.Transaction // nil until a table is touched
	tables       []*meta.Table       // all that change
	definitions  []meta.Change
	folders      map[string]*folder // those that get new files or lose their old ones, by path
	unchecked    []string           // the folders of remote partitions, which the commit checks all at once
	dropped      []guard.Place
	moved        []movedFolder
	removedFiles []string // those that LOAD DATA takes from where they were, or that are replaced
	destinations []*destination
	uploads      map[string]vfs.Upload // that are under way, by path
}

// folder is the folder of a table or a partition, and the files that are staged for it.
type folder struct {
	place  guard.Place
	staged *commit.Folder
	loaded bool // files arrive whole
	copies int  // the least copy number that is free for the files of buckets
	// losesFiles is set if some of its files are deleted, and others may stay.
	losesFiles bool
	// overwriter is the last destination that has asked to replace the files.
	overwriter *destination
}

type movedFolder struct {
	guard.Place
	to string
}

func newChanges(s *snapshot) *changes {
	protector := guard.Guard{Files: s.files, Catalog: s.catalog, PathOf: s.pathOf, Warehouse: string(s.warehouse.metadata.root)}
	return &changes{statement: s.statement, snapshot: s, guard: protector, folders: map[string]*folder{}, uploads: map[string]vfs.Upload{}}
}

// touch notes that the statement changes table.
func (c *changes) touch(table *meta.Table) error {
	if !c.locks.Writes(c.warehouse.lockTargets(table)[0]) {
		return fmt.Errorf("internal error: %s is written without its lock", lockName(table))
	}
	c.tables = append(c.tables, table)
	if c.transaction != nil {
		return nil
	}
	var journal *commit.Journal
	if c.snapshot.writesLasting {
		journal = c.journal()
	}
	c.transaction = commit.Begin(c.files, journal)
	return nil
}

// placeOf finds the folder of a partition, or of the table if that is nil.
func (c *changes) placeOf(table *meta.Table, partition *meta.Partition) (guard.Place, error) {
	root, err := c.resolve(table.Location)
	place := guard.Place{Path: root, Root: root, Table: table}
	if partition != nil && err == nil {
		place.Partition = partition.Name
		place.Path, err = c.resolve(partition.Location)
	}
	return place, err
}

// folderOf returns the record of the folder of a partition, or of the table if that is nil.
func (c *changes) folderOf(ctx context.Context, table *meta.Table, partition *meta.Partition) (*folder, error) {
	place, err := c.placeOf(table, partition)
	if err != nil {
		return nil, err
	}
	if known := c.folders[place.Path]; known != nil {
		if lockName(known.place.Table) != lockName(table) {
			return nil, diag.InFile(place.Path, "is the folder of two targets of this statement")
		}
		return known, nil
	}
	if partition != nil && vfs.Scheme(place.Path) != "" {
		c.unchecked = append(c.unchecked, place.Path)
	} else if err := c.checkIsFolder(ctx, place.Path); err != nil {
		return nil, err
	}
	near := place.Path
	if vfs.Within(place.Path, place.Root) {
		near = place.Root
	}
	c.folders[place.Path] = &folder{place: place, staged: c.transaction.Folder(place.Path, near)}
	return c.folders[place.Path], nil
}

// checkIsFolder finds two mistakes early. The commit meets any other error again.
func (c *changes) checkIsFolder(ctx context.Context, path string) error {
	info, err := c.files.Stat(ctx, path)
	switch {
	case errors.Is(err, syscall.ENAMETOOLONG):
		return diag.InFile(path, "is too long for the name of a folder").Hint("use shorter partition values")
	case err == nil && info.Kind == vfs.RegularFile:
		return diag.InFile(path, "is a file, and rows can only be written to a folder")
	case err == nil && info.Kind == vfs.Other:
		return vfs.NotAFile(info)
	default:
		return nil
	}
}

func (c *changes) Commit(ctx context.Context) (*access.Published, error) {
	if c.transaction == nil {
		return &access.Published{}, nil
	}
	defer c.Close()
	for _, d := range c.destinations {
		d.finish()
	}
	if err := c.checkSafe(ctx); err != nil {
		return nil, err
	}
	err := c.publish(ctx)
	if c.needsReserve(err) && c.warehouse.metadata.releaseReserve(ctx, c.files) {
		c.transaction.Close(ctx)
		err = c.publish(ctx)
	}
	if err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	c.snapshot.afterCommit()
	c.transaction.Close(ctx)
	c.transaction.Tidy(ctx)
	c.moveStatistics(ctx)
	if c.snapshot.writesLasting {
		lasting, _ := splitChanges(c.definitions)
		c.warehouse.metadata.afterCommit(ctx, c.files, len(lasting) > 0 && c.metastore() == "")
	}
	return c.published(), nil
}

func (c *changes) metastore() string { return c.settings.Metastore() }

// needsReserve reports whether a statement that would free room has failed for want of it.
func (c *changes) needsReserve(err error) bool {
	isFull := errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
	return isFull && !errors.Is(err, commit.ErrUnfinished) && !c.transaction.AddsFiles() && len(c.cleared()) > 0
}

// cleared lists the places whose contents go away.
func (c *changes) cleared() []guard.Place {
	places := slices.Clone(c.dropped)
	for _, move := range c.moved {
		places = append(places, move.Place)
	}
	for _, f := range c.folders {
		if f.staged.Overwrite {
			places = append(places, f.place)
		}
	}
	return places
}

func (c *changes) checkSafe(ctx context.Context) error {
	if err := vfs.DoEach(ctx, c.unchecked, c.checkIsFolder); err != nil {
		return err
	}
	var written []string
	deleted := c.cleared()
	for path, f := range c.folders {
		if f.losesFiles {
			deleted = append(deleted, f.place)
		}
		if !f.staged.Overwrite {
			written = append(written, path)
		}
	}
	for _, move := range c.moved {
		written = append(written, move.to)
	}
	if err := c.guard.CheckWrites(ctx, written); err != nil {
		return err
	}
	return c.guard.CheckDeletions(ctx, deleted)
}

// publish commits the transaction while no one reads its tables.
func (c *changes) publish(ctx context.Context) error {
	intent, err := c.transaction.Plan(ctx)
	if err != nil {
		return err
	}
	intent.Tables = lockNames(c.tables)
	intent.Changes, _ = splitChanges(c.definitions)
	intent.Metastore = c.metastore()
	if err := c.requireVersion(ctx, intent); err != nil {
		return err
	}
	return c.locks.Exclusively(ctx, c.warehouse.lockTargets(c.tables...), func() error {
		if err := c.invalidateStatistics(ctx); err != nil {
			return err
		}
		return c.transaction.Commit(ctx, intent, func(ctx context.Context) error { return c.catalog.apply(ctx, c.definitions) })
	})
}

func (c *changes) requireVersion(ctx context.Context, intent *record.Intent) error {
	if !c.snapshot.writesLasting {
		return nil
	}
	return c.warehouse.metadata.requireVersion(ctx, c.files, intent.Version())
}

func (c *changes) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for _, upload := range c.uploads {
		upload.Abort()
	}
	clear(c.uploads)
	if c.transaction != nil {
		c.transaction.Close(context.Background())
		c.transaction = nil
	}
}

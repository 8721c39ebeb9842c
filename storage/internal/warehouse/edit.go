package warehouse

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/guard"
)

func (c *changes) Stage(ctx context.Context, edits ...meta.Edit) error {
	resource.Lock(ctx, &c.mutex)
	defer c.mutex.Unlock()
	for _, edit := range edits {
		if err := c.stage(ctx, edit); err != nil {
			return err
		}
	}
	return nil
}

func (c *changes) stage(ctx context.Context, edit meta.Edit) error {
	switch edit := edit.(type) {
	case meta.Change:
		return c.stageChange(ctx, edit)
	case meta.MovePartition:
		return c.movePartition(ctx, edit)
	case meta.Truncate:
		return c.truncate(ctx, edit)
	case meta.RemoveFiles:
		return c.removeFiles(ctx, edit)
	case meta.Load:
		return c.load(ctx, edit)
	default:
		return fmt.Errorf("%T: %w", edit, errors.ErrUnsupported)
	}
}

func (c *changes) stageChange(ctx context.Context, change meta.Change) error {
	if err := c.checkNewLocations(change); err != nil {
		return err
	}
	c.definitions = append(c.definitions, change)
	if change.Database != nil {
		return c.stageDatabase(change)
	}
	if change.Function != nil {
		return c.touch(&meta.Table{Database: change.Function.Database})
	}
	if err := c.touch(change.Table); err != nil {
		return err
	}
	if change.Altered != nil {
		if err := c.touch(change.Altered); err != nil {
			return err
		}
	}
	if change.Table.Kind == meta.View {
		return nil
	}
	switch change.Kind {
	case meta.CreateTable:
		return c.makeTableFolder(ctx, change.Table)
	case meta.AlterTable:
		return c.alterFolders(ctx, change.Table, change.Altered)
	case meta.DropTable:
		return c.dropTableFolders(ctx, change.Table)
	case meta.PutPartitions:
		return c.makePartitionFolders(change.Table, change.Partitions)
	default:
		return c.dropFolders(ctx, change.Table, change.Partitions)
	}
}

func (c *changes) stageDatabase(change meta.Change) error {
	name := change.Database.Name
	if err := c.touch(&meta.Table{Database: name}); err != nil || change.Kind != meta.DropDatabase {
		return err
	}
	path, err := c.resolve(change.Database.Location)
	if err == nil && path == filepath.Clean(c.warehouse.metadata.root.DatabaseFolder(name)) {
		c.transaction.RemoveIfEmpty(path)
	}
	return nil
}

func (c *changes) makeTableFolder(ctx context.Context, table *meta.Table) error {
	if table.Traits().Snapshots {
		return nil
	}
	path, err := c.resolve(table.Location)
	if err != nil {
		return err
	}
	exists, err := vfs.Exists(ctx, c.files, path)
	if err != nil || exists {
		return err
	}
	if !table.OwnsFiles() && !vfs.Within(path, string(c.warehouse.metadataOf(table).root)) {
		c.warn(fmt.Sprintf("the folder %s did not exist, so %s starts out empty", path, table.FullName()))
	}
	c.transaction.MakeFolder(path)
	return nil
}

func (c *changes) makePartitionFolders(table *meta.Table, partitions []*meta.Partition) error {
	for _, partition := range partitions {
		path, err := c.resolve(partition.Location)
		if err != nil {
			return err
		}
		if checkOwnFormat(table) == nil {
			c.transaction.MakeFolder(path)
		}
	}
	return nil
}

// checkOwnFormat refuses to touch the files of a table that the catalog says another engine keeps track of.
func checkOwnFormat(table *meta.Table) error {
	if table.HiveACID {
		return diag.Errorf("refusing to change the files of %s, which %s", table.FullName(), table.ReadOnly).Hint("change it with Hive")
	}
	if table.Traits().Name != "" {
		return table.CheckWritable()
	}
	return diag.Errorf("refusing to change the files of %s, which is stored with %s", table.FullName(), table.Unsupported()).
		Hint("change it with the engine that wrote it")
}

// alterFolders moves the folder of a table that takes a new name and a new location at once, with its partitions.
func (c *changes) alterFolders(ctx context.Context, old, altered *meta.Table) error {
	if old.Location == altered.Location {
		return nil
	}
	if old.FullName() == altered.FullName() {
		return c.makeTableFolder(ctx, altered)
	}
	partitions, _, err := c.catalog.Partitions(ctx, old, meta.PartitionFilter{})
	if err != nil {
		return err
	}
	moved := meta.Change{Kind: meta.PutPartitions, Table: altered}
	for _, partition := range partitions {
		if vfs.Within(partition.Location, old.Location) {
			carried := *partition
			carried.Location = altered.Location + partition.Location[len(old.Location):]
			moved.Partitions = append(moved.Partitions, &carried)
		}
	}
	if len(moved.Partitions) > 0 {
		c.definitions = append(c.definitions, moved)
	}
	return c.moveFolder(ctx, old, nil, altered.Location)
}

// moveFolder is guarded as a deletion is, since whoever else has files there would lose them.
func (c *changes) moveFolder(ctx context.Context, table *meta.Table, partition *meta.Partition, location string) error {
	from, err := c.placeOf(table, partition)
	if err != nil {
		return err
	}
	to, err := c.resolve(location)
	if err != nil || to == from.Path {
		return err
	}
	if err := checkOwnFormat(table); err != nil {
		return err
	}
	taken, err := vfs.Exists(ctx, c.files, to)
	if err != nil {
		return err
	}
	if taken {
		return diag.InFile(to, "is in the way of the folder %s", from.Path).Hint("move it elsewhere, or choose another name")
	}
	exists, err := vfs.Exists(ctx, c.files, from.Path)
	if !exists {
		c.transaction.MakeFolder(to)
		return err
	}
	c.transaction.Move(from.Path, to)
	c.moved = append(c.moved, movedFolder{from, to})
	c.removeEmptiedParents(from)
	return nil
}

// partitionMoveChanges adds the new partition first, so that its rows are never without one.
func partitionMoveChanges(move meta.MovePartition) []meta.Change {
	return []meta.Change{
		{Kind: meta.PutPartitions, Table: move.To, Partitions: []*meta.Partition{move.New}},
		{Kind: meta.DropPartitions, Table: move.From, Partitions: []*meta.Partition{move.Old}},
	}
}

func (c *changes) movePartition(ctx context.Context, move meta.MovePartition) error {
	if err := errors.Join(c.touch(move.From), c.touch(move.To)); err != nil {
		return err
	}
	if err := checkOwnFormat(move.To); err != nil {
		return err
	}
	c.definitions = append(c.definitions, partitionMoveChanges(move)...)
	return c.moveFolder(ctx, move.From, move.Old, move.New.Location)
}

func (c *changes) dropTableFolders(ctx context.Context, table *meta.Table) error {
	if !table.OwnsFiles() {
		return nil
	}
	partitions, _, err := c.catalog.Partitions(ctx, table, meta.PartitionFilter{})
	if err != nil {
		return err
	}
	whole := []*meta.Partition{nil}
	for _, partition := range partitions {
		place, err := c.placeOf(table, partition)
		if err != nil {
			return err
		}
		if !vfs.Within(place.Path, place.Root) {
			whole = append(whole, partition)
		}
	}
	return c.dropFolders(ctx, table, whole)
}

// dropFolders deletes the folders of partitions, among which nil stands for the table, if the table owns its files.
func (c *changes) dropFolders(ctx context.Context, table *meta.Table, partitions []*meta.Partition) error {
	if !table.OwnsFiles() {
		return nil
	}
	if err := checkOwnFormat(table); err != nil {
		return err
	}
	var places []guard.Place
	var paths []string
	for _, partition := range partitions {
		place, err := c.placeOf(table, partition)
		if err != nil {
			return err
		}
		c.removeEmptiedParents(place)
		places = append(places, place)
		paths = append(paths, place.Path)
	}
	exists, err := vfs.EachExists(ctx, c.files, paths)
	if err != nil {
		return err
	}
	for i, place := range places {
		if exists[i] {
			c.dropped = append(c.dropped, place)
			c.transaction.Delete(place.Path, neighbour(place))
		}
	}
	return nil
}

// neighbour is a folder outside a place but on its file system.
func neighbour(place guard.Place) string {
	if place.Path != place.Root && vfs.Within(place.Path, place.Root) {
		return place.Root
	}
	return vfs.Dir(place.Path)
}

// removeEmptiedParents has the folders between a partition's and its table's deleted, if they end up empty.
func (c *changes) removeEmptiedParents(place guard.Place) {
	for above := range vfs.Upward(vfs.Dir(place.Path)) {
		if above != place.Root && vfs.Within(above, place.Root) {
			c.transaction.RemoveIfEmpty(above)
		}
	}
}

func (c *changes) truncate(ctx context.Context, truncate meta.Truncate) error {
	table := truncate.Table
	if err := errors.Join(c.touch(table), checkOwnFormat(table)); err != nil {
		return err
	}
	partitions := truncate.Partitions
	if len(table.PartitionKeys) == 0 {
		partitions = []*meta.Partition{nil}
	}
	for _, partition := range partitions {
		f, err := c.folderOf(ctx, table, partition)
		if err != nil {
			return err
		}
		f.staged.Overwrite = true
	}
	return nil
}

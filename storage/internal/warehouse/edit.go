package warehouse

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/commit"
	"github.com/minihive/minihive/storage/internal/lake"
)

func (t *txn) Change(ctx context.Context, changes ...meta.Change) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, change := range changes {
		if err := t.stageChange(ctx, change); err != nil {
			return err
		}
	}
	return nil
}

func (t *txn) stageChange(ctx context.Context, change meta.Change) error {
	subject := change.Table
	if change.Database != nil {
		subject = &meta.Table{Database: change.Database.Name}
	}
	err := t.touch(ctx, subject)
	if change.Altered != nil && err == nil {
		err = t.touch(ctx, change.Altered)
	}
	t.staged.changes = append(t.staged.changes, change)
	if err != nil || t.warehouse.inMemory || subject.Kind == meta.View {
		return err
	}
	switch change.Kind {
	case meta.DropDatabase:
		if path, err := t.locations.Resolve(change.Database.Location); err == nil && path == t.databaseFolder(change.Database.Name) {
			t.staged.emptied = append(t.staged.emptied, path)
		}
	case meta.CreateTable:
		return t.makeTableFolder(change.Table)
	case meta.AlterTable:
		return t.alterFolders(ctx, change.Table, change.Altered)
	case meta.DropTable:
		return t.dropTableFolders(ctx, change.Table)
	case meta.PutPartitions:
		return t.eachFolder(change.Table, change.Partitions, func(d deletion) { t.staged.made = append(t.staged.made, d.path) })
	case meta.DropPartitions:
		return t.dropPartitionFolders(change.Table, change.Partitions)
	}
	return nil
}

func (t *txn) databaseFolder(name string) string {
	return filepath.Clean(t.warehouse.home.root.DatabaseFolder(name))
}

func (t *txn) eachFolder(table *meta.Table, partitions []*meta.Partition, visit func(deletion)) error {
	for _, partition := range partitions {
		d, err := t.deletionOf(table, partition)
		if err != nil {
			return err
		}
		visit(d)
	}
	return nil
}

func (t *txn) makeTableFolder(table *meta.Table) error {
	path, err := t.locations.Resolve(table.Location)
	if err != nil {
		return err
	}
	if !table.OwnsFiles() && !lake.Exists(path) && !lake.Within(path, string(t.warehouse.homeOf(table).root)) {
		t.warn(fmt.Sprintf("the folder %s did not exist, so %s starts out empty", path, table.FullName()))
	}
	t.staged.made = append(t.staged.made, path)
	return nil
}

// alterFolders moves the folder of a table that takes a new name and a new location at once, with its partitions.
func (t *txn) alterFolders(ctx context.Context, old, altered *meta.Table) error {
	if old.Location == altered.Location {
		return nil
	}
	if old.FullName() == altered.FullName() {
		return t.makeTableFolder(altered)
	}
	partitions, _, err := t.catalog.Partitions(ctx, old, meta.PartitionFilter{})
	if err != nil {
		return err
	}
	moved := meta.Change{Kind: meta.PutPartitions, Table: altered}
	for _, partition := range partitions {
		if lake.Within(partition.Location, old.Location) {
			carried := *partition
			carried.Location = altered.Location + partition.Location[len(old.Location):]
			moved.Partitions = append(moved.Partitions, &carried)
		}
	}
	if len(moved.Partitions) > 0 {
		t.staged.changes = append(t.staged.changes, moved)
	}
	return t.moveFolder(ctx, old, nil, altered.Location)
}

// moveFolder is guarded as a deletion is, since whoever else has files there would lose them.
func (t *txn) moveFolder(ctx context.Context, table *meta.Table, partition *meta.Partition, location string) error {
	from, err := t.deletionOf(table, partition)
	if err != nil {
		return err
	}
	to, err := t.locations.Resolve(location)
	switch {
	case err != nil || to == from.path:
		return err
	case lake.Exists(to):
		return diag.InFile(to, "is in the way of the folder %s", from.path).Hint("move it elsewhere, or choose another name")
	case !lake.Exists(from.path):
		t.staged.made = append(t.staged.made, to)
		return nil
	}
	t.staged.moves = append(t.staged.moves, commit.Move{From: from.path, To: to})
	t.noteParents(from)
	return t.guard(ctx, []deletion{from})
}

func (t *txn) RenamePartition(ctx context.Context, table *meta.Table, old, renamed *meta.Partition) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.staged.changes = append(t.staged.changes,
		meta.Change{Kind: meta.DropPartitions, Table: table, Partitions: []*meta.Partition{old}},
		meta.Change{Kind: meta.PutPartitions, Table: table, Partitions: []*meta.Partition{renamed}})
	if err := t.touch(ctx, table); err != nil || t.warehouse.inMemory {
		return err
	}
	return t.moveFolder(ctx, table, old, renamed.Location)
}

func (t *txn) dropTableFolders(ctx context.Context, table *meta.Table) error {
	if !table.OwnsFiles() {
		return nil
	}
	partitions, _, err := t.catalog.Partitions(ctx, table, meta.PartitionFilter{})
	if err != nil {
		return err
	}
	return t.eachFolder(table, append(partitions, nil), func(d deletion) {
		if d.partition == "" || !lake.Within(d.path, d.root) {
			t.staged.dropped = append(t.staged.dropped, d)
		}
	})
}

func (t *txn) dropPartitionFolders(table *meta.Table, partitions []*meta.Partition) error {
	if !table.OwnsFiles() {
		return nil
	}
	return t.eachFolder(table, partitions, func(d deletion) {
		t.staged.dropped = append(t.staged.dropped, d)
		t.noteParents(d)
	})
}

// noteParents has the folders between a partition's and its table's deleted, if they end up empty.
func (t *txn) noteParents(d deletion) {
	for above := range upward(filepath.Dir(d.path)) {
		if above != d.root && lake.Within(above, d.root) {
			t.staged.emptied = append(t.staged.emptied, above)
		}
	}
}

func (t *txn) Truncate(ctx context.Context, table *meta.Table, partitions []*meta.Partition) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if err := t.touch(ctx, table); err != nil || t.warehouse.inMemory {
		return err
	}
	if len(table.PartitionKeys) == 0 {
		partitions = []*meta.Partition{nil}
	}
	for _, partition := range partitions {
		f, err := t.folderAt(table, partition)
		if err != nil {
			return err
		}
		f.overwrite = true
	}
	return nil
}

package hms

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// keepData is the deleteData of every drop: files are the warehouse's to delete.
const keepData = false

// applyAll first looks for the lists of changes that need another order or other calls, to stay possible to undo.
func (t *transaction) applyAll(ctx context.Context, changes []meta.Change) error {
	switch {
	case isCascadingDrop(changes):
		const cascade = true
		return t.dropDatabase(ctx, changes[len(changes)-1].Database.Name, cascade)
	case isPartitionSwap(changes):
		return t.swapPartitions(ctx, ofKind(changes, meta.PutPartitions), ofKind(changes, meta.DropPartitions))
	default:
		return t.applyInOrder(ctx, changes)
	}
}

func (t *transaction) applyInOrder(ctx context.Context, changes []meta.Change) error {
	for _, change := range changes {
		if err := t.apply(ctx, change); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) apply(ctx context.Context, change meta.Change) error {
	switch change.Kind {
	case meta.CreateDatabase:
		return t.createDatabase(ctx, change.Database)
	case meta.AlterDatabase:
		return t.alterDatabase(ctx, change.Database)
	case meta.DropDatabase:
		const cascade = false
		return t.dropDatabase(ctx, change.Database.Name, cascade)
	case meta.CreateTable:
		return t.createTable(ctx, change.Table)
	case meta.PutFunction, meta.DropFunction:
		return t.changeFunction(ctx, change.Kind, change.Function)
	}
	raw, err := t.currentTable(ctx, change.Table)
	if raw == nil {
		return err
	}
	switch change.Kind {
	case meta.AlterTable:
		return t.alterTable(ctx, raw, change.Table, change.Altered)
	case meta.DropTable:
		return t.dropTable(ctx, raw)
	case meta.PutPartitions:
		return t.putPartitions(ctx, raw, change.Table, change.Partitions)
	case meta.DropPartitions:
		return t.dropPartitions(ctx, change.Table, serverNames(change.Table, change.Partitions))
	default:
		return fmt.Errorf("the metastore has no change of kind %d", change.Kind)
	}
}

// isCascadingDrop reports whether the changes drop some tables and then their database, which one call can do.
func isCascadingDrop(changes []meta.Change) bool {
	last := len(changes) - 1
	if last < 1 || changes[last].Kind != meta.DropDatabase {
		return false
	}
	return !slices.ContainsFunc(changes[:last], func(change meta.Change) bool {
		return change.Kind != meta.DropTable || change.Table.Database != changes[last].Database.Name
	})
}

// isPartitionSwap reports whether the changes drop some partitions and put others, so that their order does not matter.
func isPartitionSwap(changes []meta.Change) bool {
	kinds := map[meta.ChangeKind]bool{}
	named := map[[2]string]bool{}
	for _, change := range changes {
		kinds[change.Kind] = true
		for _, partition := range change.Partitions {
			name := [2]string{change.Table.FullName(), partition.Name}
			if named[name] {
				return false
			}
			named[name] = true
		}
	}
	return len(kinds) == 2 && kinds[meta.DropPartitions] && kinds[meta.PutPartitions]
}

func ofKind(changes []meta.Change, kind meta.ChangeKind) []meta.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(change meta.Change) bool { return change.Kind != kind })
}

// isPartitionRename reports whether one partition replaces another of its table, and inherits its properties.
func isPartitionRename(put, drop meta.Change) bool {
	return put.Table.FullName() == drop.Table.FullName() && len(put.Partitions) == 1 && len(drop.Partitions) == 1 &&
		maps.Equal(put.Partitions[0].Properties, drop.Partitions[0].Properties)
}

// swapPartitions puts partitions before it drops any. Undoing the first takes the same call as the second, so it begins
// with a drop of nothing, to learn whether the metastore serves that call at all.
func (t *transaction) swapPartitions(ctx context.Context, puts, drops []meta.Change) error {
	if len(puts) == 1 && len(drops) == 1 && isPartitionRename(puts[0], drops[0]) {
		return t.renamePartition(ctx, drops[0].Table, drops[0].Partitions[0], puts[0].Partitions[0])
	}
	if !t.resuming {
		const noSuchPartition = "="
		err := t.callDrop(ctx, drops[0].Table, []string{noSuchPartition})
		if err != nil && !errors.As(err, new(*api.NoSuchObjectException)) {
			return err
		}
	}
	return t.applyInOrder(ctx, slices.Concat(puts, drops))
}

func (t *transaction) createDatabase(ctx context.Context, database *meta.Database) error {
	isMade := func() (bool, error) { return exists(t.database(ctx, database.Name)) }
	taken, err := isMade()
	if err != nil {
		return err
	}
	if taken {
		return t.unlessResuming(fmt.Errorf("database %s %w", database.Name, meta.ErrExists))
	}
	raw := &api.Database{
		Name: database.Name, Description: database.Comment, LocationUri: toURI(database.Location), Parameters: database.Properties,
	}
	const cascade = false
	return t.run(step{
		call:   func() error { return t.CreateDatabase(ctx, raw) },
		isMade: isMade,
		undo:   func() error { return t.dropDatabase(ctx, database.Name, cascade) },
	})
}

func (t *transaction) alterDatabase(ctx context.Context, database *meta.Database) error {
	before, err := t.database(ctx, database.Name)
	if errors.Is(err, meta.ErrNotFound) {
		return t.unlessResuming(err)
	}
	if err != nil {
		return err
	}
	after := *before
	after.Description = database.Comment
	after.Parameters = database.Properties
	after.LocationUri = cmp.Or(toURI(database.Location), before.LocationUri)
	return t.replaceDatabase(ctx, before, &after)
}

func (t *transaction) replaceDatabase(ctx context.Context, before, after *api.Database) error {
	if after.Equals(before) {
		t.foundMade = true
		return nil
	}
	return t.run(step{
		call: func() error { return t.AlterDatabase(ctx, before.Name, after) },
		isMade: func() (bool, error) {
			now, err := t.database(ctx, before.Name)
			if err != nil {
				return false, err
			}
			return compared(now.Equals(after), now.Equals(before))
		},
		undo: func() error { return t.replaceDatabase(ctx, after, before) },
	})
}

func (t *transaction) dropDatabase(ctx context.Context, name string, cascade bool) error {
	_, err := t.database(ctx, name)
	if errors.Is(err, meta.ErrNotFound) {
		return t.unlessResuming(err)
	}
	if err != nil {
		return err
	}
	return t.run(step{
		call:   func() error { return t.DropDatabase(ctx, name, keepData, cascade) },
		isMade: func() (bool, error) { return isGone(t.database(ctx, name)) },
	})
}

package hms

import (
	"context"
	"fmt"
	"slices"

	api "github.com/beltran/gohive/hive_metastore"

	"github.com/minihive/minihive/internal/model/meta"
)

// putPartitions replaces before it adds, since a replacement is undone by a call of its own kind.
func (t *transaction) putPartitions(ctx context.Context, owner *api.Table, table *meta.Table, partitions []*meta.Partition) error {
	raws, err := t.partitions(ctx, table, serverNames(table, partitions))
	if err != nil {
		return err
	}
	var added []*api.Partition
	var replaced []replacement
	for i, raw := range raws {
		if raw == nil {
			added = append(added, encodeNewPartition(owner, partitions[i]))
		} else {
			replaced = append(replaced, replacement{before: raw, after: encodePartition(raw, owner, partitions[i])})
		}
	}
	if err := t.replacePartitions(ctx, table, replaced); err != nil {
		return err
	}
	return t.addPartitions(ctx, table, added)
}

func (t *transaction) addPartitions(ctx context.Context, table *meta.Table, raws []*api.Partition) error {
	for batch := range slices.Chunk(raws, batchSize) {
		names := namesOf(table, batch)
		request := &api.AddPartitionsRequest{DbName: table.Database, TblName: table.Name, Parts: batch, IfNotExists: true}
		err := t.run(step{
			call: func() error {
				_, err := t.AddPartitionsReq(ctx, request)
				return err
			},
			isMade: func() (bool, error) {
				found, err := t.existingPartitions(ctx, table, names)
				return len(found) == len(names), err
			},
			undo: func() error { return t.dropPartitions(ctx, table, names) },
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) dropPartitions(ctx context.Context, table *meta.Table, names []string) error {
	raws, err := t.existingPartitions(ctx, table, names)
	if err != nil {
		return err
	}
	t.foundMade = t.foundMade || len(raws) < len(names)
	for batch := range slices.Chunk(raws, batchSize) {
		names := namesOf(table, batch)
		err := t.run(step{
			call: func() error { return t.callDrop(ctx, table, names) },
			isMade: func() (bool, error) {
				found, err := t.existingPartitions(ctx, table, names)
				return len(found) == 0, err
			},
			undo: func() error { return t.addPartitions(ctx, table, batch) },
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (m *client) callDrop(ctx context.Context, table *meta.Table, names []string) error {
	_, err := m.DropPartitionsReq(ctx, &api.DropPartitionsRequest{
		DbName: table.Database, TblName: table.Name, Parts: &api.RequestPartsSpec{Names: names},
		DeleteData: new(keepData),
	})
	return err
}

// replacement is two versions of a partition's record.
type replacement struct{ before, after *api.Partition }

func (t *transaction) replacePartitions(ctx context.Context, table *meta.Table, all []replacement) error {
	var pending []replacement
	for _, r := range all {
		if samePartition(r.before, r.after) {
			t.foundMade = true
		} else {
			pending = append(pending, r)
		}
	}
	for batch := range slices.Chunk(pending, batchSize) {
		if err := t.replaceBatch(ctx, table, batch); err != nil {
			return err
		}
	}
	return nil
}

func (t *transaction) replaceBatch(ctx context.Context, table *meta.Table, batch []replacement) error {
	var raws []*api.Partition
	var reversed []replacement
	for _, r := range batch {
		raws = append(raws, r.after)
		reversed = append(reversed, replacement{before: r.after, after: r.before})
	}
	return t.run(step{
		call: func() error { return t.callAlterPartitions(ctx, table, raws) },
		isMade: func() (bool, error) { // the call is atomic, so one partition tells
			now, err := t.existingPartitions(ctx, table, namesOf(table, raws[:1]))
			if err != nil || len(now) == 0 {
				return false, err
			}
			return compared(samePartition(now[0], batch[0].after), samePartition(now[0], batch[0].before))
		},
		undo: func() error { return t.replaceBatch(ctx, table, reversed) },
	})
}

func samePartition(a, b *api.Partition) bool {
	return a.Sd.Equals(b.Sd) && sameParameters(a.Parameters, b.Parameters)
}

func (m *client) callAlterPartitions(ctx context.Context, table *meta.Table, raws []*api.Partition) error {
	if slices.ContainsFunc(raws, func(raw *api.Partition) bool { return isListBucketed(raw.Sd) }) {
		return errListBucketed
	}
	for batch := range slices.Chunk(raws, batchSize) {
		if err := m.AlterPartitionsWithEnvironmentContext(ctx, table.Database, table.Name, batch, leaveStatistics()); err != nil {
			return err
		}
	}
	return nil
}

// renamePartition uses rename_partition, since neither a drop nor an add could be undone if the other is refused.
// That call moves the folder unless the table is a plain external one, and then it keeps the location. So the steps are:
// disown the table, set the location, rename, and own the table again.
func (t *transaction) renamePartition(ctx context.Context, table *meta.Table, old, renamed *meta.Partition) error {
	owner, err := t.currentTable(ctx, table)
	if owner == nil {
		return err
	}
	raws, err := t.partitions(ctx, table, serverNames(table, []*meta.Partition{old, renamed}))
	if err != nil {
		return err
	}
	t.noteIfDisowned(owner, table)
	switch source, target := raws[0], raws[1]; {
	case source == nil:
		err = t.unlessResuming(fmt.Errorf("partition %s of %s %w", old.Name, table.FullName(), meta.ErrNotFound))
	case target != nil:
		err = t.refuse(fmt.Errorf("partition %s of %s %w", renamed.Name, table.FullName(), meta.ErrExists))
	default:
		owner, err = t.renameWhileDisowned(ctx, owner, source, renamed)
	}
	if err != nil {
		return err
	}
	owned := copyTable(owner)
	encodeOwnership(owned, table)
	return t.replaceTable(ctx, owner, owned)
}

// renameWhileDisowned returns the table as it leaves it.
func (t *transaction) renameWhileDisowned(
	ctx context.Context, owner *api.Table, source *api.Partition, renamed *meta.Partition,
) (_ *api.Table, err error) {
	if !isExternal(owner) || isTrue(owner.Parameters[translatedKey]) {
		owner, err = t.disown(ctx, owner)
		if err != nil {
			return nil, err
		}
	}
	table := outline(owner)
	relocated := encodePartition(source, owner, renamed)
	if !samePartition(source, relocated) {
		if err := t.replaceBatch(ctx, table, []replacement{{before: source, after: relocated}}); err != nil {
			return nil, err
		}
	}
	return owner, t.changeValues(ctx, table, relocated, speltValues(renamed))
}

func (t *transaction) changeValues(ctx context.Context, table *meta.Table, before *api.Partition, values []string) error {
	after := copyPartition(before)
	after.Values = values
	return t.run(step{
		call: func() error { return t.RenamePartition(ctx, table.Database, table.Name, before.Values, after) },
		isMade: func() (bool, error) {
			found, err := t.existingPartitions(ctx, table, []string{serverName(table, before.Values)})
			return len(found) == 0, err
		},
		undo: func() error { return t.changeValues(ctx, table, after, before.Values) },
	})
}

package bolt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/record"
)

// Apply makes all the changes or none.
func (c *Catalog) Apply(_ context.Context, changes ...meta.Change) error {
	return c.store.update(func(p pairs) error {
		for _, change := range changes {
			if err := apply(p, change.Relocated(c.root.Relative)); err != nil {
				return err
			}
		}
		return nil
	})
}

// Complete makes the changes one by one. An object that exists already, or no longer, shows that its change was made.
func (c *Catalog) Complete(ctx context.Context, changes ...meta.Change) error {
	for _, change := range changes {
		err := c.Apply(ctx, change)
		if err != nil && !errors.Is(err, meta.ErrExists) && !errors.Is(err, meta.ErrNotFound) {
			return err
		}
	}
	return nil
}

func apply(p pairs, change meta.Change) error {
	if change.Database != nil {
		return changeDatabase(p, change.Kind, change.Database)
	}
	if change.Function != nil {
		return changeFunction(p, change.Kind, change.Function)
	}
	if change.Kind == meta.CreateTable {
		return createTable(p, change.Table)
	}
	if err := requireTable(p, change.Table); err != nil {
		return err
	}
	switch change.Kind {
	case meta.AlterTable:
		return alterTable(p, change.Table, change.Altered)
	case meta.DropTable:
		return removeTable(p, change.Table, nil)
	default:
		return changePartitions(p, change)
	}
}

func changeDatabase(p pairs, kind meta.ChangeKind, database *meta.Database) error {
	missing := requireDatabase(p, database.Name)
	switch {
	case kind == meta.CreateDatabase && missing == nil:
		return fmt.Errorf("database %s %w", database.Name, meta.ErrExists)
	case kind != meta.CreateDatabase && missing != nil:
		return missing
	case kind != meta.DropDatabase:
		return putJSON(p, databaseKey(database.Name), record.OfDatabase(database))
	}
	for name := range p.scan(tableKey(database.Name, "")) {
		return fmt.Errorf("database %s is not empty: it has %s", database.Name, name)
	}
	return errors.Join(removeFunctions(p, database.Name), p.remove(databaseKey(database.Name)))
}

func createTable(p pairs, table *meta.Table) error {
	if requireTable(p, table) == nil {
		return fmt.Errorf("table %s %w", table.FullName(), meta.ErrExists)
	}
	// The database of a temporary table is in another catalog.
	if err := requireDatabase(p, table.Database); err != nil && table.Kind != meta.Temporary {
		return err
	}
	return putJSON(p, tableKey(table.Database, table.Name), record.OfTable(table))
}

func alterTable(p pairs, old, altered *meta.Table) error {
	if old.FullName() == altered.FullName() {
		return putJSON(p, tableKey(old.Database, old.Name), record.OfTable(altered))
	}
	if err := createTable(p, altered); err != nil {
		return err
	}
	return removeTable(p, old, altered)
}

// removeTable hands the partitions to heir, unless that is nil.
func removeTable(p pairs, table, heir *meta.Table) error {
	entries := map[string][]byte{}
	for key, entry := range p.scan(partitionsKey(table)) {
		entries[key] = bytes.Clone(entry)
	}
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		errs = append(errs, p.remove(partitionsKey(table)+key))
		if heir != nil {
			errs = append(errs, p.put(partitionsKey(heir)+key, entries[key]))
		}
	}
	if heir != nil {
		errs = append(errs, putCount(p, heir, len(entries)))
	}
	errs = append(errs, p.remove(countKey(table)), p.remove(tableKey(table.Database, table.Name)))
	return errors.Join(errs...)
}

func changePartitions(p pairs, change meta.Change) error {
	table := change.Table
	count := partitionCount(p, table)
	byKey := make(map[string]*meta.Partition, len(change.Partitions))
	for _, partition := range change.Partitions {
		byKey[partitionsKey(table)+meta.PartitionName(table.PartitionKeys, partition.Values)+"/\x00"+partition.Name] = partition
	}
	// bbolt splits no page before the transaction ends, so keys in any other order would take quadratic time.
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		if p.get(key) != nil {
			count--
		}
		var err error
		if change.Kind == meta.DropPartitions {
			err = p.remove(key)
		} else {
			count++
			err = putPartition(p, key, byKey[key])
		}
		if err != nil {
			return err
		}
	}
	return putCount(p, table, count)
}

func putPartition(p pairs, key string, partition *meta.Partition) error {
	entry, err := record.OfPartition(partition).EncodeEntry()
	if err != nil {
		return err
	}
	return p.put(key, entry)
}

func putCount(p pairs, table *meta.Table, count int) error {
	return p.put(countKey(table), []byte(strconv.Itoa(count)))
}

func putJSON[T record.Database | record.Table | record.Function](p pairs, key string, definition *T) error {
	entry, err := json.Marshal(definition)
	if err != nil {
		return err
	}
	return p.put(key, entry)
}

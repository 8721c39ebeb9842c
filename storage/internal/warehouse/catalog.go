package warehouse

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/model/meta"
)

// catalogView is the catalog as one statement sees it: temporary tables hide others, and each definition is fetched once.
type catalogView struct {
	// shared opens the catalog of the tables that are not temporary.
	shared      func() (meta.Catalog, error)
	temporaries meta.Catalog
	tables      cache[[2]string, *meta.Table]
	// complete adds to a definition what its catalog does not keep.
	complete func(*meta.Table) *meta.Table

	mutex   sync.Mutex
	fetched []fetchedPartitions
}

type fetchedPartitions struct {
	table  *meta.Table
	filter meta.PartitionFilter
	passed []*meta.Partition
	pruned int
}

// forget is called when others may have changed the catalog, or this statement has.
func (v *catalogView) forget() {
	v.tables.clear()
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.fetched = nil
}

// holding returns the catalog in which table is kept.
func (v *catalogView) holding(table *meta.Table) (meta.Catalog, error) {
	if table != nil && table.Kind == meta.Temporary {
		return v.temporaries, nil
	}
	return v.shared()
}

// statsCatalog returns the catalog of a table if other engines read statistics from it, and else nil.
func (v *catalogView) statsCatalog(table *meta.Table) (meta.StatsCatalog, error) {
	if table.Kind == meta.Path || table.HiveACID || table.Traits().Snapshots { // whose statistics are tied to its writes
		return nil, nil
	}
	holder, err := v.holding(table)
	shared, _ := holder.(meta.StatsCatalog)
	return shared, err
}

func (v *catalogView) Databases(ctx context.Context) ([]string, error) {
	shared, err := v.shared()
	if err != nil {
		return nil, err
	}
	return shared.Databases(ctx)
}

func (v *catalogView) Database(ctx context.Context, name string) (*meta.Database, error) {
	shared, err := v.shared()
	if err != nil {
		return nil, err
	}
	return shared.Database(ctx, name)
}

func (v *catalogView) Functions(ctx context.Context, database string) ([]string, error) {
	shared, err := v.shared()
	if err != nil {
		return nil, err
	}
	return shared.Functions(ctx, database)
}

func (v *catalogView) Function(ctx context.Context, database, name string) (*meta.Function, error) {
	shared, err := v.shared()
	if err != nil {
		return nil, err
	}
	return shared.Function(ctx, database, name)
}

func (v *catalogView) Tables(ctx context.Context, database string) ([]string, error) {
	names, err := fromBoth(v, func(c meta.Catalog) ([]string, error) { return c.Tables(ctx, database) })
	slices.Sort(names)
	return slices.Compact(names), err
}

func (v *catalogView) OwnedLocations(ctx context.Context) ([]meta.OwnedLocation, error) {
	return fromBoth(v, func(c meta.Catalog) ([]meta.OwnedLocation, error) { return c.OwnedLocations(ctx) })
}

func fromBoth[T any](v *catalogView, list func(meta.Catalog) ([]T, error)) ([]T, error) {
	shared, err := v.shared()
	if err != nil {
		return nil, err
	}
	lasting, err := list(shared)
	if err != nil {
		return nil, err
	}
	temporary, err := list(v.temporaries)
	return append(lasting, temporary...), err
}

func (v *catalogView) Table(ctx context.Context, database, name string) (*meta.Table, error) {
	return v.tables.get([2]string{database, name}, func() (*meta.Table, error) {
		if table, err := v.temporaries.Table(ctx, database, name); err == nil {
			return v.complete(table), nil
		}
		shared, err := v.shared()
		if err != nil {
			return nil, err
		}
		table, err := shared.Table(ctx, database, name)
		if err != nil {
			return nil, err
		}
		return v.complete(table), nil
	})
}

// wasFetched reports whether table came from the catalog, and is not one that the statement is about to create.
func (v *catalogView) wasFetched(ctx context.Context, table *meta.Table) bool {
	if !v.tables.has([2]string{table.Database, table.Name}) {
		return false
	}
	fetched, _ := v.Table(ctx, table.Database, table.Name)
	return fetched == table
}

func (v *catalogView) Partitions(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) ([]*meta.Partition, int, error) {
	if len(table.PartitionKeys) == 0 {
		return nil, 0, nil
	}
	return v.remembered(ctx, table, filter, func() ([]*meta.Partition, int, error) {
		holder, err := v.holding(table)
		if err != nil {
			return nil, 0, err
		}
		return holder.Partitions(ctx, table, filter)
	})
}

// candidates returns at least the partitions that pass a filter, and how many others it left out.
type candidates func() ([]*meta.Partition, int, error)

// remembered returns the partitions that pass filter in the order of their names, and how many did not.
func (v *catalogView) remembered(
	ctx context.Context, table *meta.Table, filter meta.PartitionFilter, fetch candidates,
) ([]*meta.Partition, int, error) {
	resource.Lock(ctx, &v.mutex)
	defer v.mutex.Unlock()
	for _, known := range v.fetched {
		if known.table == table && slices.Equal(known.filter.Keys, filter.Keys) && slices.Equal(known.filter.Conjuncts, filter.Conjuncts) {
			return slices.Clone(known.passed), known.pruned, nil
		}
	}
	found, skipped, err := fetch()
	if err != nil {
		return nil, 0, err
	}
	passed, err := prune(ctx, table, found, filter)
	if err != nil {
		return nil, 0, err
	}
	slices.SortStableFunc(passed, func(a, b *meta.Partition) int { return strings.Compare(a.Name, b.Name) })
	pruned := skipped + len(found) - len(passed)
	filter = meta.PartitionFilter{Keys: slices.Clone(filter.Keys), Conjuncts: slices.Clone(filter.Conjuncts)}
	if len(v.fetched) < mostRemembered {
		v.fetched = append(v.fetched, fetchedPartitions{table, filter, passed, pruned})
	}
	return slices.Clone(passed), pruned, nil
}

// mostRemembered keeps the search short in a statement that looks up thousands of partitions one by one.
const mostRemembered = 256

// apply changes the shared catalog first, since only that can fail for reasons other than the statement's own.
func (v *catalogView) apply(ctx context.Context, changes []meta.Change) error {
	defer v.forget()
	lasting, temporary := splitChanges(changes)
	for _, group := range [][]meta.Change{lasting, temporary} {
		if len(group) == 0 {
			continue
		}
		holder, err := v.holding(group[0].Table)
		if err == nil {
			err = holder.Apply(ctx, group...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func splitChanges(changes []meta.Change) (lasting, temporary []meta.Change) {
	for _, change := range changes {
		if change.Table != nil && change.Table.Kind == meta.Temporary {
			temporary = append(temporary, change)
		} else {
			lasting = append(lasting, change)
		}
	}
	return lasting, temporary
}

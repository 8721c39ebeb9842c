package warehouse

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/parquet"
	"github.com/minihive/minihive/storage/internal/lake"
)

// txn implements meta.Txn.
type txn struct {
	warehouse *Warehouse
	settings  conf.Settings
	warn      func(string)
	locations lake.LocationMap
	catalog   *catalogView
	// shared opens the catalog of the tables that are not temporary.
	shared func() (meta.Catalog, error)

	parquet  parquet.Format
	listings cache[string, []meta.File] // by location
	paths    cache[string, *pathTable]  // by the path as written

	warned  sync.Map
	missing atomic.Int32 // how many folders were not found

	turns, readLocks lockSet

	mutex  sync.Mutex
	staged staged
}

func (t *txn) Catalog() meta.Catalog { return t.catalog }

func (t *txn) Locate(path string) (string, error) {
	location, err := t.locations.Locate(path)
	if err == nil && !t.warehouse.inMemory {
		_, err = t.locations.Resolve(location)
	}
	return location, err
}

func (t *txn) DefaultLocation(ctx context.Context, table *meta.Table) (string, error) {
	if table.Kind == meta.Temporary {
		return t.warehouse.scratch.root.DatabaseFolder(table.Database) + "/" + table.Name, nil
	}
	database, err := t.catalog.Database(ctx, table.Database)
	if err != nil {
		return "", err
	}
	return strings.TrimRight(database.Location, "/") + "/" + table.Name, nil
}

func (t *txn) Close() error {
	t.discard()
	t.readLocks.release()
	t.turns.release()
	return nil
}

// cache remembers what a statement has fetched. The zero value is empty.
type cache[K comparable, V any] struct{ entries sync.Map }

// get calls fetch once for each key, and shares its result, be that an error.
func (c *cache[K, V]) get(key K, fetch func() (V, error)) (V, error) {
	once, _ := c.entries.LoadOrStore(key, sync.OnceValues(fetch))
	return once.(func() (V, error))()
}

func (c *cache[K, V]) has(key K) bool {
	_, found := c.entries.Load(key)
	return found
}

func (c *cache[K, V]) clear() { c.entries.Clear() }

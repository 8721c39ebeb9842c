// Package warehouse joins a catalog, folders of files and the commit protocol into what a statement sees: a meta.Txn.
package warehouse

import (
	"context"
	"sync"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/catalog/bolt"
	"github.com/minihive/minihive/storage/internal/catalog/hms"
	"github.com/minihive/minihive/storage/internal/lake"
)

const catalogFile = "catalog.db"

// Warehouse implements meta.Warehouse.
type Warehouse struct {
	home     *home
	inMemory bool
	builtIn  meta.Catalog
	// Temporary tables have a catalog in memory, and a home among the system's temporary files that is made on first use.
	temporaries meta.Catalog
	scratch     *scratch
}

// New returns the warehouse at root, an absolute path. One that is in memory never writes a file or lists a table's.
func New(root string, inMemory bool) *Warehouse {
	w := &Warehouse{home: newHome(root, false), inMemory: inMemory}
	w.scratch = newScratch()
	w.temporaries = bolt.InMemory(w.scratch.root)
	if w.builtIn = bolt.InFile(w.home.path(catalogFile), w.home.root); inMemory {
		w.builtIn = bolt.InMemory(w.home.root)
	}
	return w
}

// Begin starts a statement.
func (w *Warehouse) Begin(settings conf.Settings, warn func(string)) meta.Txn {
	t := &txn{warehouse: w, settings: settings, warn: warn, locations: lake.LocationMap(conf.LocationMap.Get(settings))}
	t.catalog, t.parquet.Warn = &catalogView{txn: t}, t.warnOnce
	refusal := w.prepare(settings) // which stops only a statement that needs the catalog
	t.shared = sync.OnceValues(func() (meta.Catalog, error) {
		if refusal != nil {
			return nil, refusal
		}
		return w.catalogFor(conf.MetastoreURIs.Get(settings), settings)
	})
	return t
}

// prepare checks the format version, and clears up after dead processes.
func (w *Warehouse) prepare(settings conf.Settings) error {
	if w.inMemory {
		return nil
	}
	if exists, err := w.home.check(); !exists || err != nil {
		return err
	}
	return w.recover(nil, settings)
}

// catalogFor returns the catalog that a value of hive.metastore.uris selects.
func (w *Warehouse) catalogFor(metastore string, settings conf.Settings) (meta.Catalog, error) {
	if metastore == "" || w.inMemory {
		return w.builtIn, nil
	}
	return hms.New(metastore, settings, prune)
}

func (w *Warehouse) homeOf(table *meta.Table) *home {
	if table.Kind == meta.Temporary {
		return w.scratch.home
	}
	return w.home
}

// makeHome makes a home on the first write to it.
func (w *Warehouse) makeHome(h *home) error {
	if h == w.scratch.home {
		if err := w.scratch.claim(); err != nil {
			return err
		}
	}
	return h.create()
}

// recover completes the writes of dead processes. It fails only if one of them concerns tables.
func (w *Warehouse) recover(tables []string, settings conf.Settings) error {
	return w.home.journal.Recover(tables, func(metastore string, changes []meta.Change) error {
		shared, err := w.catalogFor(metastore, settings)
		if err != nil {
			return err
		}
		return shared.Complete(context.Background(), changes...)
	})
}

// Close drops the temporary tables.
func (w *Warehouse) Close() error { return w.scratch.remove() }

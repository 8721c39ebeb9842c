// Package warehouse assembles a catalog, file systems, formats, locks and the commit protocol into what a statement
// sees: an access.Snapshot to read from, and access.Changes to write to.
package warehouse

import (
	"context"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/catalog/bolt"
	"github.com/minihive/minihive/storage/internal/catalog/hms"
	"github.com/minihive/minihive/storage/internal/record"
	"github.com/minihive/minihive/storage/internal/remote"
	"github.com/minihive/minihive/storage/internal/scratch"
)

// Warehouse implements access.Warehouse.
type Warehouse struct {
	metadata metadataDir
	// inMemory is set for a warehouse that holds only definitions: it never writes a file or lists a table's.
	inMemory bool
	builtIn  *bolt.Catalog
	// Temporary tables have a catalog in memory, and a folder among the system's temporary files.
	temporaries meta.Catalog
	scratch     *scratch.Dir
	wrappers    []func(vfs.FS) vfs.FS
	sandbox     *sandbox // nil if changes last
	reachable   []string // nil unless the warehouse is confined
}

// New returns the warehouse at root, an absolute path.
func New(root string, inMemory bool) *Warehouse {
	w := &Warehouse{metadata: metadataDir{record.Root(root)}, inMemory: inMemory, scratch: scratch.New()}
	w.temporaries = bolt.InMemory(w.scratchRoot())
	if inMemory {
		w.builtIn = bolt.InMemory(w.metadata.root)
	} else {
		w.builtIn = bolt.InFile(w.metadata.path(catalogFile), w.metadata.root)
	}
	return w
}

// WrapFiles implements access.Warehouse.
func (w *Warehouse) WrapFiles(wrap func(vfs.FS) vfs.FS) { w.wrappers = append(w.wrappers, wrap) }

func (w *Warehouse) files(settings conf.Settings) vfs.FS {
	files := w.mount(remote.NewMounts(settings))
	if w.sandbox != nil {
		files = w.sandbox.confine(files, settings)
	}
	for _, wrap := range w.wrappers {
		files = wrap(files)
	}
	return files
}

// Begin starts a statement.
func (w *Warehouse) Begin(ctx context.Context, settings conf.Settings, warn func(string)) (access.Snapshot, access.Changes) {
	s := newStatement(ctx, w, w.files(settings), settings, warn)
	reading := newSnapshot(ctx, s)
	if w.inMemory {
		return reading, &definitionChanges{statement: s}
	}
	return reading, newChanges(reading)
}

// catalogFor returns the catalog that a value of hive.metastore.uris selects.
func (w *Warehouse) catalogFor(metastore string, settings conf.Settings) (meta.Catalog, error) {
	if w.sandbox != nil {
		return w.sandbox.catalog, nil
	}
	if metastore == "" || w.inMemory {
		return w.builtIn, nil
	}
	return hms.New(metastore, settings, prune)
}

// keeps reports whether the changes to a table outlast the session.
func (w *Warehouse) keeps(table *meta.Table) bool {
	return table.Kind != meta.Temporary && w.sandbox == nil
}

func (w *Warehouse) scratchRoot() record.Root { return record.Root(w.scratch.Path) }

// metadataOf returns the folder that holds a table's locks and statistics.
func (w *Warehouse) metadataOf(table *meta.Table) metadataDir {
	if table.Kind == meta.Temporary {
		return metadataDir{w.scratchRoot()}
	}
	return w.metadata
}

// Close drops the temporary tables.
func (w *Warehouse) Close() error { return w.scratch.Remove() }

package warehouse

import (
	"context"
	"sync"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/commit"
	"github.com/minihive/minihive/storage/internal/layout"
	"github.com/minihive/minihive/storage/internal/lock"
	"github.com/minihive/minihive/storage/internal/record"
	"github.com/minihive/minihive/storage/internal/remote"
)

// statement is what reading and writing share.
type statement struct {
	warehouse *Warehouse
	settings  conf.Settings
	warn      func(string)
	files     vfs.FS
	locations layout.LocationMap
	catalog   *catalogView
	locks     *lock.Set

	confinement *confinement
}

func newStatement(ctx context.Context, w *Warehouse, files vfs.FS, settings conf.Settings, warn func(string)) *statement {
	s := &statement{
		warehouse: w, settings: settings, warn: warn, files: files,
		locations: layout.LocationMap(conf.LocationMap.Get(settings)), locks: lock.NewSet(settings, warn),
	}
	exists, refusal := s.openWarehouse(ctx) // a refusal stops only a statement that needs the catalog
	s.catalog = &catalogView{temporaries: w.temporaries}
	s.catalog.shared = sync.OnceValues(func() (meta.Catalog, error) {
		if refusal != nil {
			return nil, refusal
		}
		metastore := settings.Metastore()
		if exists && metastore == "" {
			if err := w.metadata.checkCatalog(context.WithoutCancel(ctx), files, warn); err != nil {
				return nil, err
			}
		}
		return w.catalogFor(metastore, settings)
	})
	s.confine(ctx) // only now, since the writes of a dead process may lie anywhere
	return s
}

// openWarehouse checks the format version, and clears up after dead processes.
func (s *statement) openWarehouse(ctx context.Context) (exists bool, err error) {
	if s.warehouse.inMemory || s.warehouse.sandbox != nil {
		return false, nil
	}
	version, err := s.warehouse.metadata.version(ctx, s.files)
	if version == 0 || err != nil {
		return false, err
	}
	return true, s.recoverInterruptedWrites(ctx, nil)
}

// recoverInterruptedWrites completes the writes of dead processes. It fails only if one of them concerns tables.
func (s *statement) recoverInterruptedWrites(ctx context.Context, tables []*meta.Table) error {
	complete := func(ctx context.Context, intent *record.Intent) error {
		catalog, err := s.warehouse.catalogFor(intent.Metastore, s.settings)
		if err != nil {
			return err
		}
		return catalog.Complete(ctx, intent.Changes...)
	}
	recovery := commit.Recovery{Tables: lockNames(tables), Waiter: s.locks.Waiter, CompleteChanges: complete}
	return s.journal().Recover(ctx, recovery)
}

func (s *statement) journal() *commit.Journal {
	metadata := s.warehouse.metadata
	return &commit.Journal{Files: s.files, Dir: metadata.path(journalFolder), Root: metadata.root}
}

// pathOf returns the path that a location means.
func (s *statement) pathOf(location string) (string, error) {
	path, err := s.realPathOf(location)
	return s.warehouse.sandbox.redirect(path), err
}

// realPathOf is pathOf outside any sandbox.
func (s *statement) realPathOf(location string) (string, error) {
	if vfs.Scheme(location) != "" { // a catalog may hold URIs from before there was a root
		location = s.underRoot(location)
	}
	path, err := s.locations.Resolve(location)
	if err != nil {
		return "", err
	}
	return remote.Canonical(path, s.settings)
}

// resolve is pathOf for a location that must be within reach, on a file system that we have.
func (s *statement) resolve(location string) (string, error) {
	path, err := s.pathOf(location)
	if err != nil {
		return "", err
	}
	if err := s.confinement.checkNamed(path); err != nil {
		return "", err
	}
	_, err = s.files.Traits(path)
	return path, err
}

// makeMetadata makes the folder for a table's locks and statistics, on the first write.
func (s *statement) makeMetadata(ctx context.Context, table *meta.Table) error {
	if !s.warehouse.keeps(table) {
		return s.warehouse.scratch.Create()
	}
	return s.warehouse.metadata.create(ctx, s.files)
}

// checkMayChange keeps the trial of a production script from changing production's tables.
func (s *statement) checkMayChange(table *meta.Table) error {
	if table.Kind == meta.Temporary || table.Kind == meta.Path || !s.settings.MetastoreIsReadOnly() {
		return nil
	}
	return diag.Errorf("refusing to change %s: the metastore %s is named only by hive-site.xml", lockName(table), s.settings.Metastore()).
		Hint("SET %s=true to allow it, or run with --root to leave the metastore out", conf.RemoteWrites.Key)
}

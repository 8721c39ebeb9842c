package warehouse

import (
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/storage/internal/layout"
)

// underRoot applies minihive.root to a path that a script names, unless minihive.location.map has a place for it.
func (s *statement) underRoot(written string) string {
	if s.locations.Maps(written) {
		return written
	}
	return vfs.UnderRoot(conf.Root.Get(s.settings), written)
}

// FileSystem implements access.Warehouse.
func (w *Warehouse) FileSystem(settings conf.Settings) access.FileSystem {
	s := &statement{warehouse: w, settings: settings, files: w.files(settings), locations: layout.LocationMap(conf.LocationMap.Get(settings))}
	s.confineWithoutCatalog()
	resolve := func(written string) (string, error) { return s.resolve(s.underRoot(written)) }
	return access.FileSystem{FS: s.files, Resolve: resolve, Warehouse: string(w.metadata.root), Metadata: w.metadata.path("")}
}

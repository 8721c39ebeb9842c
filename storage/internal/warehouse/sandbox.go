package warehouse

import (
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/catalog/bolt"
	"github.com/minihive/minihive/storage/internal/overlay"
)

// sandbox is what a warehouse has whose changes are thrown away. Its scratch folder holds all that it really writes.
type sandbox struct {
	catalog meta.Catalog
	changes *overlay.Tree
	outer   *sandbox // the one that it was made from, if any
	// root, if set, is the folder that every location is redirected into.
	root string
}

// Sandbox implements access.Warehouse.
func (w *Warehouse) Sandbox(ctx context.Context, kind access.SandboxKind, settings conf.Settings) (access.Warehouse, error) {
	if kind == access.DefinitionsOnly {
		return New(string(w.metadata.root), true), nil
	}
	made := New(string(w.metadata.root), false)
	made.metadata = metadataDir{made.scratchRoot()}
	made.sandbox = &sandbox{changes: overlay.NewTree(made.scratch.Path)}
	if kind == access.Empty {
		made.sandbox.root = filepath.Join(made.scratch.Path, "root")
		made.sandbox.catalog = bolt.InMemory(w.metadata.root)
		return made, made.scratch.Create()
	}
	if _, err := w.metadata.version(ctx, vfs.Local{}); err != nil {
		return nil, err
	}
	below, err := w.catalogFor(settings.Metastore(), settings)
	if err != nil {
		return nil, err
	}
	made.sandbox.outer = w.sandbox
	made.sandbox.catalog = overlay.NewCatalog(bolt.InMemory(w.metadata.root), below)
	made.temporaries = overlay.NewCatalog(made.temporaries, w.temporaries)
	return made, made.scratch.Create()
}

// confine turns a statement's files and settings into ones through which nothing real can change.
func (s *sandbox) confine(files vfs.FS, settings conf.Settings) vfs.FS {
	settings.Reset(conf.SparkURL.Key)
	settings.Reset(conf.MetastoreURIs.Key)
	settings.Reset(conf.SiteMetastoreURIs.Key)
	if s.outer != nil {
		files = s.outer.confine(files, settings)
	}
	return s.changes.Over(files)
}

// redirect returns the place of a path in a sandbox that starts empty. s may be nil.
func (s *sandbox) redirect(location string) string {
	if s == nil || s.root == "" || vfs.Within(location, filepath.Dir(s.root)) {
		return location
	}
	below := path.Clean("/" + strings.ReplaceAll(filepath.ToSlash(location), ":", ""))
	return filepath.Join(s.root, below)
}

// resolveInput is resolve for files that a statement names in order to read them. Even in a sandbox that starts empty
// these are the real ones, unless the sandbox has made their folder.
func (s *statement) resolveInput(ctx context.Context, pattern string) (string, error) {
	resolved, err := s.resolve(pattern)
	if err != nil || s.warehouse.sandbox == nil {
		return resolved, err
	}
	fixed := resolved
	for strings.ContainsAny(fixed, "*?[{") {
		fixed = vfs.Dir(fixed)
	}
	if exists, err := vfs.Exists(ctx, s.files, fixed); exists || err != nil {
		return resolved, err
	}
	return s.realPathOf(pattern)
}

package warehouse

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
)

// Confine implements access.Warehouse.
func (w *Warehouse) Confine(allowed []string) error {
	w.reachable = []string{string(w.metadata.root), w.scratch.Path}
	for _, path := range allowed {
		if vfs.Scheme(path) != "" {
			w.reachable = append(w.reachable, strings.TrimSuffix(path, "/"))
			continue
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return err
		}
		w.reachable = append(w.reachable, absolute)
	}
	return nil
}

// confinement keeps one statement to the reachable folders, and to the locations that the catalog already has.
// Paths are compared after their links have been followed. A nil confinement allows everything.
type confinement struct {
	ctx      context.Context
	resolver *vfs.Resolver
	metadata string
	// These return resolved paths. The catalog is asked only about a path that the folders do not cover.
	folders, owned func() ([]string, error)
}

// newConfinement returns nil unless the warehouse is confined.
func (s *statement) newConfinement(ctx context.Context) *confinement {
	if s.warehouse.reachable == nil {
		return nil
	}
	c := &confinement{ctx: ctx, resolver: vfs.NewResolver(s.files), metadata: s.warehouse.metadata.path("")}
	c.folders = sync.OnceValues(func() ([]string, error) { return c.resolveAll(s.reachablePaths()), nil })
	c.owned = func() ([]string, error) { return nil, nil }
	return c
}

func (s *statement) confine(ctx context.Context) {
	// A commit that has begun must be able to finish, or to undo itself, after its statement is cancelled.
	c := s.newConfinement(context.WithoutCancel(ctx))
	if c == nil {
		return
	}
	c.owned = sync.OnceValues(func() ([]string, error) {
		paths, err := s.ownedPaths(c.ctx)
		return c.resolveAll(paths), err
	})
	s.confinement = c
	s.files = vfs.Intercept(s.files, c.intercept)
}

// confineWithoutCatalog is for work on files that belong to no table. Every path then counts as one that the user named.
func (s *statement) confineWithoutCatalog() {
	c := s.newConfinement(context.Background())
	if c == nil {
		return
	}
	s.confinement = c
	s.files = vfs.Intercept(s.files, func(_ context.Context, op vfs.Op, run func() error) error {
		for _, path := range slices.Concat(op.Reads, op.Writes) {
			if err := c.checkNamed(path); err != nil {
				return err
			}
		}
		return run()
	})
}

// reachablePaths spells URIs as the statement's other paths are spelt.
func (s *statement) reachablePaths() []string {
	var paths []string
	for _, location := range s.warehouse.reachable {
		if vfs.Scheme(location) == "" {
			paths = append(paths, location)
		} else if path, err := s.pathOf(location); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func (s *statement) ownedPaths(ctx context.Context) ([]string, error) {
	owned, err := s.catalog.OwnedLocations(ctx)
	var paths []string
	for _, entry := range owned {
		if path, err := s.pathOf(entry.Location); err == nil && entry.Location != "" {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// resolve leaves a URI alone, so that no server is contacted about a path that is out of reach.
func (c *confinement) resolve(path string) (string, error) {
	if vfs.Scheme(path) != "" {
		return path, nil
	}
	return c.resolver.Resolve(c.ctx, path)
}

// resolveAll leaves out the paths that lead nowhere.
func (c *confinement) resolveAll(paths []string) []string {
	var all []string
	for _, path := range paths {
		if resolved, err := c.resolve(path); err == nil {
			all = append(all, resolved)
		}
	}
	return all
}

func errUnreachable(path string) error {
	return diag.InFile(path, "%w: it lies outside the warehouse and its tables", fs.ErrPermission).
		Hint("start the server with --allow and a folder that holds it")
}

func (c *confinement) covers(path string) (bool, error) {
	return c.anyFolder(func(folder string) bool { return vfs.Within(path, folder) })
}

func (c *confinement) anyFolder(test func(folder string) bool) (bool, error) {
	for _, list := range []func() ([]string, error){c.folders, c.owned} {
		folders, err := list()
		if err != nil || slices.ContainsFunc(folders, test) {
			return err == nil, err
		}
	}
	return false, nil
}

// check returns where a path leads. Its refusal is the same whatever is there.
func (c *confinement) check(path string) (string, error) {
	// After a link, ".." leads elsewhere than its spelling says. Locations are absolute and clean by the time that they get here.
	isAbsolute := vfs.Scheme(path) != "" || filepath.IsAbs(path)
	if !isAbsolute || slices.Contains(vfs.Steps("", path), "..") {
		return "", errUnreachable(path)
	}
	resolved, err := c.resolve(path)
	if err != nil {
		return "", errUnreachable(path)
	}
	covered, err := c.covers(resolved)
	if err == nil && !covered {
		err = errUnreachable(path)
	}
	return resolved, err
}

// checkNamed is for a path that comes from a statement. That may not lead among minihive's own files either.
func (c *confinement) checkNamed(path string) error {
	if c == nil {
		return nil
	}
	resolved, err := c.check(path)
	if err != nil {
		return err
	}
	metadata, err := c.resolver.Resolve(c.ctx, c.metadata)
	if err == nil && vfs.Within(resolved, metadata) {
		return diag.InFile(path, "%w: it is one of minihive's own files", fs.ErrPermission)
	}
	return err
}

// intercept catches the paths that no statement names: links inside folders, and the paths in a table's manifests.
func (c *confinement) intercept(_ context.Context, op vfs.Op, run func() error) error {
	paths := slices.Concat(op.Reads, op.Writes)
	switch op.Name {
	case "ReadAt", "Write", "Close": // of a file that has been checked
		paths = nil
	case "Sync":
		paths = nil
	case "Stat", "List":
		if c.mayLookAt(op.Name, op.Reads[0]) {
			paths = nil
		}
	}
	for _, path := range paths {
		if _, err := c.check(path); err != nil {
			return err
		}
	}
	return run()
}

// mayLookAt lets the search for a table format's root go through the folders above a table. A listing may not leave
// by a link, though, and no other server may be asked.
func (c *confinement) mayLookAt(call, path string) bool {
	root, _ := vfs.SplitURI(path)
	if root != "" {
		isOnThatServer := func(folder string) bool { return vfs.Within(folder, root) }
		found, _ := c.anyFolder(isOnThatServer)
		return found
	}
	if call == "Stat" {
		return true
	}
	isSpeltInside, err := c.covers(path)
	return err == nil && !isSpeltInside
}

// checkNewLocations keeps a confined statement from widening its own reach, by giving the catalog another location.
func (s *statement) checkNewLocations(change meta.Change) (err error) {
	if s.confinement == nil || change.Kind == meta.DropDatabase {
		return nil
	}
	change.Relocated(func(location string) string {
		if location != "" && err == nil {
			_, err = s.resolve(location)
		}
		return location
	})
	return err
}

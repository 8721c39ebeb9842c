// Package guard refuses the deletions and writes that would harm what is not the statement's own.
package guard

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/layout"
)

// Catalog is what the guard asks about other tables.
type Catalog interface {
	meta.Reader
	OwnedLocations(ctx context.Context) ([]meta.OwnedLocation, error)
}

// Guard checks the changes of one statement.
type Guard struct {
	Files     vfs.FS
	Catalog   Catalog
	PathOf    func(location string) (string, error)
	Warehouse string // its root
}

// Place is the folder of a table or of one of its partitions.
type Place struct {
	Path      string
	Root      string // the table's folder
	Table     *meta.Table
	Partition string // its name, or empty for all of the table
}

func (p Place) owner() owner { return owner{p.Table.FullName(), p.Partition} }

// CheckWrites refuses new files in folders that belong to a table of another format.
func (g *Guard) CheckWrites(ctx context.Context, folders []string) error {
	lister := layout.NewLister(g.Files)
	return resource.ForEach(ctx, resource.IO, len(folders), func(ctx context.Context, _, i int) error {
		foreign, err := lister.ForeignAt(ctx, folders[i])
		if foreign != nil {
			return foreign.Unwritable(folders[i])
		}
		return err
	})
}

// CheckDeletions refuses to delete or move places if that would take along what is not theirs.
// It compares paths with their links resolved.
func (g *Guard) CheckDeletions(ctx context.Context, places []Place) error {
	if len(places) == 0 {
		return nil
	}
	c := &check{Guard: g, resolver: vfs.NewResolver(g.Files), doomed: map[string]Place{}, going: map[owner]bool{}}
	for _, place := range places {
		path, err := c.resolver.Resolve(ctx, place.Path)
		if err != nil {
			return err
		}
		c.doomed[path] = place
		c.going[place.owner()] = true
	}
	if err := c.checkPrecious(ctx); err != nil {
		return err
	}
	if err := c.checkContents(ctx, places); err != nil {
		return err
	}
	owners, err := c.ownedFolders(ctx)
	if err != nil {
		return err
	}
	if err := c.checkOwnersBelow(owners); err != nil {
		return err
	}
	return c.checkOwnersAbove(owners)
}

// check is one call of CheckDeletions.
type check struct {
	*Guard
	resolver *vfs.Resolver
	doomed   map[string]Place // by resolved path
	going    map[owner]bool
}

func (c *check) checkPrecious(ctx context.Context) error {
	working, _ := os.Getwd() // a process may have neither
	home, _ := os.UserHomeDir()
	for _, precious := range []struct{ path, name string }{
		{c.Warehouse, "the warehouse"}, {working, "the working directory"}, {home, "the home directory"},
	} {
		if precious.path == "" {
			continue
		}
		path, err := c.resolver.Resolve(ctx, precious.path)
		if err != nil {
			path = precious.path
		}
		for above := range vfs.Upward(path) {
			if place, found := c.doomed[above]; found {
				return place.refuse("that would delete " + precious.name)
			}
		}
	}
	for path, place := range c.doomed {
		if slices.Contains(vfs.Steps("", path), layout.MetadataFolder) {
			return place.refuse("that would destroy a warehouse")
		}
	}
	return nil
}

// checkContents looks in the folders themselves for warehouses, and for tables of other formats.
func (c *check) checkContents(ctx context.Context, places []Place) error {
	lister := layout.NewLister(c.Files)
	return resource.ForEach(ctx, resource.IO, len(places), func(ctx context.Context, _, i int) error {
		place := places[i]
		foreign, err := lister.ForeignUnder(ctx, place.Path)
		switch {
		case foreign == nil:
			return err
		case foreign.Kind == layout.Warehouse:
			return place.refuse("that would destroy a warehouse")
		case place.Table.OwnsFiles():
			return foreign.Unwritable(place.Path).Hint(makeExternal, place.Table.FullName())
		default:
			return foreign.Unwritable(place.Path)
		}
	})
}

// checkOwnersBelow refuses to delete a folder that is, or holds, the folder of another table or partition.
func (c *check) checkOwnersBelow(owners map[string][]owner) error {
	for path, found := range owners {
		for above := range vfs.Upward(path) {
			place, isDoomed := c.doomed[above]
			if !isDoomed {
				continue
			}
			for _, other := range found {
				// A partition may lie in its table's own folder.
				isOwnTable := other == owner{table: place.Table.FullName()} && above == path
				if !isOwnTable && !c.going[other] && !c.going[owner{table: other.table}] {
					return place.refuse("that would delete the files of " + other.String())
				}
			}
		}
	}
	return nil
}

// checkOwnersAbove refuses deletions inside the folder of another table, where they would take some of its rows.
func (c *check) checkOwnersAbove(owners map[string][]owner) error {
	for path, place := range c.doomed {
		for below := range vfs.Upward(path) {
			above := vfs.Dir(below)
			if above == below {
				break
			}
			// Tables may be kept below another's folder, but not in its partitions.
			isPart := place.Table.Kind == meta.Path || strings.Contains(vfs.Base(below), "=")
			for _, other := range owners[above] {
				if isPart && other.table != place.Table.FullName() && !c.going[owner{table: other.table}] {
					return place.refuse("it lies in the folder of " + other.String())
				}
			}
			if other, found := c.doomed[above]; found && other.Table.Kind == meta.Path {
				return place.refuse("it lies in " + other.Path + ", which this statement overwrites too")
			}
		}
	}
	return nil
}

const makeExternal = "to drop %s without its files, first SET TBLPROPERTIES ('EXTERNAL'='TRUE')"

func (p Place) refuse(reason string) error {
	fault := diag.Errorf("refusing to clear %s: %s", p.Path, reason)
	if p.Table.OwnsFiles() {
		return fault.Hint("give %s a folder of its own, or drop it without its files after SET TBLPROPERTIES ('EXTERNAL'='TRUE')",
			p.Table.FullName())
	}
	return fault.Hint("write to a folder that holds nothing else")
}

package guard

import (
	"context"
	"strings"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
)

// manyChildren is from how many owned folders on their parent is listed once, instead of asking whether each is a link.
const manyChildren = 16

// owner is a table, or one of its partitions.
type owner struct{ table, partition string }

func (o owner) String() string {
	if o.partition == "" {
		return "the table " + o.table
	}
	return "the partition " + o.partition + " of " + o.table
}

// ownedFolder is an owned location, with the path that it means.
type ownedFolder struct {
	owner
	path   string
	levels int
}

// ownedFolders maps paths to those who keep files there. Each folder is there as it is spelt and with its links resolved.
func (c *check) ownedFolders(ctx context.Context) (map[string][]owner, error) {
	owned, err := c.Catalog.OwnedLocations(ctx)
	if err != nil {
		return nil, err
	}
	siblings, err := c.siblingLocations(ctx)
	if err != nil {
		return nil, err
	}
	folders := c.reachable(append(owned, siblings...))
	c.listCommonParents(ctx, folders)
	linked, err := c.linkedPartitions(ctx, folders)
	if err != nil {
		return nil, err
	}
	owners := make(map[string][]owner, len(folders))
	for _, folder := range append(folders, linked...) {
		owners[folder.path] = append(owners[folder.path], folder.owner)
		resolved, err := c.resolver.Resolve(ctx, folder.path)
		if err == nil && resolved != folder.path { // a folder that cannot be reached is none of those to be deleted
			owners[resolved] = append(owners[resolved], folder.owner)
		}
	}
	return owners, ctx.Err()
}

// reachable leaves out the locations on file systems that we do not have.
func (c *check) reachable(owned []meta.OwnedLocation) []ownedFolder {
	folders := make([]ownedFolder, 0, len(owned))
	for _, entry := range owned {
		if path, err := c.PathOf(entry.Location); err == nil {
			folders = append(folders, ownedFolder{owner{entry.Table, entry.Partition}, path, entry.Levels})
		}
	}
	return folders
}

// siblingLocations lists all partitions of a table that loses one outside its usual folder, which may be a sibling's usual one.
func (c *check) siblingLocations(ctx context.Context) ([]meta.OwnedLocation, error) {
	var owned []meta.OwnedLocation
	listed := map[*meta.Table]bool{}
	for path, place := range c.doomed {
		if place.Partition == "" || listed[place.Table] {
			continue
		}
		root, err := c.resolver.Resolve(ctx, place.Root)
		if err == nil && path == vfs.Join(root, place.Partition) {
			continue
		}
		listed[place.Table] = true
		siblings, _, err := c.Catalog.Partitions(ctx, place.Table, meta.PartitionFilter{})
		if err != nil {
			return nil, err
		}
		for _, sibling := range siblings {
			owned = append(owned, meta.OwnedLocation{Table: place.Table.FullName(), Partition: sibling.Name, Location: sibling.Location})
		}
	}
	return owned, nil
}

func (c *check) mayHaveLinks(path string) bool {
	traits, err := c.Files.Traits(path)
	return err == nil && traits.Links
}

func (c *check) listCommonParents(ctx context.Context, folders []ownedFolder) {
	children := map[string]int{}
	for _, folder := range folders {
		parent := vfs.Dir(folder.path)
		children[parent]++
		if children[parent] == manyChildren && c.mayHaveLinks(parent) {
			_, _ = c.resolver.List(ctx, parent) // without it, resolving only takes longer
		}
	}
}

// linkedPartitions finds the usual folders of partitions that are links, and so lie outside their tables' folders.
func (c *check) linkedPartitions(ctx context.Context, folders []ownedFolder) ([]ownedFolder, error) {
	var level, linked []ownedFolder
	for _, folder := range folders {
		if folder.levels > 0 && c.mayHaveLinks(folder.path) {
			level = append(level, folder)
		}
	}
	for len(level) > 0 {
		listings, err := resource.Map(ctx, resource.IO, level, c.listOwned)
		if err != nil {
			return nil, err
		}
		var next []ownedFolder
		for i, parent := range level {
			for _, entry := range listings[i] {
				if entry.Kind != vfs.Folder || !strings.Contains(entry.Name(), "=") {
					continue
				}
				name := strings.TrimPrefix(parent.partition+"/"+entry.Name(), "/")
				child := ownedFolder{owner{parent.table, name}, entry.Path, parent.levels - 1}
				if entry.LinkTarget != "" {
					linked = append(linked, child)
				}
				if child.levels > 0 {
					next = append(next, child)
				}
			}
		}
		level = next
	}
	return linked, nil
}

// listOwned passes over a folder that cannot be listed: another table's trouble is no reason to refuse this statement.
func (c *check) listOwned(ctx context.Context, folder ownedFolder) ([]vfs.Info, error) {
	entries, _ := c.Files.List(ctx, folder.path)
	return entries, ctx.Err()
}

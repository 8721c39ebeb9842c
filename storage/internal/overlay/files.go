// Package overlay lays copy-on-write layers over a file system and a catalog. What lies below is only ever read.
package overlay

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
)

// Tree remembers the changes that have been made to file systems. Names are kept in memory, and the bytes of new files
// in a local folder. It is safe for concurrent use.
type Tree struct {
	store string // the folder of the new files

	mutex   sync.Mutex
	roots   map[string]*node
	found   map[string]*node // by path, until something is moved or deleted
	created int
}

// node is a file or a folder that has been looked at or changed.
type node struct {
	// stored says where its contents really are. A new folder has no path.
	stored   vfs.Info
	children map[string]*node // nil for a name that is absent
	listed   bool             // children has every name
}

// NewTree starts with no changes. The folder must exist before a file is created.
func NewTree(store string) *Tree {
	return &Tree{store: store, roots: map[string]*node{}, found: map[string]*node{}}
}

// Over returns the file system that shows below with the tree's changes, and makes its own changes in the tree.
func (t *Tree) Over(below vfs.FS) vfs.FS { return files{t, below} }

type files struct {
	*Tree
	below vfs.FS
}

func newNode(stored vfs.Info) *node {
	return &node{stored: stored, children: map[string]*node{}, listed: stored.Path == ""}
}

// infoAt hides links, since a change is seen only under the path by which it was made.
func (n *node) infoAt(path string) vfs.Info {
	info := n.stored
	info.Path = path
	info.LinkTarget = ""
	return info
}

func faultAt(path string, cause error) error { return fmt.Errorf("%s: %w", path, cause) }

// lock returns the function that unlocks.
func (f files) lock(ctx context.Context) func() {
	resource.Lock(ctx, &f.mutex)
	return f.mutex.Unlock
}

func (f files) find(ctx context.Context, path string) (*node, error) {
	if known := f.found[path]; known != nil {
		return known, nil
	}
	n, err := f.search(ctx, path)
	if err == nil {
		f.found[path] = n
	}
	return n, err
}

func (f files) search(ctx context.Context, path string) (*node, error) {
	above := vfs.Dir(path)
	if above == path {
		if f.roots[path] == nil {
			f.roots[path] = newNode(vfs.Info{Path: path, Kind: vfs.Folder})
		}
		return f.roots[path], nil
	}
	parent, err := f.find(ctx, above)
	if err != nil {
		return nil, err
	}
	name := vfs.Base(path)
	child, known := parent.children[name]
	switch {
	case child != nil:
		return child, nil
	case known || parent.listed || parent.stored.Kind != vfs.Folder:
		return nil, faultAt(path, fs.ErrNotExist)
	}
	info, err := f.below.Stat(ctx, vfs.Join(parent.stored.Path, name))
	if errors.Is(err, fs.ErrNotExist) {
		parent.children[name] = nil
	}
	if err != nil {
		return nil, err
	}
	parent.children[name] = newNode(info)
	return parent.children[name], nil
}

// put gives a path, whose folder must exist, to a node. A nil node deletes it.
func (f files) put(ctx context.Context, path string, n *node) error {
	parent, err := f.find(ctx, vfs.Dir(path))
	if err != nil {
		return err
	}
	if parent.stored.Kind != vfs.Folder {
		return faultAt(path, syscall.ENOTDIR)
	}
	name := vfs.Base(path)
	if parent.children[name] != nil {
		clear(f.found)
	}
	parent.children[name] = n
	return nil
}

func (f files) Traits(path string) (vfs.Traits, error) {
	traits, err := f.below.Traits(path)
	return vfs.Traits{Renames: true, Remote: traits.Remote}, err
}

func (f files) Stat(ctx context.Context, path string) (vfs.Info, error) {
	defer f.lock(ctx)()
	found, err := f.find(ctx, path)
	if err != nil {
		return vfs.Info{}, err
	}
	return found.infoAt(path), nil
}

func (f files) List(ctx context.Context, path string) ([]vfs.Info, error) {
	defer f.lock(ctx)()
	folder, err := f.find(ctx, path)
	if err != nil {
		return nil, err
	}
	if folder.stored.Kind != vfs.Folder {
		return []vfs.Info{folder.infoAt(path)}, nil
	}
	if err := f.learnChildren(ctx, folder); err != nil {
		return nil, err
	}
	var entries []vfs.Info
	for _, name := range slices.Sorted(maps.Keys(folder.children)) {
		if child := folder.children[name]; child != nil {
			entries = append(entries, child.infoAt(vfs.Join(path, name)))
		}
	}
	return entries, nil
}

func (f files) learnChildren(ctx context.Context, folder *node) error {
	if folder.listed {
		return nil
	}
	entries, err := f.below.List(ctx, folder.stored.Path)
	for _, entry := range entries {
		if _, known := folder.children[entry.Name()]; !known {
			folder.children[entry.Name()] = newNode(entry)
		}
	}
	folder.listed = err == nil
	return err
}

func (f files) Open(ctx context.Context, file vfs.Info) (vfs.File, error) {
	unlock := f.lock(ctx)
	found, err := f.find(ctx, file.Path)
	unlock()
	if err != nil || found.stored.Size != file.Size || found.stored.ModTime != file.ModTime {
		return nil, vfs.Changed(file.Path)
	}
	return f.below.Open(ctx, found.stored)
}

func (f files) Create(ctx context.Context, path string) (vfs.Upload, error) {
	unlock := f.lock(ctx)
	f.created++
	stored := filepath.Join(f.store, "file-"+strconv.Itoa(f.created))
	unlock()
	started, err := vfs.Local{}.Create(ctx, stored)
	if err != nil {
		return nil, err
	}
	publish := func() error {
		info, err := vfs.Local{}.Stat(ctx, stored)
		if err != nil {
			return err
		}
		defer f.lock(ctx)()
		return f.put(ctx, path, newNode(info))
	}
	return upload{started, publish}, nil
}

// upload is a new file, which appears once it is whole.
type upload struct {
	vfs.Upload
	publish func() error
}

func (u upload) Close() error {
	if err := u.Upload.Close(); err != nil {
		return err
	}
	return u.publish()
}

func (f files) MakeFolder(ctx context.Context, path string) error {
	exists, err := vfs.Exists(ctx, f, path)
	if exists || err != nil {
		return err
	}
	if err := f.MakeFolder(ctx, vfs.Dir(path)); err != nil {
		return err
	}
	defer f.lock(ctx)()
	if made, _ := f.find(ctx, path); made != nil { // by another worker
		return nil
	}
	return f.put(ctx, path, newNode(vfs.Info{Kind: vfs.Folder}))
}

// Copy shares the bytes, which never change.
func (f files) Copy(ctx context.Context, from, to string) error {
	defer f.lock(ctx)()
	original, err := f.find(ctx, from)
	if err != nil {
		return err
	}
	return f.put(ctx, to, newNode(original.stored))
}

func (f files) Link(ctx context.Context, from, to string) error { return f.Copy(ctx, from, to) }

func (f files) Rename(ctx context.Context, from, to string) error {
	defer f.lock(ctx)()
	moved, err := f.find(ctx, from)
	if err != nil || from == to {
		return err
	}
	if err := f.put(ctx, to, moved); err != nil {
		return err
	}
	return f.put(ctx, from, nil)
}

func (f files) Remove(ctx context.Context, path string) error {
	entries, err := f.List(ctx, path)
	if err != nil {
		return err
	}
	if len(entries) > 0 && entries[0].Path != path {
		return faultAt(path, syscall.ENOTEMPTY)
	}
	return f.RemoveAll(ctx, path)
}

func (f files) RemoveAll(ctx context.Context, path string) error {
	exists, err := vfs.Exists(ctx, f, path)
	if !exists {
		return err
	}
	defer f.lock(ctx)()
	return f.put(ctx, path, nil)
}

// Sync does nothing, since no change is to last.
func (files) Sync(context.Context, ...string) error { return nil }

package vfs

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"syscall"

	"github.com/minihive/minihive/internal/base/diag"
)

// maxLinks is how many links one path may lead through, as on Linux.
const maxLinks = 40

// Resolver spells paths without symbolic links. It asks about each folder once, so that many paths cost little more
// than one. It is safe for concurrent use.
type Resolver struct {
	files   FS
	targets sync.Map // by a path whose folder is resolved: what it links to, or "" if it is no link
	listed  sync.Map // the resolved folders all of whose links are in targets
	folders sync.Map // resolved paths, by their spelling
}

// NewResolver resolves paths as files has them now.
func NewResolver(files FS) *Resolver { return &Resolver{files: files} }

// Resolve follows the links in as much of path as exists.
func (r *Resolver) Resolve(ctx context.Context, path string) (string, error) {
	traits, err := r.files.Traits(path)
	if err != nil || !traits.Links {
		return path, err
	}
	parent := Dir(path)
	if parent == path {
		return path, nil
	}
	folder, err := r.resolveFolder(ctx, parent)
	if err != nil {
		return "", err
	}
	links := 0
	return r.step(ctx, folder, Base(path), &links)
}

func (r *Resolver) resolveFolder(ctx context.Context, path string) (string, error) {
	if known, found := r.folders.Load(path); found {
		return known.(string), nil
	}
	resolved, err := r.Resolve(ctx, path)
	if err == nil {
		r.folders.Store(path, resolved)
	}
	return resolved, err
}

// step resolves one name in a resolved folder.
func (r *Resolver) step(ctx context.Context, folder, name string, links *int) (string, error) {
	path := filepath.Join(folder, name)
	target, err := r.linkTarget(ctx, folder, path)
	if target == "" || err != nil {
		return path, err
	}
	*links++
	if *links > maxLinks {
		return "", diag.InFile(path, "%w", syscall.ELOOP)
	}
	if filepath.IsAbs(target) {
		volume := filepath.VolumeName(target)
		folder = volume + string(filepath.Separator)
		target = target[len(volume):]
	}
	for name := range strings.SplitSeq(filepath.ToSlash(target), "/") {
		folder, err = r.step(ctx, folder, name, links)
		if err != nil {
			return "", err
		}
	}
	return folder, nil
}

func (r *Resolver) linkTarget(ctx context.Context, folder, path string) (string, error) {
	if known, found := r.targets.Load(path); found {
		return known.(string), nil
	}
	if _, listed := r.listed.Load(folder); listed {
		return "", nil
	}
	info, err := r.files.Stat(ctx, path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return "", err
	}
	r.targets.Store(path, info.LinkTarget)
	return info.LinkTarget, nil
}

// List lists a folder, after which its entries are resolved without asking the file system about each.
func (r *Resolver) List(ctx context.Context, folder string) ([]Info, error) {
	resolved, err := r.resolveFolder(ctx, folder)
	if err != nil {
		return nil, err
	}
	entries, err := r.files.List(ctx, folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.LinkTarget != "" && entry.Path != folder {
			r.targets.Store(Join(resolved, entry.Name()), entry.LinkTarget)
		}
	}
	r.listed.Store(resolved, true)
	return entries, nil
}

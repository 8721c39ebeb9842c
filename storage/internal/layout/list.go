package layout

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
)

// Lister finds the data files in folders, for one statement. It is safe for concurrent use.
type Lister struct {
	files    vfs.FS
	resolver *vfs.Resolver
	logs     *sync.Map // by folder, a func that says which table format keeps its log there
	// writeIDs is nil if ACID folders are refused, like those of other table formats.
	writeIDs *meta.WriteIDs
}

// NewLister makes a lister that remembers what it learns of the folders above those that it lists.
func NewLister(files vfs.FS) *Lister {
	return &Lister{files: files, resolver: vfs.NewResolver(files), logs: &sync.Map{}}
}

// WithACID returns a lister that finds, in an ACID folder, the files of the given writes. They are only for reading.
func (l *Lister) WithACID(ids meta.WriteIDs) *Lister {
	reading := *l
	reading.writeIDs = &ids
	return &reading
}

// Hidden reports whether a file or folder is a marker or the leavings of a job, and no part of a table.
func Hidden(entry vfs.Info) bool {
	name := entry.Name()
	if strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") {
		return true
	}
	return entry.Kind != vfs.Folder && (strings.HasSuffix(name, "._COPYING_") || strings.HasSuffix(name, "_$folder$"))
}

// List returns the file at path, or the files in the folder there and in its subfolders, in the order of their names.
// It refuses a folder that holds a table of another format, or lies in one.
func (l *Lister) List(ctx context.Context, path string) ([]meta.File, error) {
	if vfs.Scheme(path) != "" {
		return l.listRemote(ctx, path)
	}
	if err := l.refuseIfInForeign(ctx, path); err != nil {
		return nil, err
	}
	return l.appendFiles(ctx, nil, path)
}

// listRemote saves a round trip by looking above the folder while it is listed.
func (l *Lister) listRemote(ctx context.Context, path string) ([]meta.File, error) {
	const lookAbove, steps = 0, 2
	var files []meta.File
	var listingErr error
	refusal := resource.ForEach(ctx, resource.IO, steps, func(ctx context.Context, _, step int) error {
		if step == lookAbove {
			return l.refuseIfInForeign(ctx, path)
		}
		files, listingErr = l.appendFiles(ctx, nil, path)
		return nil // a refusal says more, so it must not be cancelled
	})
	if refusal != nil {
		return nil, refusal
	}
	return files, listingErr
}

func (l *Lister) appendFiles(ctx context.Context, files []meta.File, path string) ([]meta.File, error) {
	entries, err := l.files.List(ctx, path)
	if err != nil {
		return nil, err
	}
	if l.writeIDs != nil && slices.ContainsFunc(entries, isACIDEntry) {
		found, err := l.acidFiles(ctx, path, entries)
		return append(files, found...), err
	}
	if err := l.refuseIfForeign(ctx, path, entries); err != nil {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry vfs.Info) bool { return entry.Path != path && Hidden(entry) })
	if vfs.Scheme(path) != "" && slices.ContainsFunc(entries, isFolder) {
		lists, err := resource.Map(ctx, resource.RoundTrips, entries, func(ctx context.Context, entry vfs.Info) ([]meta.File, error) {
			return l.appendEntry(ctx, nil, entry)
		})
		return append(files, slices.Concat(lists...)...), err
	}
	for _, entry := range entries {
		files, err = l.appendEntry(ctx, files, entry)
		if err != nil {
			return nil, err
		}
	}
	return files, ctx.Err()
}

func isFolder(entry vfs.Info) bool { return entry.Kind == vfs.Folder }

func (l *Lister) appendEntry(ctx context.Context, files []meta.File, entry vfs.Info) ([]meta.File, error) {
	switch entry.Kind {
	case vfs.RegularFile:
		return append(files, meta.FileOf(entry)), nil
	case vfs.Other:
		return nil, vfs.NotAFile(entry)
	}
	if entry.LinkTarget != "" {
		if err := l.refuseIfInForeign(ctx, entry.Path); err != nil {
			return nil, err
		}
	}
	return l.appendFiles(ctx, files, entry.Path)
}

// listPlain lists one folder, unless its entries show it to be a table of another format.
func (l *Lister) listPlain(ctx context.Context, folder string) ([]vfs.Info, error) {
	entries, err := l.files.List(ctx, folder)
	if err != nil {
		return nil, err
	}
	return entries, l.refuseIfForeign(ctx, folder, entries)
}

func (l *Lister) refuseIfForeign(ctx context.Context, folder string, entries []vfs.Info) error {
	foreign, err := l.foreignAmong(ctx, folder, entries)
	if foreign != nil && !foreign.Readable {
		return foreign.unreadable(folder)
	}
	return err
}

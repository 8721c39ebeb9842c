package layout

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
)

const wildcards = "*?["

// Expansion is the files that a path with wildcards names.
type Expansion struct {
	Files []meta.File
	Base  string // the part of the path before the first wildcard
	// PartOf is set if the path names just one file, which belongs to a table of another format.
	PartOf *Foreign
}

// Expand is List for a path that may hold wildcards.
func (l *Lister) Expand(ctx context.Context, pattern string) (Expansion, error) {
	info, err := l.files.Stat(ctx, pattern)
	firstWildcard := strings.IndexAny(pattern, wildcards)
	switch {
	case err != nil && firstWildcard >= 0:
		return l.expandWildcards(ctx, pattern, vfs.Dir(pattern[:firstWildcard+1]))
	case err != nil:
		return Expansion{}, err
	case info.Kind == vfs.RegularFile:
		foreign, err := l.foreignAround(ctx, pattern)
		return Expansion{Files: []meta.File{meta.FileOf(info)}, Base: pattern, PartOf: foreign}, err
	}
	files, err := l.List(ctx, pattern)
	return Expansion{Files: files, Base: pattern}, err
}

func (l *Lister) expandWildcards(ctx context.Context, pattern, base string) (Expansion, error) {
	matches := []vfs.Info{{Path: base, Kind: vfs.Folder}}
	for _, step := range vfs.Steps(base, pattern) {
		found, err := resource.Map(ctx, resource.IO, matches, func(ctx context.Context, folder vfs.Info) ([]vfs.Info, error) {
			return l.match(ctx, folder, step)
		})
		if err != nil {
			return Expansion{}, err
		}
		matches = slices.Concat(found...)
	}
	if len(matches) == 0 {
		return Expansion{}, diag.InFile(pattern, "no file matches")
	}
	lists, err := resource.Map(ctx, resource.IO, matches, func(ctx context.Context, match vfs.Info) ([]meta.File, error) {
		if err := l.refuseIfInForeign(ctx, match.Path); err != nil {
			return nil, err
		}
		return l.appendEntry(ctx, nil, match)
	})
	return Expansion{Files: slices.Concat(lists...), Base: base}, err
}

// match returns the entries of a folder whose names fit one step of a pattern.
func (l *Lister) match(ctx context.Context, folder vfs.Info, step string) ([]vfs.Info, error) {
	switch folder.Kind {
	case vfs.RegularFile:
		return nil, nil
	case vfs.Other:
		return nil, vfs.NotAFile(folder)
	}
	entries, err := l.files.List(ctx, folder.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var matches []vfs.Info
	for _, entry := range entries {
		fits, err := path.Match(step, entry.Name())
		if err != nil {
			return nil, diag.InFile(vfs.Join(folder.Path, step), "%w", err)
		}
		if fits && !Hidden(entry) {
			matches = append(matches, entry)
		}
	}
	return matches, nil
}

package dfs

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

// entry is a file or folder, and its path as the user would write it.
type entry struct {
	vfs.Info
	written string
}

func (e entry) isFolder() bool { return e.Kind == vfs.Folder }

// resolver finds the path that a written one means.
type resolver func(written string) (string, error)

// resolveLocal is the resolver for the local side of -put and -get.
func (c *call) resolveLocal(written string) (string, error) {
	if c.CallerOwnsLocalFiles {
		return filepath.Abs(strings.TrimPrefix(written, "file://"))
	}
	return c.Files.Resolve(written)
}

// each visits all that the patterns name. A pattern that names nothing is an error.
func (c *call) each(patterns []string, visit func(entry) error) error {
	entries, err := c.matchAll(c.Files.Resolve, patterns)
	if err != nil {
		return err
	}
	return c.visitAll(entries, visit)
}

func (c *call) visitAll(entries []entry, visit func(entry) error) error {
	for _, e := range entries {
		if err := errors.Join(c.ctx.Err(), visit(e)); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) matchAll(resolve resolver, patterns []string) ([]entry, error) {
	var all []entry
	for _, pattern := range patterns {
		found, err := c.match(resolve, pattern)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, diag.InFile(pattern, "no such file or directory")
		}
		all = append(all, found...)
	}
	return all, nil
}

// match expands the wildcards *, ?, [a-z] and {a,b}.
func (c *call) match(resolve resolver, pattern string) ([]entry, error) {
	before, rest, _ := strings.Cut(pattern, "{")
	choices, after, hasChoices := strings.Cut(rest, "}")
	if !hasChoices {
		return c.matchSteps(resolve, pattern)
	}
	var all []entry
	for choice := range strings.SplitSeq(choices, ",") {
		found, err := c.match(resolve, before+choice+after)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, c.ctx.Err()
}

func (c *call) matchSteps(resolve resolver, pattern string) ([]entry, error) {
	base := pattern
	if wildcard := strings.IndexAny(pattern, "*?["); wildcard >= 0 {
		base = pattern[:strings.LastIndexByte(pattern[:wildcard], '/')+1]
	}
	matches, err := c.find(resolve, base)
	if err != nil {
		return nil, err
	}
	for _, step := range vfs.Steps(base, pattern) {
		var next []entry
		for _, folder := range matches {
			children, err := c.children(folder)
			if err != nil {
				return nil, err
			}
			next = append(next, slices.DeleteFunc(children, func(child entry) bool {
				fits, _ := path.Match(step, child.Name()) // a malformed pattern matches nothing
				return !fits
			})...)
		}
		matches = next
	}
	return matches, nil
}

// find returns the one entry at a path, or none. The empty path is the working directory.
func (c *call) find(resolve resolver, written string) ([]entry, error) {
	resolved, err := resolve(cmp.Or(written, "."))
	if err != nil {
		return nil, err
	}
	info, err := c.Files.Stat(c.ctx, resolved)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return []entry{{info, written}}, err
}

// children lists a folder, without the warehouse's own files. A file has none.
func (c *call) children(folder entry) ([]entry, error) {
	if !folder.isFolder() {
		return nil, nil
	}
	infos, err := c.Files.List(c.ctx, folder.Path)
	prefix := folder.written
	if prefix != "" && !strings.HasSuffix(prefix, "/") {
		prefix += "/"
	}
	var children []entry
	for _, info := range infos {
		if info.Path != c.Files.Metadata {
			children = append(children, entry{info, prefix + info.Name()})
		}
	}
	return children, err
}

// walk visits all that lies below a folder, parents first. It does not follow links, which could form a circle.
func (c *call) walk(folder entry, visit func(entry) error) error {
	children, err := c.children(folder)
	if err != nil {
		return err
	}
	return c.visitAll(children, func(child entry) error {
		if err := visit(child); err != nil || child.LinkTarget != "" {
			return err
		}
		return c.walk(child, visit)
	})
}

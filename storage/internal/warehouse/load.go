package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/layout"
)

func (c *changes) load(ctx context.Context, load meta.Load) error {
	d, err := c.newDestination(ctx, load.Target, nil)
	if d == nil {
		return err
	}
	to, err := d.outputFor(ctx, load.Target.Static)
	if err != nil {
		return err
	}
	to.loaded = true
	sources, err := c.filesToLoad(ctx, load, to)
	if err != nil {
		return err
	}
	taken, err := c.namesInUse(ctx, to)
	if err != nil {
		return err
	}
	staged := make([]string, len(sources))
	names := make([]string, len(sources))
	for i, source := range sources {
		name := freeName(source.Info(), taken)
		taken[name] = true
		names[i] = name
		staged[i], err = c.transaction.NewFile(ctx, to.staged, name)
		if err != nil {
			return err
		}
		if !load.Copy {
			c.transaction.Delete(source.Path, vfs.Dir(source.Path))
			c.removedFiles = append(c.removedFiles, source.Path)
		}
	}
	err = resource.ForEach(ctx, resource.IO, len(sources), func(ctx context.Context, _, i int) error {
		if !load.Copy && c.link(ctx, sources[i].Path, staged[i]) {
			return nil
		}
		return c.files.Copy(ctx, sources[i].Path, staged[i])
	})
	c.distrustLoadedBuckets(load.Target.Table, names)
	return err
}

// link spares copying a file that is about to lose its old name, unless that name is only a symbolic link to it.
func (c *changes) link(ctx context.Context, from, to string) bool {
	info, err := c.files.Stat(ctx, from)
	if err != nil || info.LinkTarget != "" {
		return false
	}
	if c.files.Link(ctx, from, to) == nil {
		return true
	}
	// If the link was made all the same, copying onto it would empty the original.
	linked, _ := vfs.Exists(ctx, c.files, to)
	return linked
}

// filesToLoad lists the files that the pattern names, and checks that they may be taken and are in the table's format.
func (c *changes) filesToLoad(ctx context.Context, load meta.Load, to *output) ([]meta.File, error) {
	pattern, err := c.resolveInput(ctx, c.underRoot(load.Pattern))
	if err != nil {
		return nil, err
	}
	found, err := c.snapshot.lister.Expand(ctx, pattern)
	if err != nil {
		return nil, err
	}
	if len(found.Files) == 0 {
		return nil, diag.InFile(pattern, "holds no file to load").Hint("names that start with _ or . do not count")
	}
	for _, file := range found.Files {
		if err := c.confinement.checkNamed(file.Path); err != nil {
			return nil, err
		}
	}
	if !load.Copy {
		if err := c.checkMovable(ctx, found.Files, to); err != nil {
			return nil, err
		}
	}
	_, err = c.snapshot.Footers(ctx, load.Target.Table.As(to.partition), found.Files)
	return found.Files, err
}

func (c *changes) checkMovable(ctx context.Context, files []meta.File, to *output) error {
	resolver := vfs.NewResolver(c.files)
	target, err := resolver.Resolve(ctx, to.Path())
	if err != nil {
		return err
	}
	var folders []string
	for _, file := range files {
		source, err := resolver.Resolve(ctx, file.Path)
		if err != nil {
			return err
		}
		if vfs.Within(source, target) {
			return diag.InFile(file.Path, "is in the folder of %s already", to.place.Table.FullName())
		}
		folders = append(folders, vfs.Dir(file.Path))
	}
	return c.guard.CheckWrites(ctx, slices.Compact(folders))
}

// namesInUse lists those that a new file cannot take. Where files are copied into place, the old ones go only afterwards.
func (c *changes) namesInUse(ctx context.Context, to *output) (map[string]bool, error) {
	taken := map[string]bool{}
	traits, err := c.files.Traits(to.Path())
	if err != nil || to.staged.Overwrite && traits.Renames {
		return taken, err
	}
	entries, err := c.files.List(ctx, to.Path())
	if errors.Is(err, fs.ErrNotExist) {
		return taken, nil
	}
	for _, entry := range entries {
		taken[entry.Name()] = true
	}
	return taken, err
}

// freeName keeps a file's name if it can, and else numbers it as Hive does. It never returns one that readers would skip.
func freeName(file vfs.Info, taken map[string]bool) string {
	name := file.Name()
	if layout.Hidden(file) {
		name = "part" + strings.NewReplacer("._COPYING_", "", "_$folder$", "").Replace(name)
	}
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	for copies := 1; taken[name]; copies++ {
		name = fmt.Sprintf("%s_copy_%d%s", stem, copies, extension)
	}
	return name
}

package dfs

import (
	"io"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

// target is where a command is to put something.
type target struct {
	path     string
	existing *entry // nil if nothing is there
}

func (t target) isFolder() bool { return t.existing != nil && t.existing.isFolder() }

func (c *call) targetAt(resolve resolver, written string) (target, error) {
	path, err := resolve(written)
	if err != nil {
		return target{}, err
	}
	found, err := c.find(resolve, written)
	if err != nil {
		return target{}, err
	}
	t := target{path: path}
	if len(found) > 0 {
		t.existing = &found[0]
	}
	return t, c.checkWritable(path)
}

func resolved(path string) (string, error) { return path, nil }

func errExists(path string) error { return diag.InFile(path, "already exists") }

// makeFolders makes the parents even without -p, since those that a script takes for granted on its cluster are missing here.
func (c *call) makeFolders() error {
	for _, written := range c.operands {
		t, err := c.targetAt(c.Files.Resolve, written)
		if err != nil {
			return err
		}
		if t.existing != nil && (!c.has("p") || !t.isFolder()) {
			return errExists(written)
		}
		if err := c.Files.MakeFolder(c.ctx, t.path); err != nil {
			return err
		}
	}
	return nil
}

func (c *call) touch() error {
	for _, written := range c.operands {
		t, err := c.targetAt(c.Files.Resolve, written)
		if err != nil {
			return err
		}
		if t.existing != nil && (t.isFolder() || t.existing.Size > 0) {
			return diag.InFile(written, "is not an empty file")
		}
		if err := c.create(t.path, func(io.Writer) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

// create makes a file. Where it can, it writes under a name that readers skip, and renames that when it is whole.
func (c *call) create(path string, fill func(io.Writer) error) error {
	traits, err := c.Files.Traits(path)
	if err != nil {
		return err
	}
	if err := c.Files.MakeFolder(c.ctx, vfs.Dir(path)); err != nil {
		return err
	}
	if !traits.Renames {
		return c.upload(path, fill)
	}
	draft := path + "._COPYING_"
	if err := c.upload(draft, fill); err != nil {
		_ = c.Files.RemoveAll(c.ctx, draft) // the first error is the one to report
		return err
	}
	return c.Files.Rename(c.ctx, draft, path)
}

func (c *call) upload(path string, fill func(io.Writer) error) error {
	upload, err := c.Files.Create(c.ctx, path)
	if err != nil {
		return err
	}
	if err := fill(upload); err != nil {
		upload.Abort()
		return err
	}
	return upload.Close()
}

func (c *call) copy() error { return c.transfer(c.Files.Resolve, c.Files.Resolve, c.copyEntry) }
func (c *call) put() error  { return c.transfer(c.resolveLocal, c.Files.Resolve, c.copyEntry) }
func (c *call) move() error { return c.transfer(c.Files.Resolve, c.Files.Resolve, c.moveEntry) }

func (c *call) get() error {
	if len(c.operands) == 1 {
		c.operands = append(c.operands, ".")
	}
	c.writesCallersFiles = c.CallerOwnsLocalFiles
	return c.transfer(c.Files.Resolve, c.resolveLocal, c.copyEntry)
}

// transfer takes each source to the last operand, or into it if that is a folder.
func (c *call) transfer(from, to resolver, carry func(entry, target) error) error {
	last := len(c.operands) - 1
	sources, err := c.matchAll(from, c.operands[:last])
	if err != nil {
		return err
	}
	named, err := c.targetAt(to, c.operands[last])
	if err != nil {
		return err
	}
	into := named.isFolder() || named.existing == nil && !sources[0].isFolder() && strings.HasSuffix(c.operands[last], "/")
	if len(sources) > 1 && !into {
		return diag.InFile(c.operands[last], "is not a directory")
	}
	return c.visitAll(sources, func(source entry) (err error) {
		t := named
		if into {
			t, err = c.targetAt(resolved, vfs.Join(named.path, source.Name()))
		}
		if err != nil {
			return err
		}
		if vfs.Within(c.withoutLinks(t.path), c.withoutLinks(source.Path)) {
			return diag.InFile(source.written, "cannot be put onto or into itself")
		}
		return carry(source, t)
	})
}

func (c *call) copyEntry(source entry, t target) error {
	if !source.isFolder() {
		if err := c.checkReplaceable(t, c.has("f")); err != nil {
			return err
		}
		return c.create(t.path, func(out io.Writer) error { return c.send(out, source) })
	}
	children, err := c.children(source)
	if err != nil {
		return err
	}
	if err := c.Files.MakeFolder(c.ctx, t.path); err != nil {
		return err
	}
	return c.visitAll(children, func(child entry) error {
		if child.isFolder() && child.LinkTarget != "" {
			return diag.InFile(child.written, "is a link to a folder").Hint("copy that folder by its own name")
		}
		inner, err := c.targetAt(resolved, vfs.Join(t.path, child.Name()))
		if err != nil {
			return err
		}
		return c.copyEntry(child, inner)
	})
}

func (c *call) checkReplaceable(t target, asked bool) error {
	switch {
	case t.existing == nil:
		return nil
	case !asked || t.isFolder():
		return errExists(t.path)
	case c.writesCallersFiles:
		return nil
	default:
		return c.checkDeletable(t.path)
	}
}

func (c *call) moveEntry(source entry, t target) error {
	if t.existing != nil {
		return errExists(t.path)
	}
	if err := c.checkDeletable(source.Path); err != nil {
		return err
	}
	renames, err := vfs.CanRename(c.Files, source.Path, t.path)
	if err != nil {
		return err
	}
	if !renames {
		if err := c.copyEntry(source, t); err != nil {
			return err
		}
		return c.Files.RemoveAll(c.ctx, source.Path)
	}
	if err := c.Files.MakeFolder(c.ctx, vfs.Dir(t.path)); err != nil {
		return err
	}
	return c.Files.Rename(c.ctx, source.Path, t.path)
}

func (c *call) getMerged() error {
	last := len(c.operands) - 1
	var files []entry
	err := c.each(c.operands[:last], func(e entry) error {
		children, err := c.children(e)
		files = slices.DeleteFunc(slices.Concat(files, []entry{e}, children), entry.isFolder)
		return err
	})
	if err != nil {
		return err
	}
	t, err := c.targetAt(c.resolveLocal, c.operands[last])
	if err != nil {
		return err
	}
	c.writesCallersFiles = c.CallerOwnsLocalFiles
	if err := c.checkReplaceable(t, true); err != nil {
		return err
	}
	return c.create(t.path, func(out io.Writer) error {
		return c.visitAll(files, func(file entry) error {
			err := c.send(out, file)
			if err == nil && c.has("nl") {
				_, err = io.WriteString(out, "\n")
			}
			return err
		})
	})
}

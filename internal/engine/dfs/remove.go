package dfs

import (
	"path/filepath"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

// remove checks every path before it deletes any.
func (c *call) remove() error {
	var doomed []entry
	for _, pattern := range c.operands {
		found, err := c.match(c.Files.Resolve, pattern)
		if err != nil {
			return err
		}
		if len(found) == 0 && !c.has("f") {
			return diag.InFile(pattern, "no such file or directory")
		}
		doomed = append(doomed, found...)
	}
	err := c.visitAll(doomed, func(e entry) error {
		if e.isFolder() && !c.has("r") && !c.has("R") {
			return diag.InFile(e.written, "is a directory").Hint("add -r")
		}
		return c.checkDeletable(e.Path)
	})
	if err != nil {
		return err
	}
	return c.visitAll(doomed, func(e entry) error {
		if err := c.Files.RemoveAll(c.ctx, e.Path); err != nil {
			return err
		}
		return c.printf("Deleted %s\n", e.written)
	})
}

func (c *call) removeEmpty() error {
	return c.each(c.operands, func(e entry) error {
		if !e.isFolder() {
			return diag.InFile(e.written, "is not a directory")
		}
		if err := c.checkDeletable(e.Path); err != nil {
			return err
		}
		return c.Files.Remove(c.ctx, e.Path)
	})
}

// checkDeletable keeps a path that was meant for a cluster from costing files on this machine.
// A remote file system has its own guard, minihive.remote.writes.
func (c *call) checkDeletable(path string) error {
	if vfs.Scheme(path) != "" {
		return nil
	}
	if err := c.checkWritable(path); err != nil {
		return err
	}
	target := filepath.Join(c.withoutLinks(vfs.Dir(path)), vfs.Base(path)) // a link itself may be deleted
	warehouse := c.withoutLinks(c.Files.Warehouse)
	if vfs.Within(warehouse, target) {
		return diag.Errorf("refusing to delete %s: that would delete the warehouse", path)
	}
	if vfs.Within(target, warehouse) {
		return nil
	}
	if c.Root == "" {
		return diag.Errorf("refusing to delete %s, which is outside the warehouse", path).Hint("run with --root DIR to give the script a folder")
	}
	root := c.withoutLinks(vfs.UnderRoot(c.Root, "/"))
	if target == root || !vfs.Within(target, root) {
		return diag.Errorf("refusing to delete %s, which is inside neither the warehouse nor %s", path, root)
	}
	return nil
}

func (c *call) checkWritable(path string) error {
	if vfs.Within(c.withoutLinks(path), c.withoutLinks(c.Files.Metadata)) {
		return diag.Errorf("refusing to change %s, which is a part of the catalog", path)
	}
	return nil
}

// withoutLinks leaves a path that cannot be followed as it is. The command itself then fails on it.
func (c *call) withoutLinks(path string) string {
	resolved, err := vfs.NewResolver(c.Files).Resolve(c.ctx, path)
	if err != nil {
		return path
	}
	return resolved
}

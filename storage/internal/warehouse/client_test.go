package warehouse_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/storage"
)

// client is a session on the warehouse in dir/warehouse. Its scripts know dir as ${dir}.
type client struct {
	*engine.Session
	t       testing.TB
	dir     string
	objects *vfs.Memory // what is at objectRoot, if anything is
}

func connect(t testing.TB, dir string) *client {
	t.Helper()
	s, err := engine.Open(filepath.Join(dir, "warehouse"), storage.Options{})
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	s.Variables["dir"] = filepath.ToSlash(dir)
	return &client{Session: s, t: t, dir: dir}
}

const objectRoot = "mem://lake"

// mountObjects gives the client a file system without rename.
func (c *client) mountObjects(objects *vfs.Memory) {
	c.objects = objects
	c.Warehouse.WrapFiles(func(others vfs.FS) vfs.FS {
		return vfs.Router(func(path string) (vfs.FS, error) {
			if vfs.Within(path, objectRoot) {
				return objects, nil
			}
			return others, nil
		})
	})
}

func (c *client) objectPaths() []string {
	var paths []string
	for pending := []string{objectRoot}; c.objects != nil && len(pending) > 0; pending = pending[1:] {
		entries, err := c.objects.List(context.Background(), pending[0])
		check(c.t, err)
		for _, entry := range entries {
			if entry.Kind == vfs.Folder {
				pending = append(pending, entry.Path)
			} else {
				paths = append(paths, entry.Path)
			}
		}
	}
	return paths
}

func (c *client) intercept(interceptor func(op vfs.Op, run func() error) error) {
	c.Warehouse.WrapFiles(func(files vfs.FS) vfs.FS {
		return vfs.Intercept(files, func(_ context.Context, op vfs.Op, run func() error) error { return interceptor(op, run) })
	})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// try runs a script, and returns its rows with spaces between the cells and a semicolon after each.
func (c *client) try(script string) (string, error) {
	var rows []byte
	err := c.Each(engine.Script{Text: script}, func(statement engine.Statement, err error) error {
		if err != nil {
			return err
		}
		result, err := c.Execute(context.Background(), statement)
		if err != nil {
			return err
		}
		return result.Drain(func(batch *vec.Batch) error {
			for row := range batch.Len {
				for _, v := range batch.Cols {
					rows = append(types.AppendText(rows, v.Type, v.Value(row)), ' ')
				}
				rows[len(rows)-1] = ';'
			}
			return nil
		})
	})
	return string(rows), err
}

func (c *client) run(script string) string {
	c.t.Helper()
	rows, err := c.try(script)
	if err != nil {
		c.t.Fatalf("%s\n%v", script, err)
	}
	return rows
}

func (c *client) want(script, want string) {
	c.t.Helper()
	if got := c.run(script); got != want {
		c.t.Errorf("%s\n got %s\nwant %s", script, got, want)
	}
}

func (c *client) wantError(script, want string) {
	c.t.Helper()
	if _, err := c.try(script); err == nil || !strings.Contains(err.Error(), want) {
		c.t.Errorf("%s\n got %v\nwant an error with %q", script, err, want)
	}
}

func (c *client) path(name string) string { return filepath.Join(c.dir, filepath.FromSlash(name)) }

func (c *client) put(name, content string) {
	c.t.Helper()
	check(c.t, os.MkdirAll(filepath.Dir(c.path(name)), 0o777))
	check(c.t, os.WriteFile(c.path(name), []byte(content), 0o666))
}

// putParquet makes a file of a query's rows.
func (c *client) putParquet(name, query string) {
	c.t.Helper()
	c.run("INSERT OVERWRITE DIRECTORY '${dir}/made' STORED AS PARQUET " + query)
	content, err := os.ReadFile(c.path("made/" + c.files("made")[0]))
	check(c.t, err)
	c.put(name, string(content))
}

// tree lists all files and folders below a folder, by their paths from there. Those of folders end in a slash.
func (c *client) tree(folder string) (paths []string) {
	c.t.Helper()
	check(c.t, fs.WalkDir(os.DirFS(c.path(folder)), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && path != "." {
			paths = append(paths, path+strings.Repeat("/", vec.Bit(entry.IsDir())))
		}
		return err
	}))
	return paths
}

func (c *client) files(folder string) []string {
	return slices.DeleteFunc(c.tree(folder), func(path string) bool { return strings.HasSuffix(path, "/") })
}

func (c *client) wantNoDebris() {
	c.t.Helper()
	for _, path := range append(c.tree(""), c.objectPaths()...) {
		if strings.Contains(path, "staging") || strings.HasSuffix(path, "/intent") {
			c.t.Fatalf("%s was left behind", path)
		}
	}
}

// numbers is a table of the numbers n from 0 up to count.
func numbers(count int) string {
	return fmt.Sprintf("(SELECT n FROM (SELECT 1) one LATERAL VIEW posexplode(split(space(%d), ' ')) e AS n, blank) numbers", count-1)
}

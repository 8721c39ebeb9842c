package vfs_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/base/vfs/vfstest"
)

func TestLocal(t *testing.T) { vfstest.Run(t, vfs.Local{}, t.TempDir()) }

func TestMemory(t *testing.T) { vfstest.Run(t, &vfs.Memory{}, "mem://bucket") }

func TestUpwardFromAURI(t *testing.T) {
	for path, want := range map[string][]string{
		"s3://b/t/k=a:/x": {"s3://b/t/k=a:/x", "s3://b/t/k=a:", "s3://b/t", "s3://b"},
		"hdfs:///t":       {"hdfs:///t", "hdfs://"},
	} {
		if got := slices.Collect(vfs.Upward(path)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestResolverAgreesWithTheSystem(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.MkdirAll(filepath.Join(root, "a/b/c"), 0o777); err != nil {
		t.Fatal(err)
	}
	for link, target := range map[string]string{"deep": "a/b", "a/up": "../deep/..", "whole": root + "/a/up/b", "loop": "loop"} {
		if os.Symlink(target, filepath.Join(root, link)) != nil {
			t.Skip("there are no links here")
		}
	}
	for _, listed := range []bool{false, true} {
		resolver := vfs.NewResolver(vfs.Local{})
		if listed {
			if _, err := resolver.List(t.Context(), root); err != nil {
				t.Fatal(err)
			}
		}
		for _, name := range []string{"a", "deep/c", "a/up", "a/up/up/b", "whole/c"} {
			want, _ := filepath.EvalSymlinks(filepath.Join(root, name))
			got, err := resolver.Resolve(t.Context(), filepath.Join(root, name, "missing"))
			if got != filepath.Join(want, "missing") || err != nil {
				t.Errorf("%s/missing is %s, %v; want it in %s", name, got, err, want)
			}
		}
		if _, err := resolver.Resolve(t.Context(), filepath.Join(root, "loop")); err == nil {
			t.Error("a loop was resolved")
		}
	}
}

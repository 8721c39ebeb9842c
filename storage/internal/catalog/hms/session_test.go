package hms_test

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/engine"
	"github.com/minihive/minihive/internal/tests/metastoretest"
	"github.com/minihive/minihive/internal/tests/sessiontest"
)

// cluster is a session whose catalog is a metastore of its own.
type cluster struct {
	*testing.T
	*metastoretest.Server
	session *engine.Session
	root    string // the folder under which all tables lie
}

func newCluster(t *testing.T, version metastoretest.Version) cluster {
	server := metastoretest.Start(t, version)
	c := connect(t, server.URI(), server.Root())
	c.Server = server
	return c
}

// connect leaves Server nil.
func connect(t *testing.T, uri, root string) cluster {
	c := cluster{T: t, session: sessiontest.Open(t), root: filepath.ToSlash(root)}
	c.rows("SET hive.metastore.uris=" + uri)
	return c
}

func onEachVersion(t *testing.T, test func(c cluster)) {
	metastoretest.EachVersion(t, func(t *testing.T, version metastoretest.Version) { test(newCluster(t, version)) })
}

// try runs a script, in which $ROOT stands for the root folder.
func (c cluster) try(script string) ([]string, error) {
	return sessiontest.Run(c.Context(), c.session, strings.ReplaceAll(script, "$ROOT", c.root))
}

func (c cluster) rows(script string) []string {
	c.Helper()
	rows, err := c.try(script)
	if err != nil {
		c.Fatalf("%v\nin: %s", err, script)
	}
	return rows
}

func (c cluster) wantRows(script string, want ...string) {
	c.Helper()
	if got := c.rows(script); !slices.Equal(got, want) {
		c.Errorf("%s\ngives %q, want %q", script, got, want)
	}
}

func (c cluster) wantFailure(script, part string) {
	c.Helper()
	if _, err := c.try(script); err == nil || !strings.Contains(err.Error(), part) {
		c.Errorf("%s\ngives the error %v, want one with %q", script, err, part)
	}
}

// files has the folder of each file below the root, staged ones too. Files' names vary, and are left out.
func (c cluster) files() []string {
	var folders []string
	_ = filepath.WalkDir(c.root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			folders = append(folders, strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), c.root))
		}
		return nil // the folder may not exist yet
	})
	return folders
}

func (c cluster) wantFiles(want ...string) {
	c.Helper()
	if got := c.files(); !slices.Equal(got, want) {
		c.Errorf("there are files in %q, want %q", got, want)
	}
}

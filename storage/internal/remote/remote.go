// Package remote reaches the file systems of other machines: S3 and HDFS. It reads no configuration and opens no
// connection until a statement names a path on one.
package remote

import (
	"context"
	"maps"
	"strings"
	"sync"

	"github.com/colinmarc/hdfs/v2/hadoopconf"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/storage/internal/remote/hdfs"
	"github.com/minihive/minihive/storage/internal/remote/s3"
)

// Mounts is the remote file systems of one statement. It is safe for concurrent use.
type Mounts struct {
	mayWrite bool
	settings func() (conf.Settings, error)
	mutex    sync.Mutex
	byRoot   map[string]vfs.FS
}

// NewMounts takes addresses and credentials from settings, and else from Hadoop's files and the environment.
func NewMounts(settings conf.Settings) *Mounts {
	return &Mounts{
		mayWrite: conf.RemoteWrites.Get(settings),
		settings: sync.OnceValues(func() (conf.Settings, error) { return withSiteFiles(settings) }),
	}
}

func withSiteFiles(settings conf.Settings) (conf.Settings, error) {
	site, err := hadoopconf.LoadFromEnvironment()
	if err != nil {
		return nil, diag.Errorf("cannot read Hadoop's configuration: %w", err).Hint("check HADOOP_CONF_DIR")
	}
	all := conf.Settings{}
	for key, value := range site {
		all[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	maps.Copy(all, settings)
	return all, nil
}

// Canonical gives each remote folder one spelling, so that the guards can tell which tables share it.
func Canonical(path string, settings conf.Settings) (string, error) {
	root, rest := vfs.SplitURI(path)
	scheme := vfs.Scheme(root)
	_, authority, _ := strings.Cut(root, "://")
	switch scheme {
	case "s3", "s3a", "s3n":
		return "s3a://" + authority + rest, nil
	case "hdfs":
		return canonicalHDFS(authority, rest, settings)
	default:
		return path, nil
	}
}

func canonicalHDFS(authority, rest string, settings conf.Settings) (string, error) {
	if authority == "" {
		settings, err := withSiteFiles(settings)
		if err != nil {
			return "", err
		}
		root, _ := vfs.SplitURI(conf.DefaultFS.Get(settings))
		authority, _ = strings.CutPrefix(root, "hdfs://")
		if authority == root {
			return "", diag.Errorf("hdfs://%s names no cluster, and %s names none either", rest, conf.DefaultFS.Key).
				Hint("set HADOOP_CONF_DIR, or map it to a local copy with %s", conf.LocationMap.Key)
		}
	}
	return "hdfs://" + strings.TrimSuffix(authority, ":"+hdfs.DefaultPort) + rest, nil
}

// Of returns the file system that serves a URI.
func (m *Mounts) Of(path string) (vfs.FS, error) {
	root, _ := vfs.SplitURI(path)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if files := m.byRoot[root]; files != nil {
		return files, nil
	}
	files, err := m.connect(root, path)
	if err != nil {
		return nil, err
	}
	if !m.mayWrite {
		files = readOnly{vfs.Intercept(files, refuseWrites)}
	}
	if m.byRoot == nil {
		m.byRoot = map[string]vfs.FS{}
	}
	m.byRoot[root] = files
	return files, nil
}

func (m *Mounts) connect(root, path string) (vfs.FS, error) {
	scheme, authority, _ := strings.Cut(root, "://")
	if scheme != "s3a" && scheme != "hdfs" {
		return nil, diag.Errorf("%s is on a file system that minihive does not have", path).
			Hint("copy the files and SET %s=%s=./folder", conf.LocationMap.Key, root)
	}
	settings, err := m.settings()
	if err != nil {
		return nil, err
	}
	if scheme == "hdfs" {
		return hdfs.New(authority, settings), nil
	}
	return s3.New(authority, settings)
}

// readOnly lets people try a production script without changing production.
type readOnly struct{ vfs.FS }

func (r readOnly) Traits(path string) (vfs.Traits, error) {
	traits, err := r.FS.Traits(path)
	traits.Refusal = refusal(path)
	return traits, err
}

func refuseWrites(_ context.Context, op vfs.Op, run func() error) error {
	if len(op.Writes) > 0 {
		return refusal(op.Writes[0])
	}
	return run()
}

func refusal(path string) error {
	return diag.Errorf("refusing to change %s: remote data is only read", path).
		Hint("SET %s=true to allow it, or send the write to a local folder with %s", conf.RemoteWrites.Key, conf.LocationMap.Key)
}

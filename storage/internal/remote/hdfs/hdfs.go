// Package hdfs is a Hadoop cluster's file system as a vfs.FS.
package hdfs

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	library "github.com/colinmarc/hdfs/v2"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/vfs"
)

const folderMode = 0o755

// Cluster implements vfs.FS.
type Cluster struct {
	options    library.ClientOptions
	connection *connection
}

// New makes no connection. authority is a name service, or the address of a NameNode.
func New(authority string, settings conf.Settings) *Cluster {
	options := optionsFor(authority, settings)
	return &Cluster{options, sharedConnection(options)}
}

// nameOf is a path as the NameNode knows it.
func nameOf(path string) string {
	_, rest := vfs.SplitURI(path)
	return cmp.Or(rest, "/")
}

func describe(path string, found fs.FileInfo) vfs.Info {
	if found.IsDir() {
		return vfs.Info{Path: path, Kind: vfs.Folder, ModTime: found.ModTime().UnixNano()}
	}
	return vfs.Info{Path: path, Size: found.Size(), ModTime: found.ModTime().UnixNano()}
}

// Traits implements vfs.FS.
func (*Cluster) Traits(string) (vfs.Traits, error) {
	return vfs.Traits{Renames: true, Remote: true}, nil
}

// Stat implements vfs.FS.
func (c *Cluster) Stat(ctx context.Context, path string) (info vfs.Info, err error) {
	err = c.retry(ctx, path, func(client *library.Client) error {
		found, err := client.Stat(nameOf(path))
		if err == nil {
			info = describe(path, found)
		}
		return err
	})
	return info, err
}

// List implements vfs.FS.
func (c *Cluster) List(ctx context.Context, path string) (entries []vfs.Info, err error) {
	err = c.retry(ctx, path, func(client *library.Client) error {
		entries = nil
		folder, err := client.Open(nameOf(path))
		if err != nil {
			return err
		}
		defer folder.Close()
		if !folder.Stat().IsDir() {
			entries = []vfs.Info{describe(path, folder.Stat())}
			return nil
		}
		children, err := folder.Readdir(0)
		for _, child := range children {
			entries = append(entries, describe(vfs.Join(path, child.Name()), child))
		}
		return err
	})
	return entries, err
}

// MakeFolder implements vfs.FS.
func (c *Cluster) MakeFolder(ctx context.Context, path string) error {
	return c.retry(ctx, path, func(client *library.Client) error { return client.MkdirAll(nameOf(path), folderMode) })
}

// Copy implements vfs.FS.
func (c *Cluster) Copy(ctx context.Context, from, to string) error {
	return vfs.Transfer(ctx, c, from, c, to)
}

// Link implements vfs.FS.
func (*Cluster) Link(context.Context, string, string) error { return errors.ErrUnsupported }

// Rename is not repeated. If its answer is lost, the commit looks at what has happened.
func (c *Cluster) Rename(ctx context.Context, from, to string) error {
	return c.once(ctx, from, func(client *library.Client) error { return client.Rename(nameOf(from), nameOf(to)) })
}

// Remove implements vfs.FS.
func (c *Cluster) Remove(ctx context.Context, path string) error {
	return c.retry(ctx, path, func(client *library.Client) error { return client.Remove(nameOf(path)) })
}

// RemoveAll implements vfs.FS.
func (c *Cluster) RemoveAll(ctx context.Context, path string) error {
	return c.retry(ctx, path, func(client *library.Client) error { return client.RemoveAll(nameOf(path)) })
}

// Sync has nothing to do, since a file that is closed has its replicas.
func (*Cluster) Sync(context.Context, ...string) error { return nil }

package hdfs

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"time"

	library "github.com/colinmarc/hdfs/v2"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

// reader opens the file anew for each range, since the library's readers serve one at a time.
type reader struct {
	ctx     context.Context
	cluster *Cluster
	listed  vfs.Info
}

// Open makes no call.
func (c *Cluster) Open(ctx context.Context, listed vfs.Info) (vfs.File, error) {
	return reader{ctx, c, listed}, nil
}

func (r reader) ReadAt(buffer []byte, offset int64) (int, error) {
	n := int(max(min(int64(len(buffer)), r.listed.Size-offset), 0))
	if n > 0 {
		fetch := func(client *library.Client) error { return r.fetch(client, buffer[:n], offset) }
		if err := r.cluster.retry(r.ctx, r.listed.Path, fetch); err != nil {
			return 0, err
		}
	}
	if n < len(buffer) {
		return n, io.EOF
	}
	return n, nil
}

func (r reader) fetch(client *library.Client, buffer []byte, offset int64) error {
	file, err := client.Open(nameOf(r.listed.Path))
	if err != nil {
		return err
	}
	defer file.Close()
	if !r.listed.IsSameFile(describe(r.listed.Path, file.Stat())) {
		return vfs.ErrChanged
	}
	if err := file.SetDeadline(time.Now().Add(callTimeout)); err != nil {
		return err
	}
	_, err = file.ReadAt(buffer, offset)
	return err
}

func (r reader) Verify() error {
	now, err := r.cluster.Stat(r.ctx, r.listed.Path)
	if err == nil && !r.listed.IsSameFile(now) {
		return vfs.Changed(r.listed.Path)
	}
	return err
}

func (reader) Close() error { return nil }

// heldBytes is how much an upload collects before it opens a pipeline, so that thousands of small ones can be under way.
const heldBytes = 4 << 20

type upload struct {
	ctx     context.Context
	cluster *Cluster
	path    string
	held    []byte
	writer  *library.FileWriter // nil until there is enough to write
}

// Create makes no call.
func (c *Cluster) Create(ctx context.Context, path string) (vfs.Upload, error) {
	return &upload{ctx: ctx, cluster: c, path: path}, nil
}

func (u *upload) Write(data []byte) (int, error) {
	u.held = append(u.held, data...)
	if len(u.held) < heldBytes {
		return len(data), nil
	}
	if err := u.flush(); err != nil {
		return 0, err
	}
	return len(data), nil
}

func (u *upload) flush() error {
	if u.writer == nil {
		if err := u.cluster.retry(u.ctx, u.path, u.create); err != nil {
			return err
		}
	}
	if len(u.held) == 0 { // the library would start a block, and one without bytes is never reported
		return nil
	}
	_, err := u.writer.Write(u.held)
	u.held = u.held[:0]
	return inFile(u.path, err)
}

// create replaces a file that an interrupted attempt has left.
func (u *upload) create(client *library.Client) (err error) {
	name := nameOf(u.path)
	u.writer, err = client.Create(name)
	if !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := client.Remove(name); err != nil {
		return err
	}
	u.writer, err = client.Create(name)
	return err
}

// Close asks again until the NameNode has heard of the last block's replicas.
func (u *upload) Close() error {
	if err := u.flush(); err != nil {
		return err
	}
	for wait := time.Millisecond; wait < callTimeout/2; wait *= 2 {
		if err := u.writer.Close(); !library.IsErrReplicating(err) {
			return inFile(u.path, err)
		}
		if err := pause(u.ctx, wait); err != nil {
			return err
		}
	}
	return diag.InFile(u.path, "HDFS did not finish replicating it")
}

func (u *upload) Abort() {
	if u.writer != nil {
		_ = u.writer.Abandon() // the file is in a staging folder, which is deleted anyway
	}
}

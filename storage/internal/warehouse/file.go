package warehouse

import (
	"context"
	"fmt"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format"
)

// encoder implements access.Encoder.
type encoder struct {
	changes *changes
	started map[*format.Encoding]format.Encoder
}

func (d *destination) NewEncoder() access.Encoder {
	return &encoder{d.changes, map[*format.Encoding]format.Encoder{}}
}

func (e *encoder) NewFile(ctx context.Context, folder access.Folder) (access.FileWriter, error) {
	file, err := e.stage(ctx, folder.(*output))
	if err != nil {
		return nil, err
	}
	encoding := file.output.encoding
	if e.started[encoding] == nil {
		e.started[encoding] = encoding.NewEncoder()
	}
	file.Writer = e.started[encoding](file.upload)
	if parallel, ok := file.Writer.(format.ParallelWriter); ok {
		parallel.RunUnder(ctx)
	}
	return file, nil
}

// stage gives a file that is no bucket a name that sorts after those written before, and that Hive does not take for a bucket's.
func (e *encoder) stage(ctx context.Context, to *output) (*stagedFile, error) {
	c := e.changes
	resource.Lock(ctx, &c.mutex)
	defer c.mutex.Unlock()
	name := to.fileName
	if name == "" {
		name = fmt.Sprintf("part-%s-%05dx%s", c.transaction.ID, to.staged.Added(), to.encoding.Extension)
	}
	path, err := c.transaction.NewFile(ctx, to.staged, name)
	if err != nil {
		return nil, err
	}
	upload, err := c.files.Create(ctx, path)
	if err != nil {
		return nil, err
	}
	c.uploads[path] = upload
	return &stagedFile{ctx: ctx, changes: c, output: to, path: path, upload: upload}, nil
}

// stagedFile implements access.FileWriter.
type stagedFile struct {
	format.Writer
	ctx     context.Context
	changes *changes
	output  *output
	path    string
	upload  vfs.Upload
}

func (f *stagedFile) ChangedValues() bool {
	rounding, ok := f.Writer.(format.RoundingWriter)
	return ok && rounding.ChangedValues()
}

// Close takes the file's fingerprint, which moving it into place does not change.
func (f *stagedFile) Close() (meta.File, error) {
	if err := f.Writer.Close(); err != nil {
		return meta.File{}, err
	}
	if err := f.upload.Close(); err != nil {
		return meta.File{}, err
	}
	resource.Lock(f.ctx, &f.changes.mutex)
	delete(f.changes.uploads, f.path)
	f.changes.mutex.Unlock()

	info, err := f.changes.files.Stat(f.ctx, f.path)
	file := meta.FileOf(info)
	file.Path = vfs.Join(f.output.Path(), vfs.Base(f.path))
	file.Partition = f.output.partition
	return file, err
}

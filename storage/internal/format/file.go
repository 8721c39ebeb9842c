package format

import (
	"context"
	"errors"
	"io/fs"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
)

// File is a data file as one goroutine reads it. It is opened by the first read, so a footer that is remembered costs nothing.
type File struct {
	meta.File
	ctx    context.Context
	files  vfs.FS
	handle vfs.File
}

// NewFile prepares to read a file for as long as ctx lasts.
func NewFile(ctx context.Context, files vfs.FS, listed meta.File) *File {
	return &File{File: listed, ctx: ctx, files: files}
}

// ReadAt implements io.ReaderAt. Its errors, other than io.EOF, name the file.
func (f *File) ReadAt(buffer []byte, offset int64) (int, error) {
	if f.handle == nil {
		handle, err := f.files.Open(f.ctx, f.Info())
		if errors.Is(err, fs.ErrNotExist) {
			return 0, diag.InFile(f.Path, "%w", fs.ErrNotExist).Hint("it was removed after the table was listed; run the statement again")
		}
		if err != nil {
			return 0, err
		}
		f.handle = handle
	}
	return f.handle.ReadAt(buffer, offset)
}

// IsRemote reports whether each read takes a round trip, so that reads should be few and large.
func (f *File) IsRemote() bool {
	traits, err := f.files.Traits(f.Path)
	return err == nil && traits.Remote
}

// Verify takes the outcome of reading the file. If the file was written meanwhile, it returns that as the error instead.
func (f *File) Verify(outcome error) error {
	if f.handle == nil {
		return outcome
	}
	if err := f.handle.Verify(); err != nil {
		return err
	}
	return outcome
}

// Context lasts as long as the file may be read.
func (f *File) Context() context.Context { return f.ctx }

// Another returns a second reader of the file, which outlasts the scan. It must be closed too.
func (f *File) Another() *File {
	return NewFile(context.WithoutCancel(f.ctx), f.files, f.File)
}

// Sibling prepares to read another file of the same statement. It must be closed too.
func (f *File) Sibling(listed meta.File) *File { return NewFile(f.ctx, f.files, listed) }

// Close releases the file, if it has been opened.
func (f *File) Close() {
	if f.handle != nil {
		f.handle.Close()
		f.handle = nil
	}
}

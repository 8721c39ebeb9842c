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
	handle vfs.File         // of a local file
	counts *meta.ScanCounts // nil unless its requests count

	// A remote file is read in blocks.
	isRemote bool
	cache    *BlockCache // may be nil
	kept     []*block
	prefetch *Prefetch
	isSparse bool
}

// NewFile prepares to read a file for as long as ctx lasts.
func NewFile(ctx context.Context, files vfs.FS, listed meta.File) *File {
	traits, _ := files.Traits(listed.Path) // the first read meets any error again
	return &File{File: listed, ctx: ctx, files: files, isRemote: traits.Remote}
}

// ShareBlocks has a remote file use the statement's cache. It is called before any read.
func (f *File) ShareBlocks(cache *BlockCache) { f.cache = cache }

// CountIn has the requests for a remote file counted. It is called before any read.
func (f *File) CountIn(counts *meta.ScanCounts) { f.counts = counts }

// ReadAt implements io.ReaderAt. Its errors, other than io.EOF, name the file.
func (f *File) ReadAt(buffer []byte, offset int64) (int, error) {
	if f.isRemote {
		return f.readRemote(buffer, offset)
	}
	if f.handle == nil {
		handle, err := f.files.Open(f.ctx, f.Info())
		if err != nil {
			return 0, f.explainAbsence(err)
		}
		f.handle = handle
	}
	return f.handle.ReadAt(buffer, offset)
}

func (f *File) explainAbsence(err error) error {
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return diag.InFile(f.Path, "%w", fs.ErrNotExist).Hint("it was removed after the table was listed; run the statement again")
}

// IsRemote reports whether each read takes a round trip, so that reads should be few and large.
func (f *File) IsRemote() bool { return f.isRemote }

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
	f.kept = nil
	f.prefetch = nil
	if f.handle != nil {
		f.handle.Close()
		f.handle = nil
	}
}

// Package vfs is the only way to the files of tables. A path is absolute on this machine, or a URI such as s3://bucket/key.
//
// Errors start with the path at fault. Only one that is fs.ErrNotExist means that nothing is there.
package vfs

import (
	"context"
	"errors"
	"io"
	"io/fs"
)

// FS is a file system. It is safe for concurrent use.
type FS interface {
	// Traits says what can be done at a path. It fails for a URI that no file system serves.
	Traits(path string) (Traits, error)

	// Stat describes what a path leads to.
	Stat(ctx context.Context, path string) (Info, error)
	// List returns a folder's entries in the order of their names. For a file it returns that file.
	List(ctx context.Context, path string) ([]Info, error)
	// Open starts to read a file that Stat or List has described. It fails with ErrChanged if the file is another by now.
	Open(ctx context.Context, file Info) (File, error)

	// Create starts a new file in a folder that exists.
	Create(ctx context.Context, path string) (Upload, error)
	// MakeFolder makes a folder and those above it, unless they exist.
	MakeFolder(ctx context.Context, path string) error
	// Copy makes a new file with the bytes of another.
	Copy(ctx context.Context, from, to string) error
	// Link gives a file a second name, or fails with errors.ErrUnsupported.
	Link(ctx context.Context, from, to string) error
	// Rename moves a file or folder in one step, if Traits.Renames.
	Rename(ctx context.Context, from, to string) error
	// Remove deletes a file, a link or an empty folder.
	Remove(ctx context.Context, path string) error
	// RemoveAll deletes whatever is at a path, without following links. Nothing there is no error.
	RemoveAll(ctx context.Context, path string) error
	// Sync makes files, and the entries of folders, outlast a power cut. It passes over a path at which there is nothing.
	Sync(ctx context.Context, paths ...string) error
}

// Traits tell file systems apart.
type Traits struct {
	Renames bool // false for an object store
	Links   bool // a path may lead through symbolic links
	Remote  bool // each call takes a round trip
	// ImpliesFolders is set if creating a file makes the folders above it, as in an object store.
	ImpliesFolders bool
	// Refusal, if set, is the error that any change there would meet.
	Refusal error
}

// Kind is what a path leads to.
type Kind uint8

// The kinds.
const (
	RegularFile Kind = iota
	Folder
	Other // a device, a pipe, or a link that leads nowhere
)

// Info describes a file or folder. The size, time and ETag of a file are its fingerprint.
type Info struct {
	Path    string
	Kind    Kind
	Size    int64
	ModTime int64  // nanoseconds since 1970; a listing may leave it out for a folder
	ETag    string // if the file system has them
	// LinkTarget is set if Path is a symbolic link. The other fields then describe what it leads to.
	LinkTarget string
}

// IsSameFile reports whether now describes the file that i did. An Info with only a size, as a table's metadata gives,
// fits any file of that size.
func (i Info) IsSameFile(now Info) bool {
	switch {
	case i.Size != now.Size:
		return false
	case i.ETag != "":
		return i.ETag == now.ETag
	default:
		return i.ModTime == 0 || i.ModTime == now.ModTime
	}
}

// Name is the last part of the path.
func (i Info) Name() string { return Base(i.Path) }

// File is open for reading. ReadAt is safe for concurrent use.
type File interface {
	io.ReaderAt
	// Verify fails with ErrChanged if the file has been written since it was described.
	Verify() error
	Close() error
}

// Upload is a file being written. It is complete once Close has returned nil.
type Upload interface {
	io.WriteCloser
	// Abort frees what an unfinished upload holds. Part of the file may stay at its path.
	Abort()
}

// ErrChanged says that a file is no longer the one that was listed.
var ErrChanged = errors.New("was changed while the statement was running")

// Exists reports whether there is anything at path, even a link that leads nowhere.
func Exists(ctx context.Context, files FS, path string) (bool, error) {
	_, err := files.Stat(ctx, path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, err
}

// ReadFile returns all of a small file. If that is replaced just then, it reads the new one.
func ReadFile(ctx context.Context, files FS, path string) (data []byte, err error) {
	const attempts = 5
	for range attempts {
		data, err = readOnce(ctx, files, path)
		if !errors.Is(err, ErrChanged) {
			break
		}
	}
	return data, err
}

func readOnce(ctx context.Context, files FS, path string) ([]byte, error) {
	info, err := files.Stat(ctx, path)
	if err != nil {
		return nil, err
	}
	return ReadListed(ctx, files, info)
}

// ReadListed returns all of a small file that Stat or List has described.
func ReadListed(ctx context.Context, files FS, info Info) ([]byte, error) {
	file, err := files.Open(ctx, info)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data := make([]byte, info.Size)
	_, err = io.ReadFull(io.NewSectionReader(file, 0, info.Size), data)
	return data, err
}

// WriteFile makes a new file of data.
func WriteFile(ctx context.Context, files FS, path string, data []byte) error {
	upload, err := files.Create(ctx, path)
	if err != nil {
		return err
	}
	if _, err := upload.Write(data); err != nil {
		upload.Abort()
		return err
	}
	return upload.Close()
}

// Transfer copies a file by reading and writing it, which works between any two file systems.
func Transfer(ctx context.Context, source FS, from string, target FS, to string) error {
	const pieceSize = 4 << 20
	info, err := source.Stat(ctx, from)
	if err != nil {
		return err
	}
	file, err := source.Open(ctx, info)
	if err != nil {
		return err
	}
	defer file.Close()
	upload, err := target.Create(ctx, to)
	if err != nil {
		return err
	}
	piece := make([]byte, min(pieceSize, info.Size))
	for offset := int64(0); offset < info.Size && err == nil; offset += pieceSize {
		err = copyPiece(ctx, upload, io.NewSectionReader(file, offset, pieceSize), piece[:min(pieceSize, info.Size-offset)])
	}
	if err == nil {
		err = file.Verify()
	}
	if err != nil {
		upload.Abort()
		return err
	}
	return upload.Close()
}

func copyPiece(ctx context.Context, to io.Writer, from io.Reader, piece []byte) error {
	if _, err := io.ReadFull(from, piece); err != nil {
		return err
	}
	if _, err := to.Write(piece); err != nil {
		return err
	}
	return ctx.Err()
}

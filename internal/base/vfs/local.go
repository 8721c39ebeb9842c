package vfs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
)

// The umask narrows these.
const fileMode, folderMode = 0o666, 0o777

// Local is this machine's file system.
type Local struct{}

// WrapPathError rewords an error of the operating system so that it starts with the path.
func WrapPathError(err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // a wrapped one has been reworded already
		return diag.InFile(pathErr.Path, "%w", pathErr.Err)
	}
	return err
}

func (Local) Traits(string) (Traits, error) { return Traits{Renames: true, Links: true}, nil }

func (Local) Stat(_ context.Context, path string) (Info, error) {
	found, err := os.Lstat(path)
	if err != nil {
		return Info{}, WrapPathError(err)
	}
	if found.Mode()&fs.ModeSymlink == 0 {
		return describe(path, found), nil
	}
	info := Info{Path: path, Kind: Other}
	if target, err := os.Stat(path); err == nil {
		info = describe(path, target)
	}
	info.LinkTarget, err = os.Readlink(path)
	return info, WrapPathError(err)
}

func describe(path string, found fs.FileInfo) Info {
	info := Info{Path: path, ModTime: found.ModTime().UnixNano()}
	switch {
	case found.Mode().IsRegular():
		info.Size = found.Size()
	case found.IsDir():
		info.Kind = Folder
	default:
		info.Kind = Other
	}
	return info
}

func (l Local) List(ctx context.Context, path string) ([]Info, error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return l.listNonFolder(ctx, path, err)
	}
	infos := make([]Info, 0, len(entries))
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if entry.IsDir() {
			infos = append(infos, Info{Path: child, Kind: Folder})
			continue
		}
		info, err := l.Stat(ctx, child)
		if errors.Is(err, fs.ErrNotExist) { // deleted since the folder was read
			continue
		}
		if err != nil {
			return nil, err
		}
		infos = append(infos, info)
	}
	return infos, nil
}

// listNonFolder finds out why a path could not be read as a folder.
func (l Local) listNonFolder(ctx context.Context, path string, cause error) ([]Info, error) {
	info, err := l.Stat(ctx, path)
	switch {
	case err != nil:
		return nil, err
	case info.Kind == RegularFile:
		return []Info{info}, nil
	case info.Kind == Other:
		return nil, NotAFile(info)
	default:
		return nil, WrapPathError(cause)
	}
}

// NotAFile is the error for something of the kind Other where data should be.
func NotAFile(info Info) error {
	if info.LinkTarget != "" {
		return diag.InFile(info.Path, "is a link to %s, which is not a file or folder that can be reached", info.LinkTarget)
	}
	return diag.InFile(info.Path, "is neither a regular file nor a folder")
}

// Changed is the error for a file that is no longer the one that was listed.
func Changed(path string) error {
	return diag.InFile(path, "%w", ErrChanged).Hint("run the statement again")
}

type localFile struct {
	*os.File
	listed Info
}

func (Local) Open(_ context.Context, listed Info) (File, error) {
	handle, err := os.Open(listed.Path)
	if err != nil {
		return nil, WrapPathError(err)
	}
	file := localFile{handle, listed}
	if err := file.Verify(); err != nil {
		handle.Close()
		return nil, err
	}
	return file, nil
}

func (f localFile) ReadAt(buffer []byte, offset int64) (int, error) {
	n, err := f.File.ReadAt(buffer, offset)
	return n, WrapPathError(err)
}

func (f localFile) Verify() error {
	now, err := f.Stat()
	if err != nil {
		return WrapPathError(err)
	}
	if !f.listed.IsSameFile(describe(f.listed.Path, now)) {
		return Changed(f.listed.Path)
	}
	return nil
}

// localUpload is open only during a write, so that thousands can be under way at once.
type localUpload struct {
	path    string
	started bool
	// The bytes so far, and how many of them the disk has been told to take.
	size, sent int64
}

// A commit waits until its files are on the disk. Sending them on the way, in pieces of these sizes, shortens that wait.
const writeBackStep, leastWriteBack = 8 << 20, 256 << 10

func (Local) Create(_ context.Context, path string) (Upload, error) {
	return &localUpload{path: path}, nil
}

func (u *localUpload) Write(data []byte) (int, error) {
	flags := os.O_WRONLY | os.O_APPEND
	if !u.started {
		flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	}
	file, err := os.OpenFile(u.path, flags, fileMode)
	if err != nil {
		return 0, WrapPathError(err)
	}
	u.started = true
	n, err := file.Write(data)
	if err != nil {
		file.Close()
		return n, WrapPathError(err)
	}
	u.size += int64(n)
	u.writeBackIfPast(writeBackStep)
	return n, WrapPathError(file.Close())
}

func (u *localUpload) writeBackIfPast(least int64) {
	if u.size-u.sent >= least {
		startWriteBack(u.path, u.sent, u.size-u.sent)
		u.sent = u.size
	}
}

func (u *localUpload) Close() error {
	if u.started {
		u.writeBackIfPast(leastWriteBack)
		return nil
	}
	_, err := u.Write(nil)
	return err
}

func (*localUpload) Abort() {}

func (Local) MakeFolder(_ context.Context, path string) error {
	return WrapPathError(os.MkdirAll(path, folderMode))
}

func (l Local) Copy(ctx context.Context, from, to string) error { return Transfer(ctx, l, from, l, to) }

func (Local) Link(_ context.Context, from, to string) error { return os.Link(from, to) }

func (Local) Rename(_ context.Context, from, to string) error { return os.Rename(from, to) }

func (Local) Remove(_ context.Context, path string) error { return WrapPathError(os.Remove(path)) }

// RemoveAll shares out the work near the top of the tree, since each deletion may wait for the disk.
func (Local) RemoveAll(ctx context.Context, path string) error {
	parts := childrenOf(path)
	if len(parts) == 1 { // as when a table is dropped
		parts = childrenOf(parts[0])
	}
	// The last call meets any error again.
	_ = resource.ForEach(ctx, resource.IO, len(parts), func(_ context.Context, _, i int) error { return os.RemoveAll(parts[i]) })
	return WrapPathError(os.RemoveAll(path))
}

// childrenOf lists a folder, and nothing for a link to one.
func childrenOf(folder string) []string {
	info, err := os.Lstat(folder)
	if err != nil || !info.IsDir() {
		return nil
	}
	entries, _ := os.ReadDir(folder)
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(folder, entry.Name())
	}
	return paths
}

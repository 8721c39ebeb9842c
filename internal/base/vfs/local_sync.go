package vfs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"syscall"

	"github.com/minihive/minihive/internal/base/resource"
)

func (Local) Sync(ctx context.Context, paths ...string) error {
	left, err := syncInBulk(slices.Compact(slices.Sorted(slices.Values(paths))))
	if err != nil {
		return WrapPathError(err)
	}
	return resource.ForEach(ctx, resource.IO, len(left), func(_ context.Context, _, i int) error {
		if err := syncPath(left[i]); !errors.Is(err, fs.ErrNotExist) {
			return WrapPathError(err)
		}
		return nil
	})
}

func syncPath(path string) error {
	flags := os.O_RDONLY
	if runtime.GOOS == "windows" { // where only a file that is open for writing can be synced
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return err
		}
		flags = os.O_WRONLY
	}
	file, err := os.OpenFile(path, flags, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	// Some file systems cannot sync a folder.
	if err := file.Sync(); !errors.Is(err, errors.ErrUnsupported) && !errors.Is(err, syscall.EINVAL) {
		return err
	}
	return nil
}

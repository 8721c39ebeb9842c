package vfs

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// syncInBulk flushes whole file systems if there are very many paths, and returns those that still need a sync each.
// That waits for other programs' writes too, but for one flush of the disk and not for thousands.
func syncInBulk(paths []string) (left []string, err error) {
	const many = 1000
	if len(paths) < many {
		return paths, nil
	}
	synced := map[uint64]bool{}
	for _, path := range paths {
		var info unix.Stat_t
		if unix.Stat(path, &info) != nil {
			left = append(left, path)
			continue
		}
		if _, tried := synced[info.Dev]; !tried {
			synced[info.Dev], err = syncFileSystem(path)
			if err != nil {
				return nil, err
			}
		}
		if !synced[info.Dev] {
			left = append(left, path)
		}
	}
	return left, nil
}

// syncFileSystem trusts only local file systems, since FUSE and others may ignore the request.
func syncFileSystem(path string) (synced bool, err error) {
	var info unix.Statfs_t
	local := []int64{unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.OVERLAYFS_SUPER_MAGIC}
	if unix.Statfs(path, &info) != nil || !slices.Contains(local, int64(info.Type)) { //nolint:unconvert // not an int64 everywhere
		return false, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	return true, os.NewSyscallError("syncfs", unix.Syncfs(int(file.Fd())))
}

// startWriteBack has the disk begin on a range of a file, and does not wait for it. Sync meets any error again.
func startWriteBack(path string, offset, length int64) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	_ = unix.SyncFileRange(int(file.Fd()), offset, length, unix.SYNC_FILE_RANGE_WRITE)
}

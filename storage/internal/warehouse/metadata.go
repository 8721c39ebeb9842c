package warehouse

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/storage/internal/catalog/bolt"
	"github.com/minihive/minihive/storage/internal/layout"
	"github.com/minihive/minihive/storage/internal/record"
)

// The entries of a metadata directory.
const (
	versionFile   = "version"
	catalogFile   = "catalog.db"
	journalFolder = "journal"
	locksFolder   = "locks"
	statsFolder   = "stats"
	// usedMarker says that the catalog has held something, so that an empty catalog file means a lost one.
	usedMarker = "catalog.used"
	// reserveFile holds the room that a DROP or TRUNCATE needs when the disk is full.
	reserveFile = "reserve"
)

const reserveSize = 1 << 20

// metadataDir is the folder in which a warehouse keeps its catalog, locks, journal and statistics.
type metadataDir struct{ root record.Root }

func (m metadataDir) path(name string) string {
	return filepath.Join(string(m.root), layout.MetadataFolder, name)
}

// statsDir goes by a table's folder, not its name, so that all tables over the same files share their statistics.
func (m metadataDir) statsDir(tableFolder string) string {
	return filepath.Join(m.path(statsFolder), fmt.Sprintf("%016x", xxh3.HashString(tableFolder)))
}

// version is the warehouse's format version, or 0 if it has not been made. It refuses one that is not for this release.
func (m metadataDir) version(ctx context.Context, files vfs.FS) (int, error) {
	text, err := vfs.ReadFile(ctx, files, m.path(versionFile))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, diag.Errorf("cannot open the warehouse %s: %w", m.root, err)
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(text)))
	if err != nil || version < record.FirstVersion {
		return 0, diag.InFile(m.path(versionFile), "does not hold a format version").Hint("restore it from a backup")
	}
	if version > record.LatestVersion {
		return 0, diag.Errorf("the warehouse %s has format version %d, and this release knows only up to %d",
			m.root, version, record.LatestVersion).Hint("use a newer minihive")
	}
	return version, nil
}

// create makes the warehouse, unless it exists.
func (m metadataDir) create(ctx context.Context, files vfs.FS) error {
	if version, err := m.version(ctx, files); version > 0 || err != nil {
		return err
	}
	if err := m.populate(ctx, files); err != nil {
		return diag.Errorf("cannot make the warehouse %s: %w", m.root, err).Hint("choose another folder with --warehouse")
	}
	return nil
}

// populate writes the version last, since that makes the warehouse exist.
func (m metadataDir) populate(ctx context.Context, files vfs.FS) error {
	for _, folder := range []string{locksFolder, journalFolder} {
		if err := files.MakeFolder(ctx, m.path(folder)); err != nil {
			return err
		}
	}
	if err := bolt.Touch(m.path(catalogFile)); err != nil {
		return err
	}
	return m.writeVersion(ctx, files, record.FirstVersion)
}

// requireVersion raises the format version, so that older releases refuse what they would misread.
func (m metadataDir) requireVersion(ctx context.Context, files vfs.FS, needed int) error {
	if needed == record.FirstVersion {
		return nil
	}
	if version, err := m.version(ctx, files); version >= needed || err != nil {
		return err
	}
	if err := m.writeVersion(ctx, files, needed); err != nil {
		return err
	}
	return files.Sync(ctx, m.path(""))
}

// writeVersion makes the version file appear whole.
func (m metadataDir) writeVersion(ctx context.Context, files vfs.FS, version int) error {
	draft := m.path(fmt.Sprintf("%s-%x", versionFile, rand.Uint64()))
	err := vfs.WriteFile(ctx, files, draft, fmt.Appendln(nil, version))
	if err == nil {
		err = files.Sync(ctx, draft, m.path(""), string(m.root))
	}
	if err == nil {
		err = files.Rename(ctx, draft, m.path(versionFile))
	}
	if err != nil {
		_ = files.RemoveAll(ctx, draft) // the first error is the one to report
	}
	return err
}

// checkCatalog keeps a lost catalog from passing for an empty one.
func (m metadataDir) checkCatalog(ctx context.Context, files vfs.FS, warn func(string)) error {
	const advice = "restore it from a backup; or delete %s to start afresh, and declare the tables again over their folders"
	path := m.path(catalogFile)
	// The marker is written after the catalog, so it is read before.
	wasUsed, err := vfs.Exists(ctx, files, m.path(usedMarker))
	if err != nil {
		return err
	}
	info, err := files.Stat(ctx, path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return diag.InFile(path, "the catalog is missing").Hint(advice, m.path(""))
	case err != nil || info.Size > 0:
		return err
	case wasUsed:
		return diag.InFile(path, "the catalog has been emptied").Hint(advice, m.path(""))
	}
	if m.mayHaveLostTables(ctx, files) {
		warn(fmt.Sprintf("the catalog %s is empty, although its warehouse has tables' folders; if it has been lost, restore it", path))
	}
	return nil
}

// mayHaveLostTables serves a warehouse that the first release wrote, which has no marker.
func (m metadataDir) mayHaveLostTables(ctx context.Context, files vfs.FS) bool {
	if writtenSince, _ := vfs.Exists(ctx, files, m.path(reserveFile)); writtenSince {
		return false
	}
	locks, _ := files.List(ctx, m.path(locksFolder))
	entries, _ := files.List(ctx, string(m.root))
	isTableFolder := func(entry vfs.Info) bool { return entry.Kind == vfs.Folder && !layout.Hidden(entry) }
	return len(locks) > 0 && slices.ContainsFunc(entries, isTableFolder)
}

// afterCommit writes the files that guard against later trouble. The commit stands without them.
func (m metadataDir) afterCommit(ctx context.Context, files vfs.FS, changedCatalog bool) {
	writeIfMissing := func(name string, size int) {
		info, err := files.Stat(ctx, m.path(name))
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size < int64(size) {
			_ = vfs.WriteFile(ctx, files, m.path(name), make([]byte, size))
		}
	}
	if changedCatalog {
		writeIfMissing(usedMarker, 0)
	}
	writeIfMissing(reserveFile, reserveSize)
}

// releaseReserve reports whether it freed any room.
func (m metadataDir) releaseReserve(ctx context.Context, files vfs.FS) bool {
	return files.Remove(ctx, m.path(reserveFile)) == nil
}

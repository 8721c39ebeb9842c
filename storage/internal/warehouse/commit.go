package warehouse

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/commit"
	"github.com/minihive/minihive/storage/internal/lake"
)

// staged is what a statement will commit.
type staged struct {
	entry   *commit.Entry // made with the first staged file
	tables  []*meta.Table // all that it changes
	writes  []*write
	folders map[string]*folder // those that get new files or lose their old ones, by path
	// dropped are deleted whole, and moves are folders that take another name.
	dropped []deletion
	moves   []commit.Move
	made    []string // folders that must exist afterwards
	emptied []string // folders to delete afterwards if nothing is left in them
	changes []meta.Change
}

// folder is the folder of a table or a partition, and the files that are staged for it.
type folder struct {
	deletion
	overwrite bool
	near      string // the folder in which to stage
	dir       string // where the new files are, once there are any
	files     []string
}

// folderAt returns the record for the folder of a partition, or of the table if that is nil. The caller holds the mutex.
func (t *txn) folderAt(table *meta.Table, partition *meta.Partition) (*folder, error) {
	place, err := t.deletionOf(table, partition)
	if err != nil {
		return nil, err
	}
	s := &t.staged
	if known := s.folders[place.path]; known != nil {
		if lockName(known.table) != lockName(table) {
			return nil, diag.InFile(place.path, "is the folder of two targets of this statement")
		}
		return known, nil
	}
	if info, err := os.Stat(place.path); err == nil && !info.IsDir() {
		return nil, diag.InFile(place.path, "is a file, and rows can only be written to a folder")
	} else if errors.Is(err, syscall.ENAMETOOLONG) {
		return nil, diag.InFile(place.path, "is too long for the name of a folder").Hint("use shorter partition values")
	}
	if s.folders == nil {
		s.folders = map[string]*folder{}
	}
	f := &folder{deletion: place, near: place.path}
	if lake.Within(place.path, place.root) {
		f.near = place.root
	}
	s.folders[place.path] = f
	return f, nil
}

// reserve returns a hidden path on the file system of a folder. The caller holds the mutex.
func (t *txn) reserve(near string) (path string, err error) {
	if err := t.beginEntry(); err != nil {
		return "", err
	}
	return t.staged.entry.Reserve(near)
}

// beginEntry uses the warehouse's journal, unless only temporary tables are locked for writing.
func (t *txn) beginEntry() (err error) {
	if t.staged.entry != nil {
		return nil
	}
	h := t.warehouse.scratch.home
	for path := range t.turns.held {
		if !lake.Within(path, string(t.warehouse.scratch.root)) {
			h = t.warehouse.home
		}
	}
	t.staged.entry, err = h.journal.Begin()
	return err
}

// stageFile returns the path under which to write a new file of f. The caller holds the mutex.
func (t *txn) stageFile(f *folder, name func(statement string) string) (string, error) {
	if f.dir == "" {
		dir, err := t.reserve(f.near)
		if err != nil {
			return "", err
		}
		if err := os.Mkdir(dir, 0o777); err != nil {
			return "", lake.Fault(err)
		}
		f.dir = dir
	}
	f.files = append(f.files, name(t.staged.entry.ID))
	return filepath.Join(f.dir, f.files[len(f.files)-1]), nil
}

// touch notes that the statement changes table, and takes its turn if Lock has not. The caller holds the mutex.
func (t *txn) touch(ctx context.Context, table *meta.Table) error {
	t.staged.tables = append(t.staged.tables, table)
	if t.warehouse.inMemory || t.turns.held[t.lockOn(table, turnLock, true).path] != nil {
		return nil
	}
	if err := t.takeTurns(ctx, []*meta.Table{table}); err != nil {
		return err
	}
	return t.settle(ctx, []*meta.Table{table})
}

func (t *txn) Commit(ctx context.Context) error {
	defer t.discard()
	for _, w := range t.staged.writes {
		if err := w.finish(ctx); err != nil {
			return err
		}
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.staged.tables) == 0 || t.warehouse.inMemory {
		return t.catalog.Apply(ctx, t.staged.changes...)
	}
	if err := t.guard(ctx, t.staged.deletions()); err != nil {
		return err
	}
	intent, written, err := t.plan()
	if err != nil {
		return err
	}
	if err := t.publish(ctx, intent, written); err != nil {
		return err
	}
	t.updateStatistics(ctx)
	return nil
}

// publish carries out intent while no one reads its tables. Once it has begun, it cannot be cancelled.
func (t *txn) publish(ctx context.Context, intent *commit.Intent, written []string) error {
	var wanted []wantedLock
	for _, table := range t.staged.tables {
		wanted = append(wanted, t.lockOn(table, dataLock, true))
	}
	var exclusive lockSet
	defer exclusive.release()
	t.readLocks.release()
	if err := cmp.Or(t.acquire(ctx, &exclusive, wanted), ctx.Err()); err != nil {
		return err
	}
	defer t.listings.clear()
	if err := t.invalidateStatistics(ctx); err != nil {
		return err
	}
	apply := func() error { return t.catalog.Apply(context.WithoutCancel(ctx), t.staged.changes...) }
	if len(intent.Moves) > 0 || intent.Metastore != "" {
		if err := t.beginEntry(); err != nil {
			return err
		}
		return t.staged.entry.Commit(intent, written, apply)
	}
	// The catalog's own transaction is enough, since an empty folder that outlives a failure does no harm.
	for _, path := range intent.Folders {
		if lake.Exists(path) {
			continue
		}
		if err := os.MkdirAll(path, 0o777); err != nil {
			return diag.Errorf("cannot make the folder %s: %w", path, lake.Fault(err)).
				Hint("if it is a path on a cluster, map it to a local one with %s", conf.LocationMap.Key)
		}
	}
	return apply()
}

// plan lists the moves that put the staged files in place and the old ones aside, and what must be synced before them.
func (t *txn) plan() (intent *commit.Intent, written []string, err error) {
	s := &t.staged
	intent = &commit.Intent{Tables: lockNames(s.tables), Moves: s.moves, Folders: s.made, Metastore: conf.MetastoreURIs.Get(t.settings)}
	intent.Changes, _ = splitChanges(s.changes)
	for _, drop := range outermost(s.dropped) {
		aside, err := t.reserve(drop.neighbour())
		if err != nil {
			return nil, nil, err
		}
		intent.Moves = append(intent.Moves, commit.Move{From: drop.path, To: aside})
	}
	for _, path := range slices.Sorted(maps.Keys(s.folders)) {
		f := s.folders[path]
		moves, err := t.movesInto(f)
		if err != nil {
			return nil, nil, err
		}
		if intent.Moves = append(intent.Moves, moves...); f.dir == "" {
			intent.Folders = append(intent.Folders, path)
			continue
		}
		written = append(written, f.dir)
		for _, name := range f.files {
			written = append(written, filepath.Join(f.dir, name))
		}
	}
	return intent, written, nil
}

// movesInto moves files one by one into a folder that exists, which so keeps its owner, its mode and any links to it.
func (t *txn) movesInto(f *folder) (moves []commit.Move, err error) {
	entries, err := os.ReadDir(f.path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && f.dir == "":
		return nil, nil
	case errors.Is(err, fs.ErrNotExist):
		return []commit.Move{{From: f.dir, To: f.path}}, nil
	case err != nil:
		return nil, lake.Fault(err)
	}
	for _, entry := range entries {
		if f.overwrite && !lake.Hidden(entry.Name()) {
			aside, err := t.reserve(f.near)
			if err != nil {
				return nil, err
			}
			moves = append(moves, commit.Move{From: filepath.Join(f.path, entry.Name()), To: aside})
		}
	}
	for _, name := range f.files {
		moves = append(moves, commit.Move{From: filepath.Join(f.dir, name), To: filepath.Join(f.path, name)})
	}
	return moves, nil
}

// discard deletes what is staged, which after a commit is the old data.
func (t *txn) discard() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, w := range t.staged.writes {
		w.release()
	}
	if t.staged.entry != nil {
		t.staged.entry.Close()
	}
	slices.Sort(t.staged.emptied)
	for _, path := range slices.Backward(slices.Compact(t.staged.emptied)) {
		_ = syscall.Rmdir(path) // which refuses a folder that is not empty
	}
	t.staged = staged{}
}

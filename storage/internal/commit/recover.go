package commit

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lock"
	"github.com/minihive/minihive/storage/internal/record"
)

// birthTime is how long a process may take between making an entry and locking it.
const birthTime = time.Minute

// Recovery is what Recover needs of the statement that calls it.
type Recovery struct {
	// Tables are the full names of those that the statement is about to use, and holds the locks of.
	Tables []string
	Waiter lock.Waiter
	// CompleteChanges makes those of an intent's catalog changes that have not been made.
	CompleteChanges func(ctx context.Context, intent *record.Intent) error
}

// Recover finishes or discards the entries of dead statements, as far as it can.
// It fails only if an intent that it cannot finish concerns one of the tables.
func (j *Journal) Recover(ctx context.Context, r Recovery) error {
	folders, err := j.Files.List(ctx, j.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, folder := range folders {
		e := j.entry(folder.Name(), os.O_RDWR)
		if err := e.recover(ctx, r); err != nil && e.concerns(ctx, r.Tables) {
			return err
		}
	}
	return nil
}

// concerns reports whether the entry may have an intent on one of tables.
func (e *entry) concerns(ctx context.Context, tables []string) bool {
	if len(tables) == 0 {
		return false
	}
	intent, err := e.readIntent(ctx)
	if errors.Is(err, vfs.ErrChanged) { // a live statement is writing it, and so holds the locks of its tables
		return false
	}
	if intent == nil {
		return err != nil
	}
	return slices.ContainsFunc(tables, func(name string) bool { return slices.Contains(intent.Tables, name) })
}

func (e *entry) recover(ctx context.Context, r Recovery) error {
	if ready, err := e.isReady(ctx); !ready {
		return err
	}
	locked, err := e.lock.TryLock()
	if err == nil && !locked {
		if !e.concerns(ctx, r.Tables) {
			return nil
		}
		// Since we hold a table's lock, the entry's statement is over, and another process is completing it.
		err = r.Waiter.Wait(ctx, strings.Join(r.Tables, ", "), e.lock.TryLockContext)
	}
	if err == nil {
		defer e.close(ctx)
		err = e.finish(context.WithoutCancel(ctx), r)
	}
	if err != nil {
		return diag.Errorf("a write was interrupted and cannot be completed: %w", err).
			Hint("repair that and run any statement as a user who may write, or delete %s to leave the write half done", e.folder())
	}
	return nil
}

// isReady reports whether the entry has its lock and staging files. It removes one that has been without them for long.
func (e *entry) isReady(ctx context.Context) (bool, error) {
	files, err := e.Files.List(ctx, e.folder())
	if err != nil {
		return false, err
	}
	has := func(name string) bool {
		return slices.ContainsFunc(files, func(file vfs.Info) bool { return file.Name() == name })
	}
	if has(lockFile) && has(stagingFile) {
		return true, nil
	}
	folder, err := e.Files.Stat(ctx, e.folder())
	if err == nil && time.Since(time.Unix(0, folder.ModTime)) > birthTime && !has(intentFile) {
		_ = e.Files.RemoveAll(ctx, e.folder()) // a reader may have no right to
	}
	return false, nil
}

func (e *entry) finish(ctx context.Context, r Recovery) error {
	intent, err := e.readIntent(ctx)
	if err != nil {
		return err
	}
	if intent == nil {
		return e.Files.RemoveAll(ctx, e.path(intentFile))
	}
	if err := e.syncIntent(ctx); err != nil {
		return err
	}
	p := &publisher{files: e.Files, durable: true}
	intent.Moves, p.moves, err = e.pendingMoves(ctx, intent.Moves)
	if err != nil {
		return err
	}
	intent.Copies, err = e.pendingCopies(ctx, intent.Copies)
	if err != nil {
		return err
	}
	if err := p.placeFiles(ctx, intent); err != nil {
		return err
	}
	err = r.CompleteChanges(ctx, intent)
	if errors.Is(err, meta.ErrRefused) && p.undo(ctx) == nil {
		return e.removeIntent(ctx)
	}
	if err != nil {
		return err
	}
	if err := p.deleteOld(ctx, intent.Deletes); err != nil {
		return err
	}
	return e.removeIntent(ctx)
}

// pendingMoves finds where the moves stopped: at the first that has not happened.
func (e *entry) pendingMoves(ctx context.Context, moves []record.Move) (pending, done []record.Move, err error) {
	for _, move := range moves {
		if pending == nil {
			arrived, err := vfs.Exists(ctx, e.Files, move.To)
			if err != nil {
				return nil, nil, err
			}
			if arrived {
				done = append(done, move)
				continue
			}
		}
		_, err := e.Files.Stat(ctx, move.From)
		switch {
		case err == nil:
			pending = append(pending, move)
		case errors.Is(err, fs.ErrNotExist) && e.isAside(ctx, move.To):
			// Someone has since deleted what was to be deleted.
		default: // such as a disk that is not mounted
			return nil, nil, err
		}
	}
	return pending, done, nil
}

// isAside reports whether path lies in a staging folder that is still there.
func (e *entry) isAside(ctx context.Context, path string) bool {
	folder := vfs.Dir(path)
	exists, _ := vfs.Exists(ctx, e.Files, folder)
	return exists && strings.HasPrefix(vfs.Base(folder), stagingPrefix)
}

// pendingCopies leaves out the copies whose originals have been deleted, which happens only after all are made.
func (e *entry) pendingCopies(ctx context.Context, copies []record.Move) ([]record.Move, error) {
	var pending []record.Move
	for _, copied := range copies {
		hasOriginal, err := vfs.Exists(ctx, e.Files, copied.From)
		if err != nil {
			return nil, err
		}
		if hasOriginal {
			pending = append(pending, copied)
		} else if _, err := e.Files.Stat(ctx, copied.To); err != nil {
			return nil, err
		}
	}
	return pending, nil
}

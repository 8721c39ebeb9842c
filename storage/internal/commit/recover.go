package commit

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

// birthTime is how long a process may take between making an entry and locking it.
const birthTime = time.Minute

// Recover finishes or discards the entries of dead statements, as far as it can. apply completes the catalog changes.
// It then returns an error if an intent that is still there concerns one of tables: ErrBusy if someone is at work on it.
func (j *Journal) Recover(tables []string, apply func(metastore string, changes []meta.Change) error) error {
	names, err := os.ReadDir(j.Dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, name := range names {
		e := j.entry(name.Name(), os.O_RDWR)
		if !lake.Exists(e.path(stagingFile)) || !lake.Exists(e.path(lockFile)) {
			if info, err := name.Info(); err == nil && time.Since(info.ModTime()) > birthTime && !lake.Exists(e.path(intentFile)) {
				_ = os.RemoveAll(e.path("")) // a reader may have no right to
			}
			continue
		}
		if fault := e.recover(apply); fault != nil && e.concerns(tables) {
			return fault
		}
	}
	return lake.Fault(err)
}

// ErrBusy says that another process is carrying out an intent.
var ErrBusy = errors.New("another process is completing an interrupted write")

func (e *Entry) concerns(tables []string) bool {
	if len(tables) == 0 {
		return false
	}
	intent, err := e.read()
	listed := func(name string) bool { return slices.Contains(intent.Tables, name) }
	return err != nil || intent != nil && slices.ContainsFunc(tables, listed)
}

func (e *Entry) recover(apply func(string, []meta.Change) error) error {
	locked, err := e.lock.TryLock()
	if err == nil && !locked {
		return ErrBusy
	}
	if err == nil {
		defer e.Close()
		err = e.finish(apply)
	}
	if err != nil {
		return diag.Errorf("a write was interrupted and cannot be completed: %w", err).
			Hint("mend that and run any statement as a user who may write, or delete %s to leave the write half done", e.path(""))
	}
	return nil
}

func (e *Entry) finish(apply func(string, []meta.Change) error) error {
	intent, err := e.read()
	if err != nil {
		return err
	}
	if intent == nil {
		return os.RemoveAll(e.path(intentFile))
	}
	if err := e.journal.Sync(e.path(intentFile), e.path("")); err != nil {
		return err
	}
	var done progress
	if intent.Moves, done.moves, err = pendingMoves(intent.Moves); err != nil {
		return err
	}
	if err := e.journal.carryOut(intent, &done); err != nil {
		return err
	}
	if err := e.journal.step("change catalog", func() error { return apply(intent.Metastore, intent.Changes) }); err != nil {
		return err
	}
	return e.forget()
}

// pendingMoves finds where the moves stopped: at the first that has not happened.
func pendingMoves(moves []Move) (pending, done []Move, err error) {
	for _, move := range moves {
		_, err := os.Lstat(move.From)
		switch folder := filepath.Dir(move.To); {
		case pending == nil && lake.Exists(move.To):
			done = append(done, move)
		case err == nil:
			pending = append(pending, move)
		case strings.HasPrefix(filepath.Base(folder), stagingPrefix) && lake.Exists(folder):
			// Someone has since deleted what was to be deleted.
		default: // such as a disk that is not mounted
			return nil, nil, lake.Fault(err)
		}
	}
	return pending, done, nil
}

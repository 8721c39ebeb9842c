package commit

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

// Intent is all that a statement changes. It is a stored format.
type Intent struct {
	Tables []string // the full names of those that no one may use until it is carried out
	Moves  []Move
	// Folders are made after the moves, if they are missing.
	Folders []string
	// Changes are made last, to the Hive Metastore at Metastore, or to the warehouse's own catalog if that is empty.
	Changes   []meta.Change
	Metastore string
}

// Move renames a file or folder. To must not exist when its turn comes, and no later move may take it away. So the
// moves stopped at the first whose To is missing, which lets anyone take up the work where it stopped.
type Move struct{ From, To string }

// Commit carries out intent, with apply making its catalog changes. written lists the staged files and folders.
// After an error all is as before, unless the error says otherwise.
func (e *Entry) Commit(intent *Intent, written []string, apply func() error) error {
	for _, staging := range e.stagings {
		written = append(written, staging, filepath.Dir(staging))
	}
	if err := e.journal.Sync(append(written, e.path(stagingFile), e.journal.Dir)...); err != nil {
		return err
	}
	var moved progress
	err := e.record(intent)
	if err == nil {
		err = e.journal.carryOut(intent, &moved)
	}
	if err == nil {
		err = e.journal.step("change catalog", apply)
	}
	if err == nil {
		_ = e.forget() // if the intent stays, carrying it out again changes nothing
		return nil
	}
	if errors.Is(err, meta.ErrUncertain) || e.journal.undo(moved) != nil || e.forget() != nil {
		return diag.Errorf("%w", err).Hint("the statement could not be taken back, so the next one to use the warehouse may complete it")
	}
	return err
}

// progress is what carrying out an intent has done so far.
type progress struct {
	moves   []Move
	folders []string // each after its parent
}

func (e *Entry) record(intent *Intent) error {
	stored := intent.relocated(func(path string) string { return strconv.Quote(e.journal.Root.Relative(path)) })
	data, err := json.Marshal(stored)
	if err == nil {
		err = e.journal.step("write intent", func() error { return Append(e.path(intentFile), data) })
	}
	if err != nil {
		return err
	}
	return e.journal.Sync(e.path(intentFile), e.path(""))
}

// read returns the entry's intent, or nil if it has none that is whole.
func (e *Entry) read() (*Intent, error) {
	data, err := os.ReadFile(e.path(intentFile))
	if errors.Is(err, fs.ErrNotExist) || err == nil && !json.Valid(data) {
		return nil, nil
	}
	var stored Intent
	if err == nil {
		err = json.Unmarshal(data, &stored)
	}
	intent := stored.relocated(func(quoted string) string {
		path, fault := strconv.Unquote(quoted)
		err = cmp.Or(err, fault)
		return e.journal.Root.Absolute(path)
	})
	for _, change := range intent.Changes {
		for _, partition := range change.Partitions {
			values, fault := meta.ParsePartition(change.Table.PartitionKeys, partition.Name)
			partition.Values, err = values, cmp.Or(err, fault)
		}
	}
	return intent, err
}

// relocated is a copy with other paths. They are stored quoted, since JSON would spoil those that are not UTF-8.
func (i *Intent) relocated(change func(string) string) *Intent {
	moved := &Intent{Tables: i.Tables, Metastore: i.Metastore}
	for _, move := range i.Moves {
		moved.Moves = append(moved.Moves, Move{change(move.From), change(move.To)})
	}
	for _, folder := range i.Folders {
		moved.Folders = append(moved.Folders, change(folder))
	}
	for _, c := range i.Changes {
		moved.Changes = append(moved.Changes, c.Relocated(change))
	}
	return moved
}

func (e *Entry) forget() error {
	if err := e.journal.step("remove intent", func() error { return os.RemoveAll(e.path(intentFile)) }); err != nil {
		return err
	}
	return e.journal.Sync(e.path(""))
}

// carryOut makes the moves and folders of intent, and syncs them.
func (j *Journal) carryOut(intent *Intent, done *progress) error {
	for _, move := range intent.Moves {
		if err := j.makeFolder(filepath.Dir(move.To), done); err != nil {
			return err
		}
		if err := j.rename(move.From, move.To); err != nil {
			return err
		}
		done.moves = append(done.moves, move)
	}
	for _, folder := range intent.Folders {
		if err := j.makeFolder(folder, done); err != nil {
			return err
		}
	}
	return j.Sync(done.parents()...)
}

func (j *Journal) makeFolder(path string, done *progress) error {
	if lake.Exists(path) || filepath.Dir(path) == path {
		return nil
	}
	if err := j.makeFolder(filepath.Dir(path), done); err != nil {
		return err
	}
	done.folders = append(done.folders, path)
	return j.step("make folder", func() error { return os.MkdirAll(path, 0o777) })
}

func (j *Journal) rename(from, to string) error {
	return j.step("move", func() error {
		if lake.Exists(to) {
			return diag.InFile(to, "is in the way")
		}
		return os.Rename(from, to)
	})
}

// parents lists the folders whose contents have changed.
func (p *progress) parents() []string {
	var folders []string
	for _, move := range p.moves {
		folders = append(folders, filepath.Dir(move.From), filepath.Dir(move.To))
	}
	for _, folder := range p.folders {
		folders = append(folders, filepath.Dir(folder))
	}
	slices.Sort(folders)
	return slices.DeleteFunc(slices.Compact(folders), func(folder string) bool { return !lake.Exists(folder) })
}

// undo takes the moves back, last first, so that at any moment those that have happened are the first of the intent's.
func (j *Journal) undo(done progress) error {
	for _, move := range slices.Backward(done.moves) {
		if err := j.rename(move.To, move.From); err != nil {
			return err
		}
	}
	made := done.folders
	done.folders = nil
	if err := j.Sync(done.parents()...); err != nil {
		return err
	}
	for _, folder := range slices.Backward(made) {
		_ = os.Remove(folder) // an empty folder does no harm
	}
	return nil
}

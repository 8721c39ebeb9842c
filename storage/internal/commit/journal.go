// Package commit makes the file and catalog changes of a statement take effect together, even if the process dies.
//
// Each writing statement has an entry, a folder in the warehouse's journal, with these files:
//
//	lock     locked for as long as the statement lives
//	staging  the hidden folders that it has made, each listed before it is made
//	intent   a record.Intent; once this is whole on disk, the statement has happened
//
// Whoever finds an entry that is not locked carries out its intent, if it has one, and deletes its staging folders.
package commit

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"github.com/gofrs/flock"

	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/storage/internal/record"
)

const (
	lockFile      = "lock"
	stagingFile   = "staging"
	intentFile    = "intent"
	stagingPrefix = ".minihive-staging-"
)

// Journal is the folder of entries of one warehouse. It is on this machine, wherever the tables are.
type Journal struct {
	Files vfs.FS
	Dir   string
	Root  record.Root
}

// entry is the record of one statement.
type entry struct {
	*Journal
	id      string
	lock    *flock.Flock
	staging vfs.Upload // the list of staging folders; nil in the entry of another statement
}

func (j *Journal) entry(id string, lockFlags int) *entry {
	e := &entry{Journal: j, id: id}
	e.lock = flock.New(e.path(lockFile), flock.SetFlag(lockFlags), flock.SetPermissions(0o666))
	return e
}

func (e *entry) folder() string          { return vfs.Join(e.Dir, e.id) }
func (e *entry) path(name string) string { return vfs.Join(e.folder(), name) }

// begin makes an entry.
func (j *Journal) begin(ctx context.Context, id string) (*entry, error) {
	e := j.entry(id, os.O_CREATE|os.O_RDWR)
	if err := e.create(context.WithoutCancel(ctx)); err != nil {
		e.close(ctx)
		return nil, err
	}
	return e, nil
}

func (e *entry) create(ctx context.Context) (err error) {
	if err := e.Files.MakeFolder(ctx, e.folder()); err != nil {
		return err
	}
	if err := e.lock.Lock(); err != nil {
		return vfs.WrapPathError(err)
	}
	e.staging, err = e.Files.Create(ctx, e.path(stagingFile))
	if err != nil {
		return err
	}
	_, err = e.staging.Write(nil) // others leave the entry alone until this file exists
	return err
}

// listStaging records a staging folder that is about to be made.
func (e *entry) listStaging(folder string) error {
	_, err := e.staging.Write([]byte(strconv.Quote(e.Root.Relative(folder)) + "\n"))
	return err
}

// writeIntent is the commit point. It first syncs the staged files and folders that the intent needs.
func (e *entry) writeIntent(ctx context.Context, intent *record.Intent, staged []string) error {
	data, err := intent.Encode(e.Root)
	if err != nil {
		return err
	}
	if err := e.Files.Sync(ctx, append(staged, e.path(stagingFile), e.Dir)...); err != nil {
		return err
	}
	if err := vfs.WriteFile(ctx, e.Files, e.path(intentFile), data); err != nil {
		return err
	}
	return e.syncIntent(ctx)
}

func (e *entry) syncIntent(ctx context.Context) error {
	return e.Files.Sync(ctx, e.path(intentFile), e.folder())
}

// readIntent returns nil if the entry has no intent that is whole.
func (e *entry) readIntent(ctx context.Context) (*record.Intent, error) {
	data, err := vfs.ReadFile(ctx, e.Files, e.path(intentFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	intent, err := record.DecodeIntent(data, e.Root)
	if errors.Is(err, record.ErrCutShort) {
		return nil, nil
	}
	return intent, err
}

func (e *entry) removeIntent(ctx context.Context) error {
	if err := e.Files.RemoveAll(ctx, e.path(intentFile)); err != nil {
		return err
	}
	return e.Files.Sync(ctx, e.folder())
}

// close deletes the entry and its staging folders, unless it has an intent that someone must still carry out.
// What it fails to delete is left to the next Recover.
func (e *entry) close(ctx context.Context) {
	ctx = context.WithoutCancel(ctx)
	hasIntent, err := vfs.Exists(ctx, e.Files, e.path(intentFile))
	swept := err == nil && !hasIntent && e.removeStaging(ctx) == nil
	_ = e.lock.Close() // the lock goes with the file in any case
	if swept {
		_ = e.Files.RemoveAll(ctx, e.folder())
	}
}

func (e *entry) removeStaging(ctx context.Context) error {
	list, err := vfs.ReadFile(ctx, e.Files, e.path(stagingFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for line := range strings.Lines(string(list)) {
		folder, cutShort := strconv.Unquote(strings.TrimSpace(line))
		if cutShort == nil && vfs.Base(folder) == stagingPrefix+e.id {
			err = errors.Join(err, e.Files.RemoveAll(ctx, e.Root.Absolute(folder)))
		}
	}
	return err
}

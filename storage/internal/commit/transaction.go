package commit

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/record"
)

// Transaction collects what one statement does to files. It is not safe for concurrent use.
type Transaction struct {
	// ID is unique, and sorts after those of earlier statements.
	ID      string
	files   vfs.FS
	journal *Journal // nil if nothing outlives the process
	entry   *entry   // made when it is first needed

	stagings map[string]string // by the folder that each serves
	reserved int

	folders map[string]*Folder
	deleted []deletion
	moved   []record.Move
	made    []string
	emptied []string
}

// Folder gets new files, or loses its old ones, or both.
type Folder struct {
	Path      string
	Overwrite bool
	near      string // the folder in which to stage
	staging   string // where the new files are, once there are any
	names     []string
}

// Added is how many files are staged for the folder.
func (f *Folder) Added() int { return len(f.names) }

// deletion is a file or folder, and a folder outside it that is on its file system.
type deletion struct{ path, near string }

// Begin starts a transaction, and touches no file. Without a journal it is still taken back if it fails, but not if the process dies.
func Begin(files vfs.FS, journal *Journal) *Transaction {
	return &Transaction{ID: newID(), files: files, journal: journal, stagings: map[string]string{}, folders: map[string]*Folder{}}
}

func newID() string { return fmt.Sprintf("%016x%04x", time.Now().UnixNano(), rand.N(1<<16)) }

// Folder returns the folder at path, which will exist afterwards. Its files are staged in near, on the same file system.
func (t *Transaction) Folder(path, near string) *Folder {
	if t.folders[path] == nil {
		t.folders[path] = &Folder{Path: path, near: near}
	}
	return t.folders[path]
}

// NewFile returns the hidden path under which to write a file of a folder.
func (t *Transaction) NewFile(ctx context.Context, folder *Folder, name string) (string, error) {
	if folder.staging == "" {
		staging, err := t.reserve(ctx, folder.near)
		if err != nil {
			return "", err
		}
		if err := t.prepareFolder(ctx, staging); err != nil {
			return "", err
		}
		folder.staging = staging
	}
	folder.names = append(folder.names, name)
	return vfs.Join(folder.staging, name), nil
}

// prepareFolder lets files be created in a folder.
func (t *Transaction) prepareFolder(ctx context.Context, path string) error {
	traits, err := t.files.Traits(path)
	if err != nil || traits.ImpliesFolders {
		return err
	}
	return t.files.MakeFolder(ctx, path)
}

// Delete has a file or folder deleted, if it exists. near is a folder outside it but on its file system.
func (t *Transaction) Delete(path, near string) { t.deleted = append(t.deleted, deletion{path, near}) }

// Move has a folder take a path at which there is nothing.
func (t *Transaction) Move(from, to string) {
	t.moved = append(t.moved, record.Move{From: from, To: to})
}

// MakeFolder has a folder exist afterwards.
func (t *Transaction) MakeFolder(path string) { t.made = append(t.made, path) }

// RemoveIfEmpty has a folder deleted after the commit, if nothing is left in it.
func (t *Transaction) RemoveIfEmpty(path string) { t.emptied = append(t.emptied, path) }

// AddsFiles reports whether any file has been staged.
func (t *Transaction) AddsFiles() bool {
	for _, folder := range t.folders {
		if folder.staging != "" {
			return true
		}
	}
	return false
}

func (t *Transaction) beginEntry(ctx context.Context) (err error) {
	if t.journal != nil && t.entry == nil {
		t.entry, err = t.journal.begin(ctx, t.ID)
	}
	return err
}

// reserve returns an unused path that no reader sees, on the file system of a folder.
func (t *Transaction) reserve(ctx context.Context, near string) (string, error) {
	if t.stagings[near] == "" {
		staging, err := t.makeStaging(ctx, near)
		if err != nil {
			return "", err
		}
		t.stagings[near] = staging
	}
	t.reserved++
	return vfs.Join(t.stagings[near], strconv.Itoa(t.reserved)), nil
}

// makeStaging makes a hidden folder in near. Where folders can be renamed, it uses the nearest one that exists,
// so that a new folder appears whole.
func (t *Transaction) makeStaging(ctx context.Context, near string) (string, error) {
	traits, err := t.files.Traits(near)
	if err != nil {
		return "", err
	}
	if traits.Refusal != nil {
		return "", traits.Refusal
	}
	if traits.Renames {
		missing, err := missingFolders(ctx, t.files, near)
		if err != nil {
			return "", err
		}
		if len(missing) > 0 {
			near = vfs.Dir(missing[0])
		}
	}
	staging := vfs.Join(near, stagingPrefix+t.ID)
	if err := t.beginEntry(ctx); err != nil {
		return "", err
	}
	if t.entry != nil {
		if err := t.entry.listStaging(staging); err != nil {
			return "", err
		}
	}
	return staging, t.files.MakeFolder(ctx, staging)
}

// ErrUnfinished says that a commit stopped part of the way, and could not be taken back.
var ErrUnfinished = errors.New("the statement could not be taken back, so the next one to use the warehouse may complete it")

// Commit carries out an intent that Plan has made, with changeCatalog making its catalog changes.
// After an error all is as before, unless the error is ErrUnfinished. It cannot be cancelled.
func (t *Transaction) Commit(ctx context.Context, intent *record.Intent, changeCatalog func(context.Context) error) error {
	ctx = context.WithoutCancel(ctx)
	p := &publisher{files: t.files, durable: t.journal != nil}
	if len(intent.Moves)+len(intent.Copies)+len(intent.Deletes) == 0 && intent.Metastore == "" {
		// The catalog's own transaction is enough, since an empty folder that outlives a failure does no harm.
		if err := p.makeFolders(ctx, intent.Folders); err != nil {
			return err
		}
		return changeCatalog(ctx)
	}
	err := t.record(ctx, intent)
	if err == nil {
		err = p.placeFiles(ctx, intent)
	}
	if err == nil {
		err = changeCatalog(ctx)
	}
	if err != nil {
		return t.takeBack(ctx, p, err)
	}
	if err := p.deleteOld(ctx, intent.Deletes); err != nil {
		return unfinished(err)
	}
	_ = t.forget(ctx) // if the intent stays, carrying it out again changes nothing
	return nil
}

func (t *Transaction) record(ctx context.Context, intent *record.Intent) error {
	if err := t.beginEntry(ctx); err != nil || t.entry == nil {
		return err
	}
	var staged []string
	for _, staging := range t.stagings {
		staged = append(staged, staging, vfs.Dir(staging))
	}
	for _, folder := range t.folders {
		if folder.staging != "" {
			staged = append(staged, folder.staging)
		}
		for _, name := range folder.names {
			staged = append(staged, vfs.Join(folder.staging, name))
		}
	}
	return t.entry.writeIntent(ctx, intent, staged)
}

func (t *Transaction) forget(ctx context.Context) error {
	if t.entry == nil {
		return nil
	}
	return t.entry.removeIntent(ctx)
}

func (t *Transaction) takeBack(ctx context.Context, p *publisher, cause error) error {
	if errors.Is(cause, meta.ErrUncertain) || p.undo(ctx) != nil || t.forget(ctx) != nil {
		return unfinished(cause)
	}
	return cause
}

func unfinished(cause error) error { return diag.Errorf("%w; %w", cause, ErrUnfinished) }

// Tidy follows a commit, and removes the folders that it has left empty.
func (t *Transaction) Tidy(ctx context.Context) {
	slices.Sort(t.emptied)
	for _, path := range slices.Backward(slices.Compact(t.emptied)) {
		if info, err := t.files.Stat(ctx, path); err == nil && info.Kind == vfs.Folder && info.LinkTarget == "" {
			_ = t.files.Remove(ctx, path) // which refuses a folder that is not empty
		}
	}
}

// Close deletes the staging folders, which after a commit hold the old data.
// A transaction that adds no files can be planned and committed again afterwards.
func (t *Transaction) Close(ctx context.Context) {
	if t.entry != nil {
		t.entry.close(ctx)
	} else {
		for _, staging := range t.stagings {
			_ = t.files.RemoveAll(context.WithoutCancel(ctx), staging) // it is hidden, and only takes up room
		}
	}
	t.entry = nil
	t.ID = newID()
	clear(t.stagings)
}

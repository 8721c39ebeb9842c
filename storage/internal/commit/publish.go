package commit

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/storage/internal/record"
)

// publisher takes the steps of an intent, and remembers them so that they can be taken back.
type publisher struct {
	files   vfs.FS
	durable bool // the steps are synced

	moves   []record.Move
	copies  []record.Move   // that may have been made
	folders []string        // each after its parent
	present map[string]bool // folders that are known to exist
}

// placeFiles takes the steps that come before the catalog's changes.
func (p *publisher) placeFiles(ctx context.Context, intent *record.Intent) error {
	for _, move := range intent.Moves {
		if err := p.makeFolder(ctx, vfs.Dir(move.To)); err != nil {
			return err
		}
		if err := p.move(ctx, move); err != nil {
			return err
		}
	}
	if err := p.makeFolders(ctx, intent.Folders); err != nil {
		return err
	}
	p.copies = intent.Copies
	err := resource.ForEach(ctx, resource.IO, len(p.copies), func(ctx context.Context, _, i int) error {
		return p.files.Copy(ctx, p.copies[i].From, p.copies[i].To)
	})
	if err != nil {
		return err
	}
	return p.sync(ctx)
}

func (p *publisher) deleteOld(ctx context.Context, paths []string) error {
	return resource.ForEach(ctx, resource.IO, len(paths), func(ctx context.Context, _, i int) error {
		return p.files.RemoveAll(ctx, paths[i])
	})
}

// missingFolders lists path and the folders above it, as far as they do not exist, from the top down.
func missingFolders(ctx context.Context, files vfs.FS, path string) ([]string, error) {
	var missing []string
	for folder := range vfs.Upward(path) {
		exists, err := vfs.Exists(ctx, files, folder)
		if err != nil {
			return nil, err
		}
		if exists {
			break
		}
		missing = append(missing, folder)
	}
	slices.Reverse(missing)
	return missing, nil
}

// makeFolders looks for all before it makes any, so that it knows which are its own.
func (p *publisher) makeFolders(ctx context.Context, paths []string) error {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	missing, err := vfs.Each(ctx, paths, func(ctx context.Context, path string) ([]string, error) {
		missing, err := missingFolders(ctx, p.files, path)
		return missing, explainNoFolder(path, err)
	})
	if err != nil {
		return err
	}
	var absent []string
	for i, path := range paths {
		if len(missing[i]) > 0 {
			absent = append(absent, path)
		}
	}
	parentsFirst := slices.Sorted(slices.Values(slices.Concat(missing...)))
	p.folders = append(p.folders, slices.Compact(parentsFirst)...)
	return vfs.DoEach(ctx, absent, func(ctx context.Context, path string) error {
		return explainNoFolder(path, p.files.MakeFolder(ctx, path))
	})
}

func explainNoFolder(path string, err error) error {
	if err == nil {
		return nil
	}
	return diag.Errorf("cannot make the folder %s: %w", path, err).
		Hint("if it is a path on a cluster, map it to a local one with %s", conf.LocationMap.Key)
}

// makeFolder makes the folder that a move goes into.
func (p *publisher) makeFolder(ctx context.Context, path string) error {
	if p.present[path] {
		return nil
	}
	missing, err := missingFolders(ctx, p.files, path)
	if err != nil {
		return err
	}
	if p.present == nil {
		p.present = map[string]bool{}
	}
	p.present[path] = true
	if len(missing) == 0 {
		return nil
	}
	p.folders = append(p.folders, missing...)
	return p.files.MakeFolder(ctx, path)
}

func (p *publisher) move(ctx context.Context, move record.Move) error {
	inTheWay, err := vfs.Exists(ctx, p.files, move.To)
	if err != nil {
		return err
	}
	if inTheWay {
		return diag.InFile(move.To, "is in the way")
	}
	if p.present[move.From] {
		clear(p.present)
	}
	// It is noted first, since a rename over a network can take effect and still fail.
	p.moves = append(p.moves, move)
	return p.files.Rename(ctx, move.From, move.To)
}

// sync makes the steps so far outlast a power cut.
func (p *publisher) sync(ctx context.Context) error {
	if !p.durable {
		return nil
	}
	var changed []string
	for _, move := range p.moves {
		changed = append(changed, vfs.Dir(move.From), vfs.Dir(move.To))
	}
	for _, copied := range p.copies {
		if vfs.Scheme(copied.To) == "" { // remote files are durable once they are whole
			changed = append(changed, copied.To, vfs.Dir(copied.To))
		}
	}
	for _, folder := range p.folders {
		changed = append(changed, vfs.Dir(folder))
	}
	slices.Sort(changed)
	return p.files.Sync(ctx, slices.Compact(changed)...)
}

// undo takes the steps back, last first, so that at any moment the moves that have happened are the first of the intent's.
func (p *publisher) undo(ctx context.Context) error {
	for _, copied := range p.copies {
		if err := p.files.Remove(ctx, copied.To); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, move := range slices.Backward(p.moves) {
		if err := p.undoMove(ctx, move); err != nil {
			return err
		}
	}
	if err := p.sync(ctx); err != nil {
		return err
	}
	for _, folder := range slices.Backward(p.folders) {
		_ = p.files.Remove(ctx, folder) // an empty folder does no harm
	}
	return nil
}

func (p *publisher) undoMove(ctx context.Context, move record.Move) error {
	stillThere, err := vfs.Exists(ctx, p.files, move.From)
	if err != nil {
		return err
	}
	if !stillThere {
		return p.files.Rename(ctx, move.To, move.From)
	}
	moved, err := vfs.Exists(ctx, p.files, move.To)
	if moved {
		return diag.InFile(move.From, "is in the way")
	}
	return err
}

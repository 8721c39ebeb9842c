package commit

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/storage/internal/layout"
	"github.com/minihive/minihive/storage/internal/record"
)

// planner turns a transaction into the steps that each file system can take.
type planner struct {
	*Transaction
	intent *record.Intent
}

// Plan lists the steps that put the staged files in place and get rid of the old ones. The caller adds the catalog's changes.
func (t *Transaction) Plan(ctx context.Context) (*record.Intent, error) {
	p := planner{t, &record.Intent{Folders: slices.Clone(t.made)}}
	for _, move := range t.moved {
		if err := p.move(ctx, move); err != nil {
			return nil, err
		}
	}
	if err := p.deleteOutermost(ctx); err != nil {
		return nil, err
	}
	folders := slices.SortedFunc(maps.Values(t.folders), func(a, b *Folder) int { return cmp.Compare(a.Path, b.Path) })
	contents, err := resource.Map(ctx, resource.IO, folders, p.contentsOf)
	if err != nil {
		return nil, err
	}
	for i, folder := range folders {
		if err := p.fill(ctx, folder, contents[i]); err != nil {
			return nil, err
		}
	}
	return p.intent, p.checkAllowed()
}

// checkAllowed refuses before the commit point what a file system would refuse after it.
func (p planner) checkAllowed() error {
	changed := slices.Clone(p.intent.Deletes)
	for _, move := range slices.Concat(p.intent.Moves, p.intent.Copies) {
		changed = append(changed, move.To)
	}
	for _, path := range changed {
		traits, err := p.files.Traits(path)
		if err != nil {
			return err
		}
		if traits.Refusal != nil {
			return traits.Refusal
		}
	}
	return nil
}

func (p planner) move(ctx context.Context, move record.Move) error {
	renames, err := vfs.CanRename(p.files, move.From, move.To)
	if err != nil {
		return err
	}
	if renames {
		p.intent.Moves = append(p.intent.Moves, move)
		return nil
	}
	p.intent.Deletes = append(p.intent.Deletes, move.From)
	return p.copyTree(ctx, move)
}

// copyTree goes down level by level, so that the folders of one level can be listed side by side.
func (p planner) copyTree(ctx context.Context, tree record.Move) error {
	destination := func(path string) string { return tree.To + strings.TrimPrefix(path, tree.From) }
	for level := []string{tree.From}; len(level) > 0; {
		listings, err := vfs.Each(ctx, level, p.files.List)
		if err != nil {
			return err
		}
		for _, folder := range level {
			p.intent.Folders = append(p.intent.Folders, destination(folder))
		}
		level = nil
		for _, entry := range slices.Concat(listings...) {
			if entry.Kind == vfs.Folder {
				level = append(level, entry.Path)
			} else {
				p.intent.Copies = append(p.intent.Copies, record.Move{From: entry.Path, To: destination(entry.Path)})
			}
		}
	}
	return nil
}

// deleteOutermost plans the deletions whose paths exist and lie within no other's.
func (p planner) deleteOutermost(ctx context.Context) error {
	var outermost []deletion
	var paths []string
	planned := map[string]bool{}
	for _, d := range slices.SortedFunc(slices.Values(p.deleted), func(a, b deletion) int { return cmp.Compare(a.path, b.path) }) {
		if !slices.ContainsFunc(slices.Collect(vfs.Upward(d.path)), func(path string) bool { return planned[path] }) {
			planned[d.path] = true
			outermost = append(outermost, d)
			paths = append(paths, d.path)
		}
	}
	exists, err := vfs.EachExists(ctx, p.files, paths)
	if err != nil {
		return err
	}
	for i, d := range outermost {
		if !exists[i] {
			continue
		}
		if err := p.delete(ctx, d); err != nil {
			return err
		}
	}
	return nil
}

// delete moves something aside, to be deleted with the staging folder, where it can.
func (p planner) delete(ctx context.Context, d deletion) error {
	renames, err := vfs.CanRename(p.files, d.path, d.near)
	if err != nil {
		return err
	}
	if !renames {
		p.intent.Deletes = append(p.intent.Deletes, d.path)
		return nil
	}
	aside, err := p.reserve(ctx, d.near)
	p.intent.Moves = append(p.intent.Moves, record.Move{From: d.path, To: aside})
	return err
}

// contents is what a folder holds before the commit.
type contents struct {
	exists bool
	old    []vfs.Info // to be deleted
}

func (p planner) contentsOf(ctx context.Context, folder *Folder) (contents, error) {
	if !folder.Overwrite {
		exists, err := vfs.Exists(ctx, p.files, folder.Path)
		return contents{exists: exists}, err
	}
	entries, err := p.files.List(ctx, folder.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return contents{}, nil
	}
	return contents{true, slices.DeleteFunc(entries, layout.Hidden)}, err
}

// fill moves files one by one into a folder that exists, which so keeps its owner, its mode and any links to it.
func (p planner) fill(ctx context.Context, folder *Folder, before contents) error {
	for _, entry := range before.old {
		if err := p.delete(ctx, deletion{entry.Path, folder.near}); err != nil {
			return err
		}
	}
	if folder.staging == "" {
		p.intent.Folders = append(p.intent.Folders, folder.Path)
		return nil
	}
	renames, err := vfs.CanRename(p.files, folder.staging, folder.Path)
	if err != nil {
		return err
	}
	if renames && !before.exists {
		p.intent.Moves = append(p.intent.Moves, record.Move{From: folder.staging, To: folder.Path})
		return nil
	}
	steps := &p.intent.Moves
	if !renames {
		steps = &p.intent.Copies
		p.intent.Folders = append(p.intent.Folders, folder.Path)
	}
	for _, name := range folder.names {
		*steps = append(*steps, record.Move{From: vfs.Join(folder.staging, name), To: vfs.Join(folder.Path, name)})
	}
	return nil
}

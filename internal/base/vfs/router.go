package vfs

import (
	"context"
	"errors"
)

// Router is the file system that passes each call on to the one that serves its path.
type Router func(path string) (FS, error)

func (r Router) Traits(path string) (Traits, error) {
	return route(r, path, func(files FS) (Traits, error) { return files.Traits(path) })
}

func (r Router) Stat(ctx context.Context, path string) (Info, error) {
	return route(r, path, func(files FS) (Info, error) { return files.Stat(ctx, path) })
}

func (r Router) List(ctx context.Context, path string) ([]Info, error) {
	return route(r, path, func(files FS) ([]Info, error) { return files.List(ctx, path) })
}

func (r Router) Open(ctx context.Context, file Info) (File, error) {
	return route(r, file.Path, func(files FS) (File, error) { return files.Open(ctx, file) })
}

func (r Router) Create(ctx context.Context, path string) (Upload, error) {
	return route(r, path, func(files FS) (Upload, error) { return files.Create(ctx, path) })
}

func (r Router) MakeFolder(ctx context.Context, path string) error {
	return r.do(path, func(files FS) error { return files.MakeFolder(ctx, path) })
}

func (r Router) Copy(ctx context.Context, from, to string) error {
	if !sameRoot(from, to) {
		return Transfer(ctx, r, from, r, to)
	}
	return r.do(to, func(files FS) error { return files.Copy(ctx, from, to) })
}

func (r Router) Link(ctx context.Context, from, to string) error {
	if !sameRoot(from, to) {
		return errors.ErrUnsupported
	}
	return r.do(to, func(files FS) error { return files.Link(ctx, from, to) })
}

func (r Router) Rename(ctx context.Context, from, to string) error {
	if !sameRoot(from, to) {
		return errors.ErrUnsupported
	}
	return r.do(to, func(files FS) error { return files.Rename(ctx, from, to) })
}

func (r Router) Remove(ctx context.Context, path string) error {
	return r.do(path, func(files FS) error { return files.Remove(ctx, path) })
}

func (r Router) RemoveAll(ctx context.Context, path string) error {
	return r.do(path, func(files FS) error { return files.RemoveAll(ctx, path) })
}

func (r Router) Sync(ctx context.Context, paths ...string) error {
	byRoot := map[string][]string{}
	for _, path := range paths {
		root, _ := SplitURI(path)
		byRoot[root] = append(byRoot[root], path)
	}
	for _, group := range byRoot {
		if err := r.do(group[0], func(files FS) error { return files.Sync(ctx, group...) }); err != nil {
			return err
		}
	}
	return nil
}

// CanRename reports whether files can move from to to in one step.
func CanRename(files FS, from, to string) (bool, error) {
	traits, err := files.Traits(from)
	return traits.Renames && sameRoot(from, to), err
}

func sameRoot(a, b string) bool {
	rootA, _ := SplitURI(a)
	rootB, _ := SplitURI(b)
	return rootA == rootB
}

func route[T any](r Router, path string, call func(FS) (T, error)) (T, error) {
	files, err := r(path)
	if err != nil {
		var none T
		return none, err
	}
	return call(files)
}

func (r Router) do(path string, call func(FS) error) error {
	files, err := r(path)
	if err != nil {
		return err
	}
	return call(files)
}

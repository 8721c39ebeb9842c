package vfs

import "context"

// Op is one call of a file system, or of a file that it has opened.
type Op struct {
	Name   string // the method
	Reads  []string
	Writes []string // the paths that it makes, changes or deletes
}

// Interceptor stands between a caller and a file system. It may refuse a call by not running it, or change its error.
type Interceptor func(ctx context.Context, op Op, run func() error) error

// Intercept sends every call of files through an interceptor.
func Intercept(files FS, interceptor Interceptor) FS { return intercepted{files, interceptor} }

type intercepted struct {
	files     FS
	intercept Interceptor
}

func reading(name string, paths ...string) Op { return Op{Name: name, Reads: paths} }
func writing(name string, paths ...string) Op { return Op{Name: name, Writes: paths} }

// fetch runs a call that has a result.
func fetch[T any](ctx context.Context, intercept Interceptor, op Op, call func() (T, error)) (T, error) {
	var result T
	err := intercept(ctx, op, func() (err error) {
		result, err = call()
		return err
	})
	return result, err
}

func (i intercepted) Traits(path string) (Traits, error) { return i.files.Traits(path) }

func (i intercepted) Stat(ctx context.Context, path string) (Info, error) {
	return fetch(ctx, i.intercept, reading("Stat", path), func() (Info, error) { return i.files.Stat(ctx, path) })
}

func (i intercepted) List(ctx context.Context, path string) ([]Info, error) {
	return fetch(ctx, i.intercept, reading("List", path), func() ([]Info, error) { return i.files.List(ctx, path) })
}

func (i intercepted) Open(ctx context.Context, listed Info) (File, error) {
	file, err := fetch(ctx, i.intercept, reading("Open", listed.Path), func() (File, error) { return i.files.Open(ctx, listed) })
	if err == nil {
		return interceptedFile{file, ctx, listed.Path, i.intercept}, nil
	}
	if file != nil {
		file.Close()
	}
	return nil, err
}

func (i intercepted) Create(ctx context.Context, path string) (Upload, error) {
	upload, err := fetch(ctx, i.intercept, writing("Create", path), func() (Upload, error) { return i.files.Create(ctx, path) })
	if err == nil {
		return interceptedUpload{upload, ctx, path, i.intercept}, nil
	}
	if upload != nil {
		upload.Abort()
	}
	return nil, err
}

func (i intercepted) MakeFolder(ctx context.Context, path string) error {
	return i.intercept(ctx, writing("MakeFolder", path), func() error { return i.files.MakeFolder(ctx, path) })
}

func (i intercepted) Copy(ctx context.Context, from, to string) error {
	op := Op{Name: "Copy", Reads: []string{from}, Writes: []string{to}}
	return i.intercept(ctx, op, func() error { return i.files.Copy(ctx, from, to) })
}

func (i intercepted) Link(ctx context.Context, from, to string) error {
	return i.intercept(ctx, writing("Link", from, to), func() error { return i.files.Link(ctx, from, to) })
}

func (i intercepted) Rename(ctx context.Context, from, to string) error {
	return i.intercept(ctx, writing("Rename", from, to), func() error { return i.files.Rename(ctx, from, to) })
}

func (i intercepted) Remove(ctx context.Context, path string) error {
	return i.intercept(ctx, writing("Remove", path), func() error { return i.files.Remove(ctx, path) })
}

func (i intercepted) RemoveAll(ctx context.Context, path string) error {
	return i.intercept(ctx, writing("RemoveAll", path), func() error { return i.files.RemoveAll(ctx, path) })
}

func (i intercepted) Sync(ctx context.Context, paths ...string) error {
	return i.intercept(ctx, reading("Sync", paths...), func() error { return i.files.Sync(ctx, paths...) })
}

type interceptedFile struct {
	File
	ctx       context.Context
	path      string
	intercept Interceptor
}

func (f interceptedFile) ReadAt(buffer []byte, offset int64) (int, error) {
	return fetch(f.ctx, f.intercept, reading("ReadAt", f.path), func() (int, error) { return f.File.ReadAt(buffer, offset) })
}

type interceptedUpload struct {
	Upload
	ctx       context.Context
	path      string
	intercept Interceptor
}

func (u interceptedUpload) Write(data []byte) (int, error) {
	return fetch(u.ctx, u.intercept, writing("Write", u.path), func() (int, error) { return u.Upload.Write(data) })
}

func (u interceptedUpload) Close() error {
	return u.intercept(u.ctx, writing("Close", u.path), u.Upload.Close)
}

// Package vfstest holds the tests that every file system must pass.
package vfstest

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/minihive/minihive/internal/base/vfs"
)

// Run tests a file system under root, a folder that exists and is empty.
func Run(t *testing.T, files vfs.FS, root string) {
	for name, test := range map[string]func(suite){
		"absence": suite.absence, "listing": suite.listing, "reading": suite.reading, "change": suite.change,
		"copying": suite.copying, "renaming": suite.renaming, "removing": suite.removing,
	} {
		t.Run(name, func(t *testing.T) {
			s := suite{t, files, vfs.Join(root, name)}
			s.check(files.MakeFolder(t.Context(), s.root))
			test(s)
		})
	}
}

type suite struct {
	*testing.T
	files vfs.FS
	root  string
}

func (s suite) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s suite) path(name string) string { return vfs.Join(s.root, name) }

func (s suite) put(name, content string) vfs.Info {
	s.Helper()
	s.check(s.files.MakeFolder(s.Context(), vfs.Dir(s.path(name))))
	s.check(vfs.WriteFile(s.Context(), s.files, s.path(name), []byte(content)))
	info, err := s.files.Stat(s.Context(), s.path(name))
	s.check(err)
	return info
}

// wantEntries compares a listing with names, of which those of folders end in a slash.
func (s suite) wantEntries(folder string, want ...string) {
	s.Helper()
	entries, err := s.files.List(s.Context(), folder)
	s.check(err)
	var got []string
	for _, entry := range entries {
		name := entry.Name()
		if entry.Kind == vfs.Folder {
			name += "/"
		}
		got = append(got, name)
	}
	if !slices.Equal(got, want) {
		s.Errorf("%s holds %q, want %q", folder, got, want)
	}
}

func (s suite) wantContent(name, want string) {
	s.Helper()
	got, err := vfs.ReadFile(s.Context(), s.files, s.path(name))
	if err != nil || string(got) != want {
		s.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func (s suite) absence() {
	s.put("nothing-like-it", "")
	path := s.path("nothing")
	_, statErr := s.files.Stat(s.Context(), path)
	_, listErr := s.files.List(s.Context(), path)
	for _, err := range []error{statErr, listErr} {
		if !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), path) {
			s.Errorf("got %v", err)
		}
	}
	s.check(s.files.RemoveAll(s.Context(), path))
	s.check(s.files.Sync(s.Context(), path))
}

func (s suite) listing() {
	file := s.put("a", "12")
	s.put("a.b/c", "")
	s.put("a0", "")
	s.put("k=a%2Fb 北+京/d/e", "")
	s.check(s.files.MakeFolder(s.Context(), s.path("empty")))
	s.wantEntries(s.root, "a", "a.b/", "a0", "empty/", "k=a%2Fb 北+京/")
	s.wantEntries(s.path("empty"))
	s.wantEntries(s.path("k=a%2Fb 北+京"), "d/")
	for _, path := range []string{s.root, file.Path} {
		entries, err := s.files.List(s.Context(), path)
		s.check(err)
		if entries[0] != file || file.Size != 2 {
			s.Errorf("listing %s gives %+v, but Stat %+v", path, entries[0], file)
		}
	}
}

func (s suite) reading() {
	const pieces = 5
	piece := bytes.Repeat([]byte("0123456789"), 30_000)
	upload, err := s.files.Create(s.Context(), s.path("big"))
	s.check(err)
	for range pieces {
		_, err := upload.Write(piece)
		s.check(err)
	}
	s.check(upload.Close())
	info, err := s.files.Stat(s.Context(), s.path("big"))
	s.check(err)
	file, err := s.files.Open(s.Context(), info)
	s.check(err)
	defer file.Close()
	buffer := make([]byte, 4)
	if n, err := file.ReadAt(buffer, int64(len(piece))-2); err != nil || string(buffer[:n]) != "8901" {
		s.Errorf("got %q, %v", buffer[:n], err)
	}
	if n, err := file.ReadAt(buffer, int64(pieces*len(piece))-2); !errors.Is(err, io.EOF) || string(buffer[:n]) != "89" {
		s.Errorf("at the end, got %q, %v", buffer[:n], err)
	}
	s.check(file.Verify())
}

func (s suite) change() {
	listed := s.put("f", "old")
	s.put("f", "newer")
	file, err := s.files.Open(s.Context(), listed)
	if err == nil {
		defer file.Close()
		_, err = file.ReadAt(make([]byte, listed.Size), 0)
	}
	if !errors.Is(err, vfs.ErrChanged) {
		s.Errorf("got %v", err)
	}
}

func (s suite) copying() {
	for name, content := range map[string]string{"empty": "", "full": "rows"} {
		s.put(name, content)
		s.check(s.files.Copy(s.Context(), s.path(name), s.path(name+"-copy")))
		s.wantContent(name, content)
		s.wantContent(name+"-copy", content)
	}
}

func (s suite) renaming() {
	s.put("from/a/b", "rows")
	traits, err := s.files.Traits(s.root)
	s.check(err)
	err = s.files.Rename(s.Context(), s.path("from"), s.path("to"))
	if !traits.Renames {
		if !errors.Is(err, errors.ErrUnsupported) {
			s.Errorf("got %v", err)
		}
		return
	}
	s.check(err)
	s.wantEntries(s.root, "to/")
	s.wantContent("to/a/b", "rows")
}

func (s suite) removing() {
	s.put("t/a/b", "")
	s.put("t/c", "")
	s.put("t2/d", "")
	if s.files.Remove(s.Context(), s.path("t/a")) == nil {
		s.Error("a folder that holds a file was removed")
	}
	s.check(s.files.Remove(s.Context(), s.path("t/c")))
	s.wantEntries(s.path("t"), "a/")
	s.check(s.files.RemoveAll(s.Context(), s.path("t")))
	s.wantEntries(s.root, "t2/")
}

package vfs

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/diag"
)

// Memory is a file system in memory that behaves as an object store does: it cannot rename, and a file appears whole
// when its upload is closed. The zero value is empty.
type Memory struct {
	mutex   sync.RWMutex
	files   map[string]memoryFile
	folders map[string]map[string]bool // the paths of each one's entries
	clock   int64
}

type memoryFile struct {
	data    []byte
	modTime int64
}

func notFound(path string) error { return diag.InFile(path, "%w", fs.ErrNotExist) }

func (*Memory) Traits(string) (Traits, error) { return Traits{}, nil }

func (m *Memory) Stat(_ context.Context, path string) (Info, error) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	return m.stat(path)
}

func (m *Memory) stat(path string) (Info, error) {
	if file, found := m.files[path]; found {
		return Info{Path: path, Size: int64(len(file.data)), ModTime: file.modTime}, nil
	}
	if m.folders[path] != nil || Dir(path) == path {
		return Info{Path: path, Kind: Folder}, nil
	}
	return Info{}, notFound(path)
}

func (m *Memory) List(_ context.Context, path string) ([]Info, error) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	info, err := m.stat(path)
	if err != nil {
		return nil, err
	}
	if info.Kind == RegularFile {
		return []Info{info}, nil
	}
	var entries []Info
	for _, child := range slices.Sorted(maps.Keys(m.folders[path])) {
		entry, _ := m.stat(child)
		entries = append(entries, entry)
	}
	return entries, nil
}

type memoryReader struct{ *bytes.Reader }

func (memoryReader) Verify() error { return nil }
func (memoryReader) Close() error  { return nil }

func (m *Memory) Open(_ context.Context, listed Info) (File, error) {
	m.mutex.RLock()
	defer m.mutex.RUnlock()
	file, found := m.files[listed.Path]
	switch {
	case !found:
		return nil, notFound(listed.Path)
	case !listed.IsSameFile(Info{Size: int64(len(file.data)), ModTime: file.modTime}):
		return nil, Changed(listed.Path)
	default:
		return memoryReader{bytes.NewReader(file.data)}, nil
	}
}

type memoryUpload struct {
	bytes.Buffer
	memory *Memory
	path   string
}

func (m *Memory) Create(_ context.Context, path string) (Upload, error) {
	return &memoryUpload{memory: m, path: path}, nil
}

func (u *memoryUpload) Abort() {}

func (u *memoryUpload) Close() error {
	m := u.memory
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.clock++
	m.enter(u.path)
	m.files[u.path] = memoryFile{u.Bytes(), m.clock}
	return nil
}

// enter lists path in its folder, and that in the folders above.
func (m *Memory) enter(path string) {
	if m.files == nil {
		m.files = map[string]memoryFile{}
		m.folders = map[string]map[string]bool{}
	}
	for parent := Dir(path); parent != path; parent = Dir(path) {
		if m.folders[parent] == nil {
			m.folders[parent] = map[string]bool{}
		}
		m.folders[parent][path] = true
		path = parent
	}
}

func (m *Memory) MakeFolder(_ context.Context, path string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if _, isFile := m.files[path]; isFile {
		return diag.InFile(path, "is a file")
	}
	m.enter(path)
	if m.folders[path] == nil {
		m.folders[path] = map[string]bool{}
	}
	return nil
}

func (m *Memory) Copy(_ context.Context, from, to string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	file, found := m.files[from]
	if !found {
		return notFound(from)
	}
	m.enter(to)
	m.files[to] = file
	return nil
}

func (*Memory) Link(context.Context, string, string) error   { return errors.ErrUnsupported }
func (*Memory) Rename(context.Context, string, string) error { return errors.ErrUnsupported }
func (*Memory) Sync(context.Context, ...string) error        { return nil }

func (m *Memory) Remove(_ context.Context, path string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if _, err := m.stat(path); err != nil {
		return err
	}
	if len(m.folders[path]) > 0 {
		return diag.InFile(path, "is not empty")
	}
	m.removeTree(path)
	return nil
}

func (m *Memory) RemoveAll(_ context.Context, path string) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.removeTree(path)
	return nil
}

func (m *Memory) removeTree(path string) {
	for child := range m.folders[path] {
		m.removeTree(child)
	}
	delete(m.files, path)
	delete(m.folders, path)
	delete(m.folders[Dir(path)], path)
}

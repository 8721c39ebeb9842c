// Package scratch keeps the folder of a session's temporary tables, among the system's temporary files.
package scratch

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/minihive/minihive/internal/base/vfs"
)

const (
	prefix = "minihive-session-"
	// ownerFile is locked for as long as a session lives. It takes that name once it is.
	ownerFile = ".owner"
	// private keeps other users out.
	private = 0o700
)

// Dir is one session's folder. It is safe for concurrent use.
type Dir struct {
	Path  string
	mutex sync.Mutex
	owner *flock.Flock // nil until the folder is made
}

// New chooses a name, and makes nothing yet.
func New() *Dir {
	return &Dir{Path: filepath.Join(os.TempDir(), fmt.Sprintf("%s%016x", prefix, rand.Uint64()))}
}

// Create makes the folder, unless it has done so before, and deletes those of sessions that were killed.
func (d *Dir) Create() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.owner != nil {
		return nil
	}
	if err := os.Mkdir(d.Path, private); err != nil {
		return vfs.WrapPathError(err)
	}
	d.owner = flock.New(filepath.Join(d.Path, ownerFile+"-draft"))
	if d.owner.Lock() == nil { // if either step fails, no one will ever take this session for dead
		_ = os.Rename(d.owner.Path(), filepath.Join(d.Path, ownerFile))
	}
	parent := filepath.Dir(d.Path)
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), prefix) {
			removeIfAbandoned(filepath.Join(parent, entry.Name()))
		}
	}
	return nil
}

func removeIfAbandoned(folder string) {
	owner := flock.New(filepath.Join(folder, ownerFile), flock.SetFlag(os.O_RDWR))
	defer owner.Close()
	if abandoned, _ := owner.TryLock(); abandoned {
		_ = os.RemoveAll(folder) // someone else's leavings are no reason to fail
	}
}

// Remove deletes the folder, if it was made.
func (d *Dir) Remove() error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.owner == nil {
		return nil
	}
	_ = d.owner.Close() // the lock goes with the file in any case
	d.owner = nil
	return vfs.WrapPathError(os.RemoveAll(d.Path))
}

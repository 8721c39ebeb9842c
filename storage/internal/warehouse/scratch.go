package warehouse

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"

	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/storage/internal/record"
)

const (
	scratchPrefix = "minihive-session-"
	// ownerFile is locked for as long as a session lives. It takes that name once it is.
	ownerFile = ".owner"
)

// scratch is the folder of a session's temporary tables, among the system's temporary files.
type scratch struct {
	metadataDir
	mutex sync.Mutex
	owner *flock.Flock // nil until the folder is made
}

func newScratch() *scratch {
	root := filepath.Join(os.TempDir(), fmt.Sprintf("%s%016x", scratchPrefix, rand.Uint64()))
	return &scratch{metadataDir: metadataDir{record.Root(root)}}
}

// create makes the folder, unless it has done so before, and deletes those of sessions that were killed.
func (s *scratch) create() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.owner != nil {
		return nil
	}
	root := string(s.root)
	if err := os.MkdirAll(s.path(locksFolder), 0o700); err != nil { // other users have no business there
		return vfs.WrapPathError(err)
	}
	s.owner = flock.New(filepath.Join(root, ownerFile+"-draft"))
	if s.owner.Lock() == nil { // if either step fails, no one will ever take this session for dead
		_ = os.Rename(s.owner.Path(), filepath.Join(root, ownerFile))
	}
	entries, _ := os.ReadDir(filepath.Dir(root))
	for _, entry := range entries {
		if entry.IsDir() && strings.HasPrefix(entry.Name(), scratchPrefix) {
			removeIfAbandoned(filepath.Join(filepath.Dir(root), entry.Name()))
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

func (s *scratch) remove() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.owner == nil {
		return nil
	}
	_ = s.owner.Close() // the lock goes with the file in any case
	s.owner = nil
	return vfs.WrapPathError(os.RemoveAll(string(s.root)))
}

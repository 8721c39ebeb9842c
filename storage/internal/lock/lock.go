// Package lock keeps statements from seeing each other's half-done work, across processes.
//
// Each table has up to three lock files:
//   - Its writer lock is held by a writer from before it reads anything until it ends, so that an overwrite from the
//     table itself cannot erase another's insert.
//   - Its data lock is shared by readers. A writer takes it for itself only while it commits.
//   - Its gate is held by a writer that waits for the data lock. New readers wait at the gate, so they cannot starve the writer.
//
// Writer locks come before data locks, and each kind is taken in the order of names, so there is no deadlock.
package lock

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/vfs"
)

// The endings of the lock files. Earlier releases use the first two, and may share a warehouse with this one.
const (
	writerLock = ".turn"
	dataLock   = ".data"
	gate       = ".gate"
)

// gateWait is the longest that a reader gives way to a writer which is itself held up.
const gateWait = 30 * time.Second

// Target is something to lock.
type Target struct {
	Name string // as messages give it
	Dir  string // the folder of lock files
}

func (t Target) file(ending string, options ...flock.Option) *flock.Flock {
	name := fmt.Sprintf("%016x%s", xxh3.HashString(t.Name), ending) // a name may be too long for a file's
	return flock.New(filepath.Join(t.Dir, name), append(options, flock.SetPermissions(0o666))...)
}

func (t Target) existingGate() *flock.Flock { return t.file(gate, flock.SetFlag(os.O_RDONLY)) }

// Set is the locks of one statement.
type Set struct {
	Waiter
	mutex   sync.Mutex
	writing map[Target]*flock.Flock
	reading map[Target]*flock.Flock
}

// NewSet makes an empty set that waits for as long as the settings say.
func NewSet(settings conf.Settings, warn func(string)) *Set {
	timeout := time.Duration(min(conf.LockTimeout.Get(settings), 1e9) * float64(time.Second))
	return &Set{Waiter: Waiter{timeout, warn}, writing: map[Target]*flock.Flock{}, reading: map[Target]*flock.Flock{}}
}

func inOrder(targets []Target) []Target {
	return slices.Compact(slices.SortedFunc(slices.Values(targets), func(a, b Target) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Dir, b.Dir))
	}))
}

// LockWriters takes the writer locks of targets.
func (s *Set) LockWriters(ctx context.Context, targets []Target) error {
	for _, target := range inOrder(targets) {
		if s.Writes(target) {
			continue
		}
		_ = os.MkdirAll(target.Dir, 0o777) // a session's folder starts without it, and so may a copy of a warehouse
		file := target.file(writerLock)
		if err := s.Wait(ctx, target.Name, file.TryLockContext); err != nil {
			return cannotLock(target, err)
		}
		s.remember(s.writing, target, file)
	}
	return nil
}

// Writes reports whether the set has the writer lock of a target.
func (s *Set) Writes(target Target) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.writing[target] != nil
}

// LockReaders shares the data locks of targets. It does without one that it may not make, since then no one has written the table.
func (s *Set) LockReaders(ctx context.Context, targets []Target) error {
	for _, target := range inOrder(targets) {
		s.giveWay(ctx, target)
		file := target.file(dataLock)
		err := s.Wait(ctx, target.Name, file.TryRLockContext)
		if err == nil {
			s.remember(s.reading, target, file)
			continue
		}
		if _, absence := os.Lstat(file.Path()); !errors.Is(absence, fs.ErrNotExist) {
			return cannotLock(target, err)
		}
	}
	return nil
}

// giveWay waits at a target's gate. That is only a courtesy, so it cannot fail.
func (s *Set) giveWay(ctx context.Context, target Target) {
	file := target.existingGate()
	defer file.Close()
	patient := Waiter{min(gateWait, s.timeout/2), func(string) {}}
	_ = patient.Wait(ctx, target.Name, file.TryRLockContext)
}

// HoldsUpWriter reports whether a writer is waiting for a data lock that the set shares.
func (s *Set) HoldsUpWriter() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for target := range s.reading {
		file := target.existingGate()
		open, err := file.TryRLock()
		_ = file.Close() // the lock goes with the file in any case
		if err == nil && !open {
			return true
		}
	}
	return false
}

// Exclusively gives up the set's read locks, and calls commit while no one reads targets.
func (s *Set) Exclusively(ctx context.Context, targets []Target, commit func() error) error {
	s.release(s.reading)
	for _, target := range inOrder(targets) {
		file := target.file(dataLock)
		defer file.Close()
		if err := s.excludeReaders(ctx, target, file); err != nil {
			return cannotLock(target, err)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return commit()
}

func (s *Set) excludeReaders(ctx context.Context, target Target, data *flock.Flock) error {
	if locked, err := data.TryLock(); locked || err != nil {
		return err
	}
	closed := target.file(gate)
	defer closed.Close()
	if err := s.Wait(ctx, target.Name, closed.TryLockContext); err != nil {
		return err
	}
	return s.Wait(ctx, target.Name, data.TryLockContext)
}

// Release gives up all locks.
func (s *Set) Release() {
	s.release(s.reading)
	s.release(s.writing)
}

func (s *Set) remember(held map[Target]*flock.Flock, target Target, file *flock.Flock) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if earlier := held[target]; earlier != nil {
		_ = earlier.Close()
	}
	held[target] = file
}

func (s *Set) release(held map[Target]*flock.Flock) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, file := range held {
		_ = file.Close() // the lock goes with the file in any case
	}
	clear(held)
}

func cannotLock(target Target, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return diag.Errorf("cannot lock %s: %w", target.Name, vfs.WrapPathError(pathErr))
	}
	return err
}

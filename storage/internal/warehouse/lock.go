package warehouse

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/commit"
	"github.com/minihive/minihive/storage/internal/lake"
)

// Each table has two lock files. Writers hold its turn from before they read anything until they end, so that an
// overwrite from the table itself cannot erase another's insert. Readers share its data lock, which a writer takes for
// itself only while it commits. Turns come before data locks and each kind in the order of names, so there is no deadlock.
const (
	turnLock = ".turn"
	dataLock = ".data"
)

// wantedLock is a lock that a statement is to take.
type wantedLock struct {
	name      string
	path      string
	exclusive bool
}

// lockSet is the locks of one kind that a statement holds, by path.
type lockSet struct{ held map[string]*flock.Flock }

func (s *lockSet) release() {
	for _, lock := range s.held {
		_ = lock.Close() // the lock goes with the file in any case
	}
	s.held = nil
}

func lockName(table *meta.Table) string {
	switch {
	case table.Kind == meta.Path:
		return table.Location
	case table.Name == "":
		return "database " + table.Database
	default:
		return table.FullName()
	}
}

func (t *txn) lockOn(table *meta.Table, kind string, exclusive bool) wantedLock {
	name := lockName(table)
	file := fmt.Sprintf("locks/%016x%s", xxh3.HashString(name), kind) // a name may be too long for a file's
	return wantedLock{name, t.warehouse.homeOf(table).path(file), exclusive}
}

func (t *txn) Lock(ctx context.Context, reads, writes []*meta.Table) error {
	reads = slices.DeleteFunc(slices.Clone(reads), func(table *meta.Table) bool { return table.Kind == meta.Path })
	if t.warehouse.inMemory || len(reads)+len(writes) == 0 {
		return nil
	}
	if err := t.takeTurns(ctx, writes); err != nil {
		return err
	}
	var wanted []wantedLock
	for _, table := range reads {
		wanted = append(wanted, t.lockOn(table, dataLock, false))
	}
	if err := t.acquire(ctx, &t.readLocks, wanted); err != nil {
		return err
	}
	tables := slices.Concat(reads, writes)
	if err := t.settle(ctx, tables); err != nil {
		return err
	}
	return t.checkUnchanged(ctx, tables)
}

func (t *txn) takeTurns(ctx context.Context, tables []*meta.Table) error {
	var wanted []wantedLock
	for _, table := range tables {
		if err := t.warehouse.makeHome(t.warehouse.homeOf(table)); err != nil {
			return err
		}
		wanted = append(wanted, t.lockOn(table, turnLock, true))
	}
	return t.acquire(ctx, &t.turns, wanted)
}

// acquire takes the locks that set lacks. A reader does without one that it may not make, since then no one has written the table.
func (t *txn) acquire(ctx context.Context, set *lockSet, wanted []wantedLock) error {
	slices.SortFunc(wanted, func(a, b wantedLock) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.path, b.path)) })
	for _, want := range wanted {
		if set.held[want.path] != nil {
			continue
		}
		lock := flock.New(want.path, flock.SetPermissions(0o666))
		try := lock.TryRLock
		if want.exclusive {
			try = lock.TryLock
			_ = os.Mkdir(filepath.Dir(want.path), 0o777) // a copy of a warehouse may lack its empty folders
		}
		err := t.wait(ctx, want.name, try)
		if fault, ok := errors.AsType[*fs.PathError](err); ok && fault.Op == "open" {
			if !want.exclusive && !lake.Exists(want.path) {
				continue
			}
			return diag.Errorf("cannot lock %s: %w", want.name, lake.Fault(fault))
		}
		if err != nil {
			return err
		}
		if set.held == nil {
			set.held = map[string]*flock.Flock{}
		}
		set.held[want.path] = lock
	}
	return nil
}

// wait calls try until it succeeds or fails, or the time is up.
func (t *txn) wait(ctx context.Context, what string, try func() (bool, error)) error {
	const longestPause, patience = 10 * time.Millisecond, 10 * time.Second
	start, told := time.Now(), false
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		if done, err := try(); done || err != nil {
			return err
		}
		if timeout := conf.LockTimeout.Get(t.settings); time.Since(start).Seconds() >= timeout {
			return diag.Errorf("%s is still in use by another statement after %g s", what, timeout).
				Hint("let that one end, or raise %s", conf.LockTimeout.Key)
		}
		if !told && time.Since(start) > patience {
			told = true
			t.warn("waiting for " + what + ", which another statement is using")
		}
		err := resource.Wait(ctx, func(ctx context.Context) error {
			select {
			case <-ctx.Done():
			case <-time.After(pause):
			}
			return ctx.Err()
		})
		if err != nil {
			return err
		}
	}
}

// settle makes sure that no write to tables is half done. One can only be if its process died, since we hold their locks.
func (t *txn) settle(ctx context.Context, tables []*meta.Table) error {
	names := lockNames(tables)
	return t.wait(ctx, strings.Join(names, ", "), func() (bool, error) {
		if err := t.warehouse.recover(names, t.settings); !errors.Is(err, commit.ErrBusy) {
			return true, err
		}
		return false, nil
	})
}

func lockNames(tables []*meta.Table) []string {
	names := make([]string, len(tables))
	for i, table := range tables {
		names[i] = lockName(table)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// checkUnchanged looks again at the definitions that the statement was bound to before it held their locks.
func (t *txn) checkUnchanged(ctx context.Context, tables []*meta.Table) error {
	tables = slices.DeleteFunc(tables, func(table *meta.Table) bool { return !t.catalog.wasFetched(ctx, table) })
	t.catalog.forget()
	for _, old := range tables {
		now, err := t.catalog.Table(ctx, old.Database, old.Name)
		if err != nil {
			return err
		}
		if now.Kind != old.Kind || !slices.Equal(now.AllColumns(), old.AllColumns()) || !reflect.DeepEqual(now.Storage, old.Storage) {
			return diag.Errorf("%s was altered while this statement waited for it", old.FullName()).Hint("run the statement again")
		}
	}
	return nil
}

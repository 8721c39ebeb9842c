package warehouse

import (
	"context"
	"reflect"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lock"
)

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

func lockNames(tables []*meta.Table) []string {
	names := make([]string, len(tables))
	for i, table := range tables {
		names[i] = lockName(table)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (w *Warehouse) lockTargets(tables ...*meta.Table) []lock.Target {
	targets := make([]lock.Target, len(tables))
	for i, table := range tables {
		targets[i] = lock.Target{Name: lockName(table), Dir: w.metadataOf(table).path(locksFolder)}
	}
	return targets
}

func (s *snapshot) Lock(ctx context.Context, reads, writes []*meta.Table) error {
	reads = slices.DeleteFunc(slices.Clone(reads), func(table *meta.Table) bool { return table.Kind == meta.Path })
	if s.warehouse.inMemory || len(reads)+len(writes) == 0 {
		return nil
	}
	for _, table := range writes {
		if err := s.checkMayChange(table); err != nil {
			return err
		}
		if err := s.makeMetadata(ctx, table); err != nil {
			return err
		}
		s.writesLasting = s.writesLasting || s.warehouse.keeps(table)
	}
	if err := s.locks.LockWriters(ctx, s.warehouse.lockTargets(writes...)); err != nil {
		return err
	}
	if err := s.locks.LockReaders(ctx, s.warehouse.lockTargets(reads...)); err != nil {
		return err
	}
	// A write to these tables can only be half done if its process died, since we hold their locks.
	tables := slices.Concat(reads, writes)
	if err := s.recoverInterruptedWrites(ctx, tables); err != nil {
		return err
	}
	if err := s.checkUnchanged(ctx, tables); err != nil {
		return err
	}
	s.warmUp(ctx, reads)
	return nil
}

// checkUnchanged looks again at the definitions that the statement was bound to before it held their locks.
func (s *snapshot) checkUnchanged(ctx context.Context, tables []*meta.Table) error {
	tables = slices.DeleteFunc(tables, func(table *meta.Table) bool { return !s.catalog.wasFetched(ctx, table) })
	s.catalog.forget()
	for _, old := range tables {
		now, err := s.catalog.Table(ctx, old.Database, old.Name)
		if err != nil {
			return err
		}
		if now.Kind != old.Kind || !slices.Equal(now.AllColumns(), old.AllColumns()) || !reflect.DeepEqual(now.Storage, old.Storage) {
			return diag.Errorf("%s was altered while this statement waited for it", old.FullName()).Hint("run the statement again")
		}
	}
	return nil
}

func (s *snapshot) HoldsUpWriter() bool { return s.locks.HoldsUpWriter() }

func (s *snapshot) Close() {
	s.blocks.Close()
	s.locks.Release()
}

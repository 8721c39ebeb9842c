package warehouse

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/internal/sketch"
	"github.com/minihive/minihive/internal/statistics"
	"github.com/minihive/minihive/storage/internal/lake"
)

// StatsPlace goes by the table's folder, not its name, so that all tables over the same files share their statistics.
func (t *txn) StatsPlace(table *meta.Table, create bool) (place meta.StatsPlace, err error) {
	if t.warehouse.inMemory {
		return place, nil
	}
	if place.Root, err = t.locations.Resolve(table.Location); err != nil {
		return place, err
	}
	h := t.warehouse.homeOf(table)
	place.Dir = h.statsDir(place.Root)
	if table.Kind != meta.Path {
		catalog, err := t.catalog.holding(table)
		if err != nil {
			return place, err
		}
		place.Catalog, _ = catalog.(meta.StatsCatalog)
	}
	if create {
		err = t.warehouse.makeHome(h)
	}
	return place, err
}

func (h *home) statsDir(root string) string {
	return filepath.Join(h.path("stats"), fmt.Sprintf("%016x", xxh3.HashString(root)))
}

// gatheringWriter summarizes the rows of a file as they are written.
type gatheringWriter struct {
	fileWriter
	gatherer      *statistics.Gatherer
	collector     *statistics.Collector
	staged, final string
}

// gathering adds the summary of a staged file to w's statistics, if it keeps any.
func (w *write) gathering(file fileWriter, staged string, f *folder) fileWriter {
	if w.gatherer == nil {
		return file
	}
	return &gatheringWriter{file, w.gatherer, w.gatherer.Start(&sketch.Scratch{}), staged, filepath.Join(f.path, filepath.Base(staged))}
}

func (g *gatheringWriter) Write(batch *vec.Batch, rows []int32) error {
	err := g.fileWriter.Write(batch, rows)
	g.collector.Add(batch, rows)
	return err
}

// Close takes the file's fingerprint, which moving it into place does not change.
func (g *gatheringWriter) Close() error {
	if err := g.fileWriter.Close(); err != nil {
		return err
	}
	if info, err := os.Stat(g.staged); err == nil {
		g.gatherer.Finish(g.collector, meta.File{Path: g.final, Size: info.Size(), ModTime: info.ModTime().UnixNano()})
	}
	return nil
}

// invalidateStatistics keeps other engines from trusting figures of the files that are about to change.
func (t *txn) invalidateStatistics(ctx context.Context) error {
	changed := map[*meta.Table][]string{}
	for _, f := range t.staged.folders {
		if f.table.Kind != meta.Path {
			changed[f.table] = append(changed[f.table], f.partition)
		}
	}
	for table, names := range changed {
		holder, err := t.catalog.holding(table)
		if err != nil {
			return err
		}
		shared, ok := holder.(meta.StatsCatalog)
		if !ok {
			continue
		}
		var partitions []*meta.Partition
		for _, name := range names {
			if name != "" {
				partitions = append(partitions, &meta.Partition{Name: name})
			}
		}
		if err := shared.InvalidateStatistics(ctx, table, partitions); err != nil && !errors.Is(err, meta.ErrNotFound) {
			return err
		}
	}
	return nil
}

// updateStatistics follows a commit. The rows are safe by now, so a failure is only worth a warning.
func (t *txn) updateStatistics(ctx context.Context) {
	s, emptied := &t.staged, map[string]bool{}
	for _, d := range s.deletions() {
		emptied[d.path] = true
	}
	for _, d := range s.dropped {
		emptied[d.path] = true
	}
	for _, move := range s.moves {
		emptied[move.From] = true
		h := t.warehouse.homeOf(s.tables[0])
		_ = os.Rename(h.statsDir(move.From), h.statsDir(move.To)) // there are none unless it is the folder of a table
	}
	gone := func(path string) bool {
		if len(emptied) == 0 {
			return false
		}
		for folder := range upward(path) {
			if emptied[folder] {
				return true
			}
		}
		return false
	}
	done := map[string]bool{}
	for _, table := range s.tables {
		if name := lockName(table); !done[name] && table.Name != "" && table.Kind != meta.View && len(emptied)+len(s.writes) > 0 {
			done[name] = true
			if err := t.updateTableStatistics(ctx, table, gone); err != nil && ctx.Err() == nil {
				t.warn(fmt.Sprintf("the statistics of %s are not up to date: %v", table.FullName(), err))
			}
		}
	}
}

func (t *txn) updateTableStatistics(ctx context.Context, table *meta.Table, gone func(string) bool) error {
	place, err := t.StatsPlace(table, false)
	if err != nil {
		return err
	}
	if !lake.Exists(place.Root) && gone(place.Root) {
		return lake.Fault(os.RemoveAll(place.Dir))
	}
	store, updates := statistics.Open(table, place), []*statistics.Update{}
	writes := slices.DeleteFunc(slices.Clone(t.staged.writes), func(w *write) bool { return lockName(w.Table) != lockName(table) })
	for _, w := range writes {
		if w.gatherer != nil {
			updates = append(updates, w.gatherer.Update)
		}
	}
	if err := store.Apply(statistics.Combine(table, updates), gone); err != nil {
		return err
	}
	loaded := slices.ContainsFunc(writes, func(w *write) bool { return w.loads && w.gatherer != nil })
	if !loaded && place.Catalog == nil {
		return nil
	}
	listing, err := t.changedFiles(ctx, table)
	if err == nil && loaded {
		t.gatherLoaded(ctx, store, listing.Files)
	}
	return errors.Join(err, store.Publish(ctx, listing))
}

// gatherLoaded keeps quiet about faults in the files, which are for the query that reads them to report.
func (t *txn) gatherLoaded(ctx context.Context, store *statistics.Store, files []meta.File) {
	defer func(warn func(string)) { t.warn = warn }(t.warn)
	t.warn = func(string) {}
	_ = statistics.GatherLoaded(ctx, &meta.Env{Txn: t, Settings: t.settings, Share: resource.NewShare(t.settings.Limits())}, store, files)
}

// changedFiles lists the folders of table that the statement has written or emptied.
func (t *txn) changedFiles(ctx context.Context, table *meta.Table) (listing meta.Listing, err error) {
	if len(table.PartitionKeys) == 0 {
		return t.Files(ctx, table, meta.PartitionFilter{})
	}
	changed := map[string]bool{}
	for _, f := range t.staged.folders {
		changed[f.partition] = changed[f.partition] || lockName(f.table) == lockName(table)
	}
	partitions, _, err := t.catalog.Partitions(ctx, table, meta.PartitionFilter{})
	if err != nil {
		return listing, err
	}
	listing.Partitions = slices.DeleteFunc(slices.Clone(partitions), func(p *meta.Partition) bool { return !changed[p.Name] })
	listing.Files, err = t.partitionFiles(ctx, table, listing.Partitions)
	return listing, err
}

package statistics

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// Task is Hive's StatsTask: it brings the summaries of some partitions up to date, reading only the files that lack one.
type Task struct {
	meta.Analysis
	sample samplePlan
}

// pending is a file whose summary is being made. Its sketches are kept encoded, which is several times smaller.
type pending struct {
	meta.File
	summary   Summary
	sketches  parts
	unsampled bool // the row sample needs it
}

// maxSegment bounds the encoded sketches in memory.
const maxSegment = 64 << 20

// run runs the three processors in turn: the file listing, the footers, and the column scan. It returns how many files it scanned.
func (t *Task) run(ctx context.Context, env *access.Env) (*Store, int, error) {
	listing, err := env.Snapshot.Files(ctx, t.Table, t.Partitions)
	if err != nil {
		return nil, 0, err
	}
	place, err := env.Snapshot.StatsPlace(ctx, t.Table, true)
	if err != nil {
		return nil, 0, err
	}
	store := Open(t.Table, place)
	if !t.NoScan {
		t.sample = store.planSample(t.Columns)
	}
	scanned, err := t.summarize(ctx, env, store, store.lacking(t, listing.Files), t.vanished(listing))
	if err == nil && len(t.sample.indexes) > 0 {
		err = store.allowLookups()
	}
	if err != nil {
		return nil, 0, err
	}
	err = store.Publish(ctx, listing)
	if err == nil && place.Catalog != nil && len(t.Table.PartitionKeys) > 0 && listing.Pruned == 0 { // Spark reads only totals
		err = place.Catalog.PutStatistics(ctx, t.Table, nil, []meta.Statistics{store.publishable(listing.Files)})
	}
	return store, scanned, err
}

// vanished recognizes files that no longer exist, which only a listing of the whole table can show.
func (t *Task) vanished(listing meta.Listing) func(string) bool {
	listed := make(map[string]bool, len(listing.Files))
	for _, file := range listing.Files {
		listed[file.Path] = true
	}
	return func(path string) bool { return listing.Pruned == 0 && !listed[path] }
}

// lacking lists the files whose summaries fall short of the task.
func (s *Store) lacking(t *Task, files []meta.File) []meta.File {
	if t.NoScan && !t.readsFooters() {
		return nil
	}
	reader := segmentReader{store: s}
	defer reader.close()
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(files), func(file meta.File) bool {
		if seen[file.Path] { // partitions may share files
			return true
		}
		seen[file.Path] = true
		e := s.current(file)
		if e == nil || !e.exact || t.CacheFooters && t.readsFooters() && !e.hasFooter || t.sample.needs(s.fingerprint(file)) {
			return false
		}
		return len(t.Columns) == 0 || s.hasColumns(reader.read(e), t.Columns)
	})
}

func (l layout) hasColumns(p parts, indexes []int) bool {
	return !slices.ContainsFunc(indexes, func(index int) bool { return p[l.keys[index]] == nil })
}

func (t *Task) readsFooters() bool { return t.Table.Traits().Footers }

// summarize makes and stores the summaries of files, and returns how many it scanned.
func (t *Task) summarize(ctx context.Context, env *access.Env, store *Store, files []meta.File, gone func(string) bool) (int, error) {
	update := NewUpdate(t.Table)
	scan := newColumnScan(t, env, files)
	segmentLimit := min(maxSegment, int(env.Share.Budget().Limit()/8))
	for chunk := range slices.Chunk(files, scan.filesAtOnce) {
		work := store.resume(chunk)
		for _, file := range work {
			file.unsampled = t.sample.needs(store.fingerprint(file.File))
		}
		if err := t.readFooters(ctx, env, chunk, work); err != nil {
			return 0, err
		}
		if err := scan.summarize(ctx, work, update); err != nil {
			return 0, err
		}
		if len(update.segment) > segmentLimit {
			if err := store.Apply(ctx, update, gone); err != nil {
				return 0, err
			}
			update = NewUpdate(t.Table)
			t.sample.replaces = false
		}
	}
	update.thorough = !t.NoScan
	return scan.files, store.Apply(ctx, update, gone)
}

// resume starts each file's summary from what is already known of it exactly.
func (s *Store) resume(files []meta.File) []*pending {
	reader := segmentReader{store: s}
	defer reader.close()
	work := make([]*pending, len(files))
	for i, file := range files {
		work[i] = &pending{File: file, sketches: parts{}}
		e := s.current(file)
		if e == nil || !e.exact {
			continue
		}
		stored := reader.read(e)
		work[i].summary = Summary{Rows: e.rows, RawSize: e.rawSize, Exact: true, Footer: s.decodeFooter(stored, e)}
		for _, key := range s.keys {
			if stored[key] != nil {
				work[i].sketches[key] = stored[key]
			}
		}
	}
	return work
}

// readFooters is Hive's BasicStatsNoJobTask.
func (t *Task) readFooters(ctx context.Context, env *access.Env, files []meta.File, work []*pending) error {
	if !t.readsFooters() {
		return nil
	}
	footers, err := env.Snapshot.Footers(ctx, t.Table, files)
	for i, footer := range footers {
		summary := &work[i].summary
		summary.Rows = footer.Rows
		summary.RawSize = footer.RawSize
		summary.Exact = footer.Exact
		if t.CacheFooters {
			summary.Footer = &footer
		}
	}
	return err
}

// Publish tells a catalog that other engines read what is now known of the listed partitions, be that nothing.
func (s *Store) Publish(ctx context.Context, listing meta.Listing) error {
	if s.place.Catalog == nil {
		return nil
	}
	var all []meta.Statistics
	for _, files := range byPartition(s.table, listing) {
		all = append(all, s.publishable(files))
	}
	if len(all) == 0 {
		return nil
	}
	return s.place.Catalog.PutStatistics(ctx, s.table, partitionsOf(s.table, listing), all)
}

func (s *Store) publishable(files []meta.File) meta.Statistics {
	view := s.View(files)
	stats := view.Statistics(s.table.ColumnIndexes())
	if !view.Exact() && len(files) > 0 { // Hive would answer queries from them
		stats.BasicStatsState = meta.StatsNone
		stats.ColumnStatsState = meta.StatsNone
		stats.ColumnStats = nil
	}
	return stats
}

// partitionsOf is the partitions of a listing as a meta.StatsCatalog takes them.
func partitionsOf(table *meta.Table, listing meta.Listing) []*meta.Partition {
	if len(table.PartitionKeys) == 0 {
		return nil
	}
	return listing.Partitions
}

package statistics

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
	"github.com/minihive/minihive/stats/internal/wire"
)

// Update is new summaries on their way to a Store. It is safe for concurrent use.
type Update struct {
	layout
	mutex   sync.Mutex
	segment []byte
	entries map[string]*entry // by path
	merged  []*sketch.Column
	// thorough asks for totals without any surplus, whatever that costs.
	thorough bool
}

// NewUpdate starts an update of a table's statistics.
func NewUpdate(table *meta.Table) *Update {
	merged := make([]*sketch.Column, len(table.Columns))
	return &Update{layout: layout{table, columnKeys(table)}, entries: map[string]*entry{}, merged: merged}
}

// Add records the summary of a file. It is called at most once for each.
func (u *Update) Add(file meta.File, summary *Summary) {
	p := u.encodeSketches(summary.Columns)
	if summary.Footer != nil {
		u.encodeFooter(p, summary.Footer)
	}
	var body wire.Writer
	p.write(&body)
	e := &entry{
		size: file.Size, modTime: stamp(file), rows: summary.Rows, rawSize: summary.RawSize,
		exact: summary.Exact, hasFooter: summary.Footer != nil,
	}
	u.mutex.Lock()
	defer u.mutex.Unlock()
	if len(p) > 0 {
		e.offset, u.segment = int64(len(u.segment)), seal(u.segment, body)
		e.length = int64(len(u.segment)) - e.offset
	}
	u.entries[file.Path] = e
	mergeColumns(u.merged, summary.Columns)
}

// Apply stores an update, and forgets the files for whose paths gone is true.
func (s *Store) Apply(u *Update, gone func(path string) bool) error {
	if s.dir == "" {
		return nil
	}
	before, segments := len(s.entries), s.segments()
	rows := s.forget(func(path string) bool { return u.entries[path] != nil || gone(path) })
	remerge := s.surplus > 0 && (u.thorough || len(s.entries) <= manyFiles || s.surplus > rows/surplusShare)
	if len(s.entries) == before && len(u.entries) == 0 && !remerge {
		return nil
	}
	merged := s.mergedSketches(remerge)
	mergeColumns(merged, u.merged)
	s.generation = rand.Uint64()
	for path, e := range u.entries {
		e.segment, s.entries[s.name(path)] = s.generation, e
	}
	if err := s.write(u.segment, merged); err != nil {
		return fmt.Errorf("cannot store the statistics of %s: %w", s.table.FullName(), err)
	}
	live := s.segments()
	for id := range segments {
		if !live[id] {
			os.Remove(s.segmentPath(id))
		}
	}
	return nil
}

// Sketches cannot be subtracted, so replacing one of many files leaves its rows in the totals, up to one part in surplusShare.
const manyFiles, surplusShare = 64, 20

// forget drops entries by their paths, and returns the rows of the others.
func (s *Store) forget(gone func(path string) bool) (rows int64) {
	for name, e := range s.entries {
		path := name
		if !filepath.IsAbs(path) {
			path = s.place.Root + string(filepath.Separator) + name
		}
		if gone(path) {
			s.surplus += max(e.rows, 1)
			delete(s.entries, name)
		} else {
			rows += e.rows
		}
	}
	return rows
}

func (s *Store) segments() map[uint64]bool {
	ids := map[uint64]bool{}
	for _, e := range s.entries {
		ids[e.segment] = true
	}
	return ids
}

// mergedSketches merges the sketches of all entries. Unless that must be done anew, the merged file may serve.
func (s *Store) mergedSketches(anew bool) []*sketch.Column {
	if !anew && len(s.entries) > fewFiles {
		data, _ := os.ReadFile(filepath.Join(s.dir, mergedFile)) // no data is no record
		if r := unseal(data); r.Word() == s.generation && r.Text() == strings.Join(s.keys, ",") {
			if merged, err := s.decodeSketches(readParts(r), s.table.ColumnIndexes()); err == nil {
				return merged
			}
		}
	}
	s.surplus = 0
	entries := slices.SortedFunc(maps.Values(s.entries), func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.segment, b.segment), cmp.Compare(a.offset, b.offset))
	})
	return s.mergeEntries(entries, s.table.ColumnIndexes())
}

// fewFiles is how many files' sketches are quickly merged.
const fewFiles = 4

// mergeEntries merges the sketches of the columns with the given indexes. The rows of each show which entries had it.
func (s *Store) mergeEntries(entries []*entry, indexes []int) []*sketch.Column {
	reader := segmentReader{store: s}
	defer reader.close()
	merged := make([]*sketch.Column, len(s.keys))
	for _, e := range entries {
		if columns, err := s.decodeSketches(reader.read(e), indexes); err == nil {
			mergeColumns(merged, columns)
		}
	}
	return merged
}

// write stores the index last, so that it names nothing that is not there.
func (s *Store) write(segment []byte, merged []*sketch.Column) error {
	s.figures = parts{}
	for i, column := range merged {
		if column != nil {
			var w wire.Writer
			w.Int(column.Rows)
			w.Bytes(encodeStatistics(describe(s.table.Columns[i], column)))
			s.figures[s.keys[i]] = w
		}
	}
	err := os.MkdirAll(s.dir, 0o777)
	if err == nil && len(segment) > 0 {
		err = os.WriteFile(s.segmentPath(s.generation), segment, 0o666)
	}
	if err == nil && len(s.entries) > fewFiles {
		var w wire.Writer
		w.Word(s.generation)
		w.Text(strings.Join(s.keys, ",")) // tables with other columns may share the store
		s.encodeSketches(merged).write(&w)
		err = s.replace(mergedFile, seal(nil, w))
	}
	if err != nil {
		return err
	}
	return s.replace(indexFile, s.encodeIndex())
}

func (s *Store) replace(name string, data []byte) error {
	draft := s.segmentPath(s.generation) + "." + name
	err := os.WriteFile(draft, data, 0o666)
	if err == nil {
		err = os.Rename(draft, filepath.Join(s.dir, name))
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return nil
}

// Combine makes one update of several for the same table, which must not be used again.
func Combine(table *meta.Table, updates []*Update) *Update {
	if len(updates) == 1 {
		return updates[0]
	}
	all := NewUpdate(table)
	for _, u := range updates {
		for path, e := range u.entries {
			e.offset, all.entries[path] = e.offset+int64(len(all.segment)), e
		}
		all.segment = append(all.segment, u.segment...)
		mergeColumns(all.merged, u.merged)
	}
	return all
}

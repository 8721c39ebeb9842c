package statistics

import (
	"cmp"
	"context"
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

// Update is new summaries on their way to a Store.
type Update struct {
	layout
	mutex   sync.Mutex
	segment []byte
	entries map[string]*entry // by path
	// The totals of the entries are the merge of merged and all of encoded.
	merged   []*sketch.Column
	encoded  []parts
	samplers []*sampler // the rows drawn from the files
	// thorough asks for totals without any surplus, whatever that costs.
	thorough bool
}

// NewUpdate starts an update of a table's statistics.
func NewUpdate(table *meta.Table) *Update {
	merged := make([]*sketch.Column, len(table.Columns))
	return &Update{layout: layout{table, columnKeys(table)}, entries: map[string]*entry{}, merged: merged}
}

// Add records the summary of a file. It is called at most once for each, from any goroutine.
func (u *Update) Add(file meta.File, summary *Summary) {
	u.record(file, summary, u.encodeSketches(summary.Columns))
	u.mutex.Lock()
	defer u.mutex.Unlock()
	mergeColumns(u.merged, summary.Columns)
}

// record adds a file's entry, but not its sketches to the totals.
func (u *Update) record(file meta.File, summary *Summary, p parts) {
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
		e.offset = int64(len(u.segment))
		u.segment = seal(u.segment, body)
		e.length = int64(len(u.segment)) - e.offset
	}
	u.entries[file.Path] = e
}

// addEncoded adds sketches to the totals.
func (u *Update) addEncoded(sketches parts) {
	if len(sketches) > 0 {
		u.encoded = append(u.encoded, sketches)
	}
}

// compact encodes the merged sketches, to free their memory.
func (u *Update) compact() {
	u.addEncoded(u.encodeSketches(u.merged))
	clear(u.merged)
}

// Apply stores an update, and forgets the files for whose paths gone is true.
func (s *Store) Apply(ctx context.Context, u *Update, gone func(path string) bool) error {
	if s.dir == "" {
		return nil
	}
	before := len(s.entries)
	segments := s.segments()
	rows := s.forget(func(path string) bool { return u.entries[path] != nil || gone(path) })
	remerge := s.surplus > 0 && (u.thorough || len(s.entries) <= manyFiles || s.surplus > rows/surplusShare)
	if len(s.entries) == before && len(u.entries) == 0 && !remerge {
		return nil
	}
	totals, err := s.mergeTotals(ctx, u, remerge)
	if err != nil {
		return err
	}
	s.addEntries(u, rand.Uint64())
	err = s.write(u.segment, totals)
	if err == nil {
		err = errors.Join(s.updateSample(u.samplers), s.forgetLookups())
	}
	if err != nil {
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

// addEntries starts a generation, whose segment is that of the update.
func (s *Store) addEntries(u *Update, generation uint64) {
	s.generation = generation
	for path, e := range u.entries {
		e.segment = generation
		s.entries[s.name(path)] = e
	}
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

// columnsAtOnce is how many columns' sketches are merged together, which bounds the memory for a wide table.
const columnsAtOnce = 64

// mergeTotals merges the sketches of the store's entries with those of an update, and sets the figures from them.
// It returns the sketches, if there are enough files for them to be worth storing.
func (s *Store) mergeTotals(ctx context.Context, u *Update, anew bool) (parts, error) {
	encoded := u.encoded
	var entries []*entry
	if stored := s.storedTotals(anew); stored != nil {
		encoded = append(encoded, stored)
	} else {
		s.surplus = 0
		entries = slices.SortedFunc(maps.Values(s.entries), func(a, b *entry) int {
			return cmp.Or(cmp.Compare(a.segment, b.segment), cmp.Compare(a.offset, b.offset))
		})
	}
	s.figures = parts{}
	clear(s.decoded)
	totals := parts{}
	for indexes := range slices.Chunk(s.table.ColumnIndexes(), columnsAtOnce) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		merged := s.mergeEntries(entries, indexes)
		for _, sketches := range encoded {
			s.mergeEncoded(merged, sketches, indexes)
		}
		from := indexes[0]
		to := indexes[0] + len(indexes)
		mergeColumns(merged[from:to], u.merged[from:to])
		s.setFigures(merged)
		if len(s.entries)+len(u.entries) > fewFiles {
			maps.Copy(totals, s.encodeSketches(merged))
		}
	}
	return totals, nil
}

// storedTotals returns the sketches of the merged file, or nil if the entries must be merged anew.
func (s *Store) storedTotals(anew bool) parts {
	if anew || len(s.entries) <= fewFiles {
		return nil
	}
	data, _ := os.ReadFile(filepath.Join(s.dir, mergedFile)) // no data is no record
	r := unseal(data)
	if r.Word() != s.generation || r.Text() != strings.Join(s.keys, ",") {
		return nil
	}
	return readParts(r)
}

func (s *Store) setFigures(merged []*sketch.Column) {
	for i, column := range merged {
		if column != nil {
			var w wire.Writer
			w.Int(column.Rows)
			w.Bytes(encodeStatistics(describe(s.table.Columns[i], column)))
			s.figures[s.keys[i]] = w
		}
	}
}

// fewFiles is how many files' sketches are quickly merged.
const fewFiles = 4

// mergeEntries merges the sketches of the columns with the given indexes. The rows of each show which entries had it.
func (s *Store) mergeEntries(entries []*entry, indexes []int) []*sketch.Column {
	reader := segmentReader{store: s}
	defer reader.close()
	merged := make([]*sketch.Column, len(s.keys))
	for _, e := range entries {
		s.mergeEncoded(merged, reader.read(e), indexes)
	}
	return merged
}

// mergeEncoded adds those of the columns with the given indexes that p has.
func (l layout) mergeEncoded(into []*sketch.Column, p parts, indexes []int) {
	if columns, err := l.decodeSketches(p, indexes); err == nil {
		mergeColumns(into, columns)
	}
}

// write stores the index last, so that it names nothing that is not there.
func (s *Store) write(segment []byte, totals parts) error {
	err := os.MkdirAll(s.dir, 0o777)
	if err == nil && len(segment) > 0 {
		err = os.WriteFile(s.segmentPath(s.generation), segment, 0o666)
	}
	if err == nil && len(s.entries) > fewFiles {
		var w wire.Writer
		w.Word(s.generation)
		w.Text(strings.Join(s.keys, ",")) // tables with other columns may share the store
		totals.write(&w)
		err = s.replace(mergedFile, seal(nil, w))
	}
	if err != nil {
		return err
	}
	return s.replace(indexFile, s.encodeIndex())
}

func (s *Store) replace(name string, data []byte) error {
	draft := s.segmentPath(rand.Uint64()) + "." + filepath.Base(name)
	err := os.WriteFile(draft, data, 0o666)
	if err == nil {
		err = os.Rename(draft, filepath.Join(s.dir, name))
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(draft))
	}
	return nil
}

func (s *Store) remove(name string) error { return os.RemoveAll(filepath.Join(s.dir, name)) }

// Combine makes one update of several for the same table, which must not be used again.
func Combine(table *meta.Table, updates []*Update) *Update {
	if len(updates) == 1 {
		return updates[0]
	}
	all := NewUpdate(table)
	for _, u := range updates {
		for path, e := range u.entries {
			e.offset += int64(len(all.segment))
			all.entries[path] = e
		}
		all.segment = append(all.segment, u.segment...)
		all.samplers = append(all.samplers, u.samplers...)
		mergeColumns(all.merged, u.merged)
	}
	return all
}

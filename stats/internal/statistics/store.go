package statistics

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/wire"
)

// The files of a store. Its segments, which hold the summaries of files and never change, are named by their ids.
const (
	indexFile   = "index"    // the fingerprints, where their summaries lie, and the merged figures that planning reads
	mergedFile  = "merged"   // the sketches of all files merged, so that adding a file need not read the others
	sampleFile  = "sample"   // whole rows, drawn from all files
	lookupFile  = "lookups"  // the rows that other tables' samples refer to
	runtimeFile = "runtime"  // the actual rows of operators in past runs
	findingsDir = "findings" // what the samples have shown, in a file for each statement
)

// Store is the summaries of one table's files. It needs no lock and no sync: every figure is tied to the fingerprint of
// a file and every record has a checksum, so a crash or a race can lose statistics but cannot make them wrong.
type Store struct {
	layout
	place meta.StatsPlace
	dir   string

	generation uint64 // ties the merged file to the index
	entries    map[string]*entry
	figures    parts           // for each column, the rows that it covers and its figures
	decoded    map[int]covered // those of figures that have been asked for, by index
	// surplus is how many rows of files that are gone the totals still count. With any, they serve for estimates only.
	surplus int64

	footers map[string]meta.Footer // that planning has read, by path
	// The row records that planning has opened.
	sample, lookedUp *rowRecord
}

// entry is what the index says of a file.
type entry struct {
	size, modTime  int64
	rows, rawSize  int64
	exact          bool
	hasFooter      bool
	segment        uint64
	offset, length int64
}

// Open reads the index of a table's statistics. If there is none that can be read, the store is empty.
func Open(table *meta.Table, place meta.StatsPlace) *Store {
	s := &Store{
		layout: layout{table, columnKeys(table)}, place: place,
		entries: map[string]*entry{}, decoded: map[int]covered{}, footers: map[string]meta.Footer{},
	}
	if place.Dir == "" {
		return s
	}
	s.dir = filepath.Join(place.Dir, readingKey(table, place.Settings))
	if data, err := os.ReadFile(filepath.Join(s.dir, indexFile)); err == nil {
		s.readIndex(unseal(data))
	}
	return s
}

// readingKey digests all besides the columns that decides which rows a file holds.
func readingKey(table *meta.Table, settings map[string]string) string {
	text := []byte(table.Format)
	if !table.Traits().NamedColumns {
		text = fmt.Appendf(text, " %q %d", table.SerDe, len(table.Columns))
	}
	if table.Traits().PositionalColumns {
		for _, column := range table.Columns {
			text = fmt.Appendf(text, " %q", column.Name)
		}
	}
	for _, properties := range []map[string]string{table.SerDeProperties, table.Properties, settings} {
		for _, key := range slices.Sorted(maps.Keys(properties)) {
			if !isRemark(key) {
				text = fmt.Appendf(text, " %q=%q", key, properties[key])
			}
		}
	}
	return fmt.Sprintf("%016x", xxh3.Hash(text))
}

// isRemark reports whether a property is known to have no bearing on reading. Any other might have.
func isRemark(key string) bool {
	switch key {
	case "comment", "EXTERNAL", "external.table.purge", "parquet.compression", meta.BucketVersionKey, meta.BucketsSinceKey,
		meta.TransactionalKey, meta.OwnTransactionalKey, "transactional_properties",
		"numFiles", "numFilesErasureCoded", "numRows", "rawDataSize", "totalSize", "COLUMN_STATS_ACCURATE",
		"transient_lastDdlTime", "last_modified_by", "last_modified_time":
		return true
	}
	return strings.HasPrefix(key, meta.OverridePrefix) || strings.HasPrefix(key, "spark.")
}

func (s *Store) readIndex(r *wire.Reader) {
	generation := r.Word()
	surplus := r.Int()
	totals := readParts(r)
	entries := make([]entry, r.Len())
	byName := make(map[string]*entry, len(entries))
	for i := range entries {
		e := &entries[i]
		byName[r.Text()] = e
		for _, number := range e.numbers() {
			*number = r.Int()
		}
		e.exact = r.Bool()
		e.hasFooter = r.Bool()
		e.segment = r.Word()
	}
	if r.Err() == nil {
		s.generation = generation
		s.surplus = surplus
		s.figures = totals
		s.entries = byName
	}
}

func (s *Store) encodeIndex() []byte {
	var w wire.Writer
	w.Word(s.generation)
	w.Int(s.surplus)
	s.figures.write(&w)
	w.Len(len(s.entries))
	for _, name := range slices.Sorted(maps.Keys(s.entries)) {
		e := s.entries[name]
		w.Text(name)
		for _, number := range e.numbers() {
			w.Int(*number)
		}
		w.Bool(e.exact)
		w.Bool(e.hasFooter)
		w.Word(e.segment)
	}
	return seal(nil, w)
}

func (e *entry) numbers() [6]*int64 {
	return [...]*int64{&e.size, &e.modTime, &e.rows, &e.rawSize, &e.offset, &e.length}
}

// name is a file's path from the table's folder, so that statistics can follow a table that is renamed.
func (s *Store) name(path string) string {
	return strings.TrimPrefix(path, s.place.Root+string(filepath.Separator))
}

// current returns the entry of a file, if it has one that was made from the file as it is now.
func (s *Store) current(file meta.File) *entry {
	if e := s.entries[s.name(file.Path)]; e != nil && e.size == file.Size && e.modTime == stamp(file) {
		return e
	}
	return nil
}

// stamp changes when a file is written, when others delete rows of it, and when its partition gets a format of its own.
func stamp(file meta.File) int64 {
	version := file.ModTime
	if file.ETag != "" {
		version = int64(xxh3.HashString(file.ETag))
	}
	if file.ACID != nil {
		version ^= int64(file.ACID.Folder.Version)
	}
	if file.Record != nil {
		version ^= int64(file.Record.Version())
	}
	if file.Partition != nil && file.Partition.Storage != nil {
		version ^= int64(xxh3.HashString(fmt.Sprint(*file.Partition.Storage)))
	}
	return version
}

func (s *Store) segmentPath(id uint64) string { return filepath.Join(s.dir, fmt.Sprintf("%016x", id)) }

// segmentReader keeps the last segment open, since neighbouring files tend to share one.
type segmentReader struct {
	store *Store
	id    uint64
	file  *os.File
}

// read returns the parts of a file's summary, which are none if they cannot be read.
func (r *segmentReader) read(e *entry) parts {
	if e.length == 0 {
		return nil
	}
	if r.file == nil || r.id != e.segment {
		r.close()
		file, err := os.Open(r.store.segmentPath(e.segment))
		if err != nil {
			return nil
		}
		r.id, r.file = e.segment, file
	}
	record := make([]byte, e.length)
	if _, err := r.file.ReadAt(record, e.offset); err != nil {
		return nil
	}
	return readParts(unseal(record))
}

func (r *segmentReader) close() {
	if r.file != nil {
		r.file.Close()
		r.file = nil
	}
}

package statistics

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
)

// A table's sample seldom holds the rows that another table's sample refers to. Planning therefore looks those rows up
// by their keys, and keeps them for later plans.

const (
	// maxLookedUp is how many rows are kept beside the sample. The oldest make way.
	maxLookedUp = sketch.WholeRows - sketch.SampledRows
	// The size of the largest table that planning will scan. Bytes from a network cost more.
	maxLookupBytes, maxRemoteLookupBytes = 256 << 20, 16 << 20
	// maxRowsOfKey guards against a key that only looked unique.
	maxRowsOfKey = 2
)

// allowLookups makes the file of looked-up rows. A table without one, which was never analyzed, is not scanned by planning.
func (s *Store) allowLookups() error {
	if s.dir == "" {
		return nil
	}
	file, err := os.OpenFile(filepath.Join(s.dir, lookupFile), os.O_CREATE|os.O_WRONLY, 0o666)
	if errors.Is(err, fs.ErrNotExist) { // a table without files has no folder of statistics
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// forgetLookups empties the file of looked-up rows, so that no copy of a row outlives the row.
func (s *Store) forgetLookups() error {
	if !s.allowsLookups() {
		return nil
	}
	return s.replace(lookupFile, nil)
}

func (s *Store) allowsLookups() bool {
	_, err := os.Stat(filepath.Join(s.dir, lookupFile))
	return err == nil
}

// Lookup implements access.Statistics.
func (s *Service) Lookup(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, index int, keys meta.Keys) *meta.Found {
	view, _, err := s.view(ctx, table, filter)
	mostBytes := int64(maxLookupBytes)
	if s.env.Snapshot.IsRemote(table) {
		mostBytes = maxRemoteLookupBytes
	}
	if err != nil || totalSize(view.files) > mostBytes || view.store.sample == nil || index >= len(table.Columns) {
		return nil
	}
	l := &lookup{env: s.env, store: view.store, files: view.files, index: index, keys: keys}
	record := l.stored()
	matched := l.match(record)
	if len(matched.missing) > 0 {
		record = l.extend(ctx, record, matched)
		matched = l.match(record)
	}
	if record == nil {
		return nil
	}
	rows := &rowView{record: record, files: l.store.matchFiles(record, l.files), rows: matched.rows, rate: 1}
	return &meta.Found{Sample: rows, Places: matched.places}
}

// lookup is a search of some files for the rows in which a column has one of some keys.
type lookup struct {
	env   *access.Env
	store *Store
	files []meta.File
	index int
	keys  meta.Keys
}

func (l *lookup) fingerprints() []uint64 {
	fingerprints := make([]uint64, len(l.files))
	for i, file := range l.files {
		fingerprints[i] = l.store.fingerprint(file)
	}
	return fingerprints
}

// stored returns the rows that earlier lookups found, or nil unless those searched the same files.
func (l *lookup) stored() *rowRecord {
	s := l.store
	if s.lookedUp == nil {
		s.lookedUp = s.openRows(lookupFile)
	}
	record := s.lookedUp
	if record == nil || !slices.Equal(record.files, l.fingerprints()) || record.hashes(l.index) == nil {
		return nil
	}
	return record
}

// absentMark is how a record notes that the column has no value with this hash. It differs from column to column.
func (l *lookup) absentMark(hash uint64) uint64 { return hash + uint64(l.index) }

// matched is what a record knows of the keys.
type matched struct {
	rows    []int32 // that have one of them
	places  []int32 // of those rows' keys
	missing []int32 // the places of the keys that have not been looked up yet
}

func (l *lookup) match(record *rowRecord) matched {
	m := matched{rows: make([]int32, 0, l.keys.Len()), places: make([]int32, 0, l.keys.Len())}
	known := make([]bool, l.keys.Len())
	if record != nil {
		for row, hash := range record.hashes(l.index) {
			if place := l.keys.Find(hash); place >= 0 {
				known[place] = true
				m.rows = append(m.rows, int32(row))
				m.places = append(m.places, int32(place))
			}
		}
		for _, mark := range record.absent {
			if place := l.keys.Find(mark - l.absentMark(0)); place >= 0 {
				known[place] = true
			}
		}
	}
	for place := range known {
		if !known[place] {
			m.missing = append(m.missing, int32(place))
		}
	}
	return m
}

// extend scans for the missing keys, and stores what it finds after the old rows, of which those in use go last.
// It returns nil if it may not or cannot scan. Faults in the files are for the query to report.
func (l *lookup) extend(ctx context.Context, old *rowRecord, known matched) *rowRecord {
	missing := known.missing
	s := l.store
	if !s.allowsLookups() || s.sample.column(l.index) == nil {
		return nil
	}
	indexes := s.sample.indexes()
	var rows *sketch.Rows
	var absent []uint64
	if old != nil {
		rows = old.decode()
	}
	if rows != nil && slices.Equal(rows.Indexes, indexes) {
		rows.Keep(moveToEnd(rows.Len(), known.rows))
		absent = old.absent
	} else {
		rows = newRows(s.table, indexes)
		missing = vec.Sequence(nil, 0, l.keys.Len())
	}
	counts, err := l.scan(ctx, missing, rows)
	if err != nil || rows.Columns[slices.Index(indexes, l.index)] == nil {
		return nil
	}
	for _, place := range missing {
		if hash := l.keys.Hash(int(place)); counts[hash] == 0 {
			absent = append(absent, l.absentMark(hash))
		}
	}
	rows.Keep(vec.Sequence(nil, max(rows.Len()-maxLookedUp, 0), rows.Len()))
	data, record := s.encodeRows(rows, l.fingerprints(), absent[max(len(absent)-maxLookedUp, 0):])
	s.lookedUp = record
	_ = s.replace(lookupFile, data) // in a warehouse that cannot be written, the next plan scans again
	return record
}

// moveToEnd lists n rows, with some, which are in order, after the others.
func moveToEnd(n int, some []int32) []int32 {
	others := slices.DeleteFunc(vec.Sequence(nil, 0, n), func(row int32) bool {
		_, found := slices.BinarySearch(some, row)
		return found
	})
	return append(others, some...)
}

// scan appends the rows that have the keys at the given places, and counts them by the hashes of their keys.
func (l *lookup) scan(ctx context.Context, places []int32, into *sketch.Rows) (map[uint64]int, error) {
	table := l.store.table
	keyPosition := slices.Index(into.Indexes, l.index)
	keyType := table.Columns[l.index].Type
	literals := make([]*expr.Expr, len(places))
	for i, place := range places {
		literals[i] = expr.Literal(keyType, l.keys.Value(int(place)))
	}
	spec := scanSpec(l.env, table, slices.Concat(into.Indexes, []int{meta.FileNameColumn}))
	spec.Files = l.files
	spec.Filter = []*expr.Expr{expr.In(expr.Column(spec.Output[keyPosition], keyType), literals...)}
	numbers := make(map[string]int, len(l.files))
	for i, file := range l.files {
		numbers[file.Path] = i
	}

	var mutex sync.Mutex
	counts := map[uint64]int{}
	err := readMorsels(ctx, l.env, spec, func(_ int, batch *vec.Batch) error {
		mutex.Lock()
		defer mutex.Unlock()
		var rows []int32
		for row, hash := range vec.Hash(nil, batch.Cols[keyPosition:keyPosition+1], batch.Len) {
			counts[hash]++
			if counts[hash] <= maxRowsOfKey {
				rows = append(rows, int32(row))
			}
		}
		into.Append(batch.Cols, rows, numbers[batch.Cols[len(into.Indexes)].Value(0).Str])
		return nil
	})
	return counts, err
}

// errEnough is what emit returns to readMorsels when it wants no more of a morsel.
var errEnough = errors.New("enough rows")

// readMorsels reads a scan in parallel.
func readMorsels(ctx context.Context, env *access.Env, spec meta.ScanSpec, emit func(morsel int, batch *vec.Batch) error) error {
	scan, err := env.Snapshot.Scan(ctx, spec)
	if err != nil {
		return err
	}
	defer scan.Close()
	readers := make([]access.Reader, spec.Threads)
	err = resource.ForEachOn(ctx, resource.CPU, spec.Threads, scan.Morsels(), func(ctx context.Context, worker, morsel int) error {
		if readers[worker] == nil {
			readers[worker] = scan.NewReader()
		}
		err := readers[worker].Read(ctx, morsel, func(batch *vec.Batch) error { return emit(morsel, batch) })
		if errors.Is(err, errEnough) {
			return nil
		}
		return err
	})
	for _, reader := range readers {
		if reader != nil {
			reader.Close()
		}
	}
	return err
}

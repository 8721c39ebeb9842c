package statistics

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
)

// maxSampledColumns bounds the width of a row sample.
const maxSampledColumns = 128

// sampler draws one sample of rows from all the files of an update. It is safe for concurrent use.
type sampler struct {
	indexes []int
	// replaces is set if the table's old sample is to be dropped, and not merged with this one.
	replaces bool

	mutex sync.Mutex
	rows  *sketch.Rows
	files []meta.File // by their numbers in rows
}

// sampledColumns picks, from the given indexes, those of the columns that a row sample can hold.
func sampledColumns(table *meta.Table, indexes []int) []int {
	var picked []int
	for _, index := range indexes {
		if len(picked) < maxSampledColumns && !table.Columns[index].Type.IsNested() && !slices.Contains(picked, index) {
			picked = append(picked, index)
		}
	}
	return picked
}

// newSampler returns nil if there are no columns to sample.
func newSampler(table *meta.Table, indexes []int) *sampler {
	if len(indexes) == 0 {
		return nil
	}
	return &sampler{indexes: indexes, rows: newRows(table, indexes)}
}

func newRows(table *meta.Table, indexes []int) *sketch.Rows {
	columns := make([]types.Type, len(indexes))
	for i, index := range indexes {
		columns[i] = table.Columns[index].Type
	}
	return sketch.NewRows(indexes, columns)
}

// newRandom gives each table numbers of its own, or the samples of two tables in the same order would line up.
func newRandom(table *meta.Table, stream int) *rand.Rand {
	return rand.New(rand.NewPCG(xxh3.HashString(table.Name+" "+table.Columns[0].Name), uint64(stream)))
}

// addFile returns the number of a file. A writer does not know its file until the end, and then calls setFile.
func (s *sampler) addFile(file meta.File) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.files = append(s.files, file)
	return len(s.files) - 1
}

func (s *sampler) setFile(number int, file meta.File) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.files[number] = file
}

// draw offers the sample the given rows of a batch, or all if rows is nil. The sampled columns are at positions.
func (s *sampler) draw(batch *vec.Batch, rows []int32, positions []int, file int, random *rand.Rand) {
	vectors := make([]*vec.Vector, len(positions))
	for i, position := range positions {
		vectors[i] = batch.Cols[position]
	}
	count := batch.Len
	if rows != nil {
		count = len(rows)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.rows.Draw(vectors, count, rows, file, random)
}

// fingerprint identifies a file as it is now.
func (s *Store) fingerprint(file meta.File) uint64 {
	return fingerprint(s.name(file.Path), file.Size, stamp(file))
}

func fingerprint(name string, size, stamp int64) uint64 {
	return vec.Mix(vec.Mix(xxh3.HashString(name), uint64(size)), uint64(stamp))
}

// updateSample merges new samples with what the stored one holds of the files that remain, and stores the result.
func (s *Store) updateSample(samplers []*sampler) error {
	var old *rowRecord
	if !slices.ContainsFunc(samplers, func(drawn *sampler) bool { return drawn.replaces }) {
		old = s.openRows(sampleFile)
	}
	remaining := make(map[uint64]bool, len(s.entries))
	for name, e := range s.entries {
		remaining[fingerprint(name, e.size, e.modTime)] = true
	}
	random := newRandom(s.table, -len(s.entries))
	var merged *sketch.Rows
	var files []uint64
	add := func(rows *sketch.Rows, fingerprints []uint64) {
		fingerprints = keepFiles(rows, fingerprints, remaining)
		switch {
		case len(fingerprints) == 0:
		case merged == nil:
			merged = rows
		default:
			merged.Merge(rows, len(files), random)
		}
		files = append(files, fingerprints...)
	}
	for _, drawn := range samplers {
		fingerprints := make([]uint64, len(drawn.files))
		for i, file := range drawn.files {
			fingerprints[i] = s.fingerprint(file)
		}
		add(drawn.rows, fingerprints)
	}
	if old != nil {
		if rows := old.decode(); rows != nil {
			add(rows, old.files)
		}
	}
	if merged == nil {
		return s.remove(sampleFile)
	}
	merged.Trim(random)
	data, _ := s.encodeRows(merged, files, nil)
	return s.replace(sampleFile, data)
}

// keepFiles leaves only the rows of the wanted files, which are then no longer wanted. It returns those files' fingerprints.
func keepFiles(rows *sketch.Rows, fingerprints []uint64, wanted map[uint64]bool) []uint64 {
	var kept []uint64
	numbers := make([]int64, len(fingerprints))
	for i, fingerprint := range fingerprints {
		numbers[i] = -1
		if wanted[fingerprint] {
			numbers[i] = int64(len(kept))
			kept = append(kept, fingerprint)
			delete(wanted, fingerprint)
		}
	}
	var keptRows []int32
	for row, file := range rows.Files {
		rows.Files[row] = numbers[file]
		if numbers[file] >= 0 {
			keptRows = append(keptRows, int32(row))
		}
	}
	rows.Keep(keptRows)
	return kept
}

// samplePlan is what an ANALYZE must do for the row sample.
type samplePlan struct {
	indexes  []int
	covered  map[uint64]bool // the files that need no sampling
	replaces bool
}

// planSample keeps the stored sample, unless it lacks one of the columns or has lost half of its rows with their files.
func (s *Store) planSample(columns []int) samplePlan {
	wanted := sampledColumns(s.table, columns)
	old := s.openRows(sampleFile)
	if len(wanted) == 0 || old == nil {
		return samplePlan{indexes: wanted}
	}
	had := old.indexes()
	lacksColumn := slices.ContainsFunc(wanted, func(index int) bool { return !slices.Contains(had, index) })
	isThin := old.rate < 1 && old.length < sketch.SampledRows/2
	if lacksColumn || isThin || old.decode() == nil {
		return samplePlan{indexes: sampledColumns(s.table, slices.Concat(wanted, had)), replaces: true}
	}
	plan := samplePlan{indexes: had, covered: map[uint64]bool{}}
	for _, fingerprint := range old.files {
		plan.covered[fingerprint] = true
	}
	return plan
}

func (p samplePlan) needs(fingerprint uint64) bool {
	return len(p.indexes) > 0 && !p.covered[fingerprint]
}

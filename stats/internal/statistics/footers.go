package statistics

import (
	"context"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

const (
	// maxFooters is how many files planning opens, however many a table has. Cached footers are cheaper.
	maxFooters, maxCachedFooters = 32, 512
	// oneGroupRows is a size up to which a file is taken to have one row group, whose dictionary then holds all its values.
	oneGroupRows = 120_000
	// guessedRowBytes stands in for a footer that cannot be read.
	guessedRowBytes = 100
)

// footerSample is the footers of some files, which stand for more.
type footerSample struct {
	footers []meta.Footer
	whole   bool    // all of the files are in it
	rows    int64   // of all the files
	scale   float64 // from the sample to all the files
}

// sampleFooters reads the footers of evenly spaced files. A file that cannot be read is left for the scan to report.
func sampleFooters(ctx context.Context, snapshot access.Snapshot, store *Store, files []meta.File) *footerSample {
	picked := evenlySpaced(files, maxCachedFooters)
	footers := store.cachedFooters(picked)
	if footers == nil {
		var err error
		picked = evenlySpaced(files, maxFooters)
		footers, err = store.readFooters(ctx, snapshot, picked)
		if err != nil {
			return &footerSample{rows: totalSize(files) / guessedRowBytes}
		}
	}
	sample := &footerSample{footers: footers, whole: len(picked) == len(files)}
	sample.scale = float64(max(totalSize(files), 1)) / float64(max(totalSize(picked), 1))
	for _, footer := range footers {
		sample.rows += footer.Rows
	}
	sample.rows = int64(math.Round(float64(sample.rows) * sample.scale))
	return sample
}

func totalSize(files []meta.File) int64 {
	var size int64
	for _, file := range files {
		size += file.Size
	}
	return size
}

func (s *footerSample) basis() string {
	switch {
	case len(s.footers) == 0 && s.whole:
		return "no files"
	case len(s.footers) == 0 || !s.footers[0].Exact:
		return "file sizes"
	case s.whole:
		return "footers"
	default:
		return "a sample of the footers"
	}
}

// column estimates the statistics of the table's column with that index.
func (s *footerSample) column(column meta.Column, index int, settings conf.Settings) *meta.ColStatistics {
	stats := guess(column, s.rows, settings)
	var nulls, size, dictionary, rows int64
	nullsKnown := len(s.footers) > 0
	bounded := true
	for _, footer := range s.footers {
		if index >= len(footer.Columns) {
			return stats
		}
		c := footer.Columns[index]
		nulls += c.Nulls
		size += c.RawSize
		dictionary = max(dictionary, c.Distinct)
		rows += footer.Rows
		nullsKnown = nullsKnown && c.Nulls >= 0
		if c.Min.Valid && c.Max.Valid {
			widen(stats, c.Min, c.Max)
		} else if c.Nulls != footer.Rows {
			bounded = false
		}
	}
	if !bounded {
		stats.Min, stats.Max = types.Null, types.Null
	}
	if nullsKnown {
		stats.NumNulls = int64(float64(nulls) * s.scale)
	}
	if size > 0 && dictionary == 0 && column.Type.Layout() == types.Views {
		stats.AvgColLen = float64(size) / float64(max(rows, 1))
	}
	s.countDistinct(stats, dictionary)
	return stats
}

// countDistinct takes the values of a discrete type to fill their range, or else trusts the largest dictionary.
func (s *footerSample) countDistinct(stats *meta.ColStatistics, dictionary int64) {
	t := stats.ColType
	present := max(s.rows-stats.NumNulls, 1)
	values := math.Inf(1)
	if step := meta.Step(t); step > 0 && stats.Min.Valid {
		values = math.Round((meta.Position(t, stats.Max)-meta.Position(t, stats.Min))/step) + 1
	}
	switch {
	case dictionary > 0 && s.whole && len(s.footers) == 1 && s.rows <= oneGroupRows:
		stats.CountDistinct, stats.IsEstimated = dictionary, false
	case dictionary > 0 && (t.Kind == types.KindDecimal || values > float64(present)):
		stats.CountDistinct = dictionary
	case !math.IsInf(values, 1):
		stats.CountDistinct = int64(min(values, float64(present)))
	}
	stats.CountDistinct = min(stats.CountDistinct, present)
	stats.IsPrimaryKey = stats.CountDistinct == present
	if stats.IsPrimaryKey && values == float64(present) {
		stats.IsEstimated = false
	}
}

func widen(stats *meta.ColStatistics, low, high types.Value) {
	if !stats.Min.Valid || types.Compare(low, stats.Min) < 0 {
		stats.Min = low
	}
	if types.Compare(high, stats.Max) > 0 {
		stats.Max = high
	}
}

// guess is Hive's last resort for a column. With hive.stats.estimate off every value counts as distinct.
func guess(column meta.Column, rows int64, settings conf.Settings) *meta.ColStatistics {
	const textLength, fewRows = 16, 10
	stats := &meta.ColStatistics{ColName: column.Name, ColType: column.Type, CountDistinct: rows, AvgColLen: textLength, IsEstimated: true}
	if conf.EstimateStats.Get(settings) {
		stats.CountDistinct = max(int64(float64(rows)*conf.DistinctPercent.Get(settings)/100), min(rows, fewRows))
		stats.NumNulls = int64(float64(rows) * conf.NullsPercent.Get(settings) / 100)
	}
	if column.Type.Kind == types.KindBoolean {
		stats.CountDistinct = min(rows, 2)
	}
	return stats
}

// readFooters summarizes each footer once, however many plans are priced.
func (s *Store) readFooters(ctx context.Context, snapshot access.Snapshot, files []meta.File) ([]meta.Footer, error) {
	unread := slices.DeleteFunc(slices.Clone(files), func(file meta.File) bool {
		_, read := s.footers[file.Path]
		return read
	})
	if len(unread) > 0 {
		footers, err := snapshot.Footers(ctx, s.table, unread)
		if err != nil {
			return nil, err
		}
		for i, file := range unread {
			s.footers[file.Path] = footers[i]
		}
	}
	footers := make([]meta.Footer, len(files))
	for i, file := range files {
		footers[i] = s.footers[file.Path]
	}
	return footers, nil
}

func evenlySpaced[T any](all []T, most int) []T {
	if len(all) <= most {
		return all
	}
	picked := make([]T, most)
	for i := range picked {
		picked[i] = all[i*(len(all)-1)/(most-1)]
	}
	return picked
}

// cachedFooters returns the footers that CACHE METADATA kept, or nil unless it kept those of all the files.
func (s *Store) cachedFooters(files []meta.File) []meta.Footer {
	reader := segmentReader{store: s}
	defer reader.close()
	var footers []meta.Footer
	for _, file := range files {
		e := s.current(file)
		if e == nil || !e.hasFooter {
			return nil
		}
		footer := s.decodeFooter(reader.read(e), e)
		if footer == nil {
			return nil
		}
		footers = append(footers, *footer)
	}
	return footers
}

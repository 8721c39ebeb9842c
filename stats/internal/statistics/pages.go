package statistics

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
)

// SamplePages implements access.Statistics.
func (s *Service) SamplePages(ctx context.Context, table *meta.Table, filter meta.PartitionFilter, request meta.PageRequest) meta.Sample {
	indexes := slices.DeleteFunc(slices.Clone(request.Columns), func(index int) bool { return index < 0 || index >= len(table.Columns) })
	indexes = sampledColumns(table, indexes)
	listing, err := s.env.Snapshot.Files(ctx, table, filter)
	if err != nil || len(indexes) == 0 || !table.Traits().Footers {
		return nil
	}
	spec := scanSpec(s.env, table, indexes)
	spec.Files = listing.Files
	spec.Threads = 1 // so that every plan draws the same rows

	rows := newRows(table, indexes)
	random := newRandom(table, 0)
	rows.Expect(min(request.Rows, int64(request.Places)*meta.PageRows), random)
	read := map[int]int{} // rows, by morsel
	whole := true
	spec.Pick = func(morsels int) []int32 {
		whole = morsels <= request.Places
		return evenlySpaced(vec.Sequence(nil, 0, morsels), request.Places)
	}
	total := 0
	err = readMorsels(ctx, s.env, spec, func(morsel int, batch *vec.Batch) error {
		if read[morsel] >= meta.PageRows {
			whole = false
			return errEnough
		}
		read[morsel] += batch.Len
		total += batch.Len
		rows.Draw(batch.Cols, batch.Len, nil, morsel, random)
		return nil
	})
	if err != nil { // faults in the files are for the query to report
		return nil
	}
	rows.Trim(random)
	if whole {
		return pageSample{rows}
	}
	rows.Rate *= min(float64(total)/float64(request.Rows), 1)
	for i, column := range rows.Columns {
		if column != nil && (len(read) < 2 || isClustered(column, rows.Files)) {
			rows.Columns[i] = nil
		}
	}
	return pageSample{rows}
}

// isClustered reports whether a column's values depend on the place that they were read from, as those of a sorted
// column do. A few places then say little about the whole. It compares their shares of the values below the median.
func isClustered(column *vec.Vector, places []int64) bool {
	const pivots, tolerance = 101, 0.15
	var values []types.Value
	for _, row := range evenlySpaced(vec.Sequence(nil, 0, column.Len()), pivots) {
		values = append(values, column.Value(int(row)))
	}
	if len(values) == 0 {
		return false
	}
	slices.SortFunc(values, types.Compare)
	median := vec.Of(column.Type, values[len(values)/2])
	sums := map[int64]float64{}
	counts := map[int64]float64{}
	for row, place := range places {
		sums[place] += float64(vec.Compare(column, row, median, 0)) / 2
		counts[place]++
	}
	var shares []float64
	for place, sum := range sums {
		shares = append(shares, sum/counts[place])
	}
	return slices.Max(shares)-slices.Min(shares) > tolerance
}

// pageSample is a meta.Sample that was never stored.
type pageSample struct{ rows *sketch.Rows }

func (p pageSample) Len() int      { return p.rows.Len() }
func (p pageSample) Rate() float64 { return p.rows.Rate }

func (p pageSample) Version() uint64    { return 0 }
func (p pageSample) Has(index int) bool { return p.Column(index) != nil }

func (p pageSample) Column(index int) *vec.Vector {
	at := slices.Index(p.rows.Indexes, index)
	if at < 0 {
		return nil
	}
	return p.rows.Columns[at]
}

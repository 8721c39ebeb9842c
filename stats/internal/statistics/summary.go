package statistics

import (
	"fmt"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/stats/internal/sketch"
	"github.com/minihive/minihive/stats/internal/wire"
)

// Summary describes the rows of one file.
type Summary struct {
	Rows, RawSize int64
	// Exact is set if the figures are those that reading the file gives. Text may read back as other rows than were written.
	Exact   bool
	Columns []*sketch.Column // by the table's columns; nil for one that was not scanned
	Footer  *meta.Footer     // kept by CACHE METADATA
}

// Collector summarizes the batches of one file.
type Collector struct {
	rows     int64
	width    int
	indexes  []int
	builders []*sketch.Builder
}

// NewCollector summarizes the table's columns with the given indexes, which come first in each batch, in that order.
func NewCollector(table *meta.Table, indexes []int, sampleSize int, scratch *sketch.Scratch) *Collector {
	c := &Collector{width: len(table.Columns), indexes: indexes}
	for _, index := range indexes {
		c.builders = append(c.builders, sketch.NewBuilder(table.Columns[index].Type, sampleSize, scratch))
	}
	return c
}

// Add takes the given rows of batch, or all if rows is nil.
func (c *Collector) Add(batch *vec.Batch, rows []int32) {
	if rows == nil {
		c.rows += int64(batch.Len)
	} else {
		c.rows += int64(len(rows))
	}
	for i, builder := range c.builders {
		builder.Add(batch.Cols[i], rows)
	}
}

// Finish returns the summary.
func (c *Collector) Finish() *Summary {
	s := &Summary{Rows: c.rows, Columns: make([]*sketch.Column, c.width)}
	for i, builder := range c.builders {
		s.Columns[c.indexes[i]] = builder.Finish()
		s.RawSize += rawSize(s.Columns[c.indexes[i]])
	}
	return s
}

// merge adds a summary of other rows of the same file.
func (s *Summary) merge(other *Summary) {
	s.Rows, s.RawSize = s.Rows+other.Rows, s.RawSize+other.RawSize
	mergeColumns(s.Columns, other.Columns)
}

func mergeColumns(into, columns []*sketch.Column) {
	for i, column := range columns {
		if column == nil {
			continue
		}
		if into[i] == nil {
			into[i] = &sketch.Column{Type: column.Type}
		}
		into[i].Merge(column)
	}
}

// rawSize is the size of a column's values without compression.
func rawSize(c *sketch.Column) int64 {
	if c.Type.Layout() == types.Views {
		return c.Bytes
	}
	return (c.Rows - c.Nulls) * fixedLength(c.Type)
}

func fixedLength(t types.Type) int64 {
	switch t.Kind {
	case types.KindBoolean, types.KindTinyInt:
		return 1
	case types.KindSmallInt:
		return 2
	case types.KindInt, types.KindFloat, types.KindDate:
		return 4
	}
	if t.Layout() == types.Int128s {
		return 16
	}
	return 8
}

// columnKeys names each column so that a change of its place, name or type leaves its statistics behind.
func columnKeys(table *meta.Table) []string {
	keys := make([]string, len(table.Columns))
	for i, column := range table.Columns {
		keys[i] = fmt.Sprintf("%d %s %s", i, column.Name, column.Type)
	}
	return keys
}

// The size of what planning loads of a column.
const histogramSteps, frequentValues = 100, 32

// describe turns a sketch into the figures that planning and users see.
func describe(column meta.Column, c *sketch.Column) *meta.ColStatistics {
	present := c.Rows - c.Nulls
	stats := &meta.ColStatistics{
		ColName: column.Name, ColType: column.Type, NumNulls: c.Nulls, CountDistinct: min(c.Distinct.Count(), present),
		AvgColLen: float64(rawSize(c)) / float64(max(present, 1)), MaxColLen: c.MaxLen, Min: c.Min, Max: c.Max,
	}
	if column.Type.Kind == types.KindBoolean {
		stats.NumTrues, stats.NumFalses = c.Trues, present-c.Trues
	}
	span := c.Max.Num.Sub(c.Min.Num) // no more whole numbers than fit between the bounds
	if column.Type.Layout() == types.Int64s && c.Min.Valid && span.Less(types.Widen(stats.CountDistinct)) {
		stats.CountDistinct = int64(span.Lo) + 1
	}
	stats.IsPrimaryKey = c.Nulls == 0 && present > 0 && float64(stats.CountDistinct) >= 0.98*float64(present)
	stats.Histogram = c.Sample.Quantiles(histogramSteps)
	if len(stats.Histogram) > 0 && column.Type.Layout() != types.Views {
		stats.Histogram[0], stats.Histogram[histogramSteps] = c.Min, c.Max
	}
	for _, point := range c.Sample.Frequent(frequentValues) {
		stats.Frequent = append(stats.Frequent, meta.Frequency{Value: point.Value, Share: point.Weight})
	}
	return stats
}

func statisticsCounts(s *meta.ColStatistics) [5]*int64 {
	return [...]*int64{&s.CountDistinct, &s.NumNulls, &s.MaxColLen, &s.NumTrues, &s.NumFalses}
}

func encodeStatistics(s *meta.ColStatistics) []byte {
	var w wire.Writer
	for _, count := range statisticsCounts(s) {
		w.Int(*count)
	}
	w.Float(s.AvgColLen)
	w.Bool(s.IsPrimaryKey)
	w.Value(s.ColType, s.Min)
	w.Value(s.ColType, s.Max)
	w.Len(len(s.Histogram))
	for _, value := range s.Histogram {
		w.Value(s.ColType, value)
	}
	w.Len(len(s.Frequent))
	for _, frequent := range s.Frequent {
		w.Value(s.ColType, frequent.Value)
		w.Float(frequent.Share)
	}
	return w
}

func decodeStatistics(data []byte, column meta.Column) (*meta.ColStatistics, error) {
	r, t := wire.NewReader(data), column.Type
	s := &meta.ColStatistics{ColName: column.Name, ColType: t}
	for _, count := range statisticsCounts(s) {
		*count = r.Int()
	}
	s.AvgColLen = r.Float()
	s.IsPrimaryKey = r.Bool()
	s.Min = r.Value(t)
	s.Max = r.Value(t)
	s.Histogram = make([]types.Value, r.Len())
	for i := range s.Histogram {
		s.Histogram[i] = r.Value(t)
	}
	s.Frequent = make([]meta.Frequency, r.Len())
	for i := range s.Frequent {
		s.Frequent[i] = meta.Frequency{Value: r.Value(t), Share: r.Float()}
	}
	return s, r.Err()
}

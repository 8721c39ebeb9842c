package profile

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/stats"
)

// field is a column, or a value inside a nested column.
type field struct {
	name            string
	typ             types.Type
	isPartitionKey  bool
	count           int64 // NULLs included; inside an array or a map, it counts elements
	nulls, distinct int64
	min, max        string
	histogram       []float64 // shares of equal ranges from min to max
	frequent        []frequency
	inner           []*field // of a nested column

	// skippable is the share of the row groups that a filter for one of its values skips, if isProbed.
	skippable float64
	isProbed  bool
}

// frequency is a value, and its share of those that are not NULL.
type frequency struct {
	value string
	share float64
}

func newField(t types.Type, known stats.Column, rows int64) *field {
	f := &field{name: known.Name, typ: t, count: rows, nulls: known.NumNulls, distinct: known.DistinctCount, histogram: known.Histogram}
	if known.Min != nil && known.Max != nil {
		f.min = known.Min.String()
		f.max = known.Max.String()
	}
	for _, frequent := range known.Frequent {
		f.frequent = append(f.frequent, frequency{frequent.Value.String(), frequent.Share})
	}
	return f
}

func share(part, whole int64) float64 { return float64(part) / float64(max(whole, 1)) }

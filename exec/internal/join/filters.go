package join

import (
	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// Summary asks for the set of values of one of the common keys, for a scan of about so many Rows.
type Summary struct {
	Key     int
	Rows    float64
	Deliver func(meta.KeySet)
}

// Bound asks for the least or the greatest value of a column of the build side. It goes unanswered if all are NULL.
type Bound struct {
	Column   int
	Greatest bool
	Deliver  func(types.Value)
}

// deliverFilters hands the scans of the probe side their runtime filters.
func (t *table) deliverFilters() {
	sets := make([]meta.KeySet, t.CommonKeys)
	for _, summary := range t.Summaries {
		if sets[summary.Key] == nil {
			sets[summary.Key] = t.summarize(summary)
		}
		if sets[summary.Key] != nil {
			summary.Deliver(sets[summary.Key])
		}
	}
	for _, bound := range t.Bounds {
		least, greatest := keys.Extremes(t.rows.Cols[bound.Column])
		switch {
		case !least.Valid:
		case bound.Greatest:
			bound.Deliver(greatest)
		default:
			bound.Deliver(least)
		}
	}
}

// summarize returns nil if making the set would cost more than the scan can save.
func (t *table) summarize(summary Summary) meta.KeySet {
	first := t.indexes[0]
	column := t.rows.Cols[first.build.Keys[summary.Key]]
	switch {
	case first.ints != nil:
		return first.ints
	case column.Len() > vec.BatchRows && float64(column.Len()) >= summary.Rows:
		return nil
	case first.hashed != nil && len(t.indexes) == 1:
		column = first.hashed.Keys.Cols[summary.Key] // which has fewer repeats
	}
	if ints := t.newIntSet(column); ints != nil {
		t.memory.Resize(t.memory.Size() + ints.Size())
		return ints
	}
	bloom := keys.NewBloomSet(column)
	t.memory.Resize(t.memory.Size() + bloom.Size())
	return bloom
}

package stats

import (
	"encoding/json"
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/meta"
)

// Column is the statistics of a column. Counts and bounds are exact, DistinctCount is within 2%, and the rest comes from a sample.
type Column struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	NumNulls int64  `json:"numNulls"`
	// Min and Max are nil if the column has no values, or holds arrays, maps or structs.
	Min           *Value  `json:"min"`
	Max           *Value  `json:"max"`
	DistinctCount int64   `json:"distinctCount"`
	AvgColLen     float64 `json:"avgColLen,omitempty"` // of text and BINARY, in bytes
	MaxColLen     int64   `json:"maxColLen,omitempty"`
	NumTrues      int64   `json:"numTrues,omitempty"`
	NumFalses     int64   `json:"numFalses,omitempty"`
	// Histogram is the share of the values in each of some equal ranges from Min to Max. Text has none.
	Histogram []float64   `json:"histogram,omitempty"`
	Frequent  []Frequency `json:"frequentValues,omitempty"` // the commonest first
}

// Frequency is a value, and its share of the values that are not NULL.
type Frequency struct {
	Value Value   `json:"value"`
	Share float64 `json:"share"`
}

// Value is a value of a column.
type Value struct {
	text string
	bare bool // in JSON
}

// String spells the value as Hive prints it.
func (v Value) String() string { return v.text }

// MarshalJSON gives integers, finite floating-point numbers and booleans as themselves, and all else as strings.
func (v Value) MarshalJSON() ([]byte, error) {
	if v.bare {
		return []byte(v.text), nil
	}
	return json.Marshal(v.text)
}

func newValue(t types.Type, value types.Value) *Value {
	if !value.Valid {
		return nil
	}
	finite := !math.IsNaN(value.Float) && !math.IsInf(value.Float, 0)
	return &Value{types.Text(t, value), t.IsInteger() || t == types.Boolean || t.IsFloating() && finite}
}

func newColumn(stats *meta.ColStatistics) Column {
	const frequentValues = 10
	t := stats.ColType
	c := Column{
		Name: stats.ColName, Type: t.String(), NumNulls: stats.NumNulls, Min: newValue(t, stats.Min), Max: newValue(t, stats.Max),
		DistinctCount: stats.CountDistinct, NumTrues: stats.NumTrues, NumFalses: stats.NumFalses,
	}
	if t.Layout() == types.Views {
		c.AvgColLen = rounded(stats.AvgColLen)
		c.MaxColLen = stats.MaxColLen
	} else {
		c.Histogram = equalWidths(stats)
	}
	for _, frequent := range stats.Frequent[:min(len(stats.Frequent), frequentValues)] {
		c.Frequent = append(c.Frequent, Frequency{*newValue(t, frequent.Value), rounded(frequent.Share)})
	}
	return c
}

func rounded(x float64) float64 { return math.Round(x*1e4) / 1e4 }

// equalWidths turns a histogram of equal depths into one of equal widths.
func equalWidths(stats *meta.ColStatistics) []float64 {
	t, buckets := stats.ColType, 10.0
	low := meta.Position(t, stats.Min)
	width := meta.Position(t, stats.Max) - low + meta.Step(t)
	if len(stats.Histogram) == 0 || math.IsNaN(width) || math.IsInf(width, 0) || width == 0 {
		return nil
	}
	if values := math.Round(width / meta.Step(t)); values <= 16 {
		buckets = values
	}
	shares := make([]float64, int(buckets))
	steps := stats.Histogram[1:]
	for _, value := range steps {
		at := (meta.Position(t, value) - low + meta.Step(t)/2) / width
		shares[min(max(int(at*buckets), 0), len(shares)-1)]++
	}
	for i := range shares {
		shares[i] = rounded(shares[i] / float64(len(steps)))
	}
	return shares
}

// Package sketch summarizes columns in one pass and bounded memory. Summaries merge: counts, bounds and distinct counts
// come out the same however the rows were divided, and samples come out as good.
package sketch

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/stats/internal/wire"
)

// Size is about the most bytes that summarizing a column takes, with a sample of so many values.
func Size(sampleSize int) int {
	const pointBytes = 128 // with the copy that sorting makes
	return registers + sampleSize*pointBytes
}

// Column is the summary of some values of one type. Nested types have only counts.
type Column struct {
	Type               types.Type
	Rows, Nulls, Trues int64
	Bytes, MaxLen      int64 // of text and BINARY
	Min, Max           types.Value
	Distinct           Distinct
	Sample             Sample
}

// Merge adds other's values, and leaves other as it is.
func (c *Column) Merge(other *Column) {
	c.Rows += other.Rows
	c.Nulls += other.Nulls
	c.Trues += other.Trues
	c.Bytes += other.Bytes
	c.MaxLen = max(c.MaxLen, other.MaxLen)
	if other.Min.Valid {
		c.widen(other.Min, other.Max)
	}
	c.Distinct.merge(&other.Distinct)
	c.Sample.merge(&other.Sample)
}

func (c *Column) widen(low, high types.Value) {
	if !c.Min.Valid || compare(&low, &c.Min) < 0 {
		c.Min = low
	}
	if !c.Max.Valid || compare(&high, &c.Max) > 0 {
		c.Max = high
	}
}

// Encode writes all but the type.
func (c *Column) Encode(w *wire.Writer) {
	for _, count := range c.counts() {
		w.Int(*count)
	}
	w.Value(c.Type, c.Min)
	w.Value(c.Type, c.Max)
	c.Distinct.encode(w)
	c.Sample.encode(w, c.Type)
}

// Decode reads what Encode wrote of a column of type t.
func Decode(data []byte, t types.Type) (*Column, error) {
	r := wire.NewReader(data)
	c := &Column{Type: t}
	for _, count := range c.counts() {
		*count = r.Int()
	}
	c.Min, c.Max = r.Value(t), r.Value(t)
	c.Distinct.decode(r)
	c.Sample.decode(r, t)
	return c, r.Err()
}

func (c *Column) counts() [5]*int64 {
	return [...]*int64{&c.Rows, &c.Nulls, &c.Trues, &c.Bytes, &c.MaxLen}
}

// OfCounts summarizes values whose weights are their numbers of rows, and counts the distinct ones in place of sketching them.
func OfCounts(t types.Type, points []Point) (c *Column, distinct int) {
	c = &Column{Type: t}
	for _, point := range points {
		rows := int64(point.Weight)
		c.Rows += rows
		if !point.Value.Valid {
			c.Nulls += rows
		} else if rows > 0 {
			length := int64(len(point.Value.Str))
			c.Bytes += rows * length
			c.MaxLen = max(c.MaxLen, length)
			c.Trues += rows * types.BoolValue(point.Value.Bool()).Int()
			c.widen(point.Value, point.Value)
			c.Sample.points = append(c.Sample.points, point)
		}
	}
	c.Sample.weight = float64(c.Rows - c.Nulls)
	c.Sample.grain = 1
	c.Sample.sort()
	return c, len(c.Sample.points)
}

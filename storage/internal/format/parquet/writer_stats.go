package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	spec "github.com/parquet-go/parquet-go/format"
)

// The longest bounds that the footer and the page index hold. The first are left out past that, and the second cut.
const maxChunkBound, maxPageBound = 1024, 64

// bounds is the least and the greatest of some values, as they are stored. They are nil if there are no values.
type bounds struct {
	min, max []byte
	hasNaN   bool
}

func boundsOf(values *plain, picked picks, physical spec.Type) bounds {
	switch {
	case values.count == 0:
		return bounds{}
	case physical == spec.Int32:
		return numberBounds[int32](values.data)
	case physical == spec.Int64:
		return numberBounds[int64](values.data)
	case physical == spec.Float:
		return numberBounds[float32](values.data)
	case physical == spec.Double:
		return numberBounds[float64](values.data)
	}
	compare, low, high := orderOf(physical), values.at(0), values.at(0)
	for i := range picked.count(values.count) {
		if value := values.at(picked.place(i)); compare(value, low) < 0 {
			low = value
		} else if compare(value, high) > 0 {
			high = value
		}
	}
	return bounds{min: bytes.Clone(low), max: bytes.Clone(high)}
}

func numberBounds[T number](data []byte) bounds {
	values := numbersIn[T](data)
	low, high := values[0], values[0]
	for _, x := range values {
		low, high = min(low, x), max(high, x) // a NaN wins both
	}
	if low == 0 { // the format wants the bounds of floating-point zeros to hold both signs
		low = 0
		low = -low
	}
	if high == 0 {
		high = 0
	}
	size := len(data) / len(values)
	both := make([]byte, 2*size)
	numbersIn[T](both)[0], numbersIn[T](both)[1] = low, high
	return bounds{min: both[:size], max: both[size:], hasNaN: math.IsNaN(float64(low))}
}

func orderOf(physical spec.Type) func(a, b []byte) int {
	switch physical {
	case spec.Int32:
		return compareNumbers[int32]
	case spec.Int64:
		return compareNumbers[int64]
	case spec.Float:
		return compareNumbers[float32]
	case spec.Double:
		return compareNumbers[float64]
	case spec.Int96:
		return func(a, b []byte) int {
			return cmp.Or(compareNumbers[int32](a[8:], b[8:]), cmp.Compare(binary.LittleEndian.Uint64(a), binary.LittleEndian.Uint64(b)))
		}
	case spec.FixedLenByteArray:
		return func(a, b []byte) int { return bigEndian(a).Compare(bigEndian(b)) }
	default:
		return bytes.Compare
	}
}

func compareNumbers[T number](a, b []byte) int {
	return cmp.Compare(numbersIn[T](a)[0], numbersIn[T](b)[0])
}

func (c *chunkWriter) hasNaN() bool {
	return slices.ContainsFunc(c.pages, func(page writtenPage) bool { return page.hasNaN })
}

func (c *chunkWriter) statistics() (stats spec.Statistics) {
	compare := orderOf(c.layout.physical)
	for _, page := range c.pages {
		if stats.NullCount += int64(page.nulls); page.min == nil {
			continue
		}
		if stats.MinValue == nil || compare(page.min, stats.MinValue) < 0 {
			stats.MinValue = page.min
		}
		if stats.MaxValue == nil || compare(page.max, stats.MaxValue) > 0 {
			stats.MaxValue = page.max
		}
	}
	if c.hasNaN() || max(len(stats.MinValue), len(stats.MaxValue)) > maxChunkBound {
		stats.MinValue, stats.MaxValue = nil, nil
	}
	return stats
}

// columnIndex is empty if the pages cannot all be bounded.
func (c *chunkWriter) columnIndex() ([]byte, error) {
	var index spec.ColumnIndex
	for _, page := range c.pages {
		high, ok := shortUpperBound(page.max)
		if page.hasNaN || !ok {
			return nil, nil
		}
		index.NullPages, index.NullCounts = append(index.NullPages, page.min == nil), append(index.NullCounts, int64(page.nulls))
		index.MinValues, index.MaxValues = append(index.MinValues, shortPrefix(page.min)), append(index.MaxValues, high)
	}
	return marshal(&index)
}

// shortPrefix cuts between characters, because readers expect the bounds of text to be text.
func shortPrefix(value []byte) []byte {
	end := min(len(value), maxPageBound)
	for end > 0 && end < len(value) && !utf8.RuneStart(value[end]) {
		end--
	}
	return value[:end]
}

func shortUpperBound(value []byte) ([]byte, bool) {
	if len(value) <= maxPageBound {
		return value, true
	}
	for prefix := shortPrefix(value); len(prefix) > 0; {
		last, size := utf8.DecodeLastRune(prefix)
		if prefix = prefix[:len(prefix)-size]; last != utf8.RuneError && utf8.ValidRune(last+1) {
			return utf8.AppendRune(bytes.Clone(prefix), last+1), true
		}
	}
	return nil, false
}

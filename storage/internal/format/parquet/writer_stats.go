package parquet

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"unicode/utf8"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// The longest bounds that the footer and the page index hold. The first are left out past that, and the second cut.
const maxChunkBound, maxPageBound = 1024, 64

// bounds is the least and the greatest of some values, as they are stored. They are nil if there are no values.
type bounds struct {
	min, max []byte
	hasNaN   bool
}

// boundsOf bounds the picked values.
func (s *scratch) boundsOf(values *plain, picked picks, physical spec.Type) bounds {
	switch {
	case values.count == 0:
		return bounds{}
	case physical == spec.Int32:
		return numberBounds[int32](values, picked)
	case physical == spec.Int64:
		return numberBounds[int64](values, picked)
	case physical == spec.Float:
		return numberBounds[float32](values, picked)
	case physical == spec.Double:
		return numberBounds[float64](values, picked)
	case physical == spec.FixedLenByteArray && values.size <= narrowDecimalSize:
		return s.narrowDecimalBounds(values, picked)
	case physical == spec.ByteArray:
		return stringBounds(values, picked)
	}
	compare := orderOf(physical)
	low := values.at(picked.place(0))
	high := low
	for i := range picked.count(values.count) {
		value := values.at(picked.place(i))
		if compare(value, low) < 0 {
			low = value
		} else if compare(value, high) > 0 {
			high = value
		}
	}
	return bounds{min: bytes.Clone(low), max: bytes.Clone(high)}
}

// extremes finds the least and the greatest of the picked values. A NaN is both.
func extremes[T number](values []T, picked picks) (low, high T) {
	low = values[picked.place(0)]
	high = low
	if picked == nil {
		for _, x := range values {
			low, high = min(low, x), max(high, x)
		}
	}
	for _, place := range picked {
		low = min(low, values[place])
		high = max(high, values[place])
	}
	return low, high
}

func numberBounds[T number](values *plain, picked picks) bounds {
	low, high := extremes(numbersIn[T](values.data), picked)
	// The format wants the bounds of floating-point zeros to hold both signs.
	var zero T
	if low == 0 {
		low = -zero
	}
	if high == 0 {
		high = zero
	}
	both := make([]byte, 2*values.size)
	copy(numbersIn[T](both), []T{low, high})
	return bounds{min: both[:values.size], max: both[values.size:], hasNaN: math.IsNaN(float64(low))}
}

func (s *scratch) narrowDecimalBounds(values *plain, picked picks) bounds {
	s.words = vec.Resize(s.words, values.count)
	encoding.BigEndians(s.words, values.data, values.size)
	low, high := extremes(s.words, picked)
	return bounds{min: appendBigEndian(nil, types.Widen(low), values.size), max: appendBigEndian(nil, types.Widen(high), values.size)}
}

// stringBounds compares whole strings only if their first bytes leave it open.
func stringBounds(values *plain, picked picks) bounds {
	low := values.at(picked.place(0))
	high := low
	lowPrefix := prefixOf(low)
	highPrefix := prefixOf(high)
	for i := range picked.count(values.count) {
		value := values.at(picked.place(i))
		prefix := prefixOf(value)
		if prefix <= lowPrefix && bytes.Compare(value, low) < 0 {
			low, lowPrefix = value, prefix
		}
		if prefix >= highPrefix && bytes.Compare(value, high) > 0 {
			high, highPrefix = value, prefix
		}
	}
	// One byte past the limit shows that a bound is too long, and orders it against all that are not.
	const kept = maxChunkBound + 1
	return bounds{min: bytes.Clone(low[:min(len(low), kept)]), max: bytes.Clone(high[:min(len(high), kept)])}
}

// prefixOf is the first eight bytes of a value in a buffer, padded with zeros, as a number that sorts as they do.
func prefixOf(value []byte) uint64 {
	return binary.BigEndian.Uint64(value[:8]) &^ (math.MaxUint64 >> (8 * min(len(value), 8)))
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
			return fromInt96((*[int96Size]byte)(a)).Compare(fromInt96((*[int96Size]byte)(b)))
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
	compare := orderOf(c.leaf.physical)
	for _, page := range c.pages {
		stats.NullCount += int64(page.nulls)
		if page.min == nil {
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
	if c.codedPages > 0 && !c.dictionary.isClosed {
		stats.DistinctCount = int64(c.dictionary.entries.count)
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
		index.NullPages = append(index.NullPages, page.min == nil)
		index.NullCounts = append(index.NullCounts, int64(page.nulls))
		index.MinValues = append(index.MinValues, shortPrefix(page.min))
		index.MaxValues = append(index.MaxValues, high)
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

// shortUpperBound raises the last character of a prefix that has a next one, and reports whether there is any.
func shortUpperBound(value []byte) ([]byte, bool) {
	if len(value) <= maxPageBound {
		return value, true
	}
	prefix := shortPrefix(value)
	for len(prefix) > 0 {
		last, size := utf8.DecodeLastRune(prefix)
		prefix = prefix[:len(prefix)-size]
		if last != utf8.RuneError && utf8.ValidRune(last+1) {
			return utf8.AppendRune(bytes.Clone(prefix), last+1), true
		}
	}
	return nil, false
}

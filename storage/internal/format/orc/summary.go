package orc

import (
	"math"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// maxBoundBytes is about the longest string that statistics hold.
const maxBoundBytes = 256

// summary gathers the statistics of a column's values as they are stored.
type summary struct {
	values  int64
	hasNull bool
	// min and max are NULL while there are no values. Those of timestamps are milliseconds, and strings may be shortened.
	min, max   types.Value
	integerSum types.Int128
	floatSum   float64
	textBytes  int64
	trues      int64
}

func (s *summary) addBounds(low, high types.Value) {
	if !s.min.Valid || types.Compare(low, s.min) < 0 {
		s.min = low
	}
	if types.Compare(high, s.max) > 0 {
		s.max = high
	}
}

func (s *summary) addText(text []byte) {
	if !s.min.Valid || string(text) < s.min.Str {
		s.min = types.StringValue(string(boundPrefix(text)))
	}
	if !s.max.Valid || string(text) > s.max.Str {
		s.max = types.StringValue(upperBound(text))
	}
}

// boundPrefix shortens a long string at the start of a character.
func boundPrefix(text []byte) []byte {
	if len(text) <= maxBoundBytes {
		return text
	}
	end := maxBoundBytes
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end]
}

// upperBound is text, or a short string above it. That is UTF-8 if text is, since Java's reader decodes it.
func upperBound(text []byte) string {
	prefix := boundPrefix(text)
	if len(prefix) == len(text) {
		return string(text)
	}
	for len(prefix) > 0 {
		last, size := utf8.DecodeLastRune(prefix)
		prefix = prefix[:len(prefix)-size]
		if last != utf8.RuneError && utf8.ValidRune(last+1) {
			return string(prefix) + string(last+1)
		}
	}
	return string(text)
}

func (s *summary) merge(other summary) {
	s.values += other.values
	s.hasNull = s.hasNull || other.hasNull
	if other.min.Valid {
		s.addBounds(other.min, other.max)
	}
	s.integerSum = s.integerSum.Add(other.integerSum)
	s.floatSum += other.floatSum
	s.textBytes += other.textBytes
	s.trues += other.trues
}

func (s *summary) encode(column *writtenNode) []byte {
	statistics := message.Statistics{Values: message.Some(s.values), HasNull: message.Some(s.hasNull)}
	switch column.kind {
	case message.Boolean:
		statistics.Trues = message.Some(s.trues)
	case message.Float, message.Double:
		statistics.Doubles = s.floatRange()
	case message.Decimal:
		statistics.Texts = rangeOf(s, func(bound types.Value) string {
			return string(types.AppendShortDecimal(nil, bound.Num, int(column.from.Scale)))
		})
	case message.String, message.Varchar, message.Char, message.Binary:
		statistics.Texts = rangeOf(s, func(bound types.Value) string { return bound.Str })
		statistics.TextBytes = message.Some(s.textBytes)
	default:
		statistics.Integers = rangeOf(s, types.Value.Int)
		if sum, fits := s.integerSum.Narrow(); fits {
			statistics.Integers.Sum = message.Some(sum)
		}
	}
	return statistics.Encode(column.kind)
}

func rangeOf[T any](s *summary, convert func(types.Value) T) message.Range[T] {
	if !s.min.Valid {
		return message.Range[T]{}
	}
	return message.Range[T]{Min: message.Some(convert(s.min)), Max: message.Some(convert(s.max))}
}

// floatRange gives values that are all NaN that for bounds, since old readers take a lack of bounds for NULLs.
func (s *summary) floatRange() message.Range[float64] {
	floats := rangeOf(s, func(bound types.Value) float64 { return bound.Float })
	if s.values > 0 && !s.min.Valid {
		floats.Min = message.Some(math.NaN())
		floats.Max = floats.Min
	}
	floats.Sum = message.Some(s.floatSum)
	return floats
}

package orc

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/storage/internal/format"
	"github.com/minihive/minihive/storage/internal/format/orc/internal/message"
)

// The versions of Java's writer that mended its statistics. Other writers start at the second.
const (
	soundBoundsVersion   = 1 // before it, merged maxima were wrong, and strings were ordered as UTF-16
	utcTimestampsVersion = 6 // it also gave wrong bounds to decimals of up to 18 digits
	soundDecimalsVersion = 7
)

// scope says which rows some statistics describe.
type scope uint8

const (
	ofManyGroups scope = iota // a file or a stripe
	ofRowGroup
	ofRowGroupInUTC // one that was written in that zone
)

// bounder turns a column's statistics into zones in the table's type, keeping only what they prove.
type bounder struct {
	*binding
	file     *file
	isHybrid bool
	// converter is nil if the values need none.
	converter *converter
	// keepsNulls is set if just the values that are stored as NULL are read so.
	keepsNulls bool
}

func newBounder(file *file, column *binding, options *readOptions) *bounder {
	b := &bounder{binding: column, file: file, isHybrid: options.isHybrid(file), keepsNulls: true}
	if column.stored != nil && !column.to.IsNested() {
		b.converter = newConverter(column)
		isUnbounded := column.stored.Kind == message.Decimal && column.stored.Precision == 0
		b.keepsNulls = !isUnbounded && (b.converter == nil || neverFails(column.decodedType(), column.to))
	}
	return b
}

// zone describes so many rows.
func (b *bounder) zone(statistics message.Statistics, rows int64, scope scope) format.Zone {
	values := statistics.Values
	switch {
	case !values.IsSet:
		return format.Zone{}
	case values.Value == 0: // without NULLs either, the writer has merely kept no statistics
		return format.Zone{OnlyNulls: statistics.HasNull.Value}
	}
	zone := format.Zone{NoNulls: values.Value == rows && !statistics.HasNull.Value && b.keepsNulls}
	isUnsound := b.file.writerVersion < soundBoundsVersion && (scope == ofManyGroups || b.stored.holdsBytes())
	if isUnsound || b.to.IsNested() {
		return zone
	}
	low, high := b.storedBounds(&statistics, scope)
	if high.Valid && types.Compare(low, high) > 0 {
		return zone
	}
	switch {
	case b.stored.holdsBytes() && b.to.Layout() == types.Views:
		zone.Min = b.lowestText(low)
		zone.Max = high
	case b.converter == nil:
		zone.Min = low
		zone.Max = high
	case keepsOrder(b.decodedType(), b.to):
		zone.Min = b.converter.value(low)
		zone.Max = b.converter.value(high)
	}
	return zone
}

// storedBounds returns bounds in the type that the column is decoded as. Either may be NULL.
func (b *bounder) storedBounds(statistics *message.Statistics, scope scope) (low, high types.Value) {
	switch b.stored.Kind {
	case message.Boolean:
		if trues := statistics.Trues; trues.IsSet {
			return types.BoolValue(trues.Value == statistics.Values.Value), types.BoolValue(trues.Value > 0)
		}
	case message.Byte, message.Short, message.Int, message.Long:
		return boundsOf(statistics.Integers, types.IntValue)
	case message.Date:
		return boundsOf(statistics.Integers, b.dateBound)
	case message.Float, message.Double:
		return b.floatBounds(statistics.Doubles)
	case message.Decimal:
		return b.decimalBounds(statistics.Texts)
	case message.String, message.Varchar, message.Char:
		return textBounds(statistics.Texts)
	case message.Timestamp, message.Instant:
		return b.timestampBounds(statistics.Integers, scope)
	}
	return types.Null, types.Null
}

func boundsOf[T any](stored message.Range[T], convert func(T) types.Value) (low, high types.Value) {
	if !stored.Min.IsSet || !stored.Max.IsSet {
		return types.Null, types.Null
	}
	return convert(stored.Min.Value), convert(stored.Max.Value)
}

func (b *bounder) dateBound(days int64) types.Value {
	if b.isHybrid {
		days = format.DateFromHybrid(days)
	}
	return types.IntValue(days)
}

// floatBounds finds out from the sum whether there is a NaN, which is our largest value but which writers' bounds ignore.
func (b *bounder) floatBounds(stored message.Range[float64]) (low, high types.Value) {
	if math.IsNaN(stored.Sum.Value) || math.IsNaN(stored.Min.Value) || math.IsNaN(stored.Max.Value) {
		return types.Null, types.Null
	}
	low, high = boundsOf(stored, func(bound float64) types.Value {
		if b.stored.Kind == message.Float {
			bound = float64(float32(bound))
		}
		return types.FloatValue(bound)
	})
	if !stored.Sum.IsSet {
		return low, types.Null
	}
	return low, high
}

func (b *bounder) decimalBounds(stored message.Range[string]) (low, high types.Value) {
	isShort := b.stored.Precision <= types.MaxNarrowPrecision
	if isShort && b.file.Writer == message.JavaWriter && b.file.writerVersion == soundDecimalsVersion-1 {
		return types.Null, types.Null
	}
	return boundsOf(stored, func(digits string) types.Value {
		bound, _ := types.ParseText(b.decodedType(), []byte(digits))
		return bound
	})
}

// textBounds trusts a bound only up to its first replacement character, since Java puts those for bytes that are not UTF-8.
func textBounds(stored message.Range[string]) (low, high types.Value) {
	low, high = boundsOf(stored, types.StringValue)
	if replaced := strings.IndexRune(low.Str, utf8.RuneError); replaced >= 0 {
		low.Str = low.Str[:replaced]
	}
	if replaced := strings.IndexRune(high.Str, utf8.RuneError); replaced >= 0 {
		high = format.PastPrefix(high.Str[:replaced])
	}
	return low, high
}

// lowestText lowers a bound for values that are cut to the table's length, or lose the spaces that pad a CHAR.
func (b *bounder) lowestText(low types.Value) types.Value {
	if b.to.Length > 0 {
		low.Str = low.Str[:min(len(low.Str), int(b.to.Length))]
	}
	if b.to.Kind == types.KindChar || b.stored.Kind == message.Char {
		if space := strings.IndexFunc(low.Str, func(r rune) bool { return r <= ' ' }); space >= 0 {
			low.Str = low.Str[:space]
		}
	}
	return low
}

// timestampBounds widens the bounds by what writers get wrong: the offset of a zone near its changes, the rounding of
// seconds before 1970, and the order of the days that the Julian calendar has but the Gregorian lacks.
func (b *bounder) timestampBounds(millis message.Range[int64], scope scope) (low, high types.Value) {
	if b.file.writerVersion < utcTimestampsVersion || !millis.Min.IsSet || !millis.Max.IsSet {
		return types.Null, types.Null
	}
	margin := int64(0) // in seconds
	switch {
	case b.isHybrid && millis.Min.Value/1000 < (format.FirstGregorianDay+1)*types.SecondsPerDay:
		return types.Null, types.Null
	case scope != ofRowGroupInUTC && b.stored.Kind == message.Timestamp:
		margin = types.SecondsPerDay
	case millis.Min.Value < 1000:
		margin = 2
	}
	first, last := millis.Min.Value, millis.Max.Value
	low = types.WideValue(types.Seconds(first/1000-margin, first%1000*nanosPerMilli))
	high = types.WideValue(types.Seconds(last/1000+margin, (last%1000+1)*nanosPerMilli-1))
	return low, high
}

package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format"
)

// The vectors in this file have no NULLs.

// convert returns dates and timestamps in the calendar and the unit that the options ask for, and other values as they are.
func (c *chunkWriter) convert(s *scratch, v *vec.Vector) (*vec.Vector, error) {
	options := &c.file.writeOptions
	switch {
	case v.Type == types.Date && options.hybridDates:
		return convertEach(s.vector(forConversion, types.Date), v, c.leaf, format.DateToHybrid)
	case v.Type == types.Timestamp && options.hybridTimestamps:
		return convertEach(s.vector(forConversion, types.Timestamp), v, c.leaf, timestampToHybrid)
	case v.Type == types.Timestamp && options.ticksPerSecond > 0:
		return convertEach(s.vector(forConversion, types.BigInt), v, c.leaf, c.ticksOf)
	default:
		return v, nil
	}
}

func convertEach[From, To vec.Fixed](out, v *vec.Vector, leaf *leafLayout, convert func(From) (To, bool)) (*vec.Vector, error) {
	converted := slots[To](out, v.Len())
	for i, value := range vec.Values[From](v) {
		stored, ok := convert(value)
		if !ok {
			return nil, leaf.cannotStore(v, i).Hint("the table's settings for Parquet's calendar or unit of time leave it out")
		}
		converted[i] = stored
	}
	return out, nil
}

func timestampToHybrid(timestamp types.Int128) (types.Int128, bool) {
	days, exists := format.DateToHybrid(timestamp.Days())
	timestamp.Hi = days*types.SecondsPerDay + timestamp.SecondOfDay()
	return timestamp, exists
}

// ticksOf drops the digits that the unit lacks, as Hive does, but with a warning.
func (c *chunkWriter) ticksOf(timestamp types.Int128) (ticks int64, fits bool) {
	w := c.file
	nanosPerTick := uint64(nanosPerSecond / w.ticksPerSecond)
	if timestamp.Lo%nanosPerTick != 0 && !w.hasRounded.Load() {
		w.hasRounded.Store(true)
		w.warn(fmt.Sprintf("timestamps lose digits, because %s is %s", conf.ParquetTimeUnit.Key, conf.ParquetTimeUnit.Get(w.settings)))
	}
	fraction := types.Int128{Lo: timestamp.Lo / nanosPerTick}
	return types.Product(timestamp.Hi, w.ticksPerSecond).Add(fraction).Narrow()
}

func (l *leafLayout) cannotStore(v *vec.Vector, row int) *diag.Error {
	return diag.Errorf("%s holds the %s %s, which Parquet cannot store", l.name(), v.Type, types.Text(v.Type, v.Value(row)))
}

// plainSize is how many bytes putPlain writes.
func (l *leafLayout) plainSize(v *vec.Vector) int {
	if l.size > 0 {
		return v.Len() * l.size
	}
	size := lengthSize * v.Len()
	for _, view := range v.Strings().Views {
		size += view.Len()
	}
	return size
}

// putPlain fills dst, which lies in a buffer and may be overrun by its slack. It refuses a value that would change.
func (l *leafLayout) putPlain(dst []byte, v *vec.Vector) error {
	misfit := absent
	switch l.physical {
	case spec.Boolean:
		for i, value := range v.Bools() {
			dst[i] = uint8(vec.Bit(value))
		}
	case spec.Int32:
		misfit = putInt32s(numbersIn[int32](dst), v.Int64s())
	case spec.Int64, spec.Double:
		copy(numbersIn[int64](dst), v.Int64s())
	case spec.Float:
		floats := numbersIn[float32](dst)
		for i, value := range v.Float64s() {
			floats[i] = float32(value)
		}
	case spec.Int96:
		misfit = putInt96s(dst[:0], v.Int128s())
	case spec.ByteArray:
		putStrings(dst[:cap(dst)], v.Strings())
	default:
		misfit = putDecimals(dst[:cap(dst)], v, l.size)
	}
	if misfit != absent {
		return l.cannotStore(v, misfit).Hint("leave the row out, or make the value NULL")
	}
	return nil
}

// The functions that follow return the place of the first value that does not fit, or absent.

func putInt32s(dst []int32, values []int64) int {
	for i, value := range values {
		if value != int64(int32(value)) {
			return i
		}
		dst[i] = int32(value)
	}
	return absent
}

func putInt96s(dst []byte, timestamps []types.Int128) int {
	const (
		first = (math.MinInt32 - julianEpoch) * types.SecondsPerDay
		end   = (math.MaxInt32 + 1 - julianEpoch) * types.SecondsPerDay
	)
	for i, timestamp := range timestamps {
		if timestamp.Hi < first || timestamp.Hi >= end {
			return i
		}
		dst = appendInt96(dst, timestamp)
	}
	return absent
}

func putDecimals(dst []byte, v *vec.Vector, size int) int {
	if size > narrowDecimalSize {
		return putWideDecimals(dst[:0], v, size)
	}
	unused := uint(64-8*size) & 63
	for i, value := range v.Int64s() {
		if value<<unused>>unused != value {
			return i
		}
		binary.LittleEndian.PutUint64(dst[i*size:], bits.ReverseBytes64(uint64(value<<unused)))
	}
	return absent
}

func putWideDecimals(dst []byte, v *vec.Vector, size int) int {
	unused := 8 * (maxDecimalSize - size)
	for i, value := range v.Int128s() {
		if value.Hi<<unused>>unused != value.Hi {
			return i
		}
		dst = appendBigEndian(dst, value, size)
	}
	return absent
}

func putStrings(dst []byte, text vec.Strings) {
	at := 0
	for i, view := range text.Views {
		if view.Len() <= vec.InlineLen { // a short view is its length and its bytes, just as PLAIN wants them
			binary.LittleEndian.PutUint64(dst[at:], view.Head)
			binary.LittleEndian.PutUint64(dst[at+8:], view.Tail)
		} else {
			binary.LittleEndian.PutUint32(dst[at:], uint32(view.Len()))
			copy(dst[at+lengthSize:], text.At(i))
		}
		at += lengthSize + view.Len()
	}
}

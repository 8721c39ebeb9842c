package parquet

import (
	"encoding/binary"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// The units of an INT64 timestamp.
const (
	millisPerSecond = 1e3
	microsPerSecond = 1e6
	nanosPerSecond  = types.NanosPerSecond
)

// An INT96 is eight bytes of nanoseconds since midnight, and four of the Julian day.
const (
	int96DayOffset = 8
	julianEpoch    = 2440588 // the Julian day of 1970-01-01
)

// timestampAt is the TIMESTAMP that lies some ticks after the given second.
func timestampAt(seconds, ticks, perSecond int64) types.Int128 {
	seconds += ticks / perSecond
	ticks %= perSecond
	if ticks < 0 {
		seconds--
		ticks += perSecond
	}
	return types.Int128{Hi: seconds, Lo: uint64(ticks * (nanosPerSecond / perSecond))}
}

func timestampDecoder(perSecond int64) decoder {
	return func(out *vec.Vector, src *plain, picked picks) {
		dst := slots[types.Int128](out, picked.count(src.count))
		values := numbersIn[int64](src.data)
		for i := range dst {
			ticks := values[picked.place(i)]
			switch perSecond { // dividing by a constant is several times as fast
			case millisPerSecond:
				dst[i] = timestampAt(0, ticks, millisPerSecond)
			case microsPerSecond:
				dst[i] = timestampAt(0, ticks, microsPerSecond)
			default:
				dst[i] = timestampAt(0, ticks, nanosPerSecond)
			}
		}
	}
}

func decodeInt96s(out *vec.Vector, src *plain, picked picks) {
	dst := slots[types.Int128](out, picked.count(src.count))
	for i := range dst {
		dst[i] = fromInt96((*[int96Size]byte)(src.data[picked.place(i)*int96Size:]))
	}
}

func fromInt96(b *[int96Size]byte) types.Int128 {
	nanos := int64(binary.LittleEndian.Uint64(b[:]))
	julianDay := int32(binary.LittleEndian.Uint32(b[int96DayOffset:]))
	midnight := (int64(julianDay) - julianEpoch) * types.SecondsPerDay
	if nanos < 0 { // Spark's microseconds overflow for the furthest years, and overflowing again restores them
		micros := midnight*microsPerSecond + nanos/(nanosPerSecond/microsPerSecond)
		return timestampAt(0, micros, microsPerSecond)
	}
	return timestampAt(midnight, nanos, nanosPerSecond)
}

// decodeNanosOfDay reads an INT96 as Hive does for a BIGINT.
func decodeNanosOfDay(out *vec.Vector, src *plain, picked picks) {
	decodeEach(out, src, picked, func(b []byte) int64 { return int64(binary.LittleEndian.Uint64(b)) })
}

func appendInt96(dst []byte, timestamp types.Int128) []byte {
	day, second := types.FloorDiv(timestamp.Hi, types.SecondsPerDay)
	dst = binary.LittleEndian.AppendUint64(dst, uint64(second)*nanosPerSecond+timestamp.Lo)
	return binary.LittleEndian.AppendUint32(dst, uint32(day+julianEpoch))
}

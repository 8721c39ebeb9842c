package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"unsafe"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/parquet/internal/encoding"
)

// plain is some values in the PLAIN encoding, but with a byte for each BOOLEAN.
type plain struct {
	data   []byte
	count  int
	size   int     // of a value, or 0 if each follows its length
	starts []int32 // in that case, where each length lies in data, and then where the last value ends
}

// take makes p the first count values of data, and returns the rest.
func (p *plain) take(data []byte, count, size int) ([]byte, error) {
	p.count, p.size = count, size
	if count > len(data) {
		return nil, encoding.ErrCorrupt
	}
	end := count * size
	if size == 0 {
		p.starts = vec.Resize(p.starts, count+1)
		starts := p.starts[:count]
		for i := range starts {
			if end+4 > len(data) {
				return nil, encoding.ErrCorrupt
			}
			starts[i] = int32(end)
			end += 4 + int(binary.LittleEndian.Uint32(data[end:end+4]))
		}
		p.starts[count] = int32(end)
	}
	if end > len(data) {
		return nil, encoding.ErrCorrupt
	}
	p.data = data[:end]
	return data[end:], nil
}

// span is where value i lies in p.data.
func (p *plain) span(i int) (from, to int) {
	if p.size == 0 {
		return int(p.starts[i]) + 4, int(p.starts[i+1])
	}
	return i * p.size, (i + 1) * p.size
}

func (p *plain) at(i int) []byte {
	from, to := p.span(i)
	return p.data[from:to]
}

// picks says which values to decode: those at the places listed, or all if it is nil.
type picks []int32

func (p picks) count(all int) int {
	if p == nil {
		return all
	}
	return len(p)
}

func (p picks) place(i int) int {
	if p == nil {
		return i
	}
	return int(p[i])
}

// decoder makes out the picked values of src, none of them NULL. Strings go on pointing into src.data.
type decoder func(out *vec.Vector, src *plain, picked picks)

type number interface {
	int32 | uint32 | int64 | float32 | float64
}

// numbersIn reads little-endian data in place, as every platform that we build for can at any alignment.
func numbersIn[T number](data []byte) []T {
	var x T
	if len(data) == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(x)))
}

// slots resets out to n rows and returns them to be filled.
func slots[T vec.Fixed](out *vec.Vector, n int) []T {
	out.ResetDirty(n)
	return vec.Values[T](out)
}

// decodeVerbatim serves values of eight bytes that are the same in a file and in memory.
func decodeVerbatim(out *vec.Vector, src *plain, picked picks) {
	var dst []int64
	if n := picked.count(src.count); out.Layout() == types.Int128s {
		dst = out.ResetNarrow(n)
	} else {
		dst = slots[int64](out, n)
	}
	if picked == nil {
		copy(dst, numbersIn[int64](src.data))
	} else {
		vec.Take(dst, numbersIn[int64](src.data), picked)
	}
}

func decodeNumbers[From number, To int64 | float64](out *vec.Vector, src *plain, picked picks) {
	dst, values := slots[To](out, picked.count(src.count)), numbersIn[From](src.data)
	if picked == nil {
		for i, x := range values[:len(dst)] {
			dst[i] = To(x)
		}
	}
	for i, place := range picked {
		dst[i] = To(values[place])
	}
}

func decodeStrings(out *vec.Vector, src *plain, picked picks) {
	views := slots[vec.View](out, picked.count(src.count))
	buffer := out.AddBuffer(src.data)
	for i := range views {
		from, to := src.span(picked.place(i))
		if value := src.data[from:to]; len(value) > vec.InlineLen {
			views[i] = vec.BufferView(value, buffer, from)
		} else {
			views[i] = vec.InlineView(value)
		}
	}
}

// decodeEach serves the types that take some work for each value.
func decodeEach[T vec.Fixed](out *vec.Vector, src *plain, picked picks, decode func([]byte) T) {
	dst := slots[T](out, picked.count(src.count))
	for i := range dst {
		dst[i] = decode(src.at(picked.place(i)))
	}
}

func decodeBools(out *vec.Vector, src *plain, picked picks) {
	dst := slots[bool](out, picked.count(src.count))
	for i := range dst {
		dst[i] = src.data[picked.place(i)] != 0
	}
}

func decodeNothing(out *vec.Vector, src *plain, picked picks) { setNulls(out, picked.count(src.count)) }

func setNulls(out *vec.Vector, n int) {
	out.Reset(n)
	out.SetAllNull()
}

func decodeUint64s(out *vec.Vector, src *plain, picked picks) {
	decodeEach(out, src, picked, func(b []byte) types.Int128 { return types.Int128{Lo: binary.LittleEndian.Uint64(b)} })
}

// decodeDecimals reads big-endian integers of any size, into int64s if they all fit.
func decodeDecimals(out *vec.Vector, src *plain, picked picks) {
	dst := out.ResetNarrow(picked.count(src.count))
	for i := range dst {
		var fits bool
		if dst[i], fits = bigEndian(src.at(picked.place(i))).Narrow(); !fits && out.Layout() == types.Int128s {
			decodeEach(out, src, picked, bigEndian)
			return
		}
	}
}

func bigEndian(b []byte) types.Int128 {
	switch n := len(b); {
	case n == 0:
		return types.Int128{}
	case n > 8:
		b = b[max(0, n-16):]
		return types.Int128{Hi: int64(binary.BigEndian.Uint64(b)) >> (128 - 8*len(b)), Lo: binary.BigEndian.Uint64(b[len(b)-8:])}
	case cap(b) < 8:
		b = append(make([]byte, 0, 8), b...)
	}
	return types.Widen(int64(binary.BigEndian.Uint64(b[:8])) >> (64 - 8*len(b)))
}

// hugeDecimalDecoder reads decimals of more digits than Hive's hold, as doubles.
func hugeDecimalDecoder(scale int) decoder {
	return func(out *vec.Vector, src *plain, picked picks) {
		decodeEach(out, src, picked, func(b []byte) (x float64) {
			for i, digit := range b {
				if x = x*256 + float64(digit); i == 0 {
					x = float64(int8(digit))
				}
			}
			return x / math.Pow10(scale)
		})
	}
}

// instant is the TIMESTAMP that lies some ticks after the given second.
func instant(seconds, ticks, perSecond int64) types.Int128 {
	seconds, ticks = seconds+ticks/perSecond, ticks%perSecond
	if ticks < 0 {
		seconds, ticks = seconds-1, ticks+perSecond
	}
	return types.Int128{Hi: seconds, Lo: uint64(ticks * (1e9 / perSecond))}
}

func timestampDecoder(perSecond int64) decoder {
	return func(out *vec.Vector, src *plain, picked picks) {
		dst, values := slots[types.Int128](out, picked.count(src.count)), numbersIn[int64](src.data)
		for i := range dst {
			switch ticks := values[picked.place(i)]; perSecond { // dividing by a constant is several times as fast
			case 1e3:
				dst[i] = instant(0, ticks, 1e3)
			case 1e6:
				dst[i] = instant(0, ticks, 1e6)
			default:
				dst[i] = instant(0, ticks, 1e9)
			}
		}
	}
}

const (
	julianEpoch   = 2440588 // the Julian day of 1970-01-01
	secondsPerDay = 86400
)

func decodeInt96s(out *vec.Vector, src *plain, picked picks) {
	decodeEach(out, src, picked, func(b []byte) types.Int128 {
		day, nanos := int64(int32(binary.LittleEndian.Uint32(b[8:])))-julianEpoch, int64(binary.LittleEndian.Uint64(b))
		if nanos < 0 { // Spark's microseconds overflow for the furthest years, and overflowing again restores them
			return instant(0, day*secondsPerDay*1e6+nanos/1e3, 1e6)
		}
		return instant(day*secondsPerDay, nanos, 1e9)
	})
}

func decodeFloat16s(out *vec.Vector, src *plain, picked picks) {
	decodeEach(out, src, picked, func(b []byte) float64 {
		half := binary.LittleEndian.Uint16(b)
		exponent, fraction, sign := int(half>>10&31), float64(half&1023), 1-2*float64(half>>15)
		switch {
		case exponent == 0:
			return sign * math.Ldexp(fraction, -24)
		case exponent < 31:
			return sign * math.Ldexp(1024+fraction, exponent-25)
		case fraction == 0:
			return math.Inf(int(sign))
		default:
			return math.NaN()
		}
	})
}

func decodeUUIDs(out *vec.Vector, src *plain, picked picks) {
	var buffer [36]byte
	decodeEach(out, src, picked, func(b []byte) vec.View {
		text := hex.AppendEncode(buffer[:0], b[:4])
		for _, part := range [...][]byte{b[4:6], b[6:8], b[8:10], b[10:]} {
			text = hex.AppendEncode(append(text, '-'), part)
		}
		return out.Store(text)
	})
}

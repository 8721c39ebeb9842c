package lazybinary

import (
	"encoding/binary"
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/container"
	"github.com/minihive/minihive/storage/internal/format/hadoop/internal/writable"
)

// AppendCell is the inverse of DecodeCell, and reports whether the value will read back as it is.
func AppendCell(dst []byte, v *vec.Vector, row int) (_ []byte, isIntact bool) {
	if v.IsNull(row) {
		return dst, true
	}
	start := len(dst)
	dst = appendValue(dst, v, row)
	switch cell := dst[start:]; {
	case len(cell) > 0:
		return dst, !v.Type.IsText() || string(cell) != emptyString
	case v.Type == types.String:
		return append(dst, emptyString...), true
	default:
		return dst, false
	}
}

// AppendRow writes the columns of a row as the members of an outermost struct.
func AppendRow(dst []byte, columns []*vec.Vector, row int) []byte {
	flags := 0
	for i, column := range columns {
		if i%8 == 0 {
			flags = len(dst)
			dst = append(dst, 0)
		}
		if !column.IsNull(row) {
			dst[flags] |= 1 << (i % 8)
			dst = appendInner(dst, column, row)
		}
	}
	return dst
}

func appendValue(dst []byte, v *vec.Vector, row int) []byte {
	switch v.Type.Kind {
	case types.KindStruct:
		members := make([]*vec.Vector, len(v.Type.Fields()))
		for i := range members {
			members[i] = v.Child(i)
		}
		return AppendRow(dst, members, row)
	case types.KindArray, types.KindMap:
		return appendItems(dst, v, row)
	case types.KindUnion:
		tag, alternative := v.Chosen(row)
		dst = append(dst, byte(tag))
		if alternative.IsNull(row) {
			return dst
		}
		return appendInner(dst, alternative, row)
	case types.KindString, types.KindVarchar, types.KindChar, types.KindBinary:
		return types.AppendText(dst, v.Type, v.Value(row))
	default:
		return appendScalar(dst, v, row)
	}
}

func appendInner(dst []byte, v *vec.Vector, row int) []byte {
	switch {
	case v.Layout() == types.Views:
		return writable.AppendText(dst, types.Text(v.Type, v.Value(row)))
	case v.Type.IsNested():
		start := len(dst)
		dst = appendValue(writable.AppendInt32(dst, 0), v, row)
		binary.BigEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
		return dst
	default:
		return appendScalar(dst, v, row)
	}
}

func appendItems(dst []byte, v *vec.Vector, row int) []byte {
	span := v.Spans()[row]
	children := len(v.Type.Fields())
	values := int(span.Len) * children
	dst = writable.AppendVLong(dst, int64(span.Len))
	flags := len(dst)
	dst = append(dst, make([]byte, (values+7)/8)...)
	for i := range values {
		child := v.Child(i % children)
		place := int(span.Off) + i/children
		if !child.IsNull(place) {
			dst[flags+i/8] |= 1 << (i % 8)
			dst = appendInner(dst, child, place)
		}
	}
	return dst
}

func appendScalar(dst []byte, v *vec.Vector, row int) []byte {
	value := v.Value(row)
	switch v.Type.Kind {
	case types.KindBoolean, types.KindTinyInt:
		return append(dst, byte(value.Int()))
	case types.KindSmallInt:
		return binary.BigEndian.AppendUint16(dst, uint16(value.Int()))
	case types.KindInt, types.KindBigInt, types.KindDate, types.KindYearMonth:
		return writable.AppendVLong(dst, value.Int())
	case types.KindFloat:
		return binary.BigEndian.AppendUint32(dst, math.Float32bits(float32(value.Float)))
	case types.KindDouble:
		return binary.BigEndian.AppendUint64(dst, math.Float64bits(value.Float))
	case types.KindDecimal:
		var digits [16]byte
		dst = writable.AppendVLong(dst, int64(v.Type.Scale))
		return writable.AppendText(dst, container.AppendDigits(digits[:0], v, row))
	case types.KindDayTime:
		return appendDayTime(dst, value.Num)
	default:
		return appendTimestamp(dst, value.Num)
	}
}

// appendDayTime gives the seconds and the nanoseconds the same sign.
func appendDayTime(dst []byte, interval types.Int128) []byte {
	seconds := interval.Hi
	nanos := int64(interval.Lo)
	if seconds < 0 && nanos > 0 {
		seconds++
		nanos -= types.NanosPerSecond
	}
	return writable.AppendVLong(writable.AppendVLong(dst, seconds), nanos)
}

func appendTimestamp(dst []byte, moment types.Int128) []byte {
	low := uint32(moment.Hi & (moreFlag - 1))
	high := moment.Hi >> secondBits
	reversed := reverseNanos(int64(moment.Lo))
	if high == 0 && reversed == 0 {
		return binary.BigEndian.AppendUint32(dst, low)
	}
	dst = binary.BigEndian.AppendUint32(dst, low|moreFlag)
	if high == 0 {
		return writable.AppendVLong(dst, reversed)
	}
	return writable.AppendVLong(writable.AppendVLong(dst, ^reversed), high)
}

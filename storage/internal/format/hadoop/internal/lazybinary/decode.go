// Package lazybinary reads and writes values as Hive's LazyBinarySerDe and LazyBinaryColumnarSerDe do.
//
// A value inside another has its size before it, unless its type tells that. An outermost value has no size, since its
// file says where it ends. Nothing in a value tells its type.
package lazybinary

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/container"
	"github.com/minihive/minihive/storage/internal/format/hadoop/internal/writable"
)

// emptyString stands for one in a column, where a cell of no bytes is NULL. It is not valid UTF-8.
const emptyString = "\xbf"

// A timestamp starts with the low bits of its seconds, and a flag for whether more follows.
const (
	secondBits = 31
	moreFlag   = 1 << secondBits
)

var errWrongType = errors.New("a value is not of its column's type")

// DecodeCell reads a value of a column into a row of a vector that has just been reset.
func DecodeCell(cell []byte, v *vec.Vector, row int) error {
	switch {
	case len(cell) == 0:
		v.SetNull(row)
		return nil
	case v.Type.IsText() && string(cell) == emptyString:
		return nil
	default:
		return DecodeValue(cell, v, row)
	}
}

// DecodeValue is DecodeCell for an outermost value that is not NULL, such as a whole row.
func DecodeValue(data []byte, v *vec.Vector, row int) error {
	if v.Layout() == types.Views {
		v.SetBytes(row, v.Type.Clip(data))
		return nil
	}
	var in container.Reader
	in.Reset(data)
	switch v.Type.Kind {
	case types.KindStruct:
		decodeMembers(&in, v, row)
		return in.Err() // it may have more members than the table
	case types.KindArray, types.KindMap:
		decodeItems(&in, v, row)
	case types.KindUnion:
		decodeUnion(&in, v, row)
	default:
		decodeScalar(&in, v, row)
	}
	if in.Err() != nil || in.Left() > 0 {
		return errWrongType
	}
	return nil
}

func decodeInner(in *container.Reader, v *vec.Vector, row int) {
	switch {
	case v.Layout() == types.Views:
		in.Fail(DecodeValue(writable.Text(in), v, row))
	case v.Type.IsNested():
		in.Fail(DecodeValue(in.Take(in.Int32()), v, row))
	default:
		decodeScalar(in, v, row)
	}
}

// decodeMembers finds a byte of flags before every eight members. Those past the end are NULL.
func decodeMembers(in *container.Reader, v *vec.Vector, row int) {
	var present byte
	for i := range v.Type.Fields() {
		if i%8 == 0 {
			present = 0
			if in.Left() > 0 {
				present = in.Byte()
			}
		}
		if present>>(i%8)&1 == 0 {
			v.Child(i).SetNull(row)
		} else {
			decodeInner(in, v.Child(i), row)
		}
	}
}

// decodeItems finds the flags of all elements, or of all keys and values, before the first of them.
func decodeItems(in *container.Reader, v *vec.Vector, row int) {
	children := int64(len(v.Type.Fields()))
	count := writable.VLong(in)
	if count < 0 || count > math.MaxInt32 {
		in.Fail(errWrongType)
	}
	present := in.Take((count*children + 7) / 8)
	if in.Err() != nil {
		return
	}
	first := v.Child(0).Len()
	v.Spans()[row] = vec.Span{Off: int32(first), Len: int32(count)}
	for c := range int(children) {
		v.Child(c).Grow(int(count))
	}
	for i := range count * children {
		child := v.Child(int(i % children))
		place := first + int(i/children)
		if present[i/8]>>(i%8)&1 == 0 {
			child.SetNull(place)
		} else {
			decodeInner(in, child, place)
		}
	}
}

func decodeUnion(in *container.Reader, v *vec.Vector, row int) {
	tag := int(in.Byte())
	switch {
	case tag >= len(v.Type.Alternatives()):
		in.Fail(errWrongType)
	case in.Left() == 0:
		v.Choose(row, tag).SetNull(row)
	default:
		decodeInner(in, v.Choose(row, tag), row)
	}
}

func decodeScalar(in *container.Reader, v *vec.Vector, row int) {
	switch v.Type.Kind {
	case types.KindBoolean:
		v.Bools()[row] = in.Byte() != 0
	case types.KindTinyInt:
		v.Int64s()[row] = int64(int8(in.Byte()))
	case types.KindSmallInt:
		v.Int64s()[row] = int64(int16(binary.BigEndian.Uint16(in.Word(2))))
	case types.KindInt, types.KindDate, types.KindYearMonth:
		n := writable.VLong(in)
		v.Int64s()[row] = int64(int32(n))
		if n != int64(int32(n)) {
			in.Fail(errWrongType)
		}
	case types.KindBigInt:
		v.Int64s()[row] = writable.VLong(in)
	case types.KindFloat:
		v.Float64s()[row] = float64(math.Float32frombits(binary.BigEndian.Uint32(in.Word(4))))
	case types.KindDouble:
		v.Float64s()[row] = math.Float64frombits(binary.BigEndian.Uint64(in.Word(8)))
	case types.KindDecimal:
		scale := writable.VLong(in)
		container.SetDecimal(v, row, writable.Text(in), scale)
	case types.KindDayTime:
		seconds := writable.VLong(in)
		v.Int128s()[row] = types.Seconds(seconds, writable.VLong(in))
	case types.KindVoid:
		v.SetNull(row)
	default:
		v.Int128s()[row] = decodeTimestamp(in)
	}
}

// decodeTimestamp finds the nanoseconds after the first word. They are complemented if the high bits of the seconds follow.
func decodeTimestamp(in *container.Reader) types.Int128 {
	first := in.Int32()
	seconds := first & (moreFlag - 1)
	if first&moreFlag == 0 {
		return types.Seconds(seconds, 0)
	}
	reversed := writable.VLong(in)
	if reversed < 0 {
		reversed = ^reversed
		seconds |= writable.VLong(in) << secondBits
	}
	return types.Seconds(seconds, reverseNanos(reversed))
}

// reverseNanos turns nine digits round, which makes a round fraction a small number.
func reverseNanos(n int64) (reversed int64) {
	for range 9 {
		reversed = 10*reversed + n%10
		n /= 10
	}
	return reversed
}

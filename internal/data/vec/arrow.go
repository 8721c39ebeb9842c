package vec

import (
	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/minihive/minihive/internal/data/types"
)

// Arrow views a vector that is not nested as an Arrow array, without a copy. The array is good while v is unchanged.
// Its type is that of v's layout: int64 for an INT or a DATE, say, and uint8 for a BOOLEAN.
func (v *Vector) Arrow() arrow.Array {
	v.Flatten()
	buffers := []*memory.Buffer{nil, memory.NewBufferBytes(v.data)}
	if v.valid != nil {
		buffers[0] = memory.NewBufferBytes(v.valid.bytes())
	}
	for _, buffer := range v.heap.buffers {
		buffers = append(buffers, memory.NewBufferBytes(buffer))
	}
	data := array.NewData(v.storageType(), v.rows, buffers, nil, v.NullCount(), 0)
	defer data.Release()
	return array.MakeFromData(data)
}

func (v *Vector) storageType() arrow.DataType {
	switch {
	case v.layout == types.Bools:
		return arrow.PrimitiveTypes.Uint8
	case v.layout == types.Int64s:
		return arrow.PrimitiveTypes.Int64
	case v.layout == types.Float64s:
		return arrow.PrimitiveTypes.Float64
	case v.Type.Kind == types.KindDecimal:
		return &arrow.Decimal128Type{Precision: int32(v.Type.Precision), Scale: int32(v.Type.Scale)}
	case v.layout == types.Int128s:
		return &arrow.FixedSizeBinaryType{ByteWidth: 16}
	case v.Type.IsText():
		return arrow.BinaryTypes.StringView
	case v.layout == types.Views:
		return arrow.BinaryTypes.BinaryView
	default:
		panic("vec: " + v.Type.String() + " has no flat Arrow view")
	}
}

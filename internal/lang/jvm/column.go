package jvm

import (
	"encoding/binary"
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// A column travels as Arrow's buffers, one after another. Hive 2 has no Arrow library, so there is no Arrow framing around them.
//
//	validity   its length, which is 0 if no row is NULL, and a bit for each row
//	BOOLEAN    a byte for each row
//	numbers    64 bits for each row
//	strings    where each row ends, and the bytes; decimals, dates and the like go as their text
//	ARRAY, MAP where each row ends, and the columns of the entries
//	STRUCT     the columns of the members

const wordSize = 8

func (r *request) writeColumn(v *vec.Vector, rows int) {
	v.Flatten()
	r.writeValidity(v, rows)
	switch t := v.Type; {
	case v.Layout() == types.Bools:
		for _, b := range v.Bools()[:rows] {
			r.bytes = append(r.bytes, byte(vec.Bit(b)))
		}
	case t.IsInteger():
		for _, n := range v.Int64s()[:rows] {
			r.bytes = binary.LittleEndian.AppendUint64(r.bytes, uint64(n))
		}
	case t.IsFloating():
		for _, f := range v.Float64s()[:rows] {
			r.bytes = binary.LittleEndian.AppendUint64(r.bytes, math.Float64bits(f))
		}
	case v.Layout() == types.Members:
		for i := range t.Fields() {
			r.writeColumn(v.Child(i), rows)
		}
	case v.Layout() == types.Spans:
		entries := r.writeSpans(v, rows)
		for i := range t.Fields() {
			r.writeColumn(gathered(v.Child(i), entries), len(entries))
		}
	default:
		r.writeStrings(v, rows)
	}
}

func (r *request) writeValidity(v *vec.Vector, rows int) {
	if !v.MayHaveNulls() {
		r.writeInt(0)
		return
	}
	words := v.Validity()[:(rows+63)/64]
	r.writeInt(wordSize * len(words))
	for _, word := range words {
		r.bytes = binary.LittleEndian.AppendUint64(r.bytes, word)
	}
}

// writeSpans writes where each row's entries end, and returns their rows in v's children.
func (r *request) writeSpans(v *vec.Vector, rows int) []int32 {
	var entries []int32
	for row, span := range v.Spans()[:rows] {
		if !v.IsNull(row) {
			for at := range fn.Entries(span) {
				entries = append(entries, int32(at))
			}
		}
		r.writeInt(len(entries))
	}
	return entries
}

func gathered(v *vec.Vector, rows []int32) *vec.Vector {
	out := vec.New(v.Type)
	out.AppendRows(v, rows)
	return out
}

func (r *request) writeStrings(v *vec.Vector, rows int) {
	appendRow := func(dst []byte, row int) []byte { return types.AppendText(dst, v.Type, v.Value(row)) }
	if v.Layout() == types.Views {
		texts := v.Strings()
		appendRow = func(dst []byte, row int) []byte { return append(dst, texts.At(row)...) }
	}
	ends := len(r.bytes)
	r.bytes = append(r.bytes, make([]byte, intSize*rows)...)
	start := len(r.bytes)
	for row := range rows {
		if !v.IsNull(row) {
			r.bytes = appendRow(r.bytes, row)
		}
		binary.LittleEndian.PutUint32(r.bytes[ends+intSize*row:], uint32(len(r.bytes)-start))
	}
}

// readColumn makes out a column of so many rows.
func (r *reply) readColumn(out *vec.Vector, rows int) {
	out.Reset(rows)
	validity := r.take(r.readInt())
	switch t := out.Type; {
	case out.Layout() == types.Bools:
		values := out.Bools()
		for row, b := range r.take(rows) {
			values[row] = b != 0
		}
	case t.IsInteger():
		values := out.Int64s()
		for row := range rows {
			values[row] = int64(binary.LittleEndian.Uint64(r.take(wordSize)))
		}
	case t.IsFloating():
		values := out.Float64s()
		for row := range rows {
			values[row] = math.Float64frombits(binary.LittleEndian.Uint64(r.take(wordSize)))
		}
	case t.IsNested():
		r.readNested(out, rows)
	default:
		r.readStrings(out, rows)
	}
	for row := range min(rows, 8*len(validity)) {
		if validity[row/8]>>(row%8)&1 == 0 {
			out.SetNull(row)
		}
	}
}

func (r *reply) readNested(out *vec.Vector, rows int) {
	childRows := rows
	if out.Layout() == types.Spans {
		childRows = 0
		spans := out.Spans()
		for row := range rows {
			end := r.readInt()
			spans[row] = vec.Span{Off: int32(childRows), Len: int32(end - childRows)}
			childRows = end
		}
	}
	for i := range out.Type.Fields() {
		r.readColumn(out.Child(i), childRows)
	}
}

func (r *reply) readStrings(out *vec.Vector, rows int) {
	isBytes := out.Type == types.String || out.Type == types.Binary
	ends := reply{r.take(intSize * rows)}
	start := 0
	for row := range rows {
		end := ends.readInt()
		text := r.take(end - start)
		start = end
		if isBytes {
			out.SetBytes(row, text)
		} else {
			out.SetValue(row, fn.CastValue(types.StringValue(string(text)), types.String, out.Type))
		}
	}
}

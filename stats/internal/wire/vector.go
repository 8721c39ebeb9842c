package wire

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Ints writes integers as their distances from the least, each in as many bytes as the greatest needs. It does not write their number.
func (w *Writer) Ints(values []int64) {
	if len(values) == 0 {
		return
	}
	least := slices.Min(values)
	width := (bits.Len64(uint64(slices.Max(values)-least)) + 7) / 8
	w.Int(least)
	w.Len(width)
	for _, x := range values {
		w.Word(uint64(x - least))
		*w = (*w)[:len(*w)-8+width]
	}
	w.Word(0) // so that a reader can load a whole word at each value
}

// Ints fills values.
func (r *Reader) Ints(values []int64) {
	if len(values) == 0 {
		return
	}
	least := r.Int()
	width := r.Len()
	size := width*len(values) + 8
	if width > 8 || size > len(r.rest) {
		r.Fail()
		clear(values)
		return
	}
	mask := uint64(1)<<(8*width) - 1
	for i := range values {
		values[i] = least + int64(binary.LittleEndian.Uint64(r.rest[i*width:])&mask)
	}
	r.rest = r.rest[size:]
}

// Vector writes a vector that is not nested, but neither its type nor its length.
func (w *Writer) Vector(v *vec.Vector) {
	numbers := make([]int64, v.Len())
	column := func(number func(row int) int64) {
		for row := range numbers {
			numbers[row] = 0
			if !v.IsNull(row) {
				numbers[row] = number(row)
			}
		}
		w.Ints(numbers)
	}
	w.Bool(v.NullCount() > 0)
	if v.NullCount() > 0 {
		column(func(int) int64 { return 1 })
	}
	switch v.Layout() {
	case types.Bools:
		column(func(row int) int64 { return int64(vec.Bit(v.Bools()[row])) })
	case types.Int64s:
		column(func(row int) int64 { return v.Int64s()[row] })
	case types.Float64s:
		column(func(row int) int64 { return int64(math.Float64bits(v.Float64s()[row])) })
	case types.Int128s:
		column(func(row int) int64 { return v.Int128s()[row].Hi })
		column(func(row int) int64 { return int64(v.Int128s()[row].Lo) })
	case types.Views:
		text := v.Strings()
		var joined []byte
		column(func(row int) int64 {
			joined = append(joined, text.At(row)...)
			return int64(len(text.At(row)))
		})
		w.Bytes(joined)
	}
}

// Vector reads so many rows of type t. Their strings share the reader's data.
func (r *Reader) Vector(t types.Type, rows int) *vec.Vector {
	v := vec.New(t)
	v.Reset(rows)
	var numbers []int64
	column := func() []int64 {
		numbers = vec.Resize(numbers, rows)
		r.Ints(numbers)
		return numbers
	}
	if r.Bool() {
		for row, present := range column() {
			if present == 0 {
				v.SetNull(row)
			}
		}
	}
	switch v.Layout() {
	case types.Bools:
		fill(v.Bools(), column(), func(slot *bool, x int64) { *slot = x != 0 })
	case types.Int64s:
		r.Ints(v.Int64s())
	case types.Float64s:
		fill(v.Float64s(), column(), func(slot *float64, x int64) { *slot = math.Float64frombits(uint64(x)) })
	case types.Int128s:
		fill(v.Int128s(), column(), func(slot *types.Int128, x int64) { slot.Hi = x })
		fill(v.Int128s(), column(), func(slot *types.Int128, x int64) { slot.Lo = uint64(x) })
	case types.Views:
		r.strings(v, column())
	}
	return v
}

func fill[T any](slots []T, numbers []int64, set func(*T, int64)) {
	for i, x := range numbers {
		set(&slots[i], x)
	}
}

func (r *Reader) strings(v *vec.Vector, lengths []int64) {
	joined := r.Bytes()
	buffer := v.AddBuffer(joined)
	views := vec.Values[vec.View](v)
	offset := 0
	for row, length := range lengths {
		if length < 0 || length > int64(len(joined)-offset) {
			r.Fail()
			return
		}
		text := joined[offset : offset+int(length)]
		if len(text) <= vec.InlineLen {
			views[row] = vec.InlineView(text)
		} else {
			views[row] = vec.BufferView(text, buffer, offset)
		}
		offset += len(text)
	}
}

package wire

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// ints writes integers as their distances from the least, each in as many bytes as the greatest needs. It does not write their number.
func (w *Writer) ints(values []int64) {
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

// packed is integers as Writer.ints wrote them.
type packed struct {
	least int64
	width int
	mask  uint64
	data  []byte
}

func (p *packed) at(i int) int64 {
	return p.least + int64(binary.LittleEndian.Uint64(p.data[i*p.width:])&p.mask)
}

func (r *Reader) ints(n int) *packed {
	zeros := &packed{data: make([]byte, 8)}
	if n == 0 {
		return zeros
	}
	least := r.Int()
	width := r.Len()
	size := width*n + 8
	if width > 8 || size > len(r.rest) {
		r.Fail()
		return zeros
	}
	data := r.rest[:size]
	r.rest = r.rest[size:]
	return &packed{least: least, width: width, mask: 1<<(8*width) - 1, data: data}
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
		w.ints(numbers)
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
	v.ResetDirty(rows)
	if r.Bool() {
		present := r.ints(rows)
		for row := range rows {
			if present.at(row) == 0 {
				v.SetNull(row)
			}
		}
	}
	numbers := r.ints(rows)
	switch v.Layout() {
	case types.Bools:
		fill(v.Bools(), func(row int) bool { return numbers.at(row) != 0 })
	case types.Int64s:
		fill(v.Int64s(), func(row int) int64 { return numbers.at(row) })
	case types.Float64s:
		fill(v.Float64s(), func(row int) float64 { return math.Float64frombits(uint64(numbers.at(row))) })
	case types.Int128s:
		lows := r.ints(rows)
		fill(v.Int128s(), func(row int) types.Int128 { return types.Int128{Hi: numbers.at(row), Lo: uint64(lows.at(row))} })
	case types.Views:
		r.strings(v, numbers)
	}
	return v
}

func fill[T any](slots []T, value func(row int) T) {
	for row := range slots {
		slots[row] = value(row)
	}
}

func (r *Reader) strings(v *vec.Vector, lengths *packed) {
	joined := r.Bytes()
	buffer := v.AddBuffer(joined)
	views := vec.Values[vec.View](v)
	offset := 0
	for row := range views {
		length := lengths.at(row)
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

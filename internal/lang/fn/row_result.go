package fn

import (
	"unsafe"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// These write the current row's result.

func (r *Row) SetNull()               { r.Out.SetNull(r.Index) }
func (r *Row) SetBool(b bool)         { r.Out.bools[r.Index] = b }
func (r *Row) SetInt(n int64)         { r.Out.ints[r.Index] = n }
func (r *Row) SetFloat(f float64)     { r.Out.floats[r.Index] = f }
func (r *Row) SetBytes(b []byte)      { r.Out.strings.Views[r.Index] = r.Out.Store(b) }
func (r *Row) SetText(s string)       { r.SetBytes(AsBytes(s)) }
func (r *Row) SetValue(v types.Value) { r.Out.SetValue(r.Index, v) }

// SetWide writes what Wide reads.
func (r *Row) SetWide(x types.Int128) {
	if r.Out.Layout() == types.Int64s {
		r.SetInt(int64(x.Lo))
	} else {
		r.Out.wides[r.Index] = x
	}
}

// SetRow copies a row of another vector.
func (r *Row) SetRow(source *vec.Vector, row int) { r.Out.CopyRow(r.Index, source, row) }

// These write a result if ok is set, and else NULL.

func (r *Row) SetIntOrNull(n int64, ok bool)         { setOrNull(r, r.SetInt, n, ok) }
func (r *Row) SetFloatOrNull(f float64, ok bool)     { setOrNull(r, r.SetFloat, f, ok) }
func (r *Row) SetWideOrNull(x types.Int128, ok bool) { setOrNull(r, r.SetWide, x, ok) }
func (r *Row) SetTextOrNull(s string, ok bool)       { setOrNull(r, r.SetText, s, ok) }

func setOrNull[T any](r *Row, set func(T), value T, ok bool) {
	if ok {
		set(value)
	} else {
		r.SetNull()
	}
}

// SetDecimalOrNull is SetWideOrNull for an unscaled decimal, which is also NULL if the result's type cannot hold it.
func (r *Row) SetDecimalOrNull(x types.Int128, ok bool) {
	r.SetWideOrNull(x, ok && x.Fits(int(r.Out.Type.Precision)))
}

// Buffer returns empty space to append a result to. SetBuffer takes it back with the result in it.
func (r *Row) Buffer() []byte { return r.scratch[:0] }

// SetBuffer writes b, and keeps its memory for the next row.
func (r *Row) SetBuffer(b []byte) {
	r.scratch = b
	r.SetBytes(b)
}

// SetEntries makes the result, an array or a map, of the last n rows of its children, which the caller has appended.
func (r *Row) SetEntries(n int) {
	r.Out.spans[r.Index] = vec.Span{Off: int32(r.Out.Child(0).Len() - n), Len: int32(n)}
}

// AddText appends an element to a result of type ARRAY<STRING>.
func (r *Row) AddText(s string) {
	r.Out.Child(0).AppendBytes(AsBytes(s))
	r.SetEntries(int(r.Out.spans[r.Index].Len) + 1)
}

// SetPart writes a range of the first argument's bytes, without a copy.
func (r *Row) SetPart(from, to int) {
	r.Out.strings.Views[r.Index] = r.part(r.Out.Vector, &r.shifts[0], from, to)
}

// AppendPart is SetPart for a new row of one of the result's children.
func (r *Row) AppendPart(child, from, to int) {
	target := r.Out.Child(child)
	target.AppendView(r.part(target, &r.shifts[1+child], from, to))
}

func (r *Row) part(target *vec.Vector, shift *int, from, to int) vec.View {
	if *shift < 0 {
		*shift = target.Borrow(r.Args[0].Vector)
	}
	return r.Args[0].strings.Part(r.Index, from, to).Shifted(*shift)
}

// AsText views b as a string for as long as b does not change.
func AsText(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// AsBytes views s as bytes that must not be changed.
func AsBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

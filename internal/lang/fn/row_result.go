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

func (r *Row) SetIntOrNull(n int64, ok bool) {
	r.SetInt(n)
	r.setNullUnless(ok)
}

func (r *Row) SetFloatOrNull(f float64, ok bool) {
	r.SetFloat(f)
	r.setNullUnless(ok)
}

func (r *Row) SetWideOrNull(x types.Int128, ok bool) {
	r.SetWide(x)
	r.setNullUnless(ok)
}

func (r *Row) SetTextOrNull(s string, ok bool) {
	if ok {
		r.SetText(s)
	} else {
		r.SetNull()
	}
}

func (r *Row) setNullUnless(ok bool) {
	if !ok {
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
	r.Out.strings.Views[r.Index] = r.Args[0].strings.Part(r.Index, from, to).Shifted(r.borrow(r.Out.Vector, &r.shifts[0]))
}

// AppendParts is SetPart for new rows of one of the result's children.
func (r *Row) AppendParts(child int, parts []vec.Span) {
	target := r.Out.Child(child)
	target.AppendParts(&r.Args[0].strings, r.Index, parts, r.borrow(target, &r.shifts[1+child]))
}

func (r *Row) borrow(target *vec.Vector, shift *int) int {
	if *shift < 0 {
		*shift = target.Borrow(r.Args[0].Vector)
	}
	return *shift
}

// AsText views b as a string for as long as b does not change.
func AsText(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// AsBytes views s as bytes that must not be changed.
func AsBytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

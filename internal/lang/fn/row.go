package fn

import (
	"iter"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// row is a cursor over a batch. It reads the arguments by number and writes the result, without allocating.
type row struct {
	call     Call
	args     []column
	out      column
	i        int
	scratch  []byte
	location *time.Location
	err      error
}

// column is a vector with the slots of its layout at hand.
type column struct {
	*vec.Vector
	bools   []bool
	ints    []int64
	floats  []float64
	wides   []types.Int128
	strings vec.Strings
	spans   []vec.Span
}

func columnOf(v *vec.Vector) column {
	c := column{Vector: v}
	switch v.Layout() {
	case types.Bools:
		c.bools = v.Bools()
	case types.Int64s:
		c.ints = v.Int64s()
	case types.Float64s:
		c.floats = v.Float64s()
	case types.Int128s:
		c.wides = v.Int128s()
	case types.Views:
		c.strings = v.Strings()
	case types.Spans:
		c.spans = v.Spans()
	}
	return c
}

func (r *row) load(args []*vec.Vector) {
	for k, arg := range args {
		r.args[k] = columnOf(arg)
	}
	r.err = nil
}

func (r *row) has(k int) bool             { return k < len(r.args) }
func (r *row) isNull(k int) bool          { return r.args[k].IsNull(r.i) }
func (r *row) bool(k int) bool            { return r.args[k].bools[r.i] }
func (r *row) int(k int) int64            { return r.args[k].ints[r.i] }
func (r *row) float(k int) float64        { return r.args[k].floats[r.i] }
func (r *row) span(k int) vec.Span        { return r.args[k].spans[r.i] }
func (r *row) value(k int) types.Value    { return r.args[k].Value(r.i) }
func (r *row) setValue(v types.Value)     { r.out.SetValue(r.i, v) }
func (r *row) setBool(b bool)             { r.out.bools[r.i] = b }
func (r *row) setInt(n int64)             { r.out.ints[r.i] = n }
func (r *row) setCount(n int)             { r.out.ints[r.i] = int64(n) }
func (r *row) setFloat(f float64)         { r.out.floats[r.i] = f }
func (r *row) setBytes(b []byte)          { r.out.strings.Views[r.i] = r.out.Store(b) }
func (r *row) setText(s string)           { r.setBytes(asBytes(s)) }
func (r *row) setNull()                   { r.out.SetNull(r.i) }
func (r *row) fail(f string, args ...any) { r.err = r.call.errorf(f, args...) }

// bytes and text are good only for this batch.
func (r *row) bytes(k int) []byte { return r.args[k].strings.At(r.i) }
func (r *row) text(k int) string  { return r.args[k].strings.Text(r.i) }

// intOr and textOr read an optional argument.
func (r *row) intOr(k int, absent int64) int64 {
	if !r.has(k) || r.isNull(k) {
		return absent
	}
	return r.int(k)
}

func (r *row) textOr(k int, absent string) string {
	if !r.has(k) || r.isNull(k) {
		return absent
	}
	return r.text(k)
}

// wide reads a timestamp, a day-time interval, an integer, or an unscaled decimal of any width.
func (r *row) wide(k int) types.Int128 {
	if r.args[k].Layout() == types.Int64s {
		return types.Widen(r.int(k))
	}
	return r.args[k].wides[r.i]
}

func (r *row) setWide(x types.Int128) {
	if r.out.Layout() == types.Int64s {
		r.setInt(int64(x.Lo))
	} else {
		r.out.wides[r.i] = x
	}
}

// nullUnless makes the result NULL if ok is false, and returns ok.
func (r *row) nullUnless(ok bool) bool {
	if !ok {
		r.setNull()
	}
	return ok
}

func (r *row) setIntOrNull(n int64, ok bool)         { setOrNull(r, r.setInt, n, ok) }
func (r *row) setFloatOrNull(f float64, ok bool)     { setOrNull(r, r.setFloat, f, ok) }
func (r *row) setWideOrNull(x types.Int128, ok bool) { setOrNull(r, r.setWide, x, ok) }
func (r *row) setTextOrNull(s string, ok bool)       { setOrNull(r, r.setText, s, ok) }

func setOrNull[T any](r *row, set func(T), value T, ok bool) {
	if r.nullUnless(ok) {
		set(value)
	}
}

// setDecimal is setWideOrNull for an unscaled decimal, which is also NULL if the result's type cannot hold it.
func (r *row) setDecimal(x types.Int128, ok bool) {
	r.setWideOrNull(x, ok && x.Fits(int(r.out.Type.Precision)))
}

// buffer returns empty space to append a result to, and setBuffer takes that back with the result in it.
func (r *row) buffer() []byte { return r.scratch[:0] }

func (r *row) setBuffer(b []byte) {
	r.scratch = b
	r.setBytes(b)
}

// addText appends an element to a result of type ARRAY<STRING>.
func (r *row) addText(s string) {
	r.extend()
	r.out.Child(0).AppendBytes(asBytes(s))
}

// extend counts one more entry in a result that is an array or a map, before the caller appends it to the children.
func (r *row) extend() {
	span := &r.out.spans[r.i]
	span.Off, span.Len = int32(r.out.Child(0).Len())-span.Len, span.Len+1
}

// rowsOf yields the child rows that a span holds.
func rowsOf(span vec.Span) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := int(span.Off); at < int(span.Off+span.Len) && yield(at); {
			at++
		}
	}
}

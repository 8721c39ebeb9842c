// Package wire writes and reads the compact binary fields of which stored statistics are made.
package wire

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/minihive/minihive/internal/data/types"
)

// ErrDamaged is the error for bytes that no Writer made.
var ErrDamaged = errors.New("stored statistics are damaged")

// Writer is the bytes written so far.
type Writer []byte

// Int writes an integer, in fewer bytes the nearer it is to 0.
func (w *Writer) Int(n int64) { *w = binary.AppendVarint(*w, n) }

// Len writes a length.
func (w *Writer) Len(n int) { w.Int(int64(n)) }

// Word writes 64 bits.
func (w *Writer) Word(x uint64) { *w = binary.LittleEndian.AppendUint64(*w, x) }

// Float writes a number exactly.
func (w *Writer) Float(x float64) { w.Word(math.Float64bits(x)) }

// Bool writes a flag.
func (w *Writer) Bool(b bool) { w.Int(types.BoolValue(b).Int()) }

// Bytes writes b and its length.
func (w *Writer) Bytes(b []byte) {
	w.Len(len(b))
	*w = append(*w, b...)
}

// Text writes s and its length.
func (w *Writer) Text(s string) {
	w.Len(len(s))
	*w = append(*w, s...)
}

// Value writes a value of a type that is not nested.
func (w *Writer) Value(t types.Type, value types.Value) {
	w.Bool(value.Valid)
	if !value.Valid {
		return
	}
	switch t.Layout() {
	case types.Float64s:
		w.Float(value.Float)
	case types.Views:
		w.Text(value.Str)
	case types.Int128s:
		w.Int(value.Num.Hi)
		w.Int(int64(value.Num.Lo))
	default:
		w.Int(value.Int())
	}
}

// Reader reads what a Writer wrote. After the first fault it yields zeros.
type Reader struct {
	rest    []byte
	damaged bool
}

// NewReader reads data, which results may share.
func NewReader(data []byte) *Reader { return &Reader{rest: data} }

// Err returns ErrDamaged if anything could not be read.
func (r *Reader) Err() error {
	if r.damaged {
		return ErrDamaged
	}
	return nil
}

// Fail marks the data as damaged.
func (r *Reader) Fail() { r.rest, r.damaged = nil, true }

// Int reads an integer.
func (r *Reader) Int() int64 {
	n, size := binary.Varint(r.rest)
	if size <= 0 {
		r.Fail()
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

// Len reads the length of a list whose items take at least a byte each.
func (r *Reader) Len() int {
	n := r.Int()
	if n < 0 || n > int64(len(r.rest)) {
		r.Fail()
		return 0
	}
	return int(n)
}

// Word reads 64 bits.
func (r *Reader) Word() uint64 {
	if len(r.rest) < 8 {
		r.Fail()
		return 0
	}
	x := binary.LittleEndian.Uint64(r.rest)
	r.rest = r.rest[8:]
	return x
}

// Float reads a number.
func (r *Reader) Float() float64 { return math.Float64frombits(r.Word()) }

// Bool reads a flag.
func (r *Reader) Bool() bool { return r.Int() != 0 }

// Bytes reads bytes without copying them.
func (r *Reader) Bytes() []byte {
	n := r.Len()
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

// Text reads a string.
func (r *Reader) Text() string { return string(r.Bytes()) }

// Value reads a value of type t.
func (r *Reader) Value(t types.Type) types.Value {
	if !r.Bool() {
		return types.Null
	}
	switch t.Layout() {
	case types.Float64s:
		return types.FloatValue(r.Float())
	case types.Views:
		return types.StringValue(r.Text())
	case types.Int128s:
		hi := r.Int()
		return types.WideValue(types.Int128{Hi: hi, Lo: uint64(r.Int())})
	default:
		return types.IntValue(r.Int())
	}
}

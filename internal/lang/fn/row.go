package fn

import (
	"context"
	"iter"
	"time"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Row is a cursor over a batch. It reads the arguments by number and writes the result, without allocating.
// A string or an array that is not written is empty.
type Row struct {
	Call  Call
	Args  []Column
	Out   Column
	Index int // of the current row

	ctx     context.Context
	watcher watcher
	err     error
	scratch []byte
	zone    *time.Location
	// shifts has what Borrow returned for the first argument in this batch, or -1: in Out, and then in its children.
	shifts [3]int
}

// Column is a vector with the slots of its layout at hand.
type Column struct {
	*vec.Vector
	bools   []bool
	ints    []int64
	floats  []float64
	wides   []types.Int128
	strings vec.Strings
	spans   []vec.Span
}

// ColumnOf flattens v, and finds its slots.
func ColumnOf(v *vec.Vector) Column {
	c := Column{Vector: v}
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

func newRow(call Call) *Row { return &Row{Call: call, Args: make([]Column, len(call.Args))} }

func (r *Row) begin(ctx context.Context, args []*vec.Vector) {
	for k, arg := range args {
		r.Args[k] = ColumnOf(arg)
	}
	r.ctx = ctx
	r.watcher.watch(ctx)
	r.err = nil
	r.shifts = [...]int{-1, -1, -1}
}

func (r *Row) end() error {
	if r.watcher.ended.Load() {
		return r.ctx.Err()
	}
	return r.err
}

// Stopped reports whether the call has failed or the statement has been cancelled. Work that can be long asks often, and
// may then leave any result.
func (r *Row) Stopped() bool { return r.err != nil || r.watcher.ended.Load() }

// Context is the statement's, for work that watches it by itself.
func (r *Row) Context() context.Context { return r.ctx }

// Failf fails the statement with a message that starts with the function's name.
func (r *Row) Failf(format string, args ...any) { r.err = r.Call.Errorf(format, args...) }

// Check reports whether err is nil, and else fails the statement with it.
func (r *Row) Check(err error) bool {
	if err != nil {
		r.err = r.Call.wrap(err)
	}
	return err == nil
}

// Fits reports whether a result may take that many bytes, and else fails the statement. A function whose result can be
// far larger than its arguments asks before it makes it.
func (r *Row) Fits(bytes int64) bool { return bytes <= smallValue || r.fitsLimit(bytes) }

func (r *Row) fitsLimit(bytes int64) bool {
	if r.err == nil {
		r.err = r.Call.CheckValueSize(bytes)
	}
	return r.err == nil
}

// Zone is the session's time zone.
func (r *Row) Zone() *time.Location {
	if r.zone == nil {
		r.zone = r.Call.Context.Zone()
	}
	return r.zone
}

// These read argument k. What Bytes and Text return is good only for this batch.

func (r *Row) Has(k int) bool          { return k < len(r.Args) }
func (r *Row) IsNull(k int) bool       { return r.Args[k].IsNull(r.Index) }
func (r *Row) Bool(k int) bool         { return r.Args[k].bools[r.Index] }
func (r *Row) Int(k int) int64         { return r.Args[k].ints[r.Index] }
func (r *Row) Float(k int) float64     { return r.Args[k].floats[r.Index] }
func (r *Row) Bytes(k int) []byte      { return r.Args[k].strings.At(r.Index) }
func (r *Row) Text(k int) string       { return r.Args[k].strings.Text(r.Index) }
func (r *Row) Span(k int) vec.Span     { return r.Args[k].spans[r.Index] }
func (r *Row) Value(k int) types.Value { return r.Args[k].Value(r.Index) }

// Wide reads a timestamp, a day-time interval, an integer, or an unscaled decimal of any width.
func (r *Row) Wide(k int) types.Int128 {
	if r.Args[k].Layout() == types.Int64s {
		return types.Widen(r.Int(k))
	}
	return r.Args[k].wides[r.Index]
}

// IntOr reads an argument that may be left out or NULL.
func (r *Row) IntOr(k int, absent int64) int64 {
	if !r.Has(k) || r.IsNull(k) {
		return absent
	}
	return r.Int(k)
}

// TextOr reads an argument that may be left out or NULL.
func (r *Row) TextOr(k int, absent string) string {
	if !r.Has(k) || r.IsNull(k) {
		return absent
	}
	return r.Text(k)
}

// Entries yields the child rows that a span of an array or a map holds.
func Entries(span vec.Span) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := span.Off; at < span.Off+span.Len; at++ {
			if !yield(int(at)) {
				return
			}
		}
	}
}

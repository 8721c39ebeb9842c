package window

import (
	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/ir"
)

// framer finds the frames of rows that come in order. Both ends of a frame only ever move forward.
type framer struct {
	ir.Frame
	key        order.Key // the one that RANGE offsets measure
	own        *cursor
	start, end edge
}

// edge is how far one end of a RANGE frame has come.
type edge struct {
	cursor *cursor
	row    int64
}

func newFramer(rows *sheet, spec Spec, frame ir.Frame) *framer {
	f := &framer{Frame: frame, own: rows.newCursor(), start: edge{cursor: rows.newCursor()}, end: edge{cursor: rows.newCursor()}}
	if len(spec.Order) > 0 {
		f.key = spec.Order[0]
	}
	return f
}

// frame returns at with its frame filled in.
func (f *framer) frame(at place) place {
	at.FrameStart = min(max(f.locate(at, f.Start, &f.start, 0), 0), at.Rows)
	at.FrameEnd = min(max(f.locate(at, f.End, &f.end, 1), at.FrameStart), at.Rows)
	return at
}

// locate finds a bound: the start of the frame if past is 0, and the row after its end if past is 1.
func (f *framer) locate(at place, bound ir.Bound, e *edge, past int64) int64 {
	offset := bound.Offset
	if bound.Kind == ir.Preceding {
		offset = -offset
	}
	switch {
	case bound.Kind == ir.Unbounded:
		return past * at.Rows
	case !f.Range:
		return at.Row + min(offset, at.Rows) + past
	case bound.Kind == ir.CurrentRow || f.own.isNull(at.base+at.Row, f.key.Column):
		return at.PeerStart + past*(at.PeerEnd-at.PeerStart)
	}
	chunk, i := f.own.at(at.base + at.Row)
	direction := 1
	if f.key.Descending {
		direction = -1
	}
	column := chunk.Cols[f.key.Column]
	target := shift(column.Type, column.Value(i), int64(direction)*offset)
	for e.row = max(e.row, at.base); e.row < at.base+at.Rows; e.row++ {
		chunk, i := e.cursor.at(e.row)
		value := chunk.Cols[f.key.Column].Value(i)
		if value.Valid && int64(direction*types.Compare(value, target)) >= past || !value.Valid && !f.key.NullsFirst {
			break
		}
	}
	return e.row - at.base
}

// shift adds a RANGE offset to an order key.
func shift(t types.Type, value types.Value, offset int64) types.Value {
	switch {
	case t.IsFloating():
		value.Float += float64(offset)
	case t == types.Timestamp:
		value.Num.Hi += offset
	default:
		value.Num = value.Num.Add(types.Widen(offset).Mul(types.Pow10(int(t.Scale))))
	}
	return value
}

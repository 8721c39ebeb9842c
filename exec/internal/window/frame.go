package window

import (
	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/model/ir"
)

// frame is the rows of a sheet from start up to end.
type frame struct{ start, end int64 }

func (f frame) len() int64 { return f.end - f.start }

// noFrame differs from every frame, and none extends it.
var noFrame = frame{-1, -1}

// extends reports whether f is the earlier frame with more rows at its end, or none.
func (f frame) extends(earlier frame) bool { return f.start == earlier.start && f.end >= earlier.end }

// framer finds the frames of rows that come in order. Both ends of a frame only ever move forward.
type framer struct {
	ranged     bool      // RANGE, not ROWS
	key        order.Key // the one that RANGE offsets measure
	own        *cursor
	start, end edge
}

// edge is one end of the frames.
type edge struct {
	kind   ir.BoundKind
	offset int64 // negative for PRECEDING
	past   int64 // 0 for the start, and 1 for the end, which is the row after the last
	cursor *cursor
	row    int64 // how far an edge with a RANGE offset has come
}

func newFramer(rows *sheet, spec ir.Frame) *framer {
	f := &framer{ranged: spec.Range, own: rows.newCursor(), start: newEdge(rows, spec.Start, 0), end: newEdge(rows, spec.End, 1)}
	if len(rows.Order) > 0 {
		f.key = rows.Order[0]
	}
	return f
}

func newEdge(rows *sheet, bound ir.Bound, past int64) edge {
	e := edge{kind: bound.Kind, offset: bound.Offset, past: past, cursor: rows.newCursor()}
	if bound.Kind == ir.Preceding {
		e.offset = -e.offset
	}
	return e
}

func (f *framer) frame(at *place) frame {
	start := min(max(f.locate(at, &f.start), 0), at.Rows)
	end := min(max(f.locate(at, &f.end), start), at.Rows)
	return frame{at.base + start, at.base + end}
}

// locate finds an edge, as a row of the partition.
func (f *framer) locate(at *place, e *edge) int64 {
	switch {
	case e.kind == ir.Unbounded:
		return e.past * at.Rows
	case !f.ranged:
		return at.Row + min(e.offset, at.Rows) + e.past
	case e.kind == ir.CurrentRow || f.own.isNull(at.base+at.Row, f.key.Column):
		return at.PeerStart + e.past*(at.PeerEnd-at.PeerStart)
	default:
		return f.search(at, e)
	}
}

// search moves an edge to the first row whose key is at, or else past, that of the current row plus the offset.
func (f *framer) search(at *place, e *edge) int64 {
	direction := int64(1)
	if f.key.Descending {
		direction = -1
	}
	chunk, i := f.own.at(at.base + at.Row)
	column := chunk.Cols[f.key.Column]
	target := shift(column.Type, column.Value(i), direction*e.offset)
	e.row = max(e.row, at.base)
	for ; e.row < at.base+at.Rows; e.row++ {
		chunk, i := e.cursor.at(e.row)
		value := chunk.Cols[f.key.Column].Value(i)
		reached := value.Valid && direction*int64(types.Compare(value, target)) >= e.past
		inTrailingNulls := !value.Valid && !f.key.NullsFirst
		if reached || inTrailingNulls {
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

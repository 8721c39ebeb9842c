package window

import "github.com/minihive/minihive/internal/data/vec"

func ranking(call Call) column {
	out := vec.New(call.Window.Result)
	return func(_ *vec.Batch, places []place) (*vec.Vector, error) {
		out.Reset(len(places))
		for i := range places {
			call.Window.Rank(places[i].Place, out, i)
		}
		return out, nil
	}
}

// picking serves the functions whose result is their argument in another row.
func picking(rows *sheet, call Call, frames *framer) column {
	function, out, source := call.Window, vec.New(call.Window.Result), rows.newCursor()
	trim := trimmer{column: call.Columns[0], front: rows.newCursor(), back: rows.newCursor()}
	return func(chunk *vec.Batch, places []place) (*vec.Vector, error) {
		out.Reset(len(places))
		for i, at := range places {
			if function.Framed {
				at = frames.frame(at)
			}
			if function.IgnoreNulls {
				at = trim.trim(at)
			}
			switch row := function.Pick(at.Place); {
			case row >= 0:
				other, j := source.at(at.base + row)
				out.CopyRow(i, other.Cols[call.Columns[0]], j)
			case function.Fallback > 0:
				out.CopyRow(i, chunk.Cols[call.Columns[function.Fallback]], i)
			default:
				out.SetNull(i)
			}
		}
		return out, nil
	}
}

// trimmer cuts the NULLs off both ends of frames that move forward, reading each row once for each end.
type trimmer struct {
	column      int
	front, back *cursor
	first       int64 // rows from the frame's start up to this one are NULL
	seen, end   int64 // of the rows before seen, the last that is not NULL is just before end
}

func (t *trimmer) trim(at place) place {
	start, end := at.base+at.FrameStart, at.base+at.FrameEnd
	for t.first = max(t.first, start); t.first < end && t.front.isNull(t.first, t.column); {
		t.first++
	}
	for ; t.seen < end; t.seen++ {
		if !t.back.isNull(t.seen, t.column) {
			t.end = t.seen + 1
		}
	}
	at.FrameStart, at.FrameEnd = t.first-at.base, t.end-at.base
	return at
}

package window

import (
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// noRow stands for the row that a function picks when there is none.
const noRow = -1

// picker serves the functions whose result is their first argument in another row.
type picker struct {
	rows   *sheet
	call   Call
	pick   func(at *place) int64 // a row of the partition; it is called for each row in turn
	source *cursor

	block   *block
	picked  []int64 // the row of the sheet for each row of the block
	inChunk []int32
	out     *vec.Vector
}

func newPicker(rows *sheet, call Call) *picker {
	return &picker{rows: rows, call: call, pick: pickFunction(rows, call), source: rows.newCursor(), out: vec.New(call.Window.Result)}
}

func pickFunction(rows *sheet, call Call) func(at *place) int64 {
	function := call.Window
	values := nullFinder{column: call.Columns[0], front: rows.newCursor(), back: rows.newCursor()}
	switch {
	case function.Framed:
		return pickInFrame(function, newFramer(rows, call.Frame), &trimmer{nullFinder: values})
	case function.IgnoreNulls && function.Offset < 0:
		return (&valueCounter{nullFinder: values, distance: -function.Offset}).before
	case function.IgnoreNulls && function.Offset > 0:
		return (&valueCounter{nullFinder: values, distance: function.Offset}).after
	default:
		return func(at *place) int64 { return function.Pick(at.Place) }
	}
}

func pickInFrame(function *fn.Window, frames *framer, nulls *trimmer) func(at *place) int64 {
	return func(at *place) int64 {
		f := frames.frame(at)
		if function.IgnoreNulls {
			f = nulls.trim(f)
		}
		framed := at.Place
		framed.FrameStart, framed.FrameEnd = f.start-at.base, f.end-at.base
		return function.Pick(framed)
	}
}

func (p *picker) start(b *block) {
	p.block = b
	p.picked = vec.Resize(p.picked, len(b.places))
	for i := range b.places {
		at := &b.places[i]
		row := p.pick(at)
		if row != noRow {
			row += at.base
		}
		p.picked[i] = row
	}
}

func (p *picker) results(from int) (*vec.Vector, error) {
	// Writing a default into a borrowed list would change the sheet, and defaults that are long strings must be counted.
	canBorrow := p.call.Window.Fallback == 0 || vec.HasFixedWidth(p.out.Type)
	if canBorrow && p.locateInChunk(from) {
		p.borrow(from)
	} else {
		p.copy(from)
	}
	return p.out, nil
}

// locateInChunk reports whether all picked rows are in the block's own chunk, and notes where.
func (p *picker) locateInChunk(from int) bool {
	own := p.block.cursor
	p.inChunk = vec.Resize(p.inChunk, len(p.picked)-from)
	for i, row := range p.picked[from:] {
		if row == noRow {
			row = p.block.first
		}
		if !own.has(row) {
			return false
		}
		p.inChunk[i] = int32(row - own.first)
	}
	return true
}

func (p *picker) borrow(from int) {
	p.out.Gather(p.block.cursor.chunk.Cols[p.call.Columns[0]], p.inChunk)
	for i, row := range p.picked[from:] {
		if row == noRow {
			p.setDefault(i, from+i)
		}
	}
}

func (p *picker) copy(from int) {
	p.out.Reset(0)
	maxBytes := p.rows.rt.BatchBytes()
	for i, row := range p.picked[from:] {
		p.out.Grow(1)
		if row == noRow {
			p.setDefault(i, from+i)
		} else {
			chunk, j := p.source.at(row)
			p.out.CopyRow(i, chunk.Cols[p.call.Columns[0]], j)
		}
		if p.out.Filled() >= maxBytes {
			return
		}
	}
}

// setDefault makes result i the default of a row of the block.
func (p *picker) setDefault(i, row int) {
	if p.call.Window.Fallback == 0 {
		p.out.SetNull(i)
		return
	}
	chunk, j := p.block.cursor.at(p.block.first + int64(row))
	p.out.CopyRow(i, chunk.Cols[p.call.Columns[1]], j)
}

func (p *picker) release() {}

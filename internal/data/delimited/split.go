package delimited

import (
	"bytes"
	"math"

	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/vec"
)

// Lines is some lines, without their ends, that lie in order in one text.
type Lines struct {
	Text  []byte
	Spans []bytescan.Span
}

// Reset leaves no line, and keeps the memory.
func (l *Lines) Reset() {
	l.Text = l.Text[:0]
	l.Spans = l.Spans[:0]
}

// Add appends a copy of a line.
func (l *Lines) Add(line []byte) {
	from := len(l.Text)
	l.Text = append(l.Text, line...)
	l.Spans = append(l.Spans, bytescan.Span{From: int32(from), To: int32(len(l.Text))})
}

// At returns a line by its index.
func (l Lines) At(i int) []byte { return l.Spans[i].In(l.Text) }

// Extent spans all the lines, of which there must be one.
func (l Lines) Extent() bytescan.Span {
	return bytescan.Span{From: l.Spans[0].From, To: l.Spans[len(l.Spans)-1].To}
}

// placeRange is the part of a list of places that lies in one line.
type placeRange struct{ first, count int32 }

// Split finds the separators of some lines. Only Column looks at what lies between them.
func (r *Reader) Split(lines Lines) {
	r.lines = lines
	extent := lines.Extent()
	r.hasEscapes = r.hasEscape && bytes.IndexByte(extent.In(lines.Text), r.escape) >= 0

	first := r.Separator[0]
	set := bytescan.Set{first, first, first}
	dropsEscaped := r.hasEscapes && r.escapesFields()
	if dropsEscaped {
		set[1] = r.escape
	}
	r.places = bytescan.Find(r.places[:0], lines.Text, extent, set)
	r.places = append(r.places, math.MaxInt32)
	r.assignPlaces()
	if dropsEscaped || len(r.Separator) > 1 {
		for i, line := range lines.Spans {
			r.keepSeparators(&r.ranges[i], line)
		}
	}
}

// assignPlaces finds which places lie in each line.
func (r *Reader) assignPlaces() {
	r.ranges = vec.Resize(r.ranges, len(r.lines.Spans))
	places := r.places
	next := 0
	for i, line := range r.lines.Spans {
		for places[next] < line.From {
			next++
		}
		first := next
		for places[next] < line.To {
			next++
		}
		r.ranges[i] = placeRange{int32(first), int32(next - first)}
	}
}

// keepSeparators drops the places of a line that are escapes, are escaped, or hold only a part of the separator.
func (r *Reader) keepSeparators(inLine *placeRange, line bytescan.Span) {
	places := r.places[inLine.first:][:inLine.count]
	inLine.count = 0
	free := line.From // the first offset that no separator or escape has taken
	for _, at := range places {
		switch rest := r.lines.Text[at:line.To]; {
		case at < free:
		case bytes.HasPrefix(rest, r.Separator):
			places[inLine.count] = at
			inLine.count++
			free = at + int32(len(r.Separator))
		case r.escapesFields():
			free = at + 2
		}
	}
}

// Fields counts those of a line.
func (r *Reader) Fields(line int) int {
	fields := int(r.ranges[line].count) + 1
	if r.restInLast {
		return min(fields, r.columns)
	}
	return fields
}

// findCells returns, in the memory of cells, a column's field in each of some lines.
func (r *Reader) findCells(cells []bytescan.Span, column int, lines []int32) []bytescan.Span {
	cells = vec.Resize(cells, len(lines))
	takesRest := r.restInLast && column == r.columns-1
	width := int32(len(r.Separator))
	for i, line := range lines {
		inLine := r.ranges[line]
		if column > int(inLine.count) {
			cells[i] = Absent
			continue
		}
		cell := r.lines.Spans[line]
		after := int(inLine.first) + column
		if column > 0 {
			cell.From = r.places[after-1] + width
		}
		if column < int(inLine.count) && !takesRest {
			cell.To = r.places[after]
		}
		cells[i] = cell
	}
	return cells
}

// cut splits a cell at the first separator that is not escaped. rest is Absent if there is none.
func (r *Reader) cut(cell bytescan.Span, separator byte) (first, rest bytescan.Span) {
	text := r.lines.Text
	for at := cell.From; at < cell.To; at++ {
		if text[at] == separator {
			return bytescan.Span{From: cell.From, To: at}, bytescan.Span{From: at + 1, To: cell.To}
		}
		if r.hasEscapes && text[at] == r.escape {
			at++
		}
	}
	return cell, Absent
}

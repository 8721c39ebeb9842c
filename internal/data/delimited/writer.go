package delimited

import (
	"bytes"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Writer makes lines of vectors. It serves one goroutine.
//
// Few values hold a separator. So it first writes all rows as they are, and counts the special bytes in the result.
// Only if there are more than it put there itself does it start again, and look at each value.
type Writer struct {
	*Format
	text     []byte
	loss     Loss // of the column that is being written
	careful  bool
	marks    int  // how many separators and line ends have been written
	deepest  int  // the level of the deepest of them
	openEnd  bool // the separator of fields does not end this cell
	original []byte
}

// NewWriter makes a Writer.
func (f *Format) NewWriter() *Writer { return &Writer{Format: f, careful: len(f.Separator) > 1} }

// AppendRows writes some rows, each with a line feed after it. It adds to losses, which has an entry for each column.
// Text that holds a separator is written as it is, as Hive does, unless the format has an escape character.
func (w *Writer) AppendRows(dst []byte, columns []*vec.Vector, rows []int32, losses []Loss) []byte {
	printers := NewPrinters(columns, Style{RawBinary: w.rawBinary, Timestamps: w.Timestamps})
	lines := w.appendRows(dst, printers, rows, losses)
	if w.careful || w.countSpecial(lines[len(dst):]) == w.marks {
		return lines
	}
	w.careful = true
	return w.appendRows(lines[:len(dst)], printers, rows, losses)
}

func (w *Writer) countSpecial(text []byte) int {
	special := []byte{'\n', '\r', w.Separator[0]}
	for level := 1; level <= w.deepest; level++ {
		special = append(special, w.separator(level))
	}
	if w.hasEscape {
		special = append(special, w.escape)
	}
	count := 0
	for i := range special {
		count += bytes.Count(text, special[i:i+1]) // twice if it has two meanings, which makes the writer careful
	}
	return count
}

func (w *Writer) appendRows(dst []byte, columns []Printer, rows []int32, losses []Loss) []byte {
	w.text = dst
	w.marks = len(rows) * len(columns)
	last := len(columns) - 1
	for _, row := range rows {
		for i := range columns {
			start := len(w.text)
			w.loss = 0
			w.openEnd = i == last && w.restInLast
			w.value(&columns[i], int(row), 1)
			w.endField(start, i == last)
			losses[i] |= w.loss
		}
	}
	dst, w.text = w.text, nil
	return dst
}

func (w *Writer) endField(start int, isLast bool) {
	size := len(w.text) - start
	switch {
	case isLast:
		w.text = append(w.text, '\n')
	case len(w.Separator) == 1:
		w.text = append(w.text, w.Separator[0])
	default:
		w.text = append(w.text, w.Separator...)
	}
	if len(w.Separator) > 1 && !w.openEnd {
		// The end of the field and the start of the separator may make one too.
		if at := bytes.Index(w.text[start:], w.Separator); at >= 0 && at < size {
			w.loss |= HoldsSeparator
		}
	}
}

// value writes a value whose parts, if it has any, get the separator of a level between them.
func (w *Writer) value(p *Printer, row, level int) {
	if p.IsNull(row) {
		w.writeNull(level)
		return
	}
	start := len(w.text)
	switch p.Type.Kind {
	case types.KindStruct:
		w.members(p, row, level)
	case types.KindUnion:
		w.union(p, row, level)
	case types.KindArray, types.KindMap:
		w.items(p, row, level)
	default:
		var loss Loss
		w.text, loss = p.Append(w.text, row)
		w.loss |= loss
		if w.careful {
			w.protect(start, level)
		}
	}
	if string(w.text[start:]) != w.null {
		return
	}
	if w.null == "" {
		w.loss |= NullIsEmpty
	} else {
		w.loss |= SpeltAsNull
	}
}

func (w *Writer) writeNull(level int) {
	w.text = append(w.text, w.null...)
	if w.careful && slices.ContainsFunc([]byte(w.null), func(c byte) bool { return w.ends(c, level) }) {
		w.loss |= HoldsSeparator
	}
}

func (w *Writer) members(p *Printer, row, level int) {
	for i := range p.Children {
		if i > 0 {
			w.separate(level)
		}
		w.value(&p.Children[i], row, level+1)
	}
	w.deepest = max(w.deepest, level)
}

func (w *Writer) union(p *Printer, row, level int) {
	tag, _ := p.Chosen(row)
	w.value(&p.Children[0], row, level+1)
	w.separate(level)
	w.value(&p.Children[1+tag], row, level+1)
	w.deepest = max(w.deepest, level)
}

func (w *Writer) items(p *Printer, row, level int) {
	start := len(w.text)
	list := p.Spans()[row]
	inner := level + len(p.Children)
	for i := int(list.Off); i < int(list.Off+list.Len); i++ {
		if i > int(list.Off) {
			w.separate(level)
		}
		w.value(&p.Children[0], i, inner)
		if p.Type.Kind != types.KindMap {
			continue
		}
		if p.Children[0].IsNull(i) { // such an entry is not read
			w.loss |= Altered
		}
		w.separate(level + 1)
		w.value(&p.Children[1], i, inner)
	}
	if list.Len > 0 && len(w.text) == start { // one empty element reads as none
		w.loss |= Altered
	}
	w.deepest = max(w.deepest, inner-1)
}

func (w *Writer) separate(level int) {
	w.text = append(w.text, w.separator(level))
	w.marks++
	if w.careful && w.ends(w.separator(level), level) { // two levels have one separator
		w.loss |= HoldsSeparator
	}
}

// ends reports whether a byte would end a value that lies below a level, if it were not escaped.
func (w *Writer) ends(c byte, level int) bool {
	if c == '\n' || c == '\r' {
		return !w.HoldsLineBreaks
	}
	if len(w.Separator) == 1 && c == w.Separator[0] && !w.openEnd {
		return true
	}
	for outer := 1; outer < level; outer++ {
		if c == w.separator(outer) {
			return true
		}
	}
	return false
}

// protect escapes the text from start on, or notes that it cannot.
func (w *Writer) protect(start, level int) {
	isSpecial := func(c byte) bool { return w.ends(c, level) || w.hasEscape && c == w.escape }
	first := slices.IndexFunc(w.text[start:], isSpecial)
	if first < 0 {
		return
	}
	if !w.hasEscape {
		w.loss |= HoldsSeparator
		return
	}
	w.original = append(w.original[:0], w.text[start+first:]...)
	w.text = w.text[:start+first]
	for _, c := range w.original {
		if isSpecial(c) {
			w.writeEscaped(c)
		} else {
			w.text = append(w.text, c)
		}
	}
}

func (w *Writer) writeEscaped(c byte) {
	switch c {
	case '\n':
		c = 'n'
	case '\r':
		c = 'r'
	case 'n', 'r': // a separator that reads as a line break once it is escaped
		w.loss |= HoldsSeparator
	}
	w.text = append(w.text, w.escape, c)
}

package delimited

import (
	"bytes"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Reader makes vectors of lines, a column at a time. It serves one goroutine.
type Reader struct {
	*Format
	// Bad, if it is set, is told of each cell, or part of one, that is NULL because it spells no value of its type.
	Bad func(cell bytescan.Span, t types.Type)

	columns    int
	lines      Lines
	hasEscapes bool // in lines
	places     []int32
	ranges     []placeRange // of each line

	cells     [][]bytescan.Span // scratch memory for each level of nesting
	unusual   []int32
	unescaped []byte
	keys      keySet
}

// NewReader reads the lines of a table that has so many columns.
func (f *Format) NewReader(columns int) *Reader { return &Reader{Format: f, columns: columns} }

// ReadAll makes batch the rows of all the lines. It borrows their text.
func (r *Reader) ReadAll(batch *vec.Batch, lines Lines) {
	r.Split(lines)
	batch.Len = len(lines.Spans)
	all := vec.Sequence(nil, 0, batch.Len)
	for column, v := range batch.Cols {
		r.Column(v, column, all)
	}
}

// Column makes v the values of a column in some of the lines that have been split. It borrows their text.
func (r *Reader) Column(v *vec.Vector, column int, lines []int32) {
	cells := r.findCells(r.borrowCells(), column, lines)
	v.Reset(len(cells))
	r.parse(v, cells, 1)
	r.returnCells(cells)
}

func (r *Reader) borrowCells() []bytescan.Span {
	if len(r.cells) == 0 {
		return nil
	}
	last := r.cells[len(r.cells)-1]
	r.cells = r.cells[:len(r.cells)-1]
	return last[:0]
}

func (r *Reader) returnCells(cells []bytescan.Span) { r.cells = append(r.cells, cells) }

// parse fills v, which has been reset, from cells whose parts have the separator of a level between them. It changes cells.
func (r *Reader) parse(v *vec.Vector, cells []bytescan.Span, level int) {
	for i, cell := range cells {
		if r.isNull(cell) {
			cells[i] = Absent
		}
	}
	if !v.Type.IsNested() {
		r.parseScalars(v, cells)
		return
	}
	setAbsentNull(v, cells)
	switch v.Type.Kind {
	case types.KindArray:
		r.parseArrays(v, cells, level)
	case types.KindMap:
		r.parseMaps(v, cells, level)
	case types.KindUnion:
		r.parseUnions(v, cells, level)
	default:
		r.parseStructs(v, cells, level)
	}
}

func (r *Reader) isNull(cell bytescan.Span) bool {
	return cell.Len() == len(r.null) && cell != Absent && string(cell.In(r.lines.Text)) == r.null
}

func (r *Reader) parseStructs(v *vec.Vector, cells []bytescan.Span, level int) {
	members := vec.Resize(r.borrowCells(), len(cells))
	for member := range v.Type.Fields() {
		for i := range cells {
			members[i], cells[i] = r.cut(cells[i], r.separator(level))
		}
		r.parse(v.Child(member), members, level+1)
	}
	r.returnCells(members)
}

// parseUnions reads a tag, and then the alternative that it numbers.
func (r *Reader) parseUnions(v *vec.Vector, cells []bytescan.Span, level int) {
	tags := v.Child(0).Int64s()
	for i, cell := range cells {
		var digits bytescan.Span
		digits, cells[i] = r.cut(cell, r.separator(level))
		tags[i] = -1
		if cell == Absent {
			continue
		}
		tag, ok := types.ParseInt(types.TinyInt, digits.In(r.lines.Text))
		if ok && tag >= 0 && int(tag) < len(v.Type.Alternatives()) {
			tags[i] = tag
			continue
		}
		v.SetNull(i)
		if r.Bad != nil {
			r.Bad(cell, v.Type)
		}
	}
	chosen := vec.Resize(r.borrowCells(), len(cells))
	for tag := range v.Type.Alternatives() {
		for i, cell := range cells {
			chosen[i] = Absent
			if int(tags[i]) == tag {
				chosen[i] = cell
			}
		}
		r.parse(v.Child(1+tag), chosen, level+1)
	}
	r.returnCells(chosen)
}

// appendItems cuts a cell into the elements of an array or the entries of a map. An empty one has none.
func (r *Reader) appendItems(items []bytescan.Span, cell bytescan.Span, level int) []bytescan.Span {
	if cell.Len() == 0 {
		return items
	}
	for separator := r.separator(level); cell != Absent; {
		var item bytescan.Span
		item, cell = r.cut(cell, separator)
		items = append(items, item)
	}
	return items
}

func (r *Reader) parseArrays(v *vec.Vector, cells []bytescan.Span, level int) {
	elements := r.borrowCells()
	lists := v.Spans()
	for i, cell := range cells {
		start := len(elements)
		elements = r.appendItems(elements, cell, level)
		lists[i] = vec.Span{Off: int32(start), Len: int32(len(elements) - start)}
	}
	r.parseChild(v.Child(0), elements, level+1)
}

func (r *Reader) parseMaps(v *vec.Vector, cells []bytescan.Span, level int) {
	entries := r.borrowCells()
	keys := r.borrowCells()
	values := r.borrowCells()
	lists := v.Spans()
	for i, cell := range cells {
		start := len(keys)
		r.keys.reset()
		entries = r.appendItems(entries[:0], cell, level)
		for _, entry := range entries {
			key, value := r.cut(entry, r.separator(level+1))
			if r.admitsKey(key, v.Child(0)) {
				keys = append(keys, key)
				values = append(values, value)
			}
		}
		lists[i] = vec.Span{Off: int32(start), Len: int32(len(keys) - start)}
	}
	r.returnCells(entries)
	r.parseChild(v.Child(0), keys, level+2)
	r.parseChild(v.Child(1), values, level+2)
}

// admitsKey follows Hive, where an entry counts only if its key is not NULL and has not occurred. It tries the key out in trial.
func (r *Reader) admitsKey(key bytescan.Span, trial *vec.Vector) bool {
	if r.isNull(key) {
		return false
	}
	if trial.Layout() != types.Views {
		trial.Reset(1)
		r.parseScalar(trial, 0, key)
		if trial.IsNull(0) {
			return false
		}
	}
	return r.keys.add(key.In(r.lines.Text))
}

func (r *Reader) parseChild(child *vec.Vector, cells []bytescan.Span, level int) {
	child.Reset(len(cells))
	r.parse(child, cells, level)
	r.returnCells(cells)
}

func (r *Reader) parseScalars(v *vec.Vector, cells []bytescan.Span) {
	if v.Type.Kind == types.KindTimestamp && r.Timestamps != nil {
		r.unusual = AppendPresent(r.unusual[:0], v, cells)
	} else {
		r.unusual = ParseUsual(r.unusual[:0], v, r.lines.Text, cells)
	}
	if r.hasEscapes && v.Type.Kind == types.KindString { // every string is usual
		for i, cell := range cells {
			if cell != Absent && bytes.IndexByte(cell.In(r.lines.Text), r.escape) >= 0 {
				r.unusual = append(r.unusual, int32(i))
			}
		}
	}
	for _, row := range r.unusual {
		r.parseScalar(v, int(row), cells[row])
	}
}

func (r *Reader) parseScalar(v *vec.Vector, row int, cell bytescan.Span) {
	text := cell.In(r.lines.Text)
	if r.hasEscapes {
		r.unescaped = r.appendUnescaped(r.unescaped[:0], text)
		text = r.unescaped
	}
	switch kind := v.Type.Kind; {
	case kind == types.KindBoolean && r.extendedBooleans && len(text) == 1 && strings.IndexByte("tT1fF0", text[0]) >= 0:
		v.Bools()[row] = strings.IndexByte("tT1", text[0]) >= 0
	case kind == types.KindBinary && !r.rawBinary:
		v.SetBytes(row, DecodeBinary(text))
	case !ParseScalar(v, row, text, r.Timestamps) && r.Bad != nil:
		r.Bad(cell, v.Type)
	}
}

func (r *Reader) appendUnescaped(dst, text []byte) []byte {
	for {
		at := bytes.IndexByte(text, r.escape)
		if at < 0 || at == len(text)-1 {
			return append(dst, text...)
		}
		dst = append(dst, text[:at]...)
		switch c := text[at+1]; c {
		case 'n':
			dst = append(dst, '\n')
		case 'r':
			dst = append(dst, '\r')
		default:
			dst = append(dst, c)
		}
		text = text[at+2:]
	}
}

// keySet is the keys of one map so far. It borrows them.
type keySet struct {
	few  [][]byte
	many map[string]bool
}

func (s *keySet) reset() {
	s.few = s.few[:0]
	s.many = nil
}

// add reports whether key is new.
func (s *keySet) add(key []byte) bool {
	const searchedInTurn = 16
	if s.many[string(key)] || slices.ContainsFunc(s.few, func(known []byte) bool { return bytes.Equal(known, key) }) {
		return false
	}
	if len(s.few) < searchedInTurn {
		s.few = append(s.few, key)
		return true
	}
	if s.many == nil {
		s.many = map[string]bool{}
	}
	s.many[string(key)] = true
	return true
}

package delimited

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// AppendRow writes a row, without a line break. Text that holds a separator is written as it is, as Hive does, unless
// the format has an escape character.
func (f *Format) AppendRow(dst []byte, columns []*vec.Vector, row int) []byte {
	dst, _ = f.AppendChecked(dst, columns, row)
	return dst
}

// AppendChecked is AppendRow that also returns the first column that would not be read back whole, or else -1.
func (f *Format) AppendChecked(dst []byte, columns []*vec.Vector, row int) (line []byte, spoilt int) {
	w, spoilt := rowWriter{Format: f, line: dst}, -1
	for i, v := range columns {
		if i > 0 {
			w.line = append(w.line, f.field...)
		}
		w.open = i == len(columns)-1 && f.restInLast
		if w.value(v, row, 1); w.spoilt && spoilt < 0 {
			spoilt = i
		}
	}
	return w.line, spoilt
}

type rowWriter struct {
	*Format
	line   []byte
	open   bool // the separator of fields does not end this cell
	spoilt bool
}

func (w *rowWriter) value(v *vec.Vector, row, level int) {
	switch {
	case v.IsNull(row):
		w.line = append(w.line, w.null...)
	case v.Type.Kind == types.KindStruct:
		for i := range v.Type.Fields() {
			w.separate(i > 0, level)
			w.value(v.Child(i), row, level+1)
		}
	case v.Type.IsNested():
		span, inner := v.Spans()[row], level+len(v.Type.Fields())
		for i := int(span.Off); i < int(span.Off+span.Len); i++ {
			w.separate(i > int(span.Off), level)
			if w.value(v.Child(0), i, inner); v.Type.Kind == types.KindMap {
				w.separate(true, level+1)
				w.value(v.Child(1), i, inner)
			}
		}
	default:
		start := len(w.line)
		if v.Type.Kind == types.KindBinary && !w.rawBinary {
			text := v.Strings()
			w.line = base64.StdEncoding.AppendEncode(w.line, text.At(row))
		} else {
			w.line = AppendScalar(w.line, v, row)
		}
		w.protect(start, level)
	}
}

func (w *rowWriter) separate(needed bool, level int) {
	if needed {
		w.line = append(w.line, w.separator(level))
	}
}

// protect escapes, in the text from start on, line breaks and the separators of the levels around it.
func (w *rowWriter) protect(start, level int) {
	text, around := w.line[start:], w.separators[1:min(level, len(w.separators))]
	first := w.field[0]
	if len(around) == 0 && !slices.ContainsFunc(text, func(c byte) bool { return w.special[c] || c == first }) {
		return
	}
	if !w.hasEscape || len(w.field) > 1 {
		w.spoilt = w.spoilt || !w.open && bytes.Contains(text, w.field) ||
			slices.ContainsFunc(text, func(c byte) bool { return c == '\n' || c == '\r' || bytes.IndexByte(around, c) >= 0 })
		if !w.hasEscape {
			return
		}
	}
	text, w.line = bytes.Clone(text), w.line[:start]
	for _, c := range text {
		if w.special[c] || c == first || bytes.IndexByte(around, c) >= 0 {
			w.line = append(w.line, w.escape)
		}
		switch c {
		case '\n':
			c = 'n'
		case '\r':
			c = 'r'
		}
		w.line = append(w.line, c)
	}
}

// AppendScalar writes a row of v, which is not NULL, as Hive prints it.
func AppendScalar(dst []byte, v *vec.Vector, row int) []byte {
	switch t := v.Type; {
	case v.Layout() == types.Views && t.Kind != types.KindChar:
		text := v.Strings()
		return append(dst, text.At(row)...)
	case t.IsInteger():
		return strconv.AppendInt(dst, v.Int64s()[row], 10)
	default:
		return types.AppendText(dst, t, v.Value(row))
	}
}

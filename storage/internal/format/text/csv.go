package text

import (
	"bytes"
	"cmp"
	"errors"
	"unicode/utf8"

	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/vec"
)

// csvLayout is OpenCSVSerde: fields may be quoted, and none is NULL unless the line lacks it.
type csvLayout struct {
	separator     []byte
	quote, escape byte
}

var errOpenQuote = errors.New("has a quote that is not closed; as in Hive, a field cannot hold a line break")

func newCSV(properties map[string]string) csvLayout {
	separator := cmp.Or(properties["separatorChar"], ",")
	_, size := utf8.DecodeRuneInString(separator)
	l := csvLayout{[]byte(separator[:size]), cmp.Or(properties["quoteChar"], `"`)[0], cmp.Or(properties["escapeChar"], `\`)[0]}
	if l.escape == l.quote { // a doubled quote is always understood, and Hive then falls back on the backslash too
		l.escape = '\\'
	}
	return l
}

// split reads the whole line even if few cells are wanted, so that whether it is an error does not depend on the query.
func (l csvLayout) split(cells [][]byte, line []byte) (err error) {
	if clear(cells); len(line) == 0 {
		return nil
	}
	simple := bytes.IndexByte(line, l.quote) < 0 && bytes.IndexByte(line, l.escape) < 0
	for i := 0; line != nil && err == nil && (i < len(cells) || !simple); i++ {
		var cell []byte
		if simple {
			cell, line, _ = bytes.Cut(line, l.separator)
		} else {
			cell, line, err = l.cut(line)
		}
		if i < len(cells) {
			cells[i] = cell
		}
	}
	return err
}

// cut takes one field off text, and rest is nil if that was the last. A quote counts only at the start of a field.
func (l csvLayout) cut(text []byte) (field, rest []byte, err error) {
	quoted := false
	if unpadded := bytes.TrimLeft(text, " "); len(unpadded) > 0 && unpadded[0] == l.quote && l.separator[0] != ' ' {
		text, quoted = unpadded[1:], true
	}
	// The field is a part of text, until a byte in its midst has to be left out.
	field = text[:0:0]
	from := 0
	keep := func(to int) {
		if len(field) == 0 {
			field = text[from:to:to]
		} else {
			field = append(field, text[from:to]...)
		}
	}
	for i := 0; i < len(text); i++ {
		c, followed := text[i], i+1 < len(text)
		switch {
		case followed && (c == l.escape && (text[i+1] == l.quote || text[i+1] == c) || quoted && c == l.quote && text[i+1] == c):
			keep(i)
			from, i = i+1, i+1
		case quoted && c == l.quote:
			keep(i)
			from, quoted = i+1, false
		case !quoted && c == l.separator[0] && bytes.HasPrefix(text[i:], l.separator):
			keep(i)
			return field, text[i+len(l.separator):], nil
		}
	}
	if keep(len(text)); quoted {
		return nil, nil, errOpenQuote
	}
	return field, nil, nil
}

func (csvLayout) parse(v *vec.Vector, row int, cell []byte) bool { return parsePlain(v, row, cell) }

// parsePlain is for layouts that have no nested values.
func parsePlain(v *vec.Vector, row int, cell []byte) bool {
	if cell == nil {
		v.SetNull(row)
		return true
	}
	return delimited.ParseScalar(v, row, cell)
}

func (l csvLayout) appendRow(dst []byte, columns []*vec.Vector, row int) ([]byte, int) {
	spoilt := -1
	var scratch [64]byte
	for i, v := range columns {
		if i > 0 {
			dst = append(dst, l.separator...)
		}
		if v.IsNull(row) {
			continue
		}
		dst = append(dst, l.quote)
		for _, c := range delimited.AppendScalar(scratch[:0], v, row) {
			if c == l.quote || c == l.escape {
				dst = append(dst, c)
			} else if (c == '\n' || c == '\r') && spoilt < 0 {
				spoilt = i
			}
			dst = append(dst, c)
		}
		dst = append(dst, l.quote)
	}
	return dst, spoilt
}

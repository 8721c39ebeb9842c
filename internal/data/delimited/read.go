package delimited

import (
	"bytes"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Split cuts the first cells off a line of a table with that many columns. Those that the line lacks are nil.
func (f *Format) Split(cells [][]byte, line []byte, columns int) {
	if line == nil {
		line = []byte{}
	}
	for i := range cells {
		switch {
		case f.restInLast && i == columns-1:
			cells[i] = line
		case len(f.field) == 1:
			cells[i], line = f.cut(line, f.field[0])
		default:
			cells[i], line, _ = bytes.Cut(line, f.field)
		}
	}
}

// cut splits text at the first separator that is not escaped. rest is nil if there is none.
func (f *Format) cut(text []byte, separator byte) (first, rest []byte) {
	if !f.hasEscape {
		if end := bytes.IndexByte(text, separator); end >= 0 {
			return text[:end], text[end+1:]
		}
		return text, nil
	}
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case separator:
			return text[:i], text[i+1:]
		case f.escape:
			i++
		}
	}
	return text, nil
}

// AppendLine adds a row to batch. Cells that do not parse are NULL.
func (f *Format) AppendLine(batch *vec.Batch, line []byte) {
	var few [16][]byte
	cells := slices.Grow(few[:0], len(batch.Cols))[:len(batch.Cols)]
	f.Split(cells, line, len(cells))
	for i, v := range batch.Cols {
		v.Grow(1)
		f.Parse(v, batch.Len, cells[i])
	}
	batch.Len++
}

// Parse sets a row of v, which is not NULL so far, from a cell. It reports false if the cell, or a part of it, is NULL
// because it spells no value of its type.
func (f *Format) Parse(v *vec.Vector, row int, cell []byte) bool { return f.parse(v, row, cell, 1) }

func (f *Format) parse(v *vec.Vector, row int, cell []byte, level int) bool {
	if cell == nil || string(cell) == f.null {
		v.SetNull(row)
		return true
	}
	switch v.Type.Kind {
	case types.KindArray, types.KindMap:
		return f.parseList(v, row, cell, level)
	case types.KindStruct:
		ok := true
		for i := range v.Type.Fields() {
			var member []byte
			member, cell = f.cut(cell, f.separator(level))
			ok = f.parse(v.Child(i), row, member, level+1) && ok
		}
		return ok
	case types.KindBoolean:
		if f.shortBools && len(cell) == 1 && strings.IndexByte("tT1fF0", cell[0]) >= 0 {
			v.Bools()[row] = strings.IndexByte("tT1", cell[0]) >= 0
			return true
		}
	case types.KindBinary:
		if !f.rawBinary {
			cell = DecodeBinary(cell)
		}
		return ParseScalar(v, row, cell)
	}
	if f.hasEscape && bytes.IndexByte(cell, f.escape) >= 0 {
		cell = f.unescape(cell)
	}
	return ParseScalar(v, row, cell)
}

func (f *Format) parseList(v *vec.Vector, row int, cell []byte, level int) bool {
	first, ok := v.Child(0), true
	start := first.Len()
	var keys map[string]bool
	for rest := cell; rest != nil && len(cell) > 0; {
		var item []byte
		item, rest = f.cut(rest, f.separator(level))
		if v.Type.Kind == types.KindArray {
			first.Grow(1)
			ok = f.parse(first, first.Len()-1, item, level+1) && ok
			continue
		}
		// As in Hive, an entry counts only if its key is not NULL and has not occurred.
		key, value := f.cut(item, f.separator(level+1))
		if string(key) == f.null || keys[string(key)] {
			continue
		}
		if !ValidKey(first.Type, key) {
			ok = false
			continue
		}
		if keys == nil {
			keys = map[string]bool{}
		}
		keys[string(key)] = true
		first.Grow(1)
		v.Child(1).Grow(1)
		f.parse(first, first.Len()-1, key, level+2)
		ok = f.parse(v.Child(1), first.Len()-1, value, level+2) && ok
	}
	v.Spans()[row] = vec.Span{Off: int32(start), Len: int32(first.Len() - start)}
	return ok
}

// ValidKey reports whether ParseScalar would make of text a value that is not NULL, as the key of a map must be.
func ValidKey(t types.Type, text []byte) bool {
	if t.Layout() == types.Views {
		return true
	}
	trial := vec.New(t)
	trial.Reset(1)
	ParseScalar(trial, 0, text)
	return !trial.IsNull(0)
}

func (f *Format) unescape(cell []byte) []byte {
	plain := make([]byte, 0, len(cell))
	for i := 0; i < len(cell); i++ {
		c := cell[i]
		if c == f.escape && i+1 < len(cell) {
			i++
			if c = cell[i]; c == 'n' {
				c = '\n'
			} else if c == 'r' {
				c = '\r'
			}
		}
		plain = append(plain, c)
	}
	return plain
}

// DecodeBinary undoes Base64, and returns any other text as it is.
func DecodeBinary(text []byte) []byte {
	if decoded, err := base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(text, "=")); err == nil && len(decoded) > 0 {
		return decoded
	}
	return text
}

// ParseScalar sets a row of v from text, and makes it NULL if that spells no value. It then reports false, unless text
// is empty. Unlike CAST, it takes only true and false for a BOOLEAN, and no spaces around an integer.
func ParseScalar(v *vec.Vector, row int, text []byte) bool {
	ok := len(text) > 0
	switch t := v.Type; t.Kind {
	case types.KindString, types.KindBinary:
		v.SetBytes(row, text)
		return true
	case types.KindVarchar, types.KindChar:
		v.SetBytes(row, t.Clip(text))
		return true
	case types.KindTinyInt, types.KindSmallInt, types.KindInt, types.KindBigInt:
		if ok = ok && text[0] > ' ' && text[len(text)-1] > ' '; ok {
			v.Int64s()[row], ok = types.ParseInt(t, text)
		}
	case types.KindFloat, types.KindDouble:
		v.Float64s()[row], ok = types.ParseFloat(t, text)
	case types.KindDecimal:
		var n types.Int128
		if n, ok = types.ParseDecimal(t, text); v.Layout() == types.Int64s {
			v.Int64s()[row] = int64(n.Lo)
		} else {
			v.Int128s()[row] = n
		}
	case types.KindDate:
		v.Int64s()[row], ok = types.ParseDate(text)
	case types.KindTimestamp:
		v.Int128s()[row], ok = types.ParseTimestamp(text)
	case types.KindBoolean:
		v.Bools()[row] = bytes.EqualFold(text, []byte("true"))
		ok = v.Bools()[row] || bytes.EqualFold(text, []byte("false"))
	default:
		var value types.Value
		value, ok = types.ParseText(t, text)
		v.SetValue(row, value)
	}
	if !ok {
		v.SetNull(row)
	}
	return ok || len(text) == 0
}

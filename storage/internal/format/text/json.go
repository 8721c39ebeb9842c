package text

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// jsonLayout is JsonSerDe: an object on each line, whose keys name the columns in any letter case.
type jsonLayout struct {
	keys     []string // of each column
	columns  map[string]int
	tolerant bool
}

var errNotObject = errors.New("is not one JSON object; JsonSerDe needs each on a line of its own, " +
	"and SERDEPROPERTIES ('ignore.malformed.json'='true') makes other lines rows of NULLs")

func newJSON(columns []meta.Column, properties map[string]string) jsonLayout {
	l := jsonLayout{columns: map[string]int{}, tolerant: strings.EqualFold(properties["ignore.malformed.json"], "true")}
	for i, column := range columns {
		key := cmp.Or(properties["mapping."+column.Name], column.Name)
		l.keys, l.columns[strings.ToLower(key)] = append(l.keys, key), i
	}
	return l
}

func (l jsonLayout) split(cells [][]byte, line []byte) error {
	if line = bytes.TrimSpace(line); len(line) == 0 {
		return errNoRow
	}
	if line[0] != '{' || !validJSON(line) {
		if l.tolerant {
			return unfitLine("is not a JSON object")
		}
		return errNotObject
	}
	clear(cells)
	for key, value := range gjson.Parse(asString(line)).ForEach {
		if i, known := l.columns[strings.ToLower(key.Str)]; known && i < len(cells) {
			cells[i] = asBytes(value.Raw)
		}
	}
	return nil
}

// validJSON uses the quicker check only where the line is too short for nesting to exhaust the stack.
func validJSON(line []byte) bool {
	if len(line) > 64<<10 {
		return json.Valid(line)
	}
	return gjson.ValidBytes(line)
}

// asString and asBytes share memory, which no one changes or keeps beyond the window.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
func asBytes(s string) []byte  { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func (jsonLayout) parse(v *vec.Vector, row int, cell []byte) bool {
	return parseJSON(v, row, gjson.Parse(asString(cell)))
}

func parseJSON(v *vec.Vector, row int, value gjson.Result) bool {
	kind := v.Type.Kind
	switch {
	case value.Type == gjson.Null:
		v.SetNull(row)
		return true
	case kind == types.KindStruct && value.IsObject():
		return parseMembers(v, row, value)
	case kind == types.KindArray && value.IsArray(), kind == types.KindMap && value.IsObject():
		return parseItems(v, row, value)
	case v.Type.IsNested():
		v.SetNull(row)
		return false
	case value.Type != gjson.String:
		return delimited.ParseScalar(v, row, asBytes(value.Raw))
	case kind == types.KindBinary:
		return delimited.ParseScalar(v, row, delimited.DecodeBinary(asBytes(value.Str)))
	default:
		return delimited.ParseScalar(v, row, asBytes(value.Str))
	}
}

func parseMembers(v *vec.Vector, row int, object gjson.Result) bool {
	ok, fields := true, v.Type.Fields()
	for i := range fields {
		v.Child(i).SetNull(row)
	}
	for key, value := range object.ForEach {
		if i := slices.IndexFunc(fields, func(f types.Field) bool { return strings.EqualFold(f.Name, key.Str) }); i >= 0 {
			v.Child(i).SetValid(row)
			ok = parseJSON(v.Child(i), row, value) && ok
		}
	}
	return ok
}

func parseItems(v *vec.Vector, row int, list gjson.Result) bool {
	ok, values := true, v.Child(len(v.Type.Fields())-1)
	start := values.Len()
	for key, value := range list.ForEach {
		if keys := v.Child(0); v.Type.Kind == types.KindMap {
			if !delimited.ValidKey(keys.Type, asBytes(key.Str)) {
				ok = false
				continue
			}
			keys.Grow(1)
			parseJSON(keys, keys.Len()-1, key)
		}
		values.Grow(1)
		ok = parseJSON(values, values.Len()-1, value) && ok
	}
	v.Spans()[row] = vec.Span{Off: int32(start), Len: int32(values.Len() - start)}
	return ok
}

func (l jsonLayout) appendRow(dst []byte, columns []*vec.Vector, row int) ([]byte, int) {
	dst = append(dst, '{')
	for i, v := range columns {
		dst = appendJSON(appendKey(dst, i, l.keys[i]), v.Type, v.Value(row))
	}
	return append(dst, '}'), -1
}

func appendKey(dst []byte, i int, key string) []byte {
	if i > 0 {
		dst = append(dst, ',')
	}
	return append(types.AppendQuoted(dst, key), ':')
}

// appendJSON differs from types.AppendJSON in that the result is always valid JSON.
func appendJSON(dst []byte, t types.Type, value types.Value) []byte {
	switch {
	case !value.Valid:
	case t.Kind == types.KindBinary:
		return types.AppendQuoted(dst, base64.StdEncoding.EncodeToString([]byte(value.Str)))
	case math.IsNaN(value.Float) || math.IsInf(value.Float, 0):
		return types.AppendQuoted(dst, types.Text(t, value))
	case t.Kind == types.KindArray:
		dst = append(dst, '[')
		for i, item := range value.Items {
			dst = appendJSON(append(dst, ","[:min(i, 1)]...), t.Element(), item)
		}
		return append(dst, ']')
	case t.Kind == types.KindMap:
		dst = append(dst, '{')
		for i := 0; i < len(value.Items); i += 2 {
			dst = appendJSON(appendKey(dst, i, types.Text(t.Key(), value.Items[i])), t.Element(), value.Items[i+1])
		}
		return append(dst, '}')
	case t.Kind == types.KindStruct:
		dst = append(dst, '{')
		for i, field := range t.Fields() {
			dst = appendJSON(appendKey(dst, i, field.Name), field.Type, value.Items[i])
		}
		return append(dst, '}')
	}
	return types.AppendJSON(dst, t, value)
}

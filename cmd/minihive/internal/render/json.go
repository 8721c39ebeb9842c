package render

import (
	"bufio"
	"encoding/base64"
	"math"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// jsonWriter writes an array of objects, one a line.
type jsonWriter struct {
	out     *bufio.Writer
	keys    [][]byte
	line    []byte
	started bool
}

func newJSONWriter(out *bufio.Writer, columns []types.Field) *jsonWriter {
	j := &jsonWriter{out: out}
	for _, name := range uniqueNames(columns) {
		j.keys = append(j.keys, appendKey(nil, name))
	}
	return j
}

func (j *jsonWriter) Write(batch *vec.Batch) error {
	for row := range batch.Len {
		j.line = j.appendRow(j.line[:0], batch, row)
		j.started = true
		if _, err := j.out.Write(j.line); err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonWriter) appendRow(line []byte, batch *vec.Batch, row int) []byte {
	if j.started {
		line = append(line, ",\n{"...)
	} else {
		line = append(line, "[\n{"...)
	}
	for i, v := range batch.Cols {
		line = appendComma(line, i)
		line = append(line, j.keys[i]...)
		line = appendJSON(line, v.Type, v.Value(row))
	}
	return append(line, '}')
}

func (j *jsonWriter) Finish() (err error) {
	if j.started {
		_, err = j.out.WriteString("\n]\n")
	} else {
		_, err = j.out.WriteString("[]\n")
	}
	return err
}

// uniqueNames numbers the repeats of a name, of which a JSON reader would keep only one.
func uniqueNames(columns []types.Field) []string {
	names := make([]string, len(columns))
	taken := map[string]bool{}
	for i, column := range columns {
		names[i] = column.Name
		for repeat := 1; taken[names[i]]; repeat++ {
			names[i] = column.Name + "_" + strconv.Itoa(repeat)
		}
		taken[names[i]] = true
	}
	return names
}

// appendJSON differs from Hive's JSON in being valid: keys are always strings, and so are NaN and BINARY.
func appendJSON(dst []byte, t types.Type, v types.Value) []byte {
	switch {
	case !v.Valid:
		return append(dst, "null"...)
	case t.Kind == types.KindBoolean || t.IsNumeric() && !math.IsNaN(v.Float) && !math.IsInf(v.Float, 0):
		return types.AppendText(dst, t, v)
	case t.Kind == types.KindBinary:
		return appendString(dst, base64.StdEncoding.EncodeToString([]byte(v.Str)))
	case !t.IsNested():
		return appendString(dst, types.Text(t, v))
	case t.Kind == types.KindArray:
		return appendArray(dst, t, v.Items)
	case t.Kind == types.KindMap:
		return appendMap(dst, t, v.Items)
	case t.Kind == types.KindUnion:
		return appendUnion(dst, t, v.Items)
	default:
		return appendStruct(dst, t, v.Items)
	}
}

// appendUnion makes an object with the tag for its one key.
func appendUnion(dst []byte, t types.Type, items []types.Value) []byte {
	tag := items[0].Int()
	dst = appendKey(append(dst, '{'), strconv.FormatInt(tag, 10))
	dst = appendJSON(dst, t.Alternatives()[tag].Type, items[1+tag])
	return append(dst, '}')
}

func appendArray(dst []byte, t types.Type, items []types.Value) []byte {
	dst = append(dst, '[')
	for i, item := range items {
		dst = appendComma(dst, i)
		dst = appendJSON(dst, t.Fields()[0].Type, item)
	}
	return append(dst, ']')
}

// appendMap takes keys and values in turn.
func appendMap(dst []byte, t types.Type, items []types.Value) []byte {
	dst = append(dst, '{')
	for i := 0; i < len(items); i += 2 {
		dst = appendComma(dst, i)
		dst = appendKey(dst, types.Text(t.Key(), items[i]))
		dst = appendJSON(dst, t.Fields()[1].Type, items[i+1])
	}
	return append(dst, '}')
}

func appendStruct(dst []byte, t types.Type, items []types.Value) []byte {
	dst = append(dst, '{')
	for i, item := range items {
		field := t.Fields()[i]
		dst = appendComma(dst, i)
		dst = appendKey(dst, field.Name)
		dst = appendJSON(dst, field.Type, item)
	}
	return append(dst, '}')
}

// appendComma goes before every item but the first.
func appendComma(dst []byte, item int) []byte {
	if item == 0 {
		return dst
	}
	return append(dst, ',')
}

func appendKey(dst []byte, name string) []byte { return append(appendString(dst, name), ':') }

func appendString(dst []byte, text string) []byte {
	return types.AppendQuoted(dst, strings.ToValidUTF8(text, "\uFFFD"))
}

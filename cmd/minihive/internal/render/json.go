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
	columns []types.Field
	keys    [][]byte
	line    []byte
	started bool
}

func (j *jsonWriter) Write(batch *vec.Batch) error {
	if j.keys == nil {
		for _, name := range uniqueNames(j.columns) {
			j.keys = append(j.keys, append(appendString(nil, name), ':'))
		}
	}
	for row := range batch.Len {
		line := append(j.line[:0], ",\n{"...)
		if !j.started {
			line[0], j.started = '[', true
		}
		for i, v := range batch.Cols {
			line = append(appendJSON(append(line, j.keys[i]...), v.Type, v.Value(row)), ',')
		}
		line[len(line)-1], j.line = '}', line
		if _, err := j.out.Write(line); err != nil {
			return err
		}
	}
	return nil
}

func (j *jsonWriter) Finish() error {
	end := "[]\n"
	if j.started {
		end = "\n]\n"
	}
	_, err := j.out.WriteString(end)
	return err
}

// uniqueNames numbers the repeats of a name, of which a JSON reader would keep only one.
func uniqueNames(columns []types.Field) []string {
	names, taken := make([]string, len(columns)), map[string]bool{}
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
		return append(appendItems(append(dst, '['), t, v.Items), ']')
	default:
		return append(appendItems(append(dst, '{'), t, v.Items), '}')
	}
}

func appendItems(dst []byte, t types.Type, items []types.Value) []byte {
	for i := 0; i < len(items); i++ {
		if i > 0 {
			dst = append(dst, ',')
		}
		switch t.Kind {
		case types.KindStruct:
			dst = append(appendString(dst, t.Fields()[i].Name), ':')
		case types.KindMap:
			dst = append(appendString(dst, types.Text(t.Key(), items[i])), ':')
			i++
		}
		dst = appendJSON(dst, t.Fields()[i%len(t.Fields())].Type, items[i])
	}
	return dst
}

func appendString(dst []byte, text string) []byte {
	return types.AppendQuoted(dst, strings.ToValidUTF8(text, "\uFFFD"))
}

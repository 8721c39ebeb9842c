package serde

import (
	"bytes"
	"slices"

	"github.com/minihive/minihive/internal/data/bytescan"
	"github.com/minihive/minihive/internal/data/delimited"
	"github.com/minihive/minihive/internal/data/jsonscan"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/format/text/infer"
)

// jsonReader is what the readers of one goroutine's columns share.
type jsonReader struct {
	*jsonRules
	tape *jsonscan.Tape
	// fault is told of one in a value. It works out the line and the column.
	fault func(Fault, jsonscan.Node)

	cells   []bytescan.Span
	unusual []int32
	text    []byte
}

// jsonValues makes vectors of one type. It reads a nested one level by level, so each of its loops is over one vector.
type jsonValues struct {
	*jsonReader
	children []*jsonValues
	members  *jsonMembers    // of a struct
	items    []jsonscan.Node // of arrays or maps
}

func (r *jsonReader) newValues(t types.Type) *jsonValues {
	values := &jsonValues{jsonReader: r}
	for _, field := range t.Fields() {
		values.children = append(values.children, r.newValues(field.Type))
	}
	if t.Kind == types.KindStruct {
		values.members = r.newMembers(t.Fields(), false)
	}
	return values
}

// read makes v the values of nodes. It must always be given the same parts.
func (j *jsonValues) read(v *vec.Vector, nodes []jsonscan.Node, parts *meta.Parts) {
	v.Reset(len(nodes))
	switch v.Type.Kind {
	case types.KindStruct:
		j.readStructs(v, nodes, parts)
	case types.KindArray:
		j.readArrays(v, nodes, parts)
	case types.KindMap:
		j.readMaps(v, nodes, parts)
	default:
		j.readScalars(v, nodes)
	}
}

// setNull is for a row whose node has another shape than the column. That is a fault unless it stands for NULL.
func (r *jsonReader) setNull(v *vec.Vector, row int, n jsonscan.Node) {
	v.SetNull(row)
	kind := r.tape.Kind(n)
	isBlank := r.flavour == openXJSON && kind == jsonscan.String && len(bytes.TrimSpace(r.tape.Text(n))) == 0
	if kind != jsonscan.Null && !isBlank {
		r.reportBad(v.Type, n)
	}
}

func (r *jsonReader) reportBad(t types.Type, n jsonscan.Node) {
	r.text = r.tape.AppendText(r.text[:0], n, jsonscan.AsWritten)
	r.fault(Fault{Kind: BadCell, Type: t, Text: r.text}, n)
}

func (j *jsonValues) readStructs(v *vec.Vector, nodes []jsonscan.Node, parts *meta.Parts) {
	for row, n := range nodes {
		kind := j.tape.Kind(n)
		if kind != jsonscan.Object && (kind != jsonscan.Array || j.flavour != openXJSON) {
			j.setNull(v, row, n)
		}
	}
	for field := range j.children {
		_, j.members.wanted[field] = parts.Child(field)
	}
	j.members.find(nodes)
	for field, child := range j.children {
		if childParts, used := parts.Child(field); used {
			child.read(v.Child(field), j.members.nodes[field], childParts)
		}
	}
}

func (j *jsonValues) readArrays(v *vec.Vector, nodes []jsonscan.Node, parts *meta.Parts) {
	j.items = j.items[:0]
	lists := v.Spans()
	for row, n := range nodes {
		start := len(j.items)
		switch kind := j.tape.Kind(n); {
		case kind == jsonscan.Array:
			for element := range j.tape.Children(n) {
				j.items = append(j.items, element)
			}
		case j.flavour == openXJSON && kind != jsonscan.Null && (kind != jsonscan.String || len(j.tape.Text(n)) > 0):
			j.items = append(j.items, n)
		default:
			j.setNull(v, row, n)
		}
		lists[row] = vec.Span{Off: int32(start), Len: int32(len(j.items) - start)}
	}
	j.readItems(v, 0, parts)
}

func (j *jsonValues) readItems(v *vec.Vector, child int, parts *meta.Parts) {
	if childParts, used := parts.Child(child); used {
		j.children[child].read(v.Child(child), j.items, childParts)
	} else {
		v.Child(child).Reset(len(j.items))
	}
}

func (j *jsonValues) readMaps(v *vec.Vector, nodes []jsonscan.Node, parts *meta.Parts) {
	j.items = j.items[:0]
	lists, keys := v.Spans(), v.Child(0)
	for row, n := range nodes {
		if j.tape.Kind(n) != jsonscan.Object {
			j.setNull(v, row, n)
			continue
		}
		start := len(j.items)
		j.items = j.tape.AppendMembers(j.items, n)
		if j.flavour == openXJSON {
			j.sortAsHashMap(j.items[start:])
		}
		kept := slices.DeleteFunc(j.items[start:], func(member jsonscan.Node) bool { return !j.appendKey(keys, member) })
		j.items = j.items[:start+len(kept)]
		lists[row] = vec.Span{Off: int32(start), Len: int32(len(kept))}
	}
	j.readItems(v, 1, parts)
}

// appendKey reports false, and adds nothing, for a key that is no value of its type.
func (r *jsonReader) appendKey(keys *vec.Vector, member jsonscan.Node) bool {
	key := r.tape.Key(member)
	switch {
	case keys.Type == types.Binary && !r.RawBinary:
		key = delimited.DecodeBinary(key)
	case r.flavour == openXJSON && !r.caseSensitive:
		key = bytes.ToLower(key)
	}
	if !delimited.Parses(keys.Type, key, r.Timestamps) {
		r.fault(Fault{Kind: BadCell, Type: keys.Type, Text: key}, member)
		return false
	}
	keys.Grow(1)
	delimited.ParseScalar(keys, keys.Len()-1, key, r.Timestamps)
	return true
}

func (r *jsonReader) readScalars(v *vec.Vector, nodes []jsonscan.Node) {
	r.cells = vec.Resize(r.cells, len(nodes))
	r.unusual = r.unusual[:0]
	usual := r.usualKinds(v.Type)
	for row, n := range nodes {
		kind := r.tape.Kind(n)
		span, isText := r.tape.Span(n)
		if usual>>kind&1 != 0 && isText {
			r.cells[row] = span
			continue
		}
		r.cells[row] = delimited.Absent
		if kind != jsonscan.Null {
			r.unusual = append(r.unusual, int32(row))
		}
	}
	r.unusual = delimited.ParseUsual(r.unusual, v, r.tape.Source(), r.cells)
	for _, row := range r.unusual {
		v.SetValid(int(row))
		r.readScalar(v, int(row), nodes[row])
	}
}

// usualKinds has a bit for each kind of value that is read by its text alone, if that is spelt as usual.
func (r *jsonReader) usualKinds(t types.Type) uint {
	const numbers, booleans, strings = 1<<jsonscan.Integer | 1<<jsonscan.Float, 1<<jsonscan.True | 1<<jsonscan.False, 1 << jsonscan.String
	switch {
	case t.IsNumeric():
		return numbers
	case t == types.Boolean:
		return booleans
	case t == types.Timestamp && r.Timestamps != nil:
		return 0
	default:
		return strings
	}
}

func (r *jsonReader) readScalar(v *vec.Vector, row int, n jsonscan.Node) {
	isNested := r.tape.Kind(n).IsNested()
	switch {
	case v.Type.IsText() && isNested && r.refuseNested:
		r.fault(Fault{Kind: Fatal, Detail: "has an object or an array under a STRING, and json.stringify.complex.fields is false"}, n)
	case v.Type.IsText():
		r.text = r.appendString(r.text[:0], n)
		v.SetBytes(row, v.Type.Clip(r.text))
	case isNested:
		r.setNull(v, row, n)
	case v.Type == types.Binary && r.RawBinary:
		v.SetBytes(row, r.tape.Text(n))
	case v.Type == types.Binary:
		v.SetBytes(row, delimited.DecodeBinary(r.tape.Text(n)))
	case !r.convert(v, row, n):
		v.SetNull(row)
		r.reportBad(v.Type, n)
	}
}

// appendString is what a STRING column makes of any value.
func (r *jsonReader) appendString(dst []byte, n jsonscan.Node) []byte {
	switch r.flavour {
	case hiveJSON:
		return r.tape.AppendText(dst, n, jsonscan.AsJava)
	case openXJSON:
		return r.appendOpenXString(dst, n)
	default:
		return r.tape.AppendText(dst, n, jsonscan.AsWritten)
	}
}

// convert sets a number, a BOOLEAN or a time from a value that is not nested.
func (r *jsonReader) convert(v *vec.Vector, row int, n jsonscan.Node) bool {
	switch {
	case r.flavour == hiveJSON:
		return r.convertAsHive(v, row, n)
	case r.flavour == openXJSON:
		return r.convertAsOpenX(v, row, n)
	case r.inferred && (r.tape.Kind(n) == jsonscan.String || !infer.Holds(v.Type, r.tape.Text(n))):
		return false
	default:
		return delimited.ParseScalar(v, row, r.tape.Text(n), nil)
	}
}

// setCoerced gives a row what Hive makes of a value that is not of its type.
func (r *jsonReader) setCoerced(v *vec.Vector, row int, n jsonscan.Node, value types.Value) {
	v.SetValue(row, value)
	r.fault(Fault{Kind: Coerced, Type: v.Type, Text: r.tape.Text(n), Detail: types.Text(v.Type, value)}, n)
}

package avro

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/format/container"
)

// output is a row that is being encoded.
type output struct {
	data, digits []byte
	err          error
	// changed names a column whose value will not read back as it was.
	changed string
}

func (out *output) long(n int64) { out.data = binary.AppendVarint(out.data, n) }

func (out *output) bytes(value []byte) {
	out.long(int64(len(value)))
	out.data = append(out.data, value...)
}

func (out *output) fail(format string, args ...any) {
	out.err = cmp.Or[error](out.err, diag.Errorf(format, args...))
}

// encoder writes a row of a vector.
type encoder func(out *output, v *vec.Vector, row int)

// newEncoder writes the values of a column, or of a part of one. Their type is the schema's own, or was derived from it.
func newEncoder(name string, s *schema, t types.Type) encoder {
	null := slices.IndexFunc(s.branches, func(branch *schema) bool { return branch.kind == nullKind })
	encode := newValueEncoder(name, s, t)
	return func(out *output, v *vec.Vector, row int) {
		switch {
		case s.kind == nullKind:
		case !v.IsNull(row):
			encode(out, v, row)
		case null >= 0:
			out.long(int64(null))
		default:
			out.fail("%s is NULL, which the table's Avro schema does not allow", name)
		}
	}
}

// newValueEncoder is for the values that are not NULL.
func newValueEncoder(name string, s *schema, t types.Type) encoder {
	switch s.kind {
	case unionKind:
		return newBranchEncoder(name, s, t)
	case recordKind:
		members := newMemberEncoders(s, t)
		return func(out *output, v *vec.Vector, row int) {
			for i, encode := range members {
				encode(out, v.Child(i), row)
			}
		}
	case arrayKind, mapKind:
		return newItemsEncoder(name, s, t)
	default:
		return newScalarEncoder(name, s, t)
	}
}

func newMemberEncoders(s *schema, t types.Type) []encoder {
	members := make([]encoder, len(s.fields))
	for i, member := range t.Fields() {
		members[i] = newEncoder(member.Name, s.fields[i].schema, member.Type)
	}
	return members
}

func newBranchEncoder(name string, s *schema, t types.Type) encoder {
	null := slices.IndexFunc(s.branches, func(branch *schema) bool { return branch.kind == nullKind })
	var indexes []int64
	var encoders []encoder
	for tag, branch := range s.alternatives() {
		held := t
		if t.Kind == types.KindUnion {
			held = t.Alternatives()[tag].Type
		}
		indexes = append(indexes, int64(slices.Index(s.branches, branch)))
		encoders = append(encoders, newEncoder(name, branch, held))
	}
	return func(out *output, v *vec.Vector, row int) {
		tag := 0
		if t.Kind == types.KindUnion {
			tag, v = v.Chosen(row)
		}
		if v.IsNull(row) && null >= 0 { // the tag is lost
			out.long(int64(null))
			out.changed = name
			return
		}
		out.long(indexes[tag])
		encoders[tag](out, v, row)
	}
}

func newItemsEncoder(name string, s *schema, t types.Type) encoder {
	encode := newEncoder(name, s.element, t.Element())
	isMap := s.kind == mapKind
	return func(out *output, v *vec.Vector, row int) {
		span := v.Spans()[row]
		if span.Len > 0 {
			out.long(int64(span.Len))
		}
		for i := int(span.Off); i < int(span.Off+span.Len); i++ {
			if isMap && v.Child(0).IsNull(i) {
				out.fail("%s has a NULL key, which Avro cannot store", name)
			} else if isMap {
				out.bytes(textAt(v.Child(0), i))
			}
			encode(out, v.Child(vec.Bit(isMap)), i)
		}
		out.long(0)
	}
}

func textAt(v *vec.Vector, row int) []byte {
	strings := v.Strings()
	return strings.At(row)
}

func newScalarEncoder(name string, s *schema, t types.Type) encoder {
	switch {
	case t == types.Boolean:
		return func(out *output, v *vec.Vector, row int) { out.data = append(out.data, byte(vec.Bit(v.Bools()[row]))) }
	case t == types.Float:
		return func(out *output, v *vec.Vector, row int) {
			out.data = binary.LittleEndian.AppendUint32(out.data, math.Float32bits(float32(v.Float64s()[row])))
		}
	case t == types.Double:
		return func(out *output, v *vec.Vector, row int) {
			out.data = binary.LittleEndian.AppendUint64(out.data, math.Float64bits(v.Float64s()[row]))
		}
	case t.Kind == types.KindDecimal:
		return func(out *output, v *vec.Vector, row int) {
			out.digits = container.AppendDigits(out.digits[:0], v, row)
			out.bytes(out.digits)
		}
	case t == types.Timestamp:
		return newTimestampEncoder(name)
	case t.Layout() == types.Views:
		return newTextEncoder(name, s)
	default:
		return func(out *output, v *vec.Vector, row int) { out.long(v.Int64s()[row]) }
	}
}

// newTimestampEncoder keeps milliseconds, as Hive does.
func newTimestampEncoder(name string) encoder {
	const nanosPerMilli = 1_000_000
	return func(out *output, v *vec.Vector, row int) {
		moment := v.Int128s()[row]
		out.long(moment.Hi*1000 + int64(moment.Lo/nanosPerMilli))
		if moment.Lo%nanosPerMilli != 0 {
			out.changed = name
		}
	}
}

func newTextEncoder(name string, s *schema) encoder {
	switch s.kind {
	case enumKind:
		return func(out *output, v *vec.Vector, row int) {
			index := slices.Index(s.Symbols, string(textAt(v, row)))
			if index < 0 {
				out.fail("%s is %.60q, which is no symbol of its enum in the table's Avro schema", name, textAt(v, row))
			}
			out.long(int64(index))
		}
	case fixedKind:
		return func(out *output, v *vec.Vector, row int) {
			value := textAt(v, row)
			if len(value) != s.Size {
				out.fail("%s has %d bytes, where the table's Avro schema wants %d", name, len(value), s.Size)
			}
			out.data = append(out.data, value...)
		}
	default:
		return func(out *output, v *vec.Vector, row int) { out.bytes(textAt(v, row)) }
	}
}

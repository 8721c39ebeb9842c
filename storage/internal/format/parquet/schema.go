package parquet

import (
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
)

// levels is a definition level and a repetition level.
type levels struct{ def, rep int32 }

// below returns the levels of a child with the given repetition.
func (l levels) below(repetition spec.FieldRepetitionType) levels {
	switch repetition {
	case spec.Optional:
		l.def++
	case spec.Repeated:
		l.def++
		l.rep++
	}
	return l
}

// field is a column of a file or a part of one, in Hive's shape: the groups that only spell out a list or a map are gone.
type field struct {
	name     string
	natural  types.Type // what it reads as when no table says otherwise
	present  levels     // from this definition level on it is not NULL
	items    levels     // those of the repeated node of a list or a map
	children []*field   // as natural.Fields()
	leaf     *leaf      // nil unless it is a scalar
}

// firstLeaf is a scalar within f, whose levels give f's shape.
func (f *field) firstLeaf() *field {
	for f.leaf == nil {
		f = f.children[0]
	}
	return f
}

// find returns the field with a name, in any letter case but preferably the same, or nil.
func find(fields []*field, name string) (found *field) {
	for _, f := range fields {
		if f.name == name {
			return f
		}
		if found == nil && strings.EqualFold(f.name, name) {
			found = f
		}
	}
	return found
}

// schemaBuilder turns the flat list of elements into fields. After an error it returns placeholders.
type schemaBuilder struct {
	rest      []element
	ordered   []bool // whether each leaf has a sort order that we know; empty in old files
	createdBy string
	leaves    int
	err       error
}

func (b *schemaBuilder) next() element {
	if len(b.rest) == 0 {
		b.err = damage("its schema is cut short")
		return element{}
	}
	e := b.rest[0]
	b.rest = b.rest[1:]
	return e
}

func (b *schemaBuilder) members(group element, at levels, depth int) (members []*field) {
	for i := 0; i < group.children && b.err == nil; i++ {
		members = append(members, b.field(b.next(), at, depth+1))
	}
	return members
}

// field builds e, whose parent has the levels at. A repeated node outside a list or a map is a list of itself.
func (b *schemaBuilder) field(e element, at levels, depth int) *field {
	if e.repetition == spec.Repeated {
		return listOf(e.name, at, b.value(e, at.below(e.repetition), depth))
	}
	return b.value(e, at.below(e.repetition), depth)
}

// value builds one occurrence of e, which has the levels at.
func (b *schemaBuilder) value(e element, at levels, depth int) *field {
	wrapsRepeated := e.children == 1 && len(b.rest) > 0 && b.rest[0].repetition == spec.Repeated
	switch {
	case depth > maxNesting:
		b.err = diag.Errorf("its schema is nested more than %d levels deep", maxNesting)
	case e.children <= 0 && (e.physical < spec.Boolean || e.physical > spec.FixedLenByteArray):
		b.err = damaged("its schema gives %q neither a type nor members", e.name)
	case e.physical == spec.FixedLenByteArray && (e.size <= 0 || e.size > maxPageSize):
		b.err = damaged("its schema gives %q a size of %d bytes", e.name, e.size)
	case e.children <= 0:
		return b.scalar(e, at)
	case wrapsRepeated && (e.annotation == deprecated.Map || e.annotation == deprecated.MapKeyValue) && b.rest[0].children == 2:
		return b.mapping(e, at, depth)
	case wrapsRepeated && e.annotation >= deprecated.Map && e.annotation <= deprecated.List: // a map without values lists its keys
		return listOf(e.name, at, b.listElement(e, at.below(spec.Repeated), depth+1))
	default:
		return structOf(e.name, at, b.members(e, at, depth))
	}
	return &field{}
}

// listElement tells the standard layout of three levels from the older ones, where the repeated node is the element.
func (b *schemaBuilder) listElement(list element, at levels, depth int) *field {
	repeated := b.next()
	if repeated.children != 1 || repeated.name == "array" || repeated.name == list.name+"_tuple" ||
		len(b.rest) > 0 && b.rest[0].repetition == spec.Repeated {
		return b.value(repeated, at, depth)
	}
	return b.field(b.next(), at, depth+1)
}

func (b *schemaBuilder) mapping(e element, at levels, depth int) *field {
	f := &field{name: e.name, present: at, items: at.below(spec.Repeated)}
	if f.children = b.members(b.next(), f.items, depth+1); b.err == nil {
		f.natural = types.Map(f.children[0].natural, f.children[1].natural)
	}
	return f
}

func (b *schemaBuilder) scalar(e element, at levels) *field {
	l, natural := newLeaf(e)
	l.index, l.nans = b.leaves, nanHabitOf(b.createdBy)
	switch {
	case e.physical == spec.Int96: // no order is defined, but ours is that of time
		l.ordered = b.createdBy == createdBy
	case l.index >= len(b.ordered):
		l.ordered = l.ordered && l.signed
	case e.isDecimal() && !l.signed && strings.HasPrefix(b.createdBy, "parquet-cpp version"): // it compared their bytes wrongly
		l.ordered = false
	default:
		l.ordered = l.ordered && b.ordered[l.index]
	}
	b.leaves++
	return &field{name: e.name, natural: natural, present: at, leaf: l}
}

func listOf(name string, at levels, item *field) *field {
	return &field{name: name, natural: types.Array(item.natural), present: at, items: at.below(spec.Repeated), children: []*field{item}}
}

func structOf(name string, at levels, members []*field) *field {
	fields := make([]types.Field, len(members))
	for i, member := range members {
		fields[i] = types.Field{Name: strings.ToLower(member.name), Type: member.natural}
	}
	return &field{name: name, natural: types.Struct(fields...), present: at, children: members}
}

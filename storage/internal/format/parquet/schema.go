package parquet

import (
	"iter"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	spec "github.com/parquet-go/parquet-go/format"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
)

// levels is a definition level and a repetition level.
type levels struct{ def, rep uint8 }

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
	id       int        // of a column or a struct's member, or meta.NoID
	natural  types.Type // what it reads as when no table says otherwise
	present  levels     // from this definition level on it is not NULL
	items    levels     // those of the repeated node of a list or a map
	children []*field   // as natural.Fields()
	leaf     *leaf      // nil unless it is a scalar
}

func (f *field) label() (id int, name string) { return f.id, f.name }

// leaves yields the scalars within f, or f itself if it is one.
func (f *field) leaves() iter.Seq[*field] {
	return func(yield func(*field) bool) { f.yieldLeaves(yield) }
}

func (f *field) yieldLeaves(yield func(*field) bool) bool {
	if f.leaf != nil {
		return yield(f)
	}
	for _, child := range f.children {
		if !child.yieldLeaves(yield) {
			return false
		}
	}
	return true
}

// schemaBuilder turns the flat list of elements into fields. After an error it returns placeholders.
type schemaBuilder struct {
	rest    []element
	ordered []bool // whether each leaf has a sort order that we know; empty in old files
	origin  *origin
	leaves  int
	err     error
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
		e := b.next()
		member := b.field(e, at, depth+1)
		member.id = e.id
		members = append(members, member)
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
	if err := e.check(depth); err != nil {
		b.err = err
		return &field{}
	}
	if e.children <= 0 {
		return b.scalar(e, at, depth)
	}
	wrapsRepeated := e.children == 1 && b.nextIsRepeated()
	isMap := e.annotation == deprecated.Map || e.annotation == deprecated.MapKeyValue
	switch {
	case wrapsRepeated && isMap && b.rest[0].children == 2:
		return b.mapping(e, at, depth)
	case wrapsRepeated && (isMap || e.annotation == deprecated.List): // a map without values lists its keys
		return listOf(e.name, at, b.listElement(e, at.below(spec.Repeated), depth+1))
	default:
		return structOf(e.name, at, b.members(e, at, depth))
	}
}

func (e element) check(depth int) error {
	switch {
	case depth > maxNesting:
		return diag.Errorf("its schema is nested more than %d levels deep", maxNesting)
	case e.children <= 0 && (e.physical < spec.Boolean || e.physical > spec.FixedLenByteArray):
		return damaged("its schema gives %q neither a type nor members", e.name)
	case e.physical == spec.FixedLenByteArray && (e.size <= 0 || e.size > maxPageSize):
		return damaged("its schema gives %q a size of %d bytes", e.name, e.size)
	default:
		return nil
	}
}

func (b *schemaBuilder) nextIsRepeated() bool {
	return len(b.rest) > 0 && b.rest[0].repetition == spec.Repeated
}

// listElement tells the standard layout of three levels from the older ones, where the repeated node is the element.
func (b *schemaBuilder) listElement(list element, at levels, depth int) *field {
	repeated := b.next()
	if repeated.children != 1 || repeated.name == "array" || repeated.name == list.name+"_tuple" || b.nextIsRepeated() {
		return b.value(repeated, at, depth)
	}
	return b.field(b.next(), at, depth+1)
}

func (b *schemaBuilder) mapping(e element, at levels, depth int) *field {
	f := &field{name: e.name, present: at, items: at.below(spec.Repeated)}
	f.children = b.members(b.next(), f.items, depth+1)
	if b.err == nil {
		f.natural = types.Map(f.children[0].natural, f.children[1].natural)
	}
	return f
}

func (b *schemaBuilder) scalar(e element, at levels, depth int) *field {
	l := newLeaf(e)
	l.index = b.leaves
	l.isNested = depth > 1
	l.isOrdered = l.isOrdered && b.writerKeptOrder(e, l)
	b.leaves++
	return &field{name: e.name, natural: l.from, present: at, leaf: l}
}

// writerKeptOrder reports whether the writer found a leaf's bounds in the order of its type.
func (b *schemaBuilder) writerKeptOrder(e element, l *leaf) bool {
	switch {
	case e.physical == spec.Int96: // no order is defined, but ours is that of time
		return b.origin.isOurs()
	case l.index >= len(b.ordered):
		return l.hasSignedOrder
	case e.isDecimal() && !l.hasSignedOrder && b.origin.misordersDecimals():
		return false
	default:
		return b.ordered[l.index]
	}
}

func listOf(name string, at levels, item *field) *field {
	list := &field{name: name, natural: types.Array(item.natural), present: at, items: at.below(spec.Repeated)}
	list.children = []*field{item}
	return list
}

func structOf(name string, at levels, members []*field) *field {
	fields := make([]types.Field, len(members))
	for i, member := range members {
		fields[i] = types.Field{Name: strings.ToLower(member.name), Type: member.natural}
	}
	return &field{name: name, natural: types.Struct(fields...), present: at, children: members}
}

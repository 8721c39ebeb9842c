package generator

import (
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// entries is the entries of all the collections in a batch.
type entries struct {
	collection *vec.Vector
	rows       []int32 // in the collection's children
	parents    []int32 // the row of the collection that each is in
}

// list appends the row that each entry comes from to sources.
func (e *entries) list(collection *vec.Vector, rows int, sources []int32) []int32 {
	spans := collection.Spans()[:rows]
	valid := collection.Validity()
	count := 0
	for i, span := range spans {
		if !valid.IsNull(i) {
			count += int(span.Len)
		}
	}
	// Most collections are short. Listing a few entries of each, whatever its length, spares a branch that is hard to predict.
	const few = 4
	first := len(sources)
	sources = slices.Grow(sources, count+few)
	childRows := vec.Resize(e.rows, count+few)
	parents := sources[first : first+count+few]
	at := 0
	for i, span := range spans {
		if valid.IsNull(i) {
			continue
		}
		row := int32(i)
		*(*[few]int32)(childRows[at:]) = [few]int32{span.Off, span.Off + 1, span.Off + 2, span.Off + 3}
		*(*[few]int32)(parents[at:]) = [few]int32{row, row, row, row}
		for place := few; place < int(span.Len); place++ {
			childRows[at+place] = span.Off + int32(place)
			parents[at+place] = row
		}
		at += int(span.Len)
	}
	*e = entries{collection: collection, rows: childRows[:count], parents: parents[:count]}
	return sources[:first+count]
}

// unnest binds a table function that makes a row of each entry of a collection. fill puts a whole batch of them in out.
func unnest(call fn.Call, columns []types.Field, fill func(e *entries, out []*vec.Vector)) *fn.Table {
	newKernel := func() fn.TableKernel {
		var e entries
		return func(_ context.Context, args []*vec.Vector, rows int, out []*vec.Vector, sources []int32) ([]int32, error) {
			sources = e.list(args[0], rows, sources)
			fill(&e, out)
			return sources, nil
		}
	}
	return &fn.Table{Params: call.Types(), Columns: columns, NewKernel: newKernel}
}

// entryColumns names the column of an array's elements, or else the two of a map's entries.
func entryColumns(t types.Type, elementName, valueName string) []types.Field {
	if t.Kind == types.KindMap {
		return []types.Field{{Name: "key", Type: t.Key()}, {Name: valueName, Type: t.Element()}}
	}
	return []types.Field{{Name: elementName, Type: t.Element()}}
}

func borrowEntries(e *entries, out []*vec.Vector) {
	for c, column := range out {
		column.Gather(e.collection.Child(c), e.rows)
	}
}

func bindExplode(call fn.Call) (*fn.Table, error) {
	return unnest(call, entryColumns(call.Args[0].Type, "col", "value"), borrowEntries), nil
}

func bindPosExplode(call fn.Call) (*fn.Table, error) {
	columns := append([]types.Field{{Name: "pos", Type: types.Int}}, entryColumns(call.Args[0].Type, "val", "val")...)
	return unnest(call, columns, func(e *entries, out []*vec.Vector) {
		out[0].Reset(len(e.rows))
		positions := out[0].Int64s()
		spans := e.collection.Spans()
		for i, parent := range e.parents {
			positions[i] = int64(e.rows[i] - spans[parent].Off)
		}
		borrowEntries(e, out[1:])
	}), nil
}

func bindInline(call fn.Call) (*fn.Table, error) {
	element := call.Args[0].Type.Element()
	if element.Kind != types.KindStruct || len(element.Fields()) == 0 {
		return nil, call.Errorf("wants an array of structs, not %s", call.Args[0].Type)
	}
	return unnest(call, element.Fields(), copyMembers), nil
}

func copyMembers(e *entries, out []*vec.Vector) {
	structs := e.collection.Child(0)
	for c, column := range out {
		start := column.Len()
		column.AppendRows(structs.Child(c), e.rows)
		for i, row := range e.rows {
			if structs.IsNull(int(row)) {
				column.SetNull(start + i)
			}
		}
	}
}

package generator

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// entries is the entries of all the collections in a batch.
type entries struct {
	collection *vec.Vector
	rows       []int32 // in the collection's children
	places     []int32 // of each in its own array or map
}

// unnest binds a table function that makes a row of each entry of a collection. fill copies a whole batch of them to out.
func unnest(call fn.Call, columns []types.Field, fill func(e *entries, out []*vec.Vector)) *fn.Table {
	newKernel := func() fn.TableKernel {
		var e entries
		return func(_ context.Context, args []*vec.Vector, rows int, out []*vec.Vector, sources []int32) ([]int32, error) {
			e = entries{collection: args[0], rows: e.rows[:0], places: e.places[:0]}
			for i, span := range args[0].Spans()[:rows] {
				if args[0].IsNull(i) {
					continue
				}
				for place := range span.Len {
					e.rows = append(e.rows, span.Off+place)
					e.places = append(e.places, place)
					sources = append(sources, int32(i))
				}
			}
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

func copyEntries(e *entries, out []*vec.Vector) {
	for c, column := range out {
		column.AppendRows(e.collection.Child(c), e.rows)
	}
}

func bindExplode(call fn.Call) (*fn.Table, error) {
	return unnest(call, entryColumns(call.Args[0].Type, "col", "value"), copyEntries), nil
}

func bindPosExplode(call fn.Call) (*fn.Table, error) {
	columns := append([]types.Field{{Name: "pos", Type: types.Int}}, entryColumns(call.Args[0].Type, "val", "val")...)
	return unnest(call, columns, func(e *entries, out []*vec.Vector) {
		start := out[0].Len()
		out[0].Grow(len(e.places))
		positions := out[0].Int64s()[start:]
		for i, place := range e.places {
			positions[i] = int64(place)
		}
		copyEntries(e, out[1:])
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

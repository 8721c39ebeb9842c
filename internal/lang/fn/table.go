package fn

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func tableFunctions() []*Function {
	return []*Function{{
		Name:  "explode",
		ID:    Explode,
		Doc:   "explode(a) makes a row of each element of an array (col), or of each entry of a map (key, value).",
		Table: takes(aCollection).table(func(call Call) (*Table, error) { return explode(call, nil, "col", "value"), nil }),
	}, {
		Name: "posexplode",
		ID:   PosExplode,
		Doc:  "posexplode(a) is explode with each entry's place, counting from 0, as the first column (pos, val).",
		Table: takes(aCollection).table(func(call Call) (*Table, error) {
			return explode(call, []types.Field{{Name: "pos", Type: types.Int}}, "val", "val"), nil
		}),
	}, {
		Name:  "inline",
		ID:    Inline,
		Doc:   "inline(a) makes a row of each struct in an array, with a column for each member.",
		Table: takes(anArray).table(bindInline),
	}, {
		Name:  "stack",
		Doc:   "stack(n, a, b, ...) lays the values out in n rows (col0, col1, ...), filling the last with NULLs.",
		Table: takes(anInteger, anything).repeated(anything).table(bindStack),
	}, {
		Name:  "json_tuple",
		Doc:   "json_tuple(json, key, ...) makes one row of the values of some keys of a JSON object (c0, c1, ...).",
		Table: tuple(jsonMembers),
	}, {
		Name:  "parse_url_tuple",
		Doc:   "parse_url_tuple(url, part, ...) makes one row of the parts that parse_url knows, or 'QUERY:key' (c0, c1, ...).",
		Table: tuple(urlParts),
	}, {
		Name:  "replicate_rows",
		Doc:   "replicate_rows(n, a, ...) makes n rows of all its arguments (col0, col1, ...).",
		Table: takes(aBigInt).repeated(anything).table(bindReplicate),
	}}
}

// table is `then` for a table function.
func (s shape) table(bind func(Call) (*Table, error)) func(Call) (*Table, error) {
	return checked(s, bind)
}

// generates binds a table function that appends what one row generates to out.
func (c Call) generates(columns []types.Field, generate func(r *row, out []*vec.Vector)) *Table {
	return &Table{Params: c.types(), Columns: columns, NewKernel: func() TableKernel {
		r := &row{call: c, args: make([]column, len(c.Args))}
		return func(_ context.Context, args []*vec.Vector, rows int, out []*vec.Vector, sources []int32) ([]int32, error) {
			r.load(args)
			for r.i = 0; r.i < rows && r.err == nil; r.i++ {
				before := out[0].Len()
				generate(r, out)
				for range out[0].Len() - before {
					sources = append(sources, int32(r.i))
				}
			}
			return sources, r.err
		}
	}}
}

func numberedColumns(prefix string, columnTypes []types.Type) []types.Field {
	columns := make([]types.Field, len(columnTypes))
	for k, t := range columnTypes {
		columns[k] = types.Field{Name: prefix + strconv.Itoa(k), Type: t}
	}
	return columns
}

// unnest binds a table function that makes a row of each entry of a collection. It gathers a whole batch of entries,
// which fill then copies to out.
func unnest(call Call, columns []types.Field, fill func(collection *vec.Vector, entries, places []int32, out []*vec.Vector)) *Table {
	return &Table{Params: call.types(), Columns: columns, NewKernel: func() TableKernel {
		var entries, places []int32
		return func(_ context.Context, args []*vec.Vector, rows int, out []*vec.Vector, sources []int32) ([]int32, error) {
			entries, places = entries[:0], places[:0]
			for i, span := range args[0].Spans()[:rows] {
				for place := int32(0); place < span.Len && !args[0].IsNull(i); place++ {
					entries, places, sources = append(entries, span.Off+place), append(places, place), append(sources, int32(i))
				}
			}
			fill(args[0], entries, places, out)
			return sources, nil
		}
	}}
}

func explode(call Call, position []types.Field, elementName, valueName string) *Table {
	t := call.Args[0].Type
	columns := append(position, types.Field{Name: elementName, Type: t.Element()})
	if t.Kind == types.KindMap {
		columns = slices.Concat(position, []types.Field{{Name: "key", Type: t.Key()}, {Name: valueName, Type: t.Element()}})
	}
	return unnest(call, columns, func(collection *vec.Vector, entries, places []int32, out []*vec.Vector) {
		if position != nil {
			out[0].Grow(len(places))
			positions := out[0].Int64s()[out[0].Len()-len(places):]
			for i, place := range places {
				positions[i] = int64(place)
			}
		}
		for c, column := range out[len(position):] {
			column.AppendRows(collection.Child(c), entries)
		}
	})
}

func bindInline(call Call) (*Table, error) {
	element := call.Args[0].Type.Element()
	if element.Kind != types.KindStruct || len(element.Fields()) == 0 {
		return nil, call.errorf("wants an array of structs, not %s", call.Args[0].Type)
	}
	return unnest(call, element.Fields(), func(collection *vec.Vector, entries, _ []int32, out []*vec.Vector) {
		structs := collection.Child(0)
		for c, column := range out {
			start := column.Len()
			column.AppendRows(structs.Child(c), entries)
			for i, entry := range entries {
				if structs.IsNull(int(entry)) {
					column.SetNull(start + i)
				}
			}
		}
	}), nil
}

func bindStack(call Call) (*Table, error) {
	count, err := call.constant(0)
	if err != nil || count.Int() < 1 || count.Int() > maxGeneratedRows {
		return nil, cmp.Or(err, call.errorf("makes from 1 to %d rows", maxGeneratedRows))
	}
	rows := int(count.Int())
	columnTypes := make([]types.Type, (len(call.Args)-1+rows-1)/rows)
	for c := range columnTypes {
		if columnTypes[c], err = call.unify(types.Common, 1+c, len(columnTypes)); err != nil {
			return nil, err
		}
	}
	return call.generates(numberedColumns("col", columnTypes), func(r *row, out []*vec.Vector) {
		for cell := range rows * len(out) {
			if r.has(1 + cell) {
				out[cell%len(out)].AppendRow(r.args[1+cell].Vector, r.i)
			} else {
				out[cell%len(out)].AppendNulls(1)
			}
		}
	}), nil
}

// maxGeneratedRows keeps a mistaken count from exhausting memory.
const maxGeneratedRows = 1 << 24

func bindReplicate(call Call) (*Table, error) {
	return call.generates(numberedColumns("col", call.types()), func(r *row, out []*vec.Vector) {
		count := r.intOr(0, 0)
		if count > int64(maxGeneratedRows-out[0].Len()) {
			r.fail("would make more than %d rows at once", maxGeneratedRows)
			return
		}
		for range count {
			for c, column := range out {
				column.AppendRow(r.args[c].Vector, r.i)
			}
		}
	}), nil
}

// tuple binds a function that takes a text apart once, and then looks up a name in it for each column.
func tuple(open func(text string) (lookup func(name string) (string, bool))) func(Call) (*Table, error) {
	return takes(aString, aString).repeated(aString).table(func(call Call) (*Table, error) {
		columns := numberedColumns("c", slices.Repeat([]types.Type{types.String}, len(call.Args)-1))
		return call.generates(columns, func(r *row, out []*vec.Vector) {
			lookup := open(r.textOr(0, ""))
			for c, column := range out {
				if value, ok := lookup(r.text(c + 1)); ok && !r.isNull(c+1) {
					column.AppendBytes(asBytes(value))
				} else {
					column.AppendNulls(1)
				}
			}
		}), nil
	})
}

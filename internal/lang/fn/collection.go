package fn

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func collectionFunctions() []*Function {
	return []*Function{{
		Name:   "array",
		ID:     Array,
		Doc:    "array(a, b, ...) makes an array.",
		Traits: SeesNulls,
		Scalar: takes().repeated(anything).then(bindArray),
	}, {
		Name:   "map",
		Doc:    "map(key, value, ...) makes a map. A key that comes again gets the later value.",
		Traits: SeesNulls,
		Scalar: takes().repeated(anything).then(bindMap),
	}, {
		Name:   "struct",
		ID:     Struct,
		Doc:    "struct(a, b, ...) makes a struct with the members col1, col2, ...",
		Traits: SeesNulls,
		Scalar: takes().repeated(anything).then(bindStruct),
	}, {
		Name:   "named_struct",
		Doc:    "named_struct(name, value, ...) makes a struct with the given members.",
		Traits: SeesNulls,
		Scalar: takes().repeated(anything).then(bindNamedStruct),
	}, {
		Name:   "index",
		ID:     Index,
		Doc:    "a[i] is an array's element, counting from 0, or a map's value for a key. It is NULL if there is none.",
		Scalar: takes(aCollection, aPrimitive).then(bindIndex),
	}, {
		Name:   "size",
		ID:     Size,
		Doc:    "size(a) counts the entries of an array or a map, and is -1 for NULL.",
		Traits: SeesNulls,
		Scalar: takes(aCollection).returns(types.Int, eachRow(func(r *row) {
			if r.setInt(int64(r.span(0).Len)); r.isNull(0) {
				r.setInt(-1)
			}
		})),
	}, {
		Name:   "map_keys",
		ID:     MapKeys,
		Doc:    "map_keys(m) is an array of a map's keys, which is empty for NULL.",
		Traits: SeesNulls,
		Scalar: mapSide(0),
	}, {
		Name:   "map_values",
		ID:     MapValues,
		Doc:    "map_values(m) is an array of a map's values, which is empty for NULL.",
		Traits: SeesNulls,
		Scalar: mapSide(1),
	}, {
		Name:   "array_contains",
		Doc:    "array_contains(a, value) tests whether an array holds a value. It is false, not NULL, if either is NULL.",
		Traits: SeesNulls,
		Scalar: withElement(types.Comparison, func(types.Type) types.Type { return types.Boolean }, func(r *row) {
			r.setBool(!r.isNull(0) && !r.isNull(1) && findEntry(r) >= 0)
		}),
	}, {
		Name: "array_position",
		Doc:  "array_position(a, value) is the first place of a value in an array, counting from 1, or 0.",
		Scalar: withElement(types.Comparison, func(types.Type) types.Type { return types.Int }, func(r *row) {
			r.setCount(max(findEntry(r)-int(r.span(0).Off)+1, 0))
		}),
	}}
}

var aCollection = only("an array or a map", func(t types.Type) bool { return t.Layout() == types.Spans }, types.Array(types.Void))

// unifyEntries is unify for what a collection will hold. As in Hive, that is STRING if nothing says otherwise.
func (c Call) unifyEntries(from, step int) (types.Type, error) {
	t, err := c.unify(types.Common, from, step)
	if t != types.Void {
		return t, err
	}
	c.castEach(types.String, from, step)
	return types.String, err
}

func bindArray(call Call) (*Scalar, error) {
	element, err := call.unifyEntries(0, 1)
	if err != nil {
		return nil, err
	}
	return call.gives(types.Array(element), eachBatch(func(args []*vec.Vector, out *vec.Vector) {
		elements, spans := out.Child(0), out.Spans()
		elements.Reset(len(spans) * len(args))
		for i := range spans {
			spans[i] = vec.Span{Off: int32(i * len(args)), Len: int32(len(args))}
			for k, arg := range args {
				elements.CopyRow(i*len(args)+k, arg, i)
			}
		}
	}))
}

func bindMap(call Call) (*Scalar, error) {
	if len(call.Args)%2 != 0 {
		return nil, call.errorf("takes keys and values in pairs")
	}
	key, err1 := call.unifyEntries(0, 2)
	value, err2 := call.unifyEntries(1, 2)
	if err := cmp.Or(err1, err2); err != nil {
		return nil, err
	}
	if key.IsNested() {
		return nil, call.errorf("cannot have keys of type %s", key)
	}
	return call.gives(types.Map(key, value), eachRow(func(r *row) {
		var items []types.Value
		for k := 0; k < len(r.args); k += 2 {
			items = putEntry(items, r.value(k), r.value(k+1))
		}
		r.setValue(types.NestedValue(items...))
	}))
}

// putEntry sets a key's value in the items of a map.
func putEntry(items []types.Value, key, value types.Value) []types.Value {
	for k := 0; k < len(items); k += 2 {
		if types.Compare(items[k], key) == 0 {
			items[k+1] = value
			return items
		}
	}
	return append(items, key, value)
}

func bindStruct(call Call) (*Scalar, error) {
	fields := make([]types.Field, len(call.Args))
	for k, arg := range call.Args {
		fields[k] = types.Field{Name: "col" + strconv.Itoa(k+1), Type: arg.Type}
	}
	return call.gives(types.Struct(fields...), assemble(0, 1))
}

func bindNamedStruct(call Call) (*Scalar, error) {
	if len(call.Args)%2 != 0 {
		return nil, call.errorf("takes names and values in pairs")
	}
	var fields []types.Field
	for pair := range slices.Chunk(call.Args, 2) {
		if pair[0].Constant == nil || !pair[0].Constant.Valid || !pair[0].Type.IsText() {
			return nil, call.errorf("wants each name to be a constant string")
		}
		fields = append(fields, types.Field{Name: strings.ToLower(pair[0].Constant.Str), Type: pair[1].Type})
	}
	return call.gives(types.Struct(fields...), assemble(1, 2))
}

// assemble makes every stepth argument, from the given one on, a member of the result.
func assemble(from, step int) code {
	return eachBatch(func(args []*vec.Vector, out *vec.Vector) {
		for k := range out.Type.Fields() {
			out.Child(k).Slice(args[from+k*step], 0, out.Len())
			out.Child(k).Flatten()
		}
	})
}

// findEntry returns the child row of the first argument whose element or key equals the second argument, or -1.
func findEntry(r *row) int {
	for at := range rowsOf(r.span(0)) {
		if vec.Compare(r.args[0].Child(0), at, r.args[1].Vector, r.i) == 0 {
			return at
		}
	}
	return -1
}

func bindIndex(call Call) (*Scalar, error) {
	collection := call.Args[0].Type
	if collection.Kind == types.KindArray {
		return takes(anArray, anInt).returns(collection.Element(), eachRow(func(r *row) {
			if span, index := r.span(0), r.int(1); r.nullUnless(index >= 0 && index < int64(span.Len)) {
				r.out.CopyRow(r.i, r.args[0].Child(0), int(span.Off)+int(index))
			}
		}))(call)
	}
	key, ok := types.Comparison(collection.Key(), call.Args[1].Type)
	if collection.Key().IsText() {
		key, ok = types.String, true
	}
	if !ok {
		return nil, call.errorf("cannot look up %s in %s", call.Args[1].Type, collection)
	}
	return takes(castTo(types.Map(key, collection.Element())), castTo(key)).returns(collection.Element(), eachRow(func(r *row) {
		if at := findEntry(r); r.nullUnless(at >= 0) {
			r.out.CopyRow(r.i, r.args[0].Child(1), at)
		}
	}))(call)
}

func mapSide(child int) binder {
	return takes(aMap).then(func(call Call) (*Scalar, error) {
		return call.gives(types.Array(call.Args[0].Type.Fields()[child].Type), eachBatch(func(args []*vec.Vector, out *vec.Vector) {
			side, spans := args[0].Child(child), out.Spans()
			out.Child(0).Slice(side, 0, side.Len())
			for i, span := range args[0].Spans() {
				if !args[0].IsNull(i) {
					spans[i] = span
				}
			}
		}))
	})
}

// withElement binds a function of an array and a value, which rule brings to one type. result is given the array's type.
func withElement(rule func(a, b types.Type) (types.Type, bool), result func(types.Type) types.Type, f func(*row)) binder {
	return takes(anArray, anything).then(func(call Call) (*Scalar, error) {
		t, ok := rule(call.Args[0].Type.Element(), call.Args[1].Type)
		if !ok {
			return nil, call.errorf("cannot mix %s and %s", call.Args[0].Type, call.Args[1].Type)
		}
		call.Args[0], call.Args[1] = call.Args[0].cast(types.Array(t)), call.Args[1].cast(t)
		return call.gives(result(types.Array(t)), eachRow(f))
	})
}

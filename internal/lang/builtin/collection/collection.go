// Package collection holds the functions that make and take apart arrays, maps and structs.
package collection

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return slices.Concat(basicFunctions(), arrayFunctions(), unionFunctions())
}

func basicFunctions() []*fn.Function {
	return []*fn.Function{{
		Name:   "array",
		ID:     fn.Array,
		Doc:    "array(a, b, ...) makes an array.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes().Repeated(param.Any).Then(bindArray),
	}, {
		Name:   "map",
		ID:     fn.Map,
		Doc:    "map(key, value, ...) makes a map. A key that comes again gets the later value.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes().Repeated(param.Any).Then(bindMap),
	}, {
		Name:   "struct",
		ID:     fn.Struct,
		Doc:    "struct(a, b, ...) makes a struct with the members col1, col2, ...",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes().Repeated(param.Any).Then(bindStruct),
	}, {
		Name:   "named_struct",
		ID:     fn.NamedStruct,
		Doc:    "named_struct(name, value, ...) makes a struct with the given members.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes().Repeated(param.Any).Then(bindNamedStruct),
	}, {
		Name:   "index",
		ID:     fn.Index,
		Doc:    "a[i] is an array's element, counting from 0, or a map's value for a key. It is NULL if there is none.",
		Scalar: fn.Takes(param.Collection, param.Primitive).Then(bindIndex),
	}, {
		Name:   "size",
		ID:     fn.Size,
		Doc:    "size(a) counts the entries of an array or a map, and is -1 for NULL.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.Collection).Returns(types.Int, fn.EachBatch(sizes)),
	}, {
		Name:   "map_keys",
		ID:     fn.MapKeys,
		Doc:    "map_keys(m) is an array of a map's keys, which is empty for NULL.",
		Traits: fn.SeesNulls,
		Scalar: mapSide(0),
	}, {
		Name:   "map_values",
		ID:     fn.MapValues,
		Doc:    "map_values(m) is an array of a map's values, which is empty for NULL.",
		Traits: fn.SeesNulls,
		Scalar: mapSide(1),
	}, {
		Name:   "array_contains",
		ID:     fn.ArrayContains,
		Doc:    "array_contains(a, value) tests whether an array holds a value. It is false, not NULL, if either is NULL.",
		Traits: fn.SeesNulls,
		Scalar: search(types.Boolean, contains),
	}, {
		Name:   "array_position",
		Doc:    "array_position(a, value) is the first place of a value in an array, counting from 1, or 0.",
		Scalar: search(types.Int, positions),
	}}
}

func sizes(args []*vec.Vector, out *vec.Vector) {
	results := out.Int64s()
	valid := args[0].Validity()
	for i, span := range args[0].Spans()[:len(results)] {
		results[i] = int64(span.Len) | -int64(vec.Bit(valid.IsNull(i)))
	}
}

// search binds a function that looks for a value in an array.
func search(result types.Type, use entryUse) fn.Binder {
	return fn.Takes(param.Array, param.Any).Then(func(call fn.Call) (*fn.Scalar, error) {
		if err := unifyElement(call, types.Comparison); err != nil {
			return nil, err
		}
		return call.Gives(result, withEntries(findValues, use))
	})
}

// unifyElement casts the elements of an array, and the value after it, to the one type that rule finds.
func unifyElement(call fn.Call, rule func(a, b types.Type) (types.Type, bool)) error {
	t, ok := rule(call.Args[0].Type.Element(), call.Args[1].Type)
	if !ok {
		return call.Errorf("cannot mix %s and %s", call.Args[0].Type, call.Args[1].Type)
	}
	call.Cast(0, types.Array(t))
	call.Cast(1, t)
	return nil
}

func bindIndex(call fn.Call) (*fn.Scalar, error) {
	collection := call.Args[0].Type
	if collection.Kind == types.KindArray {
		return fn.Takes(param.Array, param.Int).Returns(collection.Element(), withEntries(findIndexes, pickEntries))(call)
	}
	key, ok := lookupType(collection.Key(), call.Args[1].Type)
	if !ok {
		return nil, call.Errorf("cannot look up %s in %s", call.Args[1].Type, collection)
	}
	params := fn.Takes(param.CastTo(types.Map(key, collection.Element())), param.CastTo(key))
	return params.Returns(collection.Element(), withEntries(findValues, pickEntries))(call)
}

// lookupType is the type in which a map's keys are compared with an index.
func lookupType(key, index types.Type) (types.Type, bool) {
	if key.IsText() {
		return types.String, true
	}
	return types.Comparison(key, index)
}

// mapSide binds map_keys, for child 0, or map_values.
func mapSide(child int) fn.Binder {
	share := fn.EachBatch(func(args []*vec.Vector, out *vec.Vector) {
		side := args[0].Child(child)
		out.Child(0).Slice(side, 0, side.Len())
		spans := out.Spans()
		for i, span := range args[0].Spans() {
			if !args[0].IsNull(i) {
				spans[i] = span
			}
		}
	})
	return fn.Takes(param.Map).Then(func(call fn.Call) (*fn.Scalar, error) {
		return call.Gives(types.Array(call.Args[0].Type.Fields()[child].Type), share)
	})
}

// BindArrayMember binds array.member, for an array of structs and the member's number.
func BindArrayMember(call fn.Call) (*fn.Scalar, error) {
	member := int(call.Args[1].Constant.Int())
	memberType := call.Args[0].Type.Element().Fields()[member].Type
	return call.Gives(types.Array(memberType), fn.EachRow(func(r *fn.Row) {
		structs := r.Args[0].Child(0)
		members := r.Out.Child(0)
		for at := range fn.Entries(r.Span(0)) {
			if structs.IsNull(at) {
				members.AppendNulls(1)
			} else {
				members.AppendRow(structs.Child(member), at)
			}
		}
		r.SetEntries(int(r.Span(0).Len))
	}))
}

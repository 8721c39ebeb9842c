// Package json holds the functions that read JSON.
package json

import (
	"strconv"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/builtin/generator"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

// Functions lists the family.
func Functions() []*fn.Function {
	return []*fn.Function{{
		Name: "get_json_object",
		ID:   fn.GetJSONObject,
		Doc: "get_json_object(json, path) is the value at a path such as '$.a.b[0]' or '$.a[*].c', as text. " +
			"It is NULL if there is none or the JSON is not valid.",
		Scalar: fn.Takes(param.String, param.String).Then(bindGetObject),
	}, {
		Name:  "json_tuple",
		Doc:   "json_tuple(json, key, ...) is a table function that makes one row of the values of some keys of an object (c0, c1, ...).",
		Table: generator.Tuple(func() generator.Splitter { return &document{} }),
	}, {
		Name:   "json_read",
		Doc:    "json_read(json, type) reads JSON as a value of a type such as 'struct<a:int,b:array<string>>'.",
		Scalar: fn.Takes(param.String, param.String).Then(bindRead),
	}}
}

func bindGetObject(call fn.Call) (*fn.Scalar, error) {
	source := call.Args[1].Constant
	if source == nil || !source.Valid {
		return call.Gives(types.String, fn.EachRowWith(searchByColumn))
	}
	if key, found := unreachableKey(source.Str); found {
		call.Warnf("cannot reach the key %q: as in Hive, a key of a path has only ASCII letters, digits, spaces, _, - and :; "+
			"use json_tuple", key)
	}
	p := compilePath(source.Str)
	bound, err := call.Gives(types.String, fn.EachRowWith(func() func(*fn.Row) {
		var d document
		return func(r *fn.Row) {
			d.Split(r.Bytes(0))
			d.setFound(r.Out.Vector, r.Index, &p)
		}
	}))
	if err != nil {
		return nil, err
	}
	bound.Part = &fn.Part{Name: source.Str, BindAll: bindPaths}
	return bound, nil
}

// searchByColumn is get_json_object with a path that may differ from row to row.
func searchByColumn() func(*fn.Row) {
	var d document
	paths := fn.NewPatternCache(func(source string) (*path, error) { return new(compilePath(source)), nil })
	return func(r *fn.Row) {
		p, _ := paths.Get(r.Text(1)) // any text is a path
		d.Split(r.Bytes(0))
		d.setFound(r.Out.Vector, r.Index, p)
	}
}

// bindPaths binds the search for several paths in one pass over the text.
func bindPaths(sources []string) *fn.Scalar {
	paths := make([]path, len(sources))
	fields := make([]types.Field, len(sources))
	for i, source := range sources {
		paths[i] = compilePath(source)
		fields[i] = types.Field{Name: "c" + strconv.Itoa(i), Type: types.String}
	}
	call := fn.Call{Args: []fn.Arg{{Type: types.String}}}
	bound, _ := call.Gives(types.Struct(fields...), fn.EachRowWith(func() func(*fn.Row) { // which never refuses a call
		var d document
		return func(r *fn.Row) {
			d.Split(r.Bytes(0))
			for i := 0; i < len(paths) && !r.Stopped(); i++ {
				d.setFound(r.Out.Child(i), r.Index, &paths[i])
			}
		}
	}))
	return bound
}

// BindToJSON binds the writing of a nested value as JSON.
func BindToJSON(call fn.Call) (*fn.Scalar, error) {
	t := call.Args[0].Type
	return call.Gives(types.String, fn.EachRow(func(r *fn.Row) { r.SetBuffer(types.AppendJSON(r.Buffer(), t, r.Value(0))) }))
}

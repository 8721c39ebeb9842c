// Package json holds the functions that read JSON.
package json

import (
	"strings"

	"github.com/tidwall/gjson"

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
		Table: generator.Tuple(membersOf),
	}, {
		Name:   "json_read",
		Doc:    "json_read(json, type) reads JSON as a value of a type such as 'struct<a:int,b:array<string>>'.",
		Scalar: fn.Takes(param.String, param.String).Then(bindRead),
	}}
}

func bindGetObject(call fn.Call) (*fn.Scalar, error) {
	if source := call.Args[1].Constant; source != nil && source.Valid {
		if key, found := unreachableKey(source.Str); found {
			call.Warnf("cannot reach the key %q: as in Hive, a key of a path has only ASCII letters, digits, spaces, _, - and :; "+
				"use json_tuple", key)
		}
	}
	compile := func(source string) (path, error) { return compilePath(source), nil }
	return call.Gives(types.String, fn.WithPattern(1, compile, func(r *fn.Row, p path) {
		r.SetTextOrNull(textOf(p.find(r, r.Text(0))))
	}))
}

func membersOf(text string) generator.Lookup {
	object := parse(text)
	return func(key string) (string, bool) { return textOf(member(object, key)) }
}

// BindToJSON binds the writing of a nested value as JSON.
func BindToJSON(call fn.Call) (*fn.Scalar, error) {
	t := call.Args[0].Type
	return call.Gives(types.String, fn.EachRow(func(r *fn.Row) { r.SetBuffer(types.AppendJSON(r.Buffer(), t, r.Value(0))) }))
}

func bindRead(call fn.Call) (*fn.Scalar, error) {
	name, err := call.Constant(1)
	if err != nil {
		return nil, err
	}
	t, err := types.Parse(strings.ToLower(name.Str))
	if err != nil {
		return nil, err
	}
	return call.Gives(t, fn.EachRow(func(r *fn.Row) {
		wrapped := parse("[" + r.Text(0) + "]") // the brackets admit a value of any kind
		if !wrapped.Exists() {
			r.Failf("was given text that is not JSON: %.60q", r.Text(0))
			return
		}
		r.SetValue(read(r, wrapped.Get("0"), t))
	}))
}

// read converts a value as CAST would. What has another shape than t becomes NULL.
func read(r *fn.Row, value gjson.Result, t types.Type) types.Value {
	switch {
	case value.Type == gjson.Null || r.Stopped():
		return types.Null
	case !t.IsNested():
		scalar, _ := types.ParseText(t, fn.AsBytes(value.String()))
		return scalar
	case t.Kind == types.KindArray && value.IsArray():
		return readArray(r, value, t)
	case t.Kind == types.KindMap && value.IsObject():
		return readMap(r, value, t)
	case t.Kind == types.KindStruct && value.IsObject():
		return readStruct(r, value, t)
	default:
		return types.Null
	}
}

func readArray(r *fn.Row, array gjson.Result, t types.Type) types.Value {
	var elements []types.Value
	for _, element := range array.ForEach {
		elements = append(elements, read(r, element, t.Element()))
	}
	return types.NestedValue(elements...)
}

func readMap(r *fn.Row, object gjson.Result, t types.Type) types.Value {
	var items []types.Value
	places := map[string]int{} // of each key's value in items
	for name, item := range object.ForEach {
		key, value := read(r, name, t.Key()), read(r, item, t.Element())
		keyText := string(types.AppendJSON(nil, t.Key(), key))
		if at, found := places[keyText]; found {
			items[at] = value
			continue
		}
		items = append(items, key, value)
		places[keyText] = len(items) - 1
	}
	return types.NestedValue(items...)
}

func readStruct(r *fn.Row, object gjson.Result, t types.Type) types.Value {
	members := make([]types.Value, len(t.Fields()))
	for name, item := range object.ForEach {
		if at := t.MemberIndex(name.Str); at >= 0 {
			members[at] = read(r, item, t.Fields()[at].Type)
		}
	}
	return types.NestedValue(members...)
}

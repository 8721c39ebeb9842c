package collection

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func unionFunctions() []*fn.Function {
	return []*fn.Function{{
		Name:   "create_union",
		Doc:    "create_union(tag, a, b, ...) makes a union that holds the alternative with that tag, counting from 0.",
		Traits: fn.SeesNulls,
		Scalar: fn.Takes(param.Int, param.Any).Repeated(param.Any).Then(bindCreateUnion),
	}, {
		Name: "extract_union",
		Doc: "extract_union(u) turns each union in a value into a struct with the members tag_0, tag_1, ... " +
			"extract_union(u, tag) is one alternative, or NULL if u holds another.",
		Scalar: fn.Takes(param.Any).Optional(param.Int).Then(bindExtractUnion),
	}}
}

func bindCreateUnion(call fn.Call) (*fn.Scalar, error) {
	var alternatives []types.Type
	for _, arg := range call.Args[1:] {
		alternatives = append(alternatives, arg.Type)
	}
	if len(alternatives) > types.MaxAlternatives {
		return nil, call.Errorf("takes at most %d alternatives", types.MaxAlternatives)
	}
	return call.Gives(types.Union(alternatives...), fn.EachRow(createUnion))
}

func createUnion(r *fn.Row) {
	if r.IsNull(0) {
		r.SetNull()
		return
	}
	tag := r.Int(0)
	if tag < 0 || tag >= int64(len(r.Args)-1) {
		r.Failf("has no alternative with the tag %d", tag)
		return
	}
	r.Out.Choose(r.Index, int(tag)).CopyRow(r.Index, r.Args[1+tag].Vector, r.Index)
}

func bindExtractUnion(call fn.Call) (*fn.Scalar, error) {
	from := call.Args[0].Type
	if len(call.Args) == 1 {
		if !from.Contains(types.KindUnion) {
			return nil, call.Errorf("finds no union in %s", from)
		}
		return call.Gives(withoutUnions(from), fn.EachRow(func(r *fn.Row) { r.SetValue(dropTags(from, r.Value(0))) }))
	}
	tag := call.Args[1].Constant
	switch {
	case from.Kind != types.KindUnion:
		return nil, call.Errorf("wants a union, not %s", from)
	case tag == nil || !tag.Valid || tag.Int() < 0 || tag.Int() >= int64(len(from.Alternatives())):
		return nil, call.Errorf("wants the tag to be a constant from 0 to %d", len(from.Alternatives())-1)
	}
	child := 1 + int(tag.Int())
	return call.Gives(from.Fields()[child].Type, fn.EachRow(func(r *fn.Row) { r.SetRow(r.Args[0].Child(child), r.Index) }))
}

// withoutUnions puts a struct of its alternatives in the place of each union.
func withoutUnions(t types.Type) types.Type {
	if !t.IsNested() {
		return t
	}
	fields := slices.Clone(t.Parameters())
	for i := range fields {
		fields[i].Type = withoutUnions(fields[i].Type)
	}
	if t.Kind == types.KindUnion {
		return types.Struct(fields...)
	}
	return t.WithFields(fields)
}

// dropTags makes a value of type t one of withoutUnions(t). It changes the value's items.
func dropTags(t types.Type, value types.Value) types.Value {
	if t.Kind == types.KindUnion && value.Valid {
		value.Items = value.Items[1:]
	}
	fields := t.Parameters()
	for i, item := range value.Items {
		value.Items[i] = dropTags(fields[i%len(fields)].Type, item)
	}
	return value
}

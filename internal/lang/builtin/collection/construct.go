package collection

import (
	"slices"
	"strconv"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// unifyEntries is Unify for what a collection will hold. As in Hive, that is STRING if nothing says otherwise.
func unifyEntries(call fn.Call, first, step int) (types.Type, error) {
	t, err := call.Unify(types.Common, first, step)
	if err != nil || t != types.Void {
		return t, err
	}
	call.CastEach(types.String, first, step)
	return types.String, nil
}

func bindArray(call fn.Call) (*fn.Scalar, error) {
	element, err := unifyEntries(call, 0, 1)
	if err != nil {
		return nil, err
	}
	return call.Gives(types.Array(element), fn.EachBatch(makeArrays))
}

func makeArrays(args []*vec.Vector, out *vec.Vector) {
	spans := out.Spans()
	elements := out.Child(0)
	elements.Reset(len(spans) * len(args))
	places := make([]int32, len(spans))
	for i := range spans {
		places[i] = int32(i * len(args))
		spans[i] = vec.Span{Off: places[i], Len: int32(len(args))}
	}
	for _, arg := range args {
		elements.ScatterBorrowed(places, arg)
		for i := range places {
			places[i]++
		}
	}
}

func bindMap(call fn.Call) (*fn.Scalar, error) {
	if len(call.Args)%2 != 0 {
		return nil, call.Errorf("takes keys and values in pairs")
	}
	key, err := unifyEntries(call, 0, 2)
	if err != nil {
		return nil, err
	}
	value, err := unifyEntries(call, 1, 2)
	if err != nil {
		return nil, err
	}
	if key.IsNested() {
		return nil, call.Errorf("cannot have keys of type %s", key)
	}
	return call.Gives(types.Map(key, value), fn.EachRowWith(func() func(*fn.Row) { return new(mapMaker).make }))
}

// mapMaker holds a worker's scratch space.
type mapMaker struct {
	pairs     []int32
	lastEqual []int32 // for the first pair with each key, the last pair with that key; else -1
}

func (m *mapMaker) make(r *fn.Row) {
	key := func(pair int32) *vec.Vector { return r.Args[2*pair].Vector }
	compareKeys := func(a, b int32) int { return vec.Compare(key(a), r.Index, key(b), r.Index) }
	m.pairs = vec.Sequence(m.pairs, 0, len(r.Args)/2)
	sortStably(r, m.pairs, compareKeys)
	m.lastEqual = vec.Resize(m.lastEqual, len(m.pairs))
	var first int32
	for i, pair := range m.pairs {
		if i == 0 || compareKeys(first, pair) != 0 {
			first = pair
		}
		m.lastEqual[pair] = -1
		m.lastEqual[first] = pair
	}
	entries := 0
	for pair, last := range m.lastEqual {
		if last >= 0 {
			r.Out.Child(0).AppendRow(key(int32(pair)), r.Index)
			r.Out.Child(1).AppendRow(r.Args[2*last+1].Vector, r.Index)
			entries++
		}
	}
	r.SetEntries(entries)
}

func bindStruct(call fn.Call) (*fn.Scalar, error) {
	fields := make([]types.Field, len(call.Args))
	for k, arg := range call.Args {
		fields[k] = types.Field{Name: "col" + strconv.Itoa(k+1), Type: arg.Type}
	}
	return call.Gives(types.Struct(fields...), makeStructs(0, 1))
}

func bindNamedStruct(call fn.Call) (*fn.Scalar, error) {
	if len(call.Args)%2 != 0 {
		return nil, call.Errorf("takes names and values in pairs")
	}
	var fields []types.Field
	for pair := range slices.Chunk(call.Args, 2) {
		name, value := pair[0], pair[1]
		if name.Constant == nil || !name.Constant.Valid || !name.Type.IsText() {
			return nil, call.Errorf("wants each name to be a constant string")
		}
		fields = append(fields, types.Field{Name: strings.ToLower(name.Constant.Str), Type: value.Type})
	}
	return call.Gives(types.Struct(fields...), makeStructs(1, 2))
}

// makeStructs makes the arguments first, first+step and so on the members of the result.
func makeStructs(first, step int) fn.Code {
	return fn.EachBatch(func(args []*vec.Vector, out *vec.Vector) {
		for k := range out.Type.Fields() {
			out.Child(k).Slice(args[first+k*step], 0, out.Len())
			out.Child(k).Flatten()
		}
	})
}

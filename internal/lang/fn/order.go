package fn

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
)

// sortKey returns a value that types.Compare orders as Hive orders v. A map goes by its size and then by its entries
// in the order of their keys. With nullsLast, a NULL at any depth comes after the other values.
func sortKey(t types.Type, v types.Value, nullsLast bool) types.Value {
	if fields := t.Fields(); v.Valid && fields != nil {
		keys := make(items, len(v.Items))
		for k, item := range v.Items {
			keys[k] = sortKey(fields[k%len(fields)].Type, item, nullsLast)
		}
		if t.Kind == types.KindMap {
			entries := slices.SortedFunc(slices.Chunk(keys, 2), func(a, b items) int { return types.Compare(a[0], b[0]) })
			keys = append(items{types.IntValue(int64(len(entries)))}, slices.Concat(entries...)...)
		}
		v = types.NestedValue(keys...)
	}
	if nullsLast {
		return types.NestedValue(types.BoolValue(!v.Valid), v)
	}
	return v
}

// orderOf compares values of type t as Hive does.
func orderOf(t types.Type, nullsLast bool) func(a, b types.Value) int {
	return func(a, b types.Value) int { return types.Compare(sortKey(t, a, nullsLast), sortKey(t, b, nullsLast)) }
}

// Package order compares nested values as Hive's sort_array, min and max do.
package order

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Order says where NULL goes, at any depth of a value.
type Order int

// The orders. Each is what NULL compares as with a value.
const (
	NullsFirst Order = -1
	NullsLast  Order = 1
)

// Compare orders row i of a and row j of b. A map goes by its size, and then by its entries in the order of their keys.
func (o Order) Compare(a *vec.Vector, i int, b *vec.Vector, j int) int {
	if a.IsNull(i) || b.IsNull(j) {
		return int(o) * (vec.Bit(a.IsNull(i)) - vec.Bit(b.IsNull(j)))
	}
	switch a.Type.Kind {
	case types.KindArray:
		return o.compareArrays(a, a.Spans()[i], b, b.Spans()[j])
	case types.KindMap:
		return o.compareMaps(a, a.Spans()[i], b, b.Spans()[j])
	case types.KindStruct, types.KindUnion:
		return o.compareChildren(a, i, b, j)
	default:
		return vec.Compare(a, i, b, j)
	}
}

// compareChildren compares row i of each child of a with row j of the same child of b.
func (o Order) compareChildren(a *vec.Vector, i int, b *vec.Vector, j int) int {
	for c := range a.Type.Fields() {
		if order := o.Compare(a.Child(c), i, b.Child(c), j); order != 0 {
			return order
		}
	}
	return 0
}

func (o Order) compareArrays(a *vec.Vector, left vec.Span, b *vec.Vector, right vec.Span) int {
	for k := range min(left.Len, right.Len) {
		if order := o.compareChildren(a, int(left.Off+k), b, int(right.Off+k)); order != 0 {
			return order
		}
	}
	return cmp.Compare(left.Len, right.Len)
}

func (o Order) compareMaps(a *vec.Vector, left vec.Span, b *vec.Vector, right vec.Span) int {
	if left.Len != right.Len {
		return cmp.Compare(left.Len, right.Len)
	}
	return slices.CompareFunc(o.entriesByKey(a, left), o.entriesByKey(b, right), func(i, j int32) int {
		return o.compareChildren(a, int(i), b, int(j))
	})
}

func (o Order) entriesByKey(maps *vec.Vector, span vec.Span) []int32 {
	keys := maps.Child(0)
	entries := vec.Sequence(nil, int(span.Off), int(span.Off+span.Len))
	slices.SortFunc(entries, func(i, j int32) int { return o.Compare(keys, int(i), keys, int(j)) })
	return entries
}

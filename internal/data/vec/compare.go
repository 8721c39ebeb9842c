package vec

import (
	"cmp"

	"github.com/minihive/minihive/internal/data/types"
)

// Compare orders row i of a and row j of b, whose types are Alike, as types.Compare does.
func Compare(a *Vector, i int, b *Vector, j int) int {
	if aNull, bNull := a.IsNull(i), b.IsNull(j); aNull || bNull {
		return Bit(bNull) - Bit(aNull)
	}
	switch a.layout {
	case types.Bools:
		return Bit(a.Bools()[i]) - Bit(b.Bools()[j])
	case types.Int64s:
		return cmp.Compare(a.Int64s()[i], b.Int64s()[j])
	case types.Float64s:
		return types.CompareFloats(a.Float64s()[i], b.Float64s()[j])
	case types.Int128s:
		return a.Int128s()[i].Compare(b.Int128s()[j])
	case types.Views:
		left, right := a.Strings(), b.Strings()
		return left.Compare(i, &right, j)
	}
	left, right := a.span(i), b.span(j)
	for k := range min(left.Len, right.Len) {
		for c, child := range a.children {
			if order := Compare(child, int(left.Off+k), b.children[c], int(right.Off+k)); order != 0 {
				return order
			}
		}
	}
	return cmp.Compare(left.Len, right.Len)
}

// span is the range of child rows that make up row i of a nested vector.
func (v *Vector) span(i int) Span {
	if v.layout == types.Members {
		return Span{int32(i), 1}
	}
	return v.Spans()[i]
}

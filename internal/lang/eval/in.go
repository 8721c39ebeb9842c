package eval

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

func (p *Projection) in(e *expr.Expr) step {
	needle, items := e.Args[0], e.Args[1:]
	if !allLiterals(items) {
		terms := make([]*expr.Expr, len(items))
		for i, item := range items {
			terms[i] = expr.Compare(expr.OpEq, needle, item)
		}
		return p.step(expr.Or(terms...))
	}
	var values []types.Value
	for _, item := range items {
		if item.Value.Valid {
			values = append(values, item.Value)
		}
	}
	lookUp := membership(needle.Type, values)
	listHasNull := len(values) < len(items)
	return p.apply(e, e.Args[:1], loop(func(args []*vec.Vector, out *vec.Vector) {
		lookUp(args[0], out.Bools())
		if listHasNull {
			nullWhereFalse(out)
		}
	}))
}

func nullWhereFalse(v *vec.Vector) {
	for i, b := range v.Bools() {
		if !b {
			v.SetNull(i)
		}
	}
}

// membership returns a loop that says which rows of a vector are among values.
func membership(t types.Type, values []types.Value) func(v *vec.Vector, found []bool) {
	slices.SortFunc(values, types.Compare)
	switch {
	case t.Layout() == types.Int64s && len(values) > 0:
		return intMembership(values)
	case t.Layout() == types.Views:
		return textMembership(values)
	default:
		return func(v *vec.Vector, found []bool) {
			for i := range found {
				_, found[i] = slices.BinarySearchFunc(values, v.Value(i), types.Compare)
			}
		}
	}
}

// maxLookupTable is the widest range of integers whose members are looked up in a table.
const maxLookupTable = 1 << 16

func intMembership(sorted []types.Value) func(*vec.Vector, []bool) {
	low := sorted[0].Int()
	high := sorted[len(sorted)-1].Int()
	if width := uint64(high - low); width < maxLookupTable {
		outOfRange := width + 1 // the entry that answers for all values outside the range
		table := make([]bool, outOfRange+1)
		for _, value := range sorted {
			table[value.Int()-low] = true
		}
		return func(v *vec.Vector, found []bool) {
			for i, x := range v.Int64s() {
				found[i] = table[min(uint64(x-low), outOfRange)]
			}
		}
	}
	set := make(map[int64]bool, len(sorted))
	for _, value := range sorted {
		set[value.Int()] = true
	}
	return func(v *vec.Vector, found []bool) {
		for i, x := range v.Int64s() {
			found[i] = set[x]
		}
	}
}

func textMembership(values []types.Value) func(*vec.Vector, []bool) {
	set := make(map[string]bool, len(values))
	var heads [256]bool // of the lengths and prefixes in the set, which turn most strings away
	for _, view := range vec.Of(types.String, values...).Strings().Views {
		heads[uint8(vec.Mix(0, view.Head))] = true
	}
	for _, value := range values {
		set[value.Str] = true
	}
	return func(v *vec.Vector, found []bool) {
		text := v.Strings()
		for i, view := range text.Views {
			found[i] = heads[uint8(vec.Mix(0, view.Head))] && set[text.Text(i)]
		}
	}
}

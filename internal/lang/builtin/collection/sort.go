package collection

import (
	"cmp"
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/internal/order"
	"github.com/minihive/minihive/internal/lang/fn"
)

// sortStably sorts row numbers, and leaves those that compare equal in ascending order. Once the statement is cancelled,
// all rows count as equal, which ends the sort in one pass.
func sortStably(r *fn.Row, rows []int32, compare func(a, b int32) int) {
	slices.SortFunc(rows, func(a, b int32) int {
		if r.Stopped() {
			return 0
		}
		if order := compare(a, b); order != 0 {
			return order
		}
		return cmp.Compare(a, b)
	})
}

// comparing compares two rows of v.
func comparing(v *vec.Vector) func(a, b int32) int {
	return func(a, b int32) int { return vec.Compare(v, int(a), v, int(b)) }
}

func sortElements(r *fn.Row, elements *vec.Vector, rows []int32) []int32 {
	const fewElements = 1024 // whose sort need not look for a cancellation
	isPlain := !elements.MayHaveNulls() && len(rows) <= fewElements
	switch {
	case isPlain && elements.Layout() == types.Int64s:
		values := elements.Int64s()
		slices.SortFunc(rows, func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
	case isPlain && elements.Layout() == types.Views:
		texts := elements.Strings()
		slices.SortFunc(rows, func(a, b int32) int { return texts.Compare(int(a), &texts, int(b)) })
	default:
		sortStably(r, rows, func(a, b int32) int { return order.NullsFirst.Compare(elements, int(a), elements, int(b)) })
	}
	return rows
}

// memberOrder orders structs by some of their members.
type memberOrder struct {
	members   []int
	direction int
}

func bindSortBy(call fn.Call) (*fn.Scalar, error) {
	element := call.Args[0].Type.Element()
	by := memberOrder{direction: 1}
	for k := 1; k < len(call.Args); k++ {
		name, err := call.Constant(k)
		if err != nil {
			return nil, err
		}
		member := element.MemberIndex(name.Str)
		mayBeDirection := k > 1 && k == len(call.Args)-1
		switch {
		case mayBeDirection && strings.EqualFold(name.Str, "asc"):
		case mayBeDirection && strings.EqualFold(name.Str, "desc"):
			by.direction = -1
		case member < 0 || element.Kind != types.KindStruct:
			return nil, call.Errorf("finds no member %s in %s", name.Str, element)
		default:
			by.members = append(by.members, member)
		}
	}
	return selecting(by.sort)(call)
}

func (o memberOrder) sort(r *fn.Row, structs *vec.Vector, rows []int32) []int32 {
	sortStably(r, rows, func(a, b int32) int { return o.direction * o.compare(structs, int(a), int(b)) })
	return rows
}

func (o memberOrder) compare(structs *vec.Vector, a, b int) int {
	if structs.IsNull(a) || structs.IsNull(b) {
		return vec.Compare(structs, a, structs, b)
	}
	for _, member := range o.members {
		values := structs.Child(member)
		if order := vec.Compare(values, a, values, b); order != 0 {
			return order
		}
	}
	return 0
}

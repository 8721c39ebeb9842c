package fn

import (
	"slices"
	"strings"

	"github.com/minihive/minihive/internal/data/types"
)

// items is the elements of an array, which a function may change.
type items = []types.Value

func arrayFunctions() []*Function {
	sameArray := func(array types.Type) types.Type { return array }
	return []*Function{{
		Name: "sort_array",
		Doc:  "sort_array(a) sorts an array, with NULLs first.",
		Scalar: takes(anArray).then(func(call Call) (*Scalar, error) {
			return sortElements(call, orderOf(call.Args[0].Type.Element(), false))
		}),
	}, {
		Name:   "sort_array_by",
		Doc:    "sort_array_by(a, member, ...[, 'ASC' | 'DESC']) sorts an array of structs by the named members.",
		Scalar: takes(anArray, aString).repeated(aString).then(bindSortBy),
	}, {
		Name:   "array_distinct",
		Doc:    "array_distinct(a) is an array without the elements that came before.",
		Scalar: rearrange(distinctItems),
	}, {
		Name:   "array_compact",
		Doc:    "array_compact(a) is an array without its NULLs.",
		Scalar: rearrange(func(a items) items { return without(a, items{types.Null}) }),
	}, {
		Name:   "array_min",
		Doc:    "array_min(a) is the least element of an array that is not NULL.",
		Scalar: extremeElement(slices.MinFunc[items]),
	}, {
		Name:   "array_max",
		Doc:    "array_max(a) is the greatest element of an array that is not NULL.",
		Scalar: extremeElement(slices.MaxFunc[items]),
	}, {
		Name:   "array_union",
		Doc:    "array_union(a, b) is the distinct elements of two arrays.",
		Scalar: combine(func(a, b items) items { return append(a, b...) }),
	}, {
		Name:   "array_except",
		Doc:    "array_except(a, b) is the distinct elements of a that b lacks.",
		Scalar: combine(without),
	}, {
		Name:   "array_intersect",
		Doc:    "array_intersect(a, b) is the distinct elements of a that b has too.",
		Scalar: combine(func(a, b items) items { return without(a, without(a, b)) }),
	}, {
		Name:   "array_remove",
		Doc:    "array_remove(a, value) is an array without the elements that equal a value.",
		Scalar: withElement(types.Common, sameArray, func(r *row) { r.setItems(without(r.value(0).Items, items{r.value(1)})) }),
	}, {
		Name:   "array_append",
		Doc:    "array_append(a, value) is an array with a value added at its end.",
		Traits: SeesNulls,
		Scalar: withElement(types.Common, sameArray, func(r *row) {
			if r.nullUnless(!r.isNull(0)) {
				r.setItems(append(r.value(0).Items, r.value(1)))
			}
		}),
	}, {
		Name: "array_slice",
		Doc:  "array_slice(a, start, length) is a part of an array, counting from 0. It is empty unless the array has all of it.",
		Scalar: takes(anArray, anInt, anInt).then(func(call Call) (*Scalar, error) {
			return call.gives(call.Args[0].Type, eachRow(func(r *row) {
				if a, start, length := r.value(0).Items, r.int(1), r.int(2); start >= 0 && length >= 0 && length <= int64(len(a))-start {
					r.setItems(a[start : start+length])
				}
			}))
		}),
	}, {
		Name:   "array_join",
		Doc:    "array_join(a, separator[, null_text]) joins the elements of an array, leaving out NULLs unless they are given a text.",
		Scalar: takes(castTo(types.Array(types.String)), aString).optional(aString).returns(types.String, eachRow(joinElements)),
	}}
}

func (r *row) setItems(a items) { r.setValue(types.NestedValue(a...)) }

func rearrange(f func(items) items) binder {
	return takes(anArray).then(func(call Call) (*Scalar, error) {
		return call.gives(call.Args[0].Type, eachRow(func(r *row) { r.setItems(f(r.value(0).Items)) }))
	})
}

func combine(f func(a, b items) items) binder {
	return takes(anArray, anArray).then(func(call Call) (*Scalar, error) {
		t, err := call.unify(types.Common, 0, 1)
		if err != nil {
			return nil, err
		}
		return call.gives(t, eachRow(func(r *row) { r.setItems(distinctItems(f(r.value(0).Items, r.value(1).Items))) }))
	})
}

func extremeElement(pick func(items, func(a, b types.Value) int) types.Value) binder {
	return takes(anArray).then(func(call Call) (*Scalar, error) {
		return call.gives(call.Args[0].Type.Element(), eachRow(func(r *row) {
			if a := without(r.value(0).Items, items{types.Null}); r.nullUnless(len(a) > 0) {
				r.setValue(pick(a, types.Compare))
			}
		}))
	})
}

func without(a, unwanted items) (rest items) {
	unwanted = slices.SortedFunc(slices.Values(unwanted), types.Compare)
	for _, item := range a {
		if _, found := slices.BinarySearchFunc(unwanted, item, types.Compare); !found {
			rest = append(rest, item)
		}
	}
	return rest
}

func distinctItems(a items) (distinct items) {
	sorted, seen := slices.SortedFunc(slices.Values(a), types.Compare), make([]bool, len(a))
	for _, item := range a {
		if first, _ := slices.BinarySearchFunc(sorted, item, types.Compare); !seen[first] {
			distinct, seen[first] = append(distinct, item), true
		}
	}
	return distinct
}

func joinElements(r *row) {
	var texts []string
	for _, item := range r.value(0).Items {
		if item.Valid {
			texts = append(texts, item.Str)
		} else if r.has(2) {
			texts = append(texts, r.text(2))
		}
	}
	r.setText(strings.Join(texts, r.text(1)))
}

func bindSortBy(call Call) (*Scalar, error) {
	element, direction := call.Args[0].Type.Element(), 1
	var members []int
	for k := 1; k < len(call.Args); k++ {
		name, err := call.constant(k)
		if err != nil {
			return nil, err
		}
		member := memberIndex(element, name.Str)
		switch isLast := k > 1 && k == len(call.Args)-1; {
		case isLast && strings.EqualFold(name.Str, "asc"):
		case isLast && strings.EqualFold(name.Str, "desc"):
			direction = -1
		case member < 0 || element.Kind != types.KindStruct:
			return nil, call.errorf("finds no member %s in %s", name.Str, element)
		default:
			members = append(members, member)
		}
	}
	return sortElements(call, func(x, y types.Value) int { return direction * compareMembers(x, y, members) })
}

func sortElements(call Call, order func(x, y types.Value) int) (*Scalar, error) {
	return call.gives(call.Args[0].Type, eachRow(func(r *row) {
		a := r.value(0).Items
		slices.SortStableFunc(a, order)
		r.setItems(a)
	}))
}

func compareMembers(x, y types.Value, members []int) int {
	if !x.Valid || !y.Valid {
		return types.Compare(x, y)
	}
	for _, member := range members {
		if order := types.Compare(x.Items[member], y.Items[member]); order != 0 {
			return order
		}
	}
	return 0
}

// memberIndex finds a struct's member by its name in any case, or returns -1.
func memberIndex(t types.Type, name string) int {
	return slices.IndexFunc(t.Fields(), func(field types.Field) bool { return strings.EqualFold(field.Name, name) })
}

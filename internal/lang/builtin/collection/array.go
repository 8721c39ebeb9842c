package collection

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func arrayFunctions() []*fn.Function {
	return []*fn.Function{{
		Name:   "sort_array",
		ID:     fn.SortArray,
		Doc:    "sort_array(a) sorts an array, with NULLs first.",
		Scalar: fn.Takes(param.Array).Then(selecting(sortElements)),
	}, {
		Name:   "sort_array_by",
		Doc:    "sort_array_by(a, member, ...[, 'ASC' | 'DESC']) sorts an array of structs by the named members.",
		Scalar: fn.Takes(param.Array, param.String).Repeated(param.String).Then(bindSortBy),
	}, {
		Name:   "array_distinct",
		Doc:    "array_distinct(a) is an array without the elements that came before.",
		Scalar: fn.Takes(param.Array).Then(selecting(keepDistinct)),
	}, {
		Name:   "array_compact",
		Doc:    "array_compact(a) is an array without its NULLs.",
		Scalar: fn.Takes(param.Array).Then(selecting(dropNulls)),
	}, {
		Name:   "array_min",
		Doc:    "array_min(a) is the least element of an array that is not NULL.",
		Scalar: extremeElement(-1),
	}, {
		Name:   "array_max",
		Doc:    "array_max(a) is the greatest element of an array that is not NULL.",
		Scalar: extremeElement(1),
	}, {
		Name:   "array_union",
		Doc:    "array_union(a, b) is the distinct elements of two arrays.",
		Scalar: ofTwoArrays(bindUnion),
	}, {
		Name:   "array_except",
		Doc:    "array_except(a, b) is the distinct elements of a that b lacks.",
		Scalar: ofTwoArrays(selecting(keepByMembership(false))),
	}, {
		Name:   "array_intersect",
		Doc:    "array_intersect(a, b) is the distinct elements of a that b has too.",
		Scalar: ofTwoArrays(selecting(keepByMembership(true))),
	}, {
		Name:   "array_remove",
		Doc:    "array_remove(a, value) is an array without the elements that equal a value.",
		Scalar: ofArrayAndElement(selecting(dropEqual)),
	}, {
		Name:   "array_append",
		Doc:    "array_append(a, value) is an array with a value added at its end.",
		Traits: fn.SeesNulls,
		Scalar: ofArrayAndElement(bindAppend),
	}, {
		Name:   "array_slice",
		Doc:    "array_slice(a, start, length) is a part of an array, counting from 0. It is empty unless the array has all of it.",
		Scalar: fn.Takes(param.Array, param.Int, param.Int).Then(selecting(keepSlice)),
	}, {
		Name: "array_join",
		Doc:  "array_join(a, separator[, null_text]) joins the elements of an array, leaving out NULLs unless they are given a text.",
		Scalar: fn.Takes(param.CastTo(types.Array(types.String)), param.String).Optional(param.String).
			Returns(types.String, fn.EachRow(joinElements)),
	}}
}

// A selector is given the rows of an array's elements, in order. It returns those of the result, in the same memory.
type selector func(r *fn.Row, elements *vec.Vector, rows []int32) []int32

// selecting binds a function whose result is made of elements of its first argument.
func selecting(pick selector) fn.Binder {
	return func(call fn.Call) (*fn.Scalar, error) {
		newKernel := func() fn.Kernel {
			s := &selection{pick: pick}
			s.Kernel = fn.RowKernel(call, s.addRow)
			return s
		}
		return &fn.Scalar{Signature: call.Signature(call.Args[0].Type), NewKernel: newKernel}, nil
	}
}

// selection lists the elements that a selector picks in each row, and then borrows them all at once.
type selection struct {
	fn.Kernel
	pick         selector
	rows, picked []int32
}

func (s *selection) addRow(r *fn.Row) {
	s.rows = s.pick(r, r.Args[0].Child(0), rowsOf(s.rows, r.Span(0)))
	r.Out.Spans()[r.Index] = vec.Span{Off: int32(len(s.picked)), Len: int32(len(s.rows))}
	s.picked = append(s.picked, s.rows...)
}

func (s *selection) Eval(ctx context.Context, args []*vec.Vector, out *vec.Vector) error {
	s.picked = s.picked[:0]
	err := s.Kernel.Eval(ctx, args, out)
	out.Child(0).Gather(args[0].Child(0), s.picked)
	return err
}

// rowsOf lists the rows of a span, in the memory of rows.
func rowsOf(rows []int32, span vec.Span) []int32 {
	return vec.Sequence(rows, int(span.Off), int(span.Off+span.Len))
}

func setElements(r *fn.Row, elements *vec.Vector, rows []int32) {
	r.Out.Child(0).AppendRows(elements, rows)
	r.SetEntries(len(rows))
}

// appendElements adds the elements of argument k to a vector.
func appendElements(dst *vec.Vector, r *fn.Row, k int) {
	span := r.Span(k)
	dst.AppendRange(r.Args[k].Child(0), int(span.Off), int(span.Off+span.Len))
}

func ofTwoArrays(bind fn.Binder) fn.Binder {
	return fn.Takes(param.Array, param.Array).Then(func(call fn.Call) (*fn.Scalar, error) {
		if _, err := call.Unify(types.Common, 0, 1); err != nil {
			return nil, err
		}
		return bind(call)
	})
}

func ofArrayAndElement(bind fn.Binder) fn.Binder {
	return fn.Takes(param.Array, param.Any).Then(func(call fn.Call) (*fn.Scalar, error) {
		if err := unifyElement(call, types.Common); err != nil {
			return nil, err
		}
		return bind(call)
	})
}

func dropNulls(_ *fn.Row, elements *vec.Vector, rows []int32) []int32 {
	return elements.Validity().KeepValid(rows, rows)
}

func dropEqual(r *fn.Row, elements *vec.Vector, rows []int32) []int32 {
	return slices.DeleteFunc(rows, func(row int32) bool { return vec.Compare(elements, int(row), r.Args[1].Vector, r.Index) == 0 })
}

func keepSlice(r *fn.Row, _ *vec.Vector, rows []int32) []int32 {
	start, length := r.Int(1), r.Int(2)
	if start < 0 || length < 0 || length > int64(len(rows))-start {
		return rows[:0]
	}
	return append(rows[:0], rows[start:start+length]...)
}

// keepDistinct keeps the first of the elements that are equal.
func keepDistinct(r *fn.Row, elements *vec.Vector, rows []int32) []int32 {
	compare := comparing(elements)
	sortStably(r, rows, compare)
	rows = slices.CompactFunc(rows, func(a, b int32) bool { return compare(a, b) == 0 })
	sortStably(r, rows, cmp.Compare)
	return rows
}

// keepByMembership keeps the distinct elements that the second argument has, or else those that it lacks.
func keepByMembership(keepMembers bool) selector {
	return func(r *fn.Row, elements *vec.Vector, rows []int32) []int32 {
		others := r.Args[1].Child(0)
		sorted := rowsOf(nil, r.Span(1))
		sortStably(r, sorted, comparing(others))
		compare := func(other, row int32) int { return vec.Compare(others, int(other), elements, int(row)) }
		return slices.DeleteFunc(keepDistinct(r, elements, rows), func(row int32) bool {
			if r.Stopped() {
				return true
			}
			_, isMember := slices.BinarySearchFunc(sorted, row, compare)
			return isMember != keepMembers
		})
	}
}

func bindUnion(call fn.Call) (*fn.Scalar, error) {
	t := call.Args[0].Type
	return call.Gives(t, fn.EachRowWith(func() func(*fn.Row) {
		both := vec.New(t.Element())
		var rows []int32
		return func(r *fn.Row) {
			both.Reset(0)
			appendElements(both, r, 0)
			appendElements(both, r, 1)
			rows = keepDistinct(r, both, vec.Sequence(rows, 0, both.Len()))
			setElements(r, both, rows)
		}
	}))
}

func bindAppend(call fn.Call) (*fn.Scalar, error) {
	return call.Gives(call.Args[0].Type, fn.EachRow(func(r *fn.Row) {
		if r.IsNull(0) {
			r.SetNull()
			return
		}
		appendElements(r.Out.Child(0), r, 0)
		r.Out.Child(0).AppendRow(r.Args[1].Vector, r.Index)
		r.SetEntries(int(r.Span(0).Len) + 1)
	}))
}

// extremeElement binds array_max, whose better values compare as 1, or array_min.
func extremeElement(better int) fn.Binder {
	find := fn.EachRow(func(r *fn.Row) {
		elements := r.Args[0].Child(0)
		best := -1
		for at := range fn.Entries(r.Span(0)) {
			if !elements.IsNull(at) && (best < 0 || vec.Compare(elements, at, elements, best)*better > 0) {
				best = at
			}
		}
		if best < 0 {
			r.SetNull()
		} else {
			r.SetRow(elements, best)
		}
	})
	return fn.Takes(param.Array).Then(func(call fn.Call) (*fn.Scalar, error) { return call.Gives(call.Args[0].Type.Element(), find) })
}

func joinElements(r *fn.Row) {
	elements := r.Args[0].Child(0)
	texts := elements.Strings()
	separator := r.Bytes(1)
	joined := r.Buffer()
	for at := range fn.Entries(r.Span(0)) {
		switch {
		case !elements.IsNull(at):
			joined = append(joined, texts.At(at)...)
		case r.Has(2):
			joined = append(joined, r.Bytes(2)...)
		default:
			continue
		}
		joined = append(joined, separator...)
		if !r.Fits(int64(len(joined))) {
			return
		}
	}
	r.SetBuffer(bytes.TrimSuffix(joined, separator))
}

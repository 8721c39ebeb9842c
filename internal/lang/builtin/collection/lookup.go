package collection

import (
	"context"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// A lookup has two steps. The first finds an entry, as a row of the collection's children, for each row of a batch.
// The second makes the results of those.
type (
	entrySearch func(entries []int32, collection, wanted *vec.Vector)
	entryUse    func(entries []int32, collection, out *vec.Vector)
)

const noEntry = -1

func withEntries(search entrySearch, use entryUse) fn.Code {
	return func(fn.Call) (func() fn.Kernel, error) {
		return func() fn.Kernel {
			var entries []int32
			return fn.KernelFunc(func(_ context.Context, args []*vec.Vector, out *vec.Vector) error {
				entries = vec.Resize(entries, out.Len())
				search(entries, args[0], args[1])
				use(entries, args[0], out)
				return nil
			})
		}, nil
	}
}

func findIndexes(entries []int32, array, indexes *vec.Vector) {
	spans := array.Spans()
	for i, index := range indexes.Int64s()[:len(entries)] {
		entries[i] = noEntry
		if uint64(index) < uint64(spans[i].Len) && !array.IsNull(i) {
			entries[i] = spans[i].Off + int32(index)
		}
	}
}

// findValues finds the first element or key that equals the wanted value.
func findValues(entries []int32, collection, wanted *vec.Vector) {
	candidates := collection.Child(0)
	switch wanted.Layout() {
	case types.Int64s:
		left := candidates.Int64s()
		right := wanted.Int64s()
		findFirst(entries, collection, wanted, func(at, i int) bool { return left[at] == right[i] })
	case types.Views:
		left := candidates.Strings()
		right := wanted.Strings()
		findFirst(entries, collection, wanted, func(at, i int) bool { return left.Views[at].Head == right.Views[i].Head && left.Equal(at, &right, i) })
	default:
		findFirst(entries, collection, wanted, func(at, i int) bool { return vec.Compare(candidates, at, wanted, i) == 0 })
	}
}

func findFirst(entries []int32, collection, wanted *vec.Vector, equals func(at, i int) bool) {
	valid := collection.Child(0).Validity()
	for i, span := range collection.Spans()[:len(entries)] {
		entries[i] = noEntry
		if collection.IsNull(i) || wanted.IsNull(i) {
			continue
		}
		for at := span.Off; at < span.Off+span.Len; at++ {
			if equals(int(at), i) && !valid.IsNull(int(at)) {
				entries[i] = at
				break
			}
		}
	}
}

// pickEntries borrows the elements of an array, or the values of a map.
func pickEntries(entries []int32, collection, out *vec.Vector) {
	values := collection.Child(len(collection.Type.Fields()) - 1)
	if values.Len() == 0 {
		out.SetAllNull()
		return
	}
	missing := make([]int32, 0, vec.BatchRows) // on the stack
	for i, at := range entries {
		if at == noEntry {
			missing = append(missing, int32(i))
			entries[i] = 0
		}
	}
	out.Gather(values, entries)
	for _, i := range missing {
		out.SetNull(int(i))
	}
}

func contains(entries []int32, _, out *vec.Vector) {
	results := out.Bools()
	for i, at := range entries {
		results[i] = at != noEntry
	}
}

func positions(entries []int32, array, out *vec.Vector) {
	results := out.Int64s()
	for i, span := range array.Spans()[:len(results)] {
		results[i] = 0
		if entries[i] != noEntry {
			results[i] = int64(entries[i]-span.Off) + 1
		}
	}
}

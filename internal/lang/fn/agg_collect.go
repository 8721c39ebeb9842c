package fn

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

func collectingAggregates() []*Function {
	return []*Function{{
		Name:      "collect_list",
		ID:        CollectList,
		Doc:       "collect_list(x) is an array of the values that are not NULL.",
		Aggregate: collector(false),
	}, {
		Name:      "collect_set",
		ID:        CollectSet,
		Doc:       "collect_set(x) is an array of the distinct values that are not NULL.",
		Aggregate: collector(true),
	}}
}

func collector(distinct bool) func(Call) (*Aggregate, error) {
	return checked(takes(anything), func(call Call) (*Aggregate, error) {
		element := call.Args[0].Type
		return &Aggregate{
			Signature: Signature{call.types(), types.Array(element)},
			State:     types.Array(element),
			NewAccumulator: func() Accumulator {
				return &collection{distinct: distinct, values: vec.New(element), seen: map[collected]int32{}}
			},
		}, nil
	})
}

// collection keeps the values of all groups in one vector, where each links to the one before it in its group.
type collection struct {
	values   *vec.Vector
	last     []int32 // for each group, its last row in values plus one
	previous []int32 // for each value, in the same form
	distinct bool
	seen     map[collected]int32 // the row in values
	hashes   []uint64
	rows     []int32
}

type collected struct {
	hash  uint64
	group int32
}

func (a *collection) Grow(n int) { a.last = extend(a.last, n) }

func (a *collection) Size() int {
	const mapEntry = 32
	return a.values.Size() + 4*(cap(a.last)+cap(a.previous)) + mapEntry*len(a.seen)
}

func (a *collection) Add(groups []int32, args []*vec.Vector) error {
	a.hash(args[0])
	for i, group := range groups {
		a.put(group, args[0], i)
	}
	return nil
}

func (a *collection) Merge(groups []int32, state *vec.Vector) error {
	a.hash(state.Child(0))
	for i, span := range state.Spans()[:len(groups)] {
		for at := range rowsOf(span) {
			a.put(groups[i], state.Child(0), at)
		}
	}
	return nil
}

func (a *collection) hash(source *vec.Vector) {
	if a.distinct {
		a.hashes = vec.Hash(a.hashes, []*vec.Vector{source}, source.Len())
	}
}

func (a *collection) put(group int32, source *vec.Vector, row int) {
	if source.IsNull(row) || a.distinct && !a.isNew(group, source, row) {
		return
	}
	a.values.AppendRow(source, row)
	a.previous, a.last[group] = append(a.previous, a.last[group]), int32(a.values.Len())
}

// isNew notes a value that the group lacks as the next row of values. One whose hash is taken gets the next free hash.
func (a *collection) isNew(group int32, source *vec.Vector, row int) bool {
	for key := (collected{a.hashes[row], group}); ; key.hash++ {
		at, taken := a.seen[key]
		if !taken {
			a.seen[key] = int32(a.values.Len())
			return true
		}
		if vec.Compare(a.values, int(at), source, row) == 0 {
			return false
		}
	}
}

func (a *collection) Save(groups []int32, out *vec.Vector) {
	a.rows = a.rows[:0]
	spans := out.Spans()
	for i, group := range groups {
		start := len(a.rows)
		for link := a.last[group]; link != 0; link = a.previous[link-1] {
			a.rows = append(a.rows, link-1)
		}
		slices.Reverse(a.rows[start:])
		spans[i] = vec.Span{Off: int32(out.Child(0).Len() + start), Len: int32(len(a.rows) - start)}
	}
	out.Child(0).AppendRows(a.values, a.rows)
}

func (a *collection) Finish(groups []int32, out *vec.Vector) error {
	a.Save(groups, out)
	return nil
}

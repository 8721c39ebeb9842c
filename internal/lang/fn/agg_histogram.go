package fn

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// bin is a value and how often it came, or the mean and the number of several values.
type bin struct{ x, count float64 }

func ofHistogram(call Call, result types.Type, limit int, finish func([]bin) types.Value) *Aggregate {
	return &Aggregate{
		Signature:      Signature{call.types(), result},
		State:          binsType(),
		NewAccumulator: func() Accumulator { return &histograms{limit: limit, finish: finish} },
	}
}

// histograms appends values to each group's bins, and tidies those whenever they have filled their memory.
type histograms struct {
	groups   [][]bin
	limit    int // of a tidy group's bins, or 0 if each distinct value keeps its own
	finish   func([]bin) types.Value
	capacity int
}

func (a *histograms) Grow(n int) { a.groups = extend(a.groups, n) }
func (a *histograms) Size() int  { return 24*cap(a.groups) + 16*a.capacity }

func (a *histograms) put(group int32, b bin) {
	bins := a.groups[group]
	a.capacity -= cap(bins)
	if len(bins) == cap(bins) && len(bins) >= 256 {
		bins = a.tidy(bins)
		bins = slices.Grow(bins, len(bins))
	}
	a.groups[group] = append(bins, b)
	a.capacity += cap(a.groups[group])
}

// tidy sorts bins in place, and merges equal ones, and then the closest until they are few enough.
func (a *histograms) tidy(bins []bin) []bin {
	slices.SortFunc(bins, func(a, b bin) int { return types.CompareFloats(a.x, b.x) })
	kept := bins[:0]
	for _, b := range bins {
		if last := len(kept) - 1; last >= 0 && types.CompareFloats(kept[last].x, b.x) == 0 {
			kept[last].count += b.count
		} else {
			kept = append(kept, b)
		}
	}
	for a.limit > 0 && len(kept) > a.limit {
		kept = mergeClosest(kept, (len(kept)-a.limit+1)/2)
	}
	return kept
}

// mergeClosest merges at least one and at most n pairs of neighbours, out of the n that are closest.
func mergeClosest(bins []bin, n int) []bin {
	gaps := vec.Sequence(nil, 1, len(bins))
	slices.SortStableFunc(gaps, func(a, b int32) int { return cmp.Compare(bins[a].x-bins[a-1].x, bins[b].x-bins[b-1].x) })
	for _, at := range gaps[:n] {
		if left, right := &bins[at-1], &bins[at]; left.count > 0 && right.count > 0 {
			count := left.count + right.count
			*left, *right = bin{left.x*(left.count/count) + right.x/count*right.count, count}, bin{}
		}
	}
	return slices.DeleteFunc(bins, func(b bin) bool { return b.count == 0 })
}

func (a *histograms) Add(groups []int32, args []*vec.Vector) error {
	for i, x := range args[0].Float64s()[:len(groups)] {
		if !args[0].IsNull(i) {
			a.put(groups[i], bin{x, 1})
		}
	}
	return nil
}

func (a *histograms) Save(groups []int32, out *vec.Vector) {
	saved := out.Child(0)
	for i, group := range groups {
		start := saved.Len()
		saved.Grow(len(a.groups[group]))
		out.Spans()[i] = vec.Span{Off: int32(start), Len: int32(len(a.groups[group]))}
		x, count := saved.Child(0).Float64s()[start:], saved.Child(1).Float64s()[start:]
		for n, b := range a.groups[group] {
			x[n], count[n] = b.x, b.count
		}
	}
}

func (a *histograms) Merge(groups []int32, state *vec.Vector) error {
	x, count := state.Child(0).Child(0).Float64s(), state.Child(0).Child(1).Float64s()
	for i, group := range groups {
		for at := range rowsOf(state.Spans()[i]) {
			a.put(group, bin{x[at], count[at]})
		}
	}
	return nil
}

func (a *histograms) Finish(groups []int32, out *vec.Vector) error {
	for i, group := range groups {
		if a.groups[group] = a.tidy(a.groups[group]); len(a.groups[group]) == 0 {
			out.SetNull(i)
		} else {
			out.SetValue(i, a.finish(a.groups[group]))
		}
	}
	return nil
}

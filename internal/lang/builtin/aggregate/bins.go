package aggregate

import (
	"math"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

const binBytes = 16

// A summary is what an aggregate makes of the bins of a group. Each accumulator has its own, so it may keep scratch space.
type summary interface {
	// shrink rewrites bins in place as fewer if it can, and returns how many there are.
	shrink(bins []bin) int
	// finish writes row i of out from at least one bin. It may shrink them too.
	finish(bins []bin, out *vec.Vector, i int) int
	size() int
}

func ofBins(call fn.Call, result types.Type, newSummary func() summary) *fn.Aggregate {
	return &fn.Aggregate{
		Signature:      call.Signature(result),
		State:          binsType(),
		NewAccumulator: func() fn.Accumulator { return &binGroups{call: call, summary: newSummary()} },
	}
}

func binsType() types.Type {
	return types.Array(types.Struct(types.Field{Name: "x", Type: types.Double}, types.Field{Name: "y", Type: types.Double}))
}

// binGroups appends a bin for each value to its group's list, and shrinks a long list whenever that is full.
type binGroups struct {
	binLists
	call    fn.Call
	summary summary
}

func (a *binGroups) Grow(n int) { a.lists = extend(a.lists, n) }
func (a *binGroups) Size() int  { return a.size() + a.summary.size() }

func (a *binGroups) put(group int32, b bin) error {
	list := &a.lists[group]
	if list.length == list.room {
		if err := a.makeRoom(list); err != nil {
			return err
		}
	}
	a.pages[list.page][list.offset+list.length] = b
	list.length++
	return nil
}

// makeRoom leaves a full list at most half full.
func (a *binGroups) makeRoom(list *binList) error {
	if list.length >= longestShared {
		list.length = int32(a.summary.shrink(a.bins(*list)))
	}
	if list.room > 0 && list.length <= list.room/2 {
		return nil
	}
	if list.room > math.MaxInt32/2 {
		return a.call.Errorf("can hold at most %d distinct values in one group", list.room)
	}
	if err := a.call.CheckGroupSize(int64(list.length) * binBytes); err != nil {
		return err
	}
	a.grow(list)
	return nil
}

func (a *binGroups) Add(groups []int32, args []*vec.Vector) error {
	valid := args[0].Validity()
	for i, x := range args[0].Float64s()[:len(groups)] {
		if valid.IsNull(i) {
			continue
		}
		if err := a.put(groups[i], bin{x: x, count: 1}); err != nil {
			return err
		}
	}
	return nil
}

func (a *binGroups) Save(groups []int32, out *vec.Vector) {
	for i, group := range groups {
		setBins(out, i, a.of(group))
	}
}

// setBins writes row i of a vector of binsType.
func setBins(out *vec.Vector, i int, bins []bin) {
	elements := out.Child(0)
	start := elements.Len()
	elements.Grow(len(bins))
	out.Spans()[i] = vec.Span{Off: int32(start), Len: int32(len(bins))}
	xs := elements.Child(0).Float64s()[start:]
	counts := elements.Child(1).Float64s()[start:]
	for n, b := range bins {
		xs[n] = b.x
		counts[n] = b.count
	}
}

func (a *binGroups) Merge(groups []int32, state *vec.Vector) error {
	xs := state.Child(0).Child(0).Float64s()
	counts := state.Child(0).Child(1).Float64s()
	for i, span := range state.Spans()[:len(groups)] {
		for at := range fn.Entries(span) {
			if err := a.put(groups[i], bin{x: xs[at], count: counts[at]}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *binGroups) Finish(groups []int32, out *vec.Vector) error {
	for i, group := range groups {
		list := &a.lists[group]
		if list.length == 0 {
			out.SetNull(i)
			continue
		}
		list.length = int32(a.summary.finish(a.bins(*list), out, i))
	}
	return nil
}

func totalCount(bins []bin) float64 {
	total := 0.0
	for _, b := range bins {
		total += b.count
	}
	return total
}

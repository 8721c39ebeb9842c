package aggregate

import (
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
	"github.com/minihive/minihive/internal/lang/fn/param"
)

func collectors() []*fn.Function {
	return []*fn.Function{{
		Name:      "collect_list",
		Doc:       "collect_list(x) is an array of the values that are not NULL.",
		ID:        fn.CollectList,
		Aggregate: bindCollector(fn.List, func(l *lists) fn.Accumulator { return l }),
	}, {
		Name:      "collect_set",
		Doc:       "collect_set(x) is an array of the distinct values that are not NULL.",
		ID:        fn.CollectSet,
		Aggregate: bindCollector(fn.Set, func(l *lists) fn.Accumulator { return &sets{lists: l} }),
	}}
}

func bindCollector(collection fn.Collection, accumulator func(*lists) fn.Accumulator) binder {
	return fn.Checked(fn.Takes(param.Any), func(call fn.Call) (*fn.Aggregate, error) {
		element := call.Args[0].Type
		return &fn.Aggregate{
			Signature:      call.Signature(types.Array(element)),
			State:          types.Array(element),
			Collects:       collection,
			NewAccumulator: func() fn.Accumulator { return accumulator(&lists{call: call, values: vec.New(element)}) },
		}, nil
	})
}

// lists keeps the values of all groups in one vector, in the order in which they came. Each is linked to the one before
// it in its group. A link is a row of values plus one, so that zero is no link.
type lists struct {
	call     fn.Call
	values   *vec.Vector
	previous []int32 // a link for each value
	groups   []list
	largest  int64 // the most bytes of any group
	rows     []int32
	walks    []walk
	loaded   uint64 // keeps the compiler from dropping loads that only fill the cache
}

type list struct {
	last   int32 // a link
	length int32
	bytes  int64
}

func (l *lists) Grow(n int) { l.groups = extend(l.groups, n) }

func (l *lists) Size() int {
	return l.values.Size() + sizeOf(l.previous) + sizeOf(l.groups) + sizeOf(l.rows)
}

func (l *lists) Add(groups []int32, args []*vec.Vector) error {
	l.preloadGroups(groups)
	l.rows = l.rows[:0]
	for i, group := range groups {
		if !args[0].IsNull(i) {
			l.link(group, args[0], i)
			l.rows = append(l.rows, int32(i))
		}
	}
	l.values.AppendRows(args[0], l.rows)
	return l.call.CheckValueSize(l.largest)
}

func (l *lists) Merge(groups []int32, state *vec.Vector) error {
	l.preloadGroups(groups)
	saved := state.Child(0)
	l.rows = l.rows[:0]
	for i, span := range state.Spans()[:len(groups)] {
		for row := range fn.Entries(span) {
			l.link(groups[i], saved, row)
			l.rows = append(l.rows, int32(row))
		}
	}
	l.values.AppendRows(saved, l.rows)
	return l.call.CheckValueSize(l.largest)
}

// link makes the next row of values the last of a group. The caller copies it there from the row of source.
func (l *lists) link(group int32, source *vec.Vector, row int) {
	list := &l.groups[group]
	l.previous = append(l.previous, list.last)
	list.last = int32(len(l.previous))
	list.length++
	list.bytes += int64(source.RangeBytes(row, row+1))
	l.largest = max(l.largest, list.bytes)
}

// Save follows the links of all the groups at once, a step at a time, so that the cache misses overlap.
func (l *lists) Save(groups []int32, out *vec.Vector) {
	spans := out.Spans()
	elements := out.Child(0)
	l.walks = l.walks[:0]
	var total int32
	for i, group := range groups {
		list := l.groups[group]
		spans[i] = vec.Span{Off: int32(elements.Len()) + total, Len: list.length}
		total += list.length
		if list.length > 0 {
			l.walks = append(l.walks, walk{link: list.last, place: total - 1})
		}
	}
	l.rows = vec.Resize(l.rows, int(total))
	for walks := l.walks; len(walks) > 0; {
		for i, w := range walks {
			l.rows[w.place] = w.link - 1
			walks[i] = walk{link: l.previous[w.link-1], place: w.place - 1}
		}
		walks = slices.DeleteFunc(walks, func(w walk) bool { return w.link == 0 })
	}
	elements.AppendRows(l.values, l.rows)
}

// walk is the way back through a list: the value at link belongs at a place in the output.
type walk struct{ link, place int32 }

// preloadGroups brings groups into the cache, in a loop whose misses overlap.
func (l *lists) preloadGroups(groups []int32) {
	for _, group := range groups {
		l.loaded += uint64(l.groups[group].last)
	}
}

func (l *lists) Finish(groups []int32, out *vec.Vector) error {
	l.Save(groups, out)
	return nil
}

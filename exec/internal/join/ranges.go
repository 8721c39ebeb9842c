package join

import (
	"math"

	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/expr"
)

// rangeIndex finds, among the rows of one key, those that pass one or two inequalities.
//
// Each inequality is brought to the form "the build row's height is at least the probe row's bar". The rows of a key are
// sorted by their first height, so a binary search finds where those that pass it begin. A tree of maximums then leads
// from each row that also passes the second to the next. So the work follows the number of matches, however the
// intervals overlap or nest.
type rangeIndex struct {
	scales  []*scale // for each inequality
	members []int32  // as in the index of keys, but sorted
	heights []int64  // the first, for each of members
	seconds maxTree  // the second; all 0 if there is none
	// highest[i] is the greatest second height from member i to the last of its key. It usually ends a search at once.
	highest []int64
	// positions says where each row is among members. It serves to take rows out that need no second match.
	positions []int32
}

// lowest is the height of a NULL, which passes next to no bar.
const lowest = math.MinInt64

func newRangeIndex(x *index) (*rangeIndex, error) {
	rt := x.table.rt.Alone()
	r := &rangeIndex{}
	var heights []*vec.Vector
	for i, column := range x.build.Ranges {
		s := newScale(x.table.probeOp(x.RangeOps[i]))
		measured, err := s.measure(rt, x.table.rows.Cols[column])
		if err != nil {
			return nil, err
		}
		r.scales = append(r.scales, s)
		heights = append(heights, measured)
	}
	if err := r.sortMembers(rt, x, heights[0]); err != nil {
		return nil, err
	}
	seconds := make([]int64, len(r.members))
	if len(heights) > 1 {
		vec.Take(seconds, heights[1].Int64s(), r.members)
	}
	r.seconds = newMaxTree(seconds)
	r.highest = seconds
	for id := range x.count {
		for i := x.starts[id+1] - 2; i >= x.starts[id]; i-- {
			r.highest[i] = max(r.highest[i], r.highest[i+1])
		}
	}
	if x.table.matchesBuildRowsOnce() {
		r.positions = make([]int32, x.table.rows.Len)
		for position, row := range r.members {
			r.positions[row] = int32(position)
		}
	}
	return r, nil
}

// probeOp turns an inequality so that the probe side comes first.
func (j *join) probeOp(op expr.Op) expr.Op {
	if j.BuildIsLeft {
		return op.Mirror()
	}
	return op
}

// matchesBuildRowsOnce reports whether all that matters of a build row is whether it has a match.
func (j *join) matchesBuildRowsOnce() bool { return !j.yieldsPairs && j.buildFate != dropped }

func (r *rangeIndex) sortMembers(rt *pipeline.Runtime, x *index, heights *vec.Vector) error {
	groups := make([]int32, len(x.ids)) // the rows without an id come first
	for row, id := range x.ids {
		groups[row] = id + 1
	}
	rows, ends, err := new(order.Sorter).SortGroups(rt, ascending, batchOf(heights), groups, x.count+1)
	if err != nil {
		return err
	}
	r.members = rows[ends[0]:]
	r.heights = make([]int64, len(r.members))
	vec.Take(r.heights, heights.Int64s(), r.members)
	return nil
}

func (r *rangeIndex) size() int {
	size := 4*(len(r.members)+len(r.positions)) + 8*(len(r.heights)+len(r.seconds)+len(r.highest))
	for _, s := range r.scales {
		if s.values != nil {
			size += s.values.Size()
		}
	}
	return size
}

// firstPassing returns the first of the members from `from` up to `to` whose first height reaches bar, or `to`.
func (r *rangeIndex) firstPassing(from, to int32, bar int64) int32 {
	heights := r.heights[from:to]
	before := 0
	for n := len(heights); n > 1; { // with no branch on the data, which would be mispredicted half the time
		half := n / 2
		before += half & -vec.Bit(heights[before+half-1] < bar)
		n -= half
	}
	return from + int32(before+vec.Bit(heights[before] < bar))
}

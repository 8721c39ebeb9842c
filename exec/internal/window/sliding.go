package window

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// slidingTotal follows the frames. One that only grows goes on from the one before. Any other starts afresh, from a tree of
// the saved states of ranges of rows where it can, so that long frames are cheap too.
type slidingTotal struct {
	group
	rows   *sheet
	call   Call
	memory *resource.Reservation
	frame  frame // the rows that are in the group
	// The ends of a frame may be far apart, so each has its own cursor.
	front, back *cursor

	levels []*vec.Vector // levels[k] has a state for each fanOut^(k+1) rows
	noTree bool          // its states proved too large

	args   *vec.Batch
	states *vec.Vector
}

const (
	fanOut = 32
	// minLeaves is how many of the tree's lowest nodes a frame must cover for the tree to pay.
	minLeaves = 4
)

func newSlidingTotal(rows *sheet, call Call, memory *resource.Reservation) *slidingTotal {
	return &slidingTotal{
		group: group{rt: rows.rt, function: call.Aggregate}, rows: rows, call: call, memory: memory, frame: noFrame,
		front: rows.newCursor(), back: rows.newCursor(),
		args: vec.NewBatch(pipeline.At(rows.Columns, call.Columns)), states: vec.New(call.Aggregate.State),
	}
}

func (t *slidingTotal) size() int {
	size := t.group.size()
	for _, level := range t.levels {
		size += level.Size()
	}
	return size
}

func (t *slidingTotal) moveTo(f frame) error {
	previous := t.frame
	t.frame = f
	if f.extends(previous) {
		return t.addRows(&t.group, t.back, previous.end, f.end)
	}
	t.renew()
	first, last := parentsWithin(f.start, f.end)
	overlaps := f.start < previous.end
	if overlaps && last-first >= minLeaves && t.levels == nil && !t.noTree {
		if err := t.buildTree(); err != nil {
			return err
		}
	}
	if last-first < minLeaves || t.levels == nil {
		return t.addRows(&t.group, t.front, f.start, f.end)
	}
	if err := t.addRows(&t.group, t.front, f.start, first*fanOut); err != nil {
		return err
	}
	if err := t.addNodes(0, first, last); err != nil {
		return err
	}
	return t.addRows(&t.group, t.back, last*fanOut, f.end)
}

// parentsWithin returns the nodes one level up that lie wholly within a range of rows or nodes.
func parentsWithin(from, to int64) (first, end int64) {
	return (from + fanOut - 1) / fanOut, to / fanOut
}

func (t *slidingTotal) addRows(g *group, c *cursor, from, to int64) error {
	for ; from < to; from += int64(t.args.Len) {
		c.slice(t.args, t.call.Columns, from, to)
		if err := g.add(t.args); err != nil {
			return err
		}
	}
	return nil
}

// addNodes merges a range of one level's states into the group, in order, through the level above where it can.
func (t *slidingTotal) addNodes(level int, from, to int64) error {
	first, last := parentsWithin(from, to)
	if last-first < 2 {
		return t.mergeNodes(&t.group, level, from, to)
	}
	if err := t.mergeNodes(&t.group, level, from, first*fanOut); err != nil {
		return err
	}
	if err := t.addNodes(level+1, first, last); err != nil {
		return err
	}
	return t.mergeNodes(&t.group, level, last*fanOut, to)
}

func (t *slidingTotal) mergeNodes(g *group, level int, from, to int64) error {
	t.states.Slice(t.levels[level], int(from), int(to))
	return g.merge(t.states)
}

// buildTree gives up if the states take much of the budget, as those of collect_list do.
func (t *slidingTotal) buildTree() error {
	node := group{rt: t.rt, function: t.function}
	saved := vec.New(t.states.Type)
	c := t.rows.newCursor()
	for children := t.rows.len; children >= 2*fanOut; children /= fanOut {
		level := vec.New(t.states.Type)
		t.levels = append(t.levels, level)
		for from := int64(0); from+fanOut <= children; from += fanOut {
			if err := t.fillNode(&node, c, from); err != nil {
				return err
			}
			node.save(saved)
			level.Append(saved)
			if t.outgrewBudget() {
				t.levels = nil
				t.noTree = true
				return nil
			}
		}
	}
	return nil
}

// fillNode makes g the state of a node of the top level, whose first child is given.
func (t *slidingTotal) fillNode(g *group, c *cursor, from int64) error {
	g.renew()
	if len(t.levels) == 1 {
		return t.addRows(g, c, from, from+fanOut)
	}
	return t.mergeNodes(g, len(t.levels)-2, from, from+fanOut)
}

// outgrewBudget spares states of a fixed width, whose tree is far smaller than the rows.
func (t *slidingTotal) outgrewBudget() bool {
	size := t.size()
	return t.rt.MustSpill(t.memory, size) && size > t.rt.BatchBytes() && !vec.HasFixedWidth(t.states.Type)
}

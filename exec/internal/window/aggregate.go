package window

import (
	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// aggregator computes an aggregate over frames. A frame that only grows goes on from the one before. Any other
// starts afresh, from the saved states of whole blocks of rows where it can, so that long frames are cheap too.
type aggregator struct {
	rows   *sheet
	call   Call
	frames *framer
	// The ends of a frame may be far apart, so each has its own cursor.
	front, back *cursor

	total      group
	start, end int64         // the rows that are in total
	seen       *keys.Grouper // their arguments, for DISTINCT
	levels     []*vec.Vector // levels[k] has a state for each blockRows^(k+1) rows

	args, fresh        *vec.Batch
	novel              []int32
	state, result, out *vec.Vector
}

// group is one group of an accumulator.
type group struct {
	accumulator fn.Accumulator
	id          int32
	ids         []int32
}

const (
	blockRows = 32
	// groupsPerAccumulator spreads the cost of making one, and bounds the memory of the groups that are done.
	groupsPerAccumulator = 256
)

func (g *group) renew(function *fn.Aggregate) {
	if g.id++; g.accumulator == nil || g.id == groupsPerAccumulator || g.accumulator.Size() > 1<<20 {
		g.accumulator, g.id = function.NewAccumulator(), 0
	}
	g.accumulator.Grow(int(g.id) + 1)
}

// times lends the group's id n times.
func (g *group) times(n int) []int32 {
	g.ids = vec.Resize(g.ids, n)
	for i := range g.ids {
		g.ids[i] = g.id
	}
	return g.ids
}

func newAggregator(rows *sheet, call Call, frames *framer) *aggregator {
	params := pipeline.At(rows.columns, call.Columns)
	return &aggregator{
		rows: rows, call: call, frames: frames, front: rows.newCursor(), back: rows.newCursor(), start: -1,
		args: vec.NewBatch(params), fresh: vec.NewBatch(params),
		state: vec.New(call.Aggregate.State), result: vec.New(call.Aggregate.Result), out: vec.New(call.Aggregate.Result),
	}
}

func (a *aggregator) compute(_ *vec.Batch, places []place) (*vec.Vector, error) {
	a.out.Reset(len(places))
	for i, at := range places {
		at = a.frames.frame(at)
		if start, end := at.base+at.FrameStart, at.base+at.FrameEnd; start != a.start || end != a.end {
			if err := a.moveTo(start, end); err != nil {
				return nil, err
			}
			a.result.Reset(1)
			if err := a.total.accumulator.Finish(a.total.times(1), a.result); err != nil {
				return nil, err
			}
		}
		a.out.CopyRow(i, a.result, 0)
	}
	return a.out, nil
}

func (a *aggregator) moveTo(start, end int64) error {
	from, slid := a.end, start < a.end
	grows := start == a.start && end >= a.end
	if a.start, a.end = start, end; grows {
		return a.addRows(&a.total, a.back, from, end)
	}
	if a.total.renew(a.call.Aggregate); a.call.Distinct {
		a.seen = keys.NewGrouper(a.args.Types())
	}
	first, last := (start+blockRows-1)/blockRows, end/blockRows
	if !slid || a.call.Distinct || last-first < 4 {
		return a.addRows(&a.total, a.front, start, end)
	}
	if err := a.addRows(&a.total, a.front, start, first*blockRows); err != nil {
		return err
	}
	if err := a.addBlocks(0, first, last); err != nil {
		return err
	}
	return a.addRows(&a.total, a.back, last*blockRows, end)
}

func (a *aggregator) addRows(g *group, c *cursor, from, to int64) error {
	for from < to {
		chunk, i := c.at(from)
		args := a.args
		args.Len = int(min(to-from, int64(chunk.Len-i)))
		for k, column := range a.call.Columns {
			args.Cols[k].Slice(chunk.Cols[column], i, i+args.Len)
		}
		if from += int64(args.Len); a.call.Distinct {
			args = a.unseen(args)
		}
		if err := g.accumulator.Add(g.times(args.Len), args.Cols); err != nil {
			return err
		}
	}
	return a.rows.rt.Context.Err()
}

func (a *aggregator) unseen(args *vec.Batch) *vec.Batch {
	known := a.seen.Keys().Len
	a.seen.Group(args)
	a.novel = vec.Sequence(a.novel, known, a.seen.Keys().Len)
	a.fresh.Gather(a.seen.Keys(), a.novel)
	return a.fresh
}

// addBlocks merges a range of one level's states into the total, in order, through the level above where it can.
func (a *aggregator) addBlocks(level int, from, to int64) error {
	if level == len(a.levels) {
		if err := a.addLevel(); err != nil {
			return err
		}
	}
	first, last := (from+blockRows-1)/blockRows, to/blockRows
	if last-first < 2 {
		return a.mergeStates(&a.total, level, from, to)
	}
	if err := a.mergeStates(&a.total, level, from, first*blockRows); err != nil {
		return err
	}
	if err := a.addBlocks(level+1, first, last); err != nil {
		return err
	}
	return a.mergeStates(&a.total, level, last*blockRows, to)
}

func (a *aggregator) mergeStates(g *group, level int, from, to int64) error {
	a.state.Slice(a.levels[level], int(from), int(to))
	return g.accumulator.Merge(g.times(int(to-from)), a.state)
}

func (a *aggregator) addLevel() error {
	below, c := a.rows.len, a.rows.newCursor()
	add := func(g *group, from, to int64) error { return a.addRows(g, c, from, to) }
	if level := len(a.levels) - 1; level >= 0 {
		below = int64(a.levels[level].Len())
		add = func(g *group, from, to int64) error { return a.mergeStates(g, level, from, to) }
	}
	var block group
	states, saved := vec.New(a.state.Type), vec.New(a.state.Type)
	for from := int64(0); from+blockRows <= below; from += blockRows {
		block.renew(a.call.Aggregate)
		if err := add(&block, from, from+blockRows); err != nil {
			return err
		}
		saved.Reset(1)
		block.accumulator.Save(block.times(1), saved)
		states.Append(saved)
	}
	a.levels = append(a.levels, states)
	return nil
}

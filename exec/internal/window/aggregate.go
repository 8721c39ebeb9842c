package window

import (
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// total is an aggregate over one frame at a time. Frames only move forward.
type total interface {
	moveTo(f frame) error
	// finish writes the result to out, which has one row.
	finish(out *vec.Vector) error
	size() int
}

// aggregator computes an aggregate once for each different frame.
type aggregator struct {
	rows    *sheet
	framer  *framer
	total   total
	batched *batchedFrames // nil if frames are computed one by one
	memory  *resource.Reservation

	block   *block
	frames  []frame // the different ones of the block
	frameOf []int32 // for each row of the block
	values  *vec.Vector
	// sole is the frame whose result is all of values, if there is one. A frame often lasts for many blocks.
	sole    frame
	valueOf []int32
	one     *vec.Vector
	out     *vec.Vector
}

func newAggregator(rows *sheet, call Call) *aggregator {
	result := call.Aggregate.Result
	a := &aggregator{
		rows: rows, framer: newFramer(rows, call.Frame), memory: rows.rt.Budget.Reserve(),
		values: vec.New(result), sole: noFrame, one: vec.New(result), out: vec.New(result),
	}
	if call.Distinct {
		a.total = newDistinctTotal(rows, call)
		return a
	}
	sliding := newSlidingTotal(rows, call, a.memory)
	a.total = sliding
	if vec.HasFixedWidth(call.Aggregate.State) && vec.HasFixedWidth(result) {
		a.batched = newBatchedFrames(sliding)
	}
	return a
}

func (a *aggregator) start(b *block) {
	a.block = b
	a.frames = a.frames[:0]
	a.frameOf = vec.Resize(a.frameOf, len(b.places))
	previous := noFrame
	for i := range b.places {
		f := a.framer.frame(&b.places[i])
		if f != previous {
			a.frames = append(a.frames, f)
			previous = f
		}
		a.frameOf[i] = int32(len(a.frames) - 1)
	}
}

func (a *aggregator) results(from int) (*vec.Vector, error) {
	first := a.frameOf[from]
	if err := a.computeValues(a.frames[first:]); err != nil {
		return nil, err
	}
	a.memory.Resize(a.total.size() + a.values.Size() + a.one.Size())
	a.valueOf = a.valueOf[:0]
	for _, index := range a.frameOf[from:] {
		if int(index-first) == a.values.Len() {
			break
		}
		a.valueOf = append(a.valueOf, index-first)
	}
	a.out.Gather(a.values, a.valueOf)
	return a.out, nil
}

// computeValues makes a.values the results for the first few of frames, or for all.
func (a *aggregator) computeValues(frames []frame) error {
	if a.batched != nil {
		return a.batched.compute(frames, a.block.cursor, a.values)
	}
	if frames[0] == a.sole {
		return nil
	}
	a.values.Reset(0)
	maxBytes := a.rows.rt.BatchBytes()
	for _, f := range frames {
		if err := a.total.moveTo(f); err != nil {
			return err
		}
		a.one.Reset(1)
		if err := a.total.finish(a.one); err != nil {
			return err
		}
		a.values.AppendRow(a.one, 0)
		if a.values.Filled() >= maxBytes {
			break
		}
	}
	a.sole = noFrame
	if a.values.Len() == 1 {
		a.sole = frames[0]
	}
	return nil
}

func (a *aggregator) release() { a.memory.Release() }

package window

import (
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/fn"
)

// batchedFrames computes many frames at once, each as a group of one accumulator, which is far cheaper than a few calls
// for each. A short frame's group gets all its rows. A long one's starts from a checkpoint, which is the saved state of a
// sliding total, and gets the few rows that follow.
type batchedFrames struct {
	total *slidingTotal

	checkpoint  frame // the latest
	checkpoints *vec.Vector
	// Group mergeGroups[i] starts from the checkpoint mergeStates[i], and group addGroups[i] gets the row addRows[i].
	mergeGroups, mergeStates []int32
	addGroups, addRows       []int32

	saved  *vec.Vector
	args   *vec.Batch
	groups []int32
}

const (
	// shortFrame is the most rows that are cheaper to add than a checkpoint is to make.
	shortFrame = 64
	// checkpointRows is how far apart the checkpoints of a growing frame are. Each row between them is added many times.
	checkpointRows = 12
)

func newBatchedFrames(total *slidingTotal) *batchedFrames {
	state := total.function.State
	return &batchedFrames{total: total, checkpoints: vec.New(state), saved: vec.New(state), args: vec.NewBatch(total.args.Types())}
}

// compute makes out the results of all frames. Rows are taken from the chunk at hand, and all others through checkpoints.
func (b *batchedFrames) compute(frames []frame, atHand *cursor, out *vec.Vector) error {
	if err := b.plan(frames, atHand); err != nil {
		return err
	}
	accumulator := b.total.function.NewAccumulator()
	accumulator.Grow(len(frames))
	b.saved.Gather(b.checkpoints, b.mergeStates)
	if err := accumulator.Merge(b.mergeGroups, b.saved); err != nil {
		return err
	}
	if err := b.addAll(accumulator, atHand.chunk); err != nil {
		return err
	}
	b.groups = vec.Sequence(b.groups, 0, len(frames))
	out.Reset(len(frames))
	return accumulator.Finish(b.groups, out)
}

// plan lists what each frame's group gets.
func (b *batchedFrames) plan(frames []frame, atHand *cursor) error {
	b.checkpoint = noFrame
	b.checkpoints.Reset(0)
	b.mergeGroups, b.mergeStates = b.mergeGroups[:0], b.mergeStates[:0]
	b.addGroups, b.addRows = b.addGroups[:0], b.addRows[:0]
	previous := noFrame
	for i, f := range frames {
		rest, cheap := b.uncovered(f, previous)
		inChunk := rest.len() == 0 || atHand.has(rest.start) && atHand.has(rest.end-1)
		if !cheap || !inChunk {
			if err := b.makeCheckpoint(f); err != nil {
				return err
			}
			rest = frame{f.end, f.end}
		}
		if rest.start != f.start {
			b.mergeGroups = append(b.mergeGroups, int32(i))
			b.mergeStates = append(b.mergeStates, int32(b.checkpoints.Len()-1))
		}
		for row := rest.start; row < rest.end; row++ {
			b.addGroups = append(b.addGroups, int32(i))
			b.addRows = append(b.addRows, int32(row-atHand.first))
		}
		previous = f
	}
	return nil
}

// uncovered returns the rows of f that the latest checkpoint lacks, and whether adding them is cheaper than another checkpoint.
func (b *batchedFrames) uncovered(f, previous frame) (rest frame, cheap bool) {
	switch {
	case f.extends(b.checkpoint):
		rest = frame{b.checkpoint.end, f.end}
		return rest, rest.len() <= checkpointRows
	case f.extends(previous):
		return f, f.len() <= checkpointRows
	default:
		return f, f.len() <= shortFrame
	}
}

func (b *batchedFrames) makeCheckpoint(f frame) error {
	if err := b.total.moveTo(f); err != nil {
		return err
	}
	b.total.save(b.saved)
	b.checkpoints.Append(b.saved)
	b.checkpoint = f
	return nil
}

func (b *batchedFrames) addAll(accumulator fn.Accumulator, chunk *vec.Batch) error {
	for from := 0; from < len(b.addRows); from += vec.BatchRows {
		to := min(from+vec.BatchRows, len(b.addRows))
		for k, column := range b.total.call.Columns {
			b.args.Cols[k].Gather(chunk.Cols[column], b.addRows[from:to])
		}
		if err := accumulator.Add(b.addGroups[from:to], b.args.Cols); err != nil {
			return err
		}
	}
	return nil
}

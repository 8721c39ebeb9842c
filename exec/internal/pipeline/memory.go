package pipeline

import (
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

const (
	// maxHolder keeps the rows of one worker's structure few enough to be numbered in 32 bits.
	maxHolder = 16 << 30
	// smallHolders is how many structures of each worker may be too small to spill, and still fit the statement's allowance.
	smallHolders = 8
	// alwaysFits is a size that is never refused, however low the limit. The process needs as much to start.
	alwaysFits = 16 << 20
)

// statementThreads is how many workers share the budget.
func (rt *Runtime) statementThreads() int {
	if rt.whole != nil {
		return rt.whole.statementThreads()
	}
	return rt.Threads
}

// BatchBytes is the size at which a batch ends. It shrinks while other statements run.
func (rt *Runtime) BatchBytes() int { return vec.BatchBytes(rt.Budget, rt.statementThreads()) }

// IsFull reports whether a batch that is being filled row by row should end. It takes no pass over the rows.
func (rt *Runtime) IsFull(batch *vec.Batch) bool {
	return batch.Len >= rt.BatchRows || batch.Filled() >= rt.BatchBytes()
}

// NewBuffer makes a buffer whose chunks are about a batch each.
func (rt *Runtime) NewBuffer() *spill.Buffer {
	return spill.NewBuffer(rt.Disk, rt.BatchRows, rt.BatchBytes())
}

// MustSpill records that holder has size bytes, and reports whether it should now move them to disk. A small holder
// never must, as that would make tiny files and free next to nothing.
func (rt *Runtime) MustSpill(holder *resource.Reservation, size int) bool {
	if holder.Resize(size) {
		return int64(size) > maxHolder
	}
	return !rt.isSmall(size)
}

// MayGrow reports whether holder may grow to size bytes that it does not have yet, and records them only if so.
// Counting a refused size, even for a moment, would make other workers spill for nothing.
func (rt *Runtime) MayGrow(holder *resource.Reservation, size int) bool {
	if rt.isSmall(size) {
		holder.Resize(size)
		return true
	}
	return int64(size) <= maxHolder && holder.TryResize(size)
}

func (rt *Runtime) isSmall(size int) bool {
	return int64(size) <= rt.Budget.Allowance()/int64(smallHolders*rt.statementThreads())
}

// WorthSpilling reports whether so many rows of so many bytes are more than a batch, which is the least that can be worked on.
func (rt *Runtime) WorthSpilling(rows, size int) bool {
	return rows > rt.BatchRows || rows > 1 && size > 2*rt.BatchBytes()
}

// MaxIndivisible is the size of the largest thing that may be held whole, such as a row. It depends on the limit alone,
// so that other statements cannot make this one fail.
func (rt *Runtime) MaxIndivisible() int {
	return int(min(max(rt.Budget.Limit()/3*2, alwaysFits), maxHolder))
}

// CheckFits returns an error if something that cannot be spilled in parts is too large.
func (rt *Runtime) CheckFits(what string, size int) error {
	if size <= rt.MaxIndivisible() {
		return nil
	}
	return rt.TooLarge(what)
}

// TooLarge is the error for something that passes [Runtime.MaxIndivisible].
func (rt *Runtime) TooLarge(what string) error {
	const megabyte = 1 << 20
	return diag.Errorf("%s needs more than %d MB of memory at once, which minihive.memory.limit does not allow",
		what, rt.MaxIndivisible()/megabyte).Hint("set a higher limit, or make it smaller")
}

// Cut passes each batch on in pieces that are small enough to copy.
func Cut(rt *Runtime, emit Emit) Emit {
	slicers := make([]Slicer, rt.Threads)
	return func(worker int, batch *vec.Batch) error {
		for from, to := range batch.Pieces(rt.BatchBytes()) {
			piece := slicers[worker].Of(batch, from, to)
			if err := rt.checkPiece(piece); err != nil {
				return err
			}
			if err := emit(worker, piece); err != nil {
				return err
			}
		}
		return nil
	}
}

// InPieces is Cut for a single worker.
func (rt *Runtime) InPieces(visit func(*vec.Batch) error) func(*vec.Batch) error {
	cut := Cut(rt, func(_ int, piece *vec.Batch) error { return visit(piece) })
	return func(batch *vec.Batch) error { return cut(0, batch) }
}

func (rt *Runtime) checkPiece(piece *vec.Batch) error {
	if piece.Len > 1 {
		return rt.Yield()
	}
	if err := rt.CheckFits("one row", piece.Bytes()); err != nil {
		return err
	}
	return rt.Yield()
}

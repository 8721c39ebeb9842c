package write

import (
	"slices"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// writer is one worker.
//
// With dynamic keys it gathers pending rows. Each time they are many, it sorts them by partition. The partitions with many
// rows write them to files of the worker's own, as many as memory allows, and the rest spill theirs. What still waits at
// the end is merged, so a small partition gets one file however many workers there are.
type writer struct {
	*job
	files *openFiles
	piece *vec.Batch
	only  route // of a write without dynamic keys

	router  router
	pending *pending
	sorted  *vec.Batch
	mover   *mover
	memory  *resource.Reservation // of those
}

// pendingShare divides the memory of a worker's files: its pending rows take so much more.
const pendingShare = 12

func (j *job) newWriter() *writer {
	w := &writer{job: j, files: j.newOpenFiles(), memory: j.rt.Budget.Reserve()}
	if j.IsDynamic() {
		w.router = router{job: j}
		w.pending = newPending(j.columns)
		w.sorted = vec.NewBatch(j.columns)
		w.mover = j.newMover()
	}
	return w
}

// write cuts a batch by bytes, so that memory is looked at often enough.
func (w *writer) write(batch *vec.Batch) error {
	if w.piece == nil {
		w.piece = vec.NewBatch(batch.Types())
	}
	for from, to := range batch.Pieces(w.batchBytes) {
		piece := batch
		if to-from < batch.Len {
			piece = w.piece
			piece.Slice(batch, from, to)
		}
		if err := w.writePiece(piece); err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) writePiece(batch *vec.Batch) error {
	if !w.IsDynamic() {
		return w.writeStatic(batch)
	}
	if err := w.router.add(batch); err != nil {
		return err
	}
	w.pending.add(batch)
	if w.pending.bytes+codeSize*w.pending.rows < max(w.files.limit/pendingShare, minWorkerMemory/2) {
		return nil
	}
	return w.deliver()
}

func (w *writer) writeStatic(batch *vec.Batch) (err error) {
	if w.only.folder == nil {
		w.only.folder, err = w.destination.Folder(w.rt.Context, w.Static)
		if err != nil {
			return err
		}
	}
	return w.files.write(&w.only, batch)
}

// sort moves a column at a time, which stays in the processor's cache where a partition at a time would not.
func (w *writer) sort() {
	w.pending.gather(w.sorted, w.router.sort())
	w.memory.Resize(w.pending.size() + w.sorted.Size() + w.mover.size())
}

// deliver takes out all pending rows.
func (w *writer) deliver() error {
	w.sort()
	if err := w.chooseFiles(); err != nil {
		return err
	}
	var fileless []*route
	for _, r := range w.router.touched {
		if r.file == nil {
			fileless = append(fileless, r)
		} else if err := w.mover.move(w.sorted, r, w.files, r); err != nil {
			return err
		}
	}
	err := w.mover.spill(w.sorted, fileless)
	w.pending.reset()
	return err
}

// chooseFiles opens files for the routes with the most rows, if need be in the place of ones that got none this time.
// A route loses its file so only once, or rows that take turns among many partitions would each get one.
func (w *writer) chooseFiles() error {
	most := w.files.limit / fileMemory
	fewestRows := w.sorted.Len / (2 * most)
	touched := w.router.touched
	slices.SortFunc(touched, func(a, b *route) int { return b.rows - a.rows })
	for _, r := range touched {
		if r.rows < fewestRows {
			break
		}
		if r.file != nil || r.wasIdle {
			continue
		}
		if len(w.files.open) >= most {
			idle := slices.IndexFunc(w.files.open, func(other *route) bool { return other.rows == 0 })
			if idle < 0 {
				break
			}
			w.files.open[idle].wasIdle = true
			if err := w.files.closeFile(w.files.open[idle]); err != nil {
				return err
			}
		}
		if err := w.files.openFile(r); err != nil {
			return err
		}
	}
	return nil
}

// close finishes the worker's own files. The rows of its other routes go on waiting.
func (w *writer) close() error {
	if w.IsDynamic() {
		w.sort()
		for _, r := range slices.Clone(w.files.open) {
			if err := w.mover.move(w.sorted, r, w.files, r); err != nil {
				return err
			}
		}
	}
	err := w.files.closeAll()
	w.files, w.mover = nil, nil // their memory is wanted for the merge
	return err
}

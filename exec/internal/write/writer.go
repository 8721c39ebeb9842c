package write

import (
	"slices"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
)

const (
	// maxMemory is what the workers of one write hold between them, if the statement's limit allows as much.
	maxMemory = 256 << 20
	// maxWorkerMemory is what each may hold when there are many.
	maxWorkerMemory = 32 << 20
	// minWorkerMemory is what a worker may hold even when the rest of the statement has used up the limit.
	minWorkerMemory = 4 << 20
	// fileMemory is about what an open file needs to make pages of a useful size.
	fileMemory = 1 << 20
)

// writer is one worker.
//
// With dynamic keys it gathers rows in a pending batch. Each time that is full, the partitions with many rows in it
// write them to files of the worker's own, as many as memory allows, and the rest spill theirs. What still waits at
// the end is merged, so a small partition gets one file however many workers there are.
type writer struct {
	*job
	router
	encoder access.Encoder
	memory  *resource.Reservation
	limit   int
	held    int      // by the open files
	open    []*route // the routes that have one

	pending  *vec.Batch
	fullRows int // how many rows fill pending; 0 until it has been full
	mover    *mover
}

func (j *job) newWriter() *writer {
	threads := int64(j.rt.Threads)
	allowed := min(j.rt.Budget.Allowance()/2/threads, max(maxMemory/threads, maxWorkerMemory))
	w := &writer{job: j, encoder: j.destination.NewEncoder(), memory: j.rt.Budget.Reserve(), limit: int(max(allowed, minWorkerMemory))}
	if j.IsDynamic() {
		w.byHash = map[uint64]*route{}
		w.pending = vec.NewBatch(j.columns)
		w.mover = j.newMover()
	}
	return w
}

func (w *writer) write(batch *vec.Batch) error {
	if !w.IsDynamic() {
		return w.writeStatic(batch)
	}
	if err := w.split(batch); err != nil {
		return err
	}
	w.pending.Append(batch)
	// A batch keeps its memory when it is emptied, so after the first time its size says only that rows have grown.
	full := max(w.limit/8, minWorkerMemory/2)
	size := w.pending.Size()
	outgrown := size >= 3*full
	if w.fullRows == 0 && size >= full || outgrown {
		w.fullRows = w.pending.Len
	}
	if w.fullRows == 0 || w.pending.Len < w.fullRows {
		return nil
	}
	err := w.deliver()
	if outgrown {
		w.pending = vec.NewBatch(w.columns)
	} else {
		w.pending.Reset(0)
	}
	return err
}

func (w *writer) writeStatic(batch *vec.Batch) error {
	if len(w.open) == 0 {
		folder, err := w.destination.Folder(w.rt.Context, w.Static)
		if err != nil {
			return err
		}
		if err := w.openFile(&route{folder: folder}); err != nil {
			return err
		}
	}
	if err := w.open[0].file.Write(batch, nil); err != nil {
		return err
	}
	return w.account(w.open[0])
}

func (w *writer) openFile(r *route) (err error) {
	r.file, err = w.encoder.NewFile(w.rt.Context, r.folder)
	if err == nil {
		w.open = append(w.open, r)
	}
	return err
}

// deliver takes all rows out of the pending batch.
func (w *writer) deliver() error {
	if err := w.chooseFiles(); err != nil {
		return err
	}
	var fileless []*route
	for _, r := range w.touched {
		if r.file == nil {
			fileless = append(fileless, r)
			continue
		}
		if err := w.mover.move(w.pending, r, r.file); err != nil {
			return err
		}
		if err := w.account(r); err != nil {
			return err
		}
	}
	w.touched = w.touched[:0]
	return w.mover.spill(w.pending, fileless)
}

// chooseFiles opens files for the routes with the most rows, if need be in the place of ones that got none this time.
func (w *writer) chooseFiles() error {
	most := w.limit / fileMemory
	slices.SortFunc(w.touched, func(a, b *route) int { return len(b.rows) - len(a.rows) })
	for _, r := range w.touched {
		if len(r.rows) < w.pending.Len/(2*most) {
			break
		}
		if r.file != nil {
			continue
		}
		if len(w.open) == most {
			idle := slices.IndexFunc(w.open, func(other *route) bool { return len(other.rows) == 0 })
			if idle < 0 {
				break
			}
			if err := w.closeFile(w.open[idle]); err != nil {
				return err
			}
			w.open = slices.Delete(w.open, idle, idle+1)
		}
		if err := w.openFile(r); err != nil {
			return err
		}
	}
	return nil
}

// account notes what r's file holds now. If the files hold too much, the largest write out theirs until half is free.
func (w *writer) account(r *route) error {
	w.resize(r, r.file.Size())
	allowed := w.memory.Resize(w.held)
	if w.held <= minWorkerMemory || allowed && w.held <= w.limit {
		return nil
	}
	goal := w.held / 2
	for _, r := range slices.SortedFunc(slices.Values(w.open), func(a, b *route) int { return b.size - a.size }) {
		if w.held <= goal {
			break
		}
		if err := r.file.Flush(); err != nil {
			return err
		}
		w.resize(r, 0)
	}
	w.memory.Resize(w.held)
	return nil
}

func (w *writer) resize(r *route, size int) {
	w.held += size - r.size
	r.size = size
}

func (w *writer) closeFile(r *route) error {
	_, err := r.file.Close()
	w.resize(r, 0)
	r.file = nil
	return err
}

// close finishes the worker's own files. The rows of its other routes go on waiting.
func (w *writer) close() error {
	for _, r := range w.open {
		if w.IsDynamic() {
			if err := w.mover.move(w.pending, r, r.file); err != nil {
				return err
			}
		}
		if err := w.closeFile(r); err != nil {
			return err
		}
	}
	w.encoder, w.mover = nil, nil // their memory is wanted for the merge
	w.memory.Release()
	return nil
}

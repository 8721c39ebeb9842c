package warehouse

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

const (
	// mostMemory is what the workers of one write hold between them, if the statement's limit allows as much.
	mostMemory = 256 << 20
	// leastMemory is what a worker may hold even when the rest of the statement has used up the limit.
	leastMemory = 4 << 20
	// fileMemory is about what an open file needs to make pages of a useful size.
	fileMemory = 1 << 20
)

// writer implements meta.Writer for one worker.
//
// With dynamic keys it gathers rows in a pending batch. Each time that is full, the partitions with many rows in it
// write them to files of the worker's own, as many as memory allows, and the rest park theirs on disk. What still
// waits at the end is merged by finish, so a small partition gets one file however many workers there are.
type writer struct {
	*write
	router
	start  encoder
	memory *resource.Reservation
	limit  int
	held   int      // by the open files
	open   []*route // the routes that have one

	pending  *vec.Batch
	fullRows int // how many rows fill pending; 0 until it has been full
	parking  parking
	mover    *mover
}

func (w *write) NewWriter() meta.Writer {
	worker := &writer{write: w, start: w.newEncoder(), memory: w.Budget.Reserve()}
	threads := int64(conf.Threads.Get(w.txn.settings))
	worker.limit = int(max(min(w.Budget.Allowance()/2/threads, max(mostMemory/threads, 32<<20)), leastMemory))
	if w.only == nil {
		worker.byHash, worker.pending, worker.mover = map[uint64]*route{}, vec.NewBatch(w.types()), newMover(w.types())
	}
	w.txn.mutex.Lock()
	defer w.txn.mutex.Unlock()
	w.writers = append(w.writers, worker)
	return worker
}

func (w *write) types() []types.Type {
	list := make([]types.Type, len(w.Table.Columns))
	for i, column := range w.Table.Columns {
		list[i] = column.Type
	}
	return list
}

func (w *writer) Write(batch *vec.Batch) error {
	if w.ignored || batch.Len == 0 {
		return nil
	}
	for i, column := range w.Table.Columns {
		if column.NotNull && batch.Cols[i].NullCount() > 0 {
			return diag.Errorf("the column %s of %s is NOT NULL, but a row has no value for it", column.Name, w.Table.FullName())
		}
	}
	if w.only != nil {
		return w.writeStatic(batch)
	}
	if err := w.split(batch); err != nil {
		return err
	}
	w.pending.Append(batch)
	// A batch keeps its memory when it is emptied, so after the first time its size says only that rows have grown.
	full, size := max(w.limit/8, leastMemory/2), w.pending.Size()
	if w.fullRows == 0 && size >= full || size >= 3*full {
		w.fullRows = w.pending.Len
	}
	if w.fullRows == 0 || w.pending.Len < w.fullRows {
		return nil
	}
	err := w.deliver()
	if w.pending.Reset(0); size >= 3*full {
		w.pending = vec.NewBatch(w.types())
	}
	return err
}

func (w *writer) writeStatic(batch *vec.Batch) error {
	if len(w.open) == 0 {
		if err := w.openFile(&route{folder: w.only}); err != nil {
			return err
		}
	}
	if err := w.open[0].file.Write(batch, nil); err != nil {
		return err
	}
	return w.account(w.open[0])
}

func (w *writer) openFile(r *route) (err error) {
	if r.file, err = w.startFile(r.folder, w.start); err == nil {
		w.open = append(w.open, r)
	}
	return err
}

// deliver takes all rows out of the pending batch.
func (w *writer) deliver() error {
	if err := w.chooseFiles(); err != nil {
		return err
	}
	for _, r := range w.touched {
		if r.file != nil {
			if err := cmp.Or(w.mover.move(w, r, r.file), w.account(r)); err != nil {
				return err
			}
			continue
		}
		run := w.mover.runs
		run.AppendRows(w.pending, r.rows)
		r.parked, r.rows = append(r.parked, w.parking.add(run)), nil
		run.Reset(0)
	}
	near := w.touched[0].folder.near
	w.touched = w.touched[:0]
	return w.sendParked(near)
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
	if allowed := w.memory.Resize(w.held); w.held <= leastMemory || allowed && w.held <= w.limit {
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

func (w *writer) resize(r *route, size int) { w.held, r.size = w.held+size-r.size, size }

func (w *writer) closeFile(r *route) error {
	file := r.file
	w.resize(r, 0)
	r.file = nil
	return file.Close()
}

func (w *writer) Close() error {
	for _, r := range w.open {
		if w.only == nil {
			if err := w.mover.move(w, r, r.file); err != nil {
				return err
			}
		}
		if err := w.closeFile(r); err != nil {
			return err
		}
	}
	w.open, w.start, w.mover, w.parking.unsent = nil, nil, nil, nil // the write keeps its workers until it commits
	w.memory.Release()
	return nil
}

package warehouse

import (
	"encoding/binary"
	"os"
	"slices"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/storage/internal/lake"
)

// parking is one worker's scratch file, for rows of partitions that it has no file open for. It lies among the staged
// files, and goes when they do.
type parking struct {
	file   *os.File
	unsent []byte
	size   int64 // with unsent
}

// parkedRun is where some rows of one partition are in a parking.
type parkedRun struct {
	offset int64
	size   int
}

func (p *parking) add(batch *vec.Batch) parkedRun {
	before := len(p.unsent)
	p.unsent = binary.AppendUvarint(p.unsent, uint64(batch.Len))
	for _, column := range batch.Cols {
		p.unsent = column.Encode(p.unsent)
	}
	run := parkedRun{p.size, len(p.unsent) - before}
	p.size += int64(run.size)
	return run
}

// sendParked writes out the runs that have been added, after which they can be read.
func (w *writer) sendParked(near string) (err error) {
	p := &w.parking
	if len(p.unsent) == 0 {
		return nil
	}
	if p.file == nil {
		w.txn.mutex.Lock()
		path, err := w.txn.reserve(near)
		if w.txn.mutex.Unlock(); err != nil {
			return err
		}
		if p.file, err = os.Create(path); err != nil {
			return lake.Fault(err)
		}
	}
	_, err = p.file.Write(p.unsent)
	p.unsent = p.unsent[:0]
	return lake.Fault(err)
}

// mover holds one goroutine's memory for moving waiting rows into files.
type mover struct {
	data []byte
	run  *vec.Batch // borrows its rows
	runs *vec.Batch // owns its rows, and is empty between uses
}

func newMover(columns []types.Type) *mover {
	return &mover{run: vec.NewBatch(columns), runs: vec.NewBatch(columns)}
}

// move writes the rows that wait on a route of from.
func (m *mover) move(from *writer, r *route, file fileWriter) error {
	for i, parked := range r.parked {
		if err := m.read(from.parking.file, parked); err != nil {
			return err
		}
		// Runs are short, and a file takes long ones more cheaply.
		if m.runs.Append(m.run); m.runs.Len >= vec.BatchRows || i == len(r.parked)-1 {
			if err := file.Write(m.runs, nil); err != nil {
				return err
			}
			m.runs.Reset(0)
		}
	}
	for rows := range slices.Chunk(r.rows, vec.BatchRows) {
		m.run.Gather(from.pending, rows)
		if err := file.Write(m.run, nil); err != nil {
			return err
		}
	}
	r.parked, r.rows = nil, r.rows[:0]
	return nil
}

func (m *mover) read(file *os.File, parked parkedRun) error {
	m.data = vec.Resize(m.data, parked.size)
	if _, err := file.ReadAt(m.data, parked.offset); err != nil {
		return lake.Fault(err)
	}
	rows, used := binary.Uvarint(m.data)
	data := m.data[used:]
	for _, column := range m.run.Cols {
		data = column.Decode(data)
	}
	m.run.Len = int(rows)
	return nil
}

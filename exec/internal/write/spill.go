package write

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
)

// spilledRun is where some rows of one partition are in the spill file.
type spilledRun struct {
	offset     int64
	size, rows int32
}

// mover holds one goroutine's memory for moving waiting rows to the spill file, and from there into a table's files.
type mover struct {
	disk *spill.Disk
	data []byte
	run  *vec.Batch // borrows its rows
	runs *vec.Batch // owns its rows, and is empty between uses
}

func (j *job) newMover() *mover {
	return &mover{disk: j.rt.Disk, run: vec.NewBatch(j.columns), runs: vec.NewBatch(j.columns)}
}

// spill writes out the pending rows of routes, all in one piece.
func (m *mover) spill(pending *vec.Batch, routes []*route) error {
	if len(routes) == 0 {
		return nil
	}
	m.data = m.data[:0]
	for _, r := range routes {
		start := len(m.data)
		m.runs.AppendRows(pending, r.rows)
		for _, column := range m.runs.Cols {
			m.data = column.Encode(m.data)
		}
		m.runs.Reset(0)
		r.spilled = append(r.spilled, spilledRun{int64(start), int32(len(m.data) - start), int32(len(r.rows))})
		r.rows = nil
	}
	offset, err := m.disk.Append(m.data)
	for _, r := range routes {
		r.spilled[len(r.spilled)-1].offset += offset
	}
	return err
}

// move writes the rows that wait on a route to a file: first those that were spilled, then those in the pending batch.
func (m *mover) move(pending *vec.Batch, r *route, file access.FileWriter) error {
	for i, run := range r.spilled {
		if err := m.read(run); err != nil {
			return err
		}
		// Runs are short, and a file takes long ones more cheaply.
		m.runs.Append(m.run)
		if m.runs.Len < vec.BatchRows && m.runs.Bytes() < fileMemory && i < len(r.spilled)-1 {
			continue
		}
		if err := file.Write(m.runs, nil); err != nil {
			return err
		}
		m.runs.Reset(0)
	}
	for rows := range slices.Chunk(r.rows, vec.BatchRows) {
		m.run.Gather(pending, rows)
		if err := file.Write(m.run, nil); err != nil {
			return err
		}
	}
	r.spilled = nil
	r.rows = r.rows[:0]
	return nil
}

func (m *mover) read(run spilledRun) error {
	m.data = vec.Resize(m.data, int(run.size))
	if err := m.disk.ReadAt(m.data, run.offset); err != nil {
		return err
	}
	data := m.data
	for _, column := range m.run.Cols {
		data = column.Decode(data)
	}
	m.run.Len = int(run.rows)
	return nil
}

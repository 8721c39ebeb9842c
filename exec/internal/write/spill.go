package write

import (
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/vec"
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

func (m *mover) size() int { return cap(m.data) + m.run.Size() + m.runs.Size() }

// spill writes out the rows that routes have in the sorted batch, in a few large pieces.
func (m *mover) spill(sorted *vec.Batch, routes []*route) error {
	for len(routes) > 0 {
		m.data = m.data[:0]
		n := 0
		for n < len(routes) && len(m.data) < fileMemory {
			m.encode(sorted, routes[n])
			n++
		}
		offset, err := m.disk.Append(m.data)
		if err != nil {
			return err
		}
		for _, r := range routes[:n] {
			r.spilled[len(r.spilled)-1].offset += offset
		}
		routes = routes[n:]
	}
	return nil
}

// encode adds a run to m.data, whose offset is within that so far.
func (m *mover) encode(sorted *vec.Batch, r *route) {
	start := len(m.data)
	m.run.Slice(sorted, r.first, r.first+r.rows)
	m.runs.Append(m.run)
	for _, column := range m.runs.Cols {
		m.data = column.Encode(m.data)
	}
	m.runs.Reset(0)
	r.spilled = append(r.spilled, spilledRun{offset: int64(start), size: int32(len(m.data) - start), rows: int32(r.rows)})
	r.rows = 0
}

// move writes the rows that wait on a route to the file of one: first those that were spilled, then those of the sorted batch.
func (m *mover) move(sorted *vec.Batch, r *route, files *openFiles, to *route) error {
	for i, run := range r.spilled {
		if err := m.read(run); err != nil {
			return err
		}
		// Runs are short, and a file takes long ones more cheaply.
		m.runs.Append(m.run)
		if m.runs.Len < vec.BatchRows && m.runs.Bytes() < fileMemory && i < len(r.spilled)-1 {
			continue
		}
		if err := files.write(to, m.runs); err != nil {
			return err
		}
		m.runs.Reset(0)
	}
	r.spilled = nil
	for r.rows > 0 {
		n := min(r.rows, longBatchRows)
		m.run.Slice(sorted, r.first, r.first+n)
		if err := files.write(to, m.run); err != nil {
			return err
		}
		r.first += n
		r.rows -= n
	}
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

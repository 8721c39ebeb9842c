package order

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/vec"
)

// maxFanIn is the most runs that are read at once.
const maxFanIn = 64

// mergeRuns first merges the runs into fewer, if there are too many to read at once.
func (s *Sorted) mergeRuns(emit func(*vec.Batch) error) error {
	fanIn := s.reserveFanIn()
	for len(s.runs) > fanIn {
		var fewer []run
		for group := range slices.Chunk(s.runs, fanIn) {
			merged, err := s.mergeToDisk(group)
			if err != nil {
				return err
			}
			fewer = append(fewer, merged)
		}
		s.runs = fewer
	}
	return s.merge(s.runs, emit)
}

func (s *Sorted) merge(runs []run, emit func(*vec.Batch) error) error {
	m := &merger{rt: s.rt, spec: s.spec, out: vec.NewBatch(s.spec.Columns)}
	return m.run(runs, emit)
}

func (s *Sorted) mergeToDisk(runs []run) (run, error) {
	if len(runs) == 1 {
		return runs[0], nil
	}
	return store(s.rt, func(emit func(*vec.Batch) error) error { return s.merge(runs, emit) })
}

// reserveFanIn returns how many runs there is memory to read at once.
func (s *Sorted) reserveFanIn() int {
	largest := 0
	for _, chunk := range slices.Concat(s.runs...) {
		largest = max(largest, chunk.Size())
	}
	perRun := 2 * largest // as read, and as decoded
	fanIn := min(len(s.runs), maxFanIn)
	for fanIn > 2 && fanIn*perRun > s.rt.BatchBytes() {
		size := fanIn * perRun
		if int64(size) <= s.rt.Budget.Allowance()/2 && s.rt.MayGrow(s.memory, size) {
			return fanIn
		}
		fanIn = max(2, fanIn*3/4)
	}
	s.memory.Resize(fanIn * perRun)
	return fanIn
}

// cursor is a place in a run.
type cursor struct {
	rest     run
	index    int // breaks ties, which keeps the merge stable
	reader   spill.Reader
	batch    *vec.Batch
	comparer Comparer
	rowBytes int // on average, in batch
	row      int
	places   []int32 // in the output, of the rows just before row
	taken    *vec.Batch
}

// merger keeps the cursors in a heap, the one with the first row on top.
type merger struct {
	rt   *pipeline.Runtime
	spec Spec
	heap []*cursor
	out  *vec.Batch
}

func (m *merger) run(runs []run, emit func(*vec.Batch) error) error {
	for i, chunks := range runs {
		if len(chunks) == 0 {
			continue
		}
		c := &cursor{rest: chunks, index: i, taken: vec.NewBatch(m.spec.Columns)}
		if err := m.readNext(c); err != nil {
			return err
		}
		m.heap = append(m.heap, c)
	}
	slices.SortFunc(m.heap, compareCursors)
	for len(m.heap) > 0 {
		if err := m.rt.Yield(); err != nil {
			return err
		}
		if err := emit(m.take()); err != nil {
			return err
		}
		if err := m.refill(); err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) readNext(c *cursor) error {
	chunk := c.rest[0]
	batch, err := c.reader.Read(chunk)
	if err != nil {
		return err
	}
	c.rest = c.rest[1:]
	c.batch = batch
	c.comparer.Load(m.spec.Keys, batch)
	c.rowBytes = chunk.Size() / chunk.Len()
	c.row = 0
	return nil
}

func compareCursors(a, b *cursor) int {
	if order := a.comparer.Compare(a.row, &b.comparer, b.row); order != 0 {
		return order
	}
	return a.index - b.index
}

// take lends the next rows, at most up to the end of the batch that runs out first. That cursor is then on top.
func (m *merger) take() *vec.Batch {
	if len(m.heap) == 1 {
		only := m.heap[0]
		only.taken.Slice(only.batch, only.row, only.batch.Len)
		only.row = only.batch.Len
		return only.taken
	}
	m.out.Reset(m.placeRows())
	for _, c := range m.heap {
		c.taken.Slice(c.batch, c.row-len(c.places), c.row)
		for i, column := range m.out.Cols {
			column.Scatter(c.places, c.taken.Cols[i])
		}
		c.places = c.places[:0]
	}
	return m.out
}

// placeRows gives the next rows their places in the output, and returns how many there are.
func (m *merger) placeRows() int {
	rows := 0
	for room := m.rt.BatchBytes(); room > 0 && rows < m.rt.BatchRows; {
		top := m.heap[0]
		top.places = append(top.places, int32(rows))
		top.row++
		rows++
		room -= top.rowBytes
		if top.row == top.batch.Len {
			break
		}
		m.siftDown()
	}
	return rows
}

// refill moves the top cursor on to its next batch, if it has run out.
func (m *merger) refill() error {
	top := m.heap[0]
	switch {
	case top.row < top.batch.Len:
		return nil
	case len(top.rest) == 0:
		m.heap[0] = m.heap[len(m.heap)-1]
		m.heap = m.heap[:len(m.heap)-1]
	default:
		if err := m.readNext(top); err != nil {
			return err
		}
	}
	m.siftDown()
	return nil
}

// siftDown moves the top cursor down to its place.
func (m *merger) siftDown() {
	for at := 0; 2*at+1 < len(m.heap); {
		child := 2*at + 1
		if child+1 < len(m.heap) && compareCursors(m.heap[child+1], m.heap[child]) < 0 {
			child++
		}
		if compareCursors(m.heap[at], m.heap[child]) < 0 {
			return
		}
		m.heap[at], m.heap[child] = m.heap[child], m.heap[at]
		at = child
	}
}

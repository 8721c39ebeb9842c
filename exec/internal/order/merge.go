package order

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
)

// maxFanIn is the most runs that are read at once.
const maxFanIn = 64

// cursor is a place in a run.
type cursor struct {
	next   run
	index  int // breaks ties, which keeps the merge stable
	batch  *vec.Batch
	row    int
	places []int32 // in the output, of the rows just before row
	taken  *vec.Batch
}

// merger keeps the cursors in a heap, the one with the first row on top.
type merger struct {
	keys []Key
	heap []*cursor
	out  *vec.Batch
}

func merge(rt *pipeline.Runtime, spec Spec, runs []run, emit func(*vec.Batch) error) error {
	for len(runs) > maxFanIn {
		var fewer []run
		for group := range slices.Chunk(runs, maxFanIn) {
			merged, err := store(rt, spec, group)
			if err != nil {
				return err
			}
			fewer = append(fewer, merged)
		}
		runs = fewer
	}
	m := &merger{keys: spec.Keys, out: vec.NewBatch(spec.Columns)}
	for i, next := range runs {
		batch, err := next()
		if err != nil {
			return err
		}
		if batch != nil {
			m.heap = append(m.heap, &cursor{next: next, index: i, batch: batch, taken: vec.NewBatch(spec.Columns)})
		}
	}
	slices.SortFunc(m.heap, m.compare)
	for len(m.heap) > 0 {
		if err := rt.Context.Err(); err != nil {
			return err
		}
		if err := emit(m.take(rt.BatchRows)); err != nil {
			return err
		}
		if err := m.refill(); err != nil {
			return err
		}
	}
	return nil
}

func (m *merger) compare(a, b *cursor) int {
	if order := Compare(m.keys, a.batch, a.row, b.batch, b.row); order != 0 {
		return order
	}
	return a.index - b.index
}

// take lends the next rows, up to the end of the batch that runs out first. That cursor is then on top.
func (m *merger) take(most int) *vec.Batch {
	if top := m.heap[0]; len(m.heap) == 1 {
		top.taken.Slice(top.batch, top.row, top.batch.Len)
		top.row = top.batch.Len
		return top.taken
	}
	n := 0
	for n < most {
		top := m.heap[0]
		top.places, n = append(top.places, int32(n)), n+1
		if top.row++; top.row == top.batch.Len {
			break
		}
		m.sink()
	}
	m.out.Reset(n)
	for _, c := range m.heap {
		c.taken.Slice(c.batch, c.row-len(c.places), c.row)
		for i, column := range m.out.Cols {
			column.Scatter(c.places, c.taken.Cols[i])
		}
		c.places = c.places[:0]
	}
	return m.out
}

func (m *merger) refill() (err error) {
	top := m.heap[0]
	if top.row < top.batch.Len {
		return nil
	}
	if top.batch, err = top.next(); top.batch == nil {
		m.heap[0] = m.heap[len(m.heap)-1]
		m.heap = m.heap[:len(m.heap)-1]
	}
	top.row = 0
	m.sink()
	return err
}

// sink moves the top cursor down to its place.
func (m *merger) sink() {
	for at := 0; 2*at+1 < len(m.heap); {
		child := 2*at + 1
		if child+1 < len(m.heap) && m.compare(m.heap[child+1], m.heap[child]) < 0 {
			child++
		}
		if m.compare(m.heap[at], m.heap[child]) < 0 {
			return
		}
		m.heap[at], m.heap[child], at = m.heap[child], m.heap[at], child
	}
}

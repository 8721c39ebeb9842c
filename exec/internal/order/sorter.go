// Package order sorts rows: in memory, as a top-N, or by merging runs from disk.
package order

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Spec describes a sort.
type Spec struct {
	Columns []types.Type
	Keys    []Key
	// Limit, if not 0, is how many rows are wanted. More may come out.
	Limit int
}

// Run sorts input. Each worker sorts the rows that reach it, and one merges.
func Run(rt *pipeline.Runtime, spec Spec, input pipeline.Stream, emit func(*vec.Batch) error) error {
	locals := pipeline.NewLocal(rt, func() *sorter {
		return &sorter{rt: rt, Spec: spec, rows: vec.NewBatch(spec.Columns), memory: rt.Budget.Reserve()}
	})
	err := input(func(worker int, batch *vec.Batch) error { return locals.Get(worker).add(batch) })
	sorters := locals.All()
	for _, s := range sorters {
		defer s.memory.Release()
	}
	if err != nil {
		return err
	}
	last := make([]run, len(sorters))
	err = rt.Parallel(len(sorters), func(_, i int) (err error) {
		last[i], err = sorters[i].finish()
		return err
	})
	if err != nil {
		return err
	}
	var runs []run
	for i, s := range sorters {
		runs = append(append(runs, s.runs...), last[i])
	}
	return merge(rt, spec, runs, emit)
}

// run lends the next batch of some sorted rows, or nil after the last.
type run func() (*vec.Batch, error)

// sorter is one worker's rows.
type sorter struct {
	rt *pipeline.Runtime
	Spec
	rows   *vec.Batch
	memory *resource.Reservation
	runs   []run // on disk
	// bounded says that the first Limit of rows are in order, so a row after the last of them is not wanted.
	bounded bool
	wanted  []int32
}

// rankBytes is what sorting takes for each row.
const rankBytes = 36

func (s *sorter) add(batch *vec.Batch) error {
	if s.bounded {
		s.rows.AppendRows(batch, s.contenders(batch))
	} else {
		s.rows.Append(batch)
	}
	if s.Limit > 0 && s.rows.Len/2 >= max(s.Limit, s.rt.BatchRows/4) {
		best := vec.NewBatch(s.Columns)
		best.AppendRows(s.rows, rank(s.Keys, s.rows)[:s.Limit])
		s.rows, s.bounded = best, true
	}
	if s.rt.MustSpill(s.memory, s.rows.Size()+rankBytes*s.rows.Len) && s.rows.Len > s.rt.BatchRows {
		return s.spill()
	}
	return nil
}

func (s *sorter) contenders(batch *vec.Batch) []int32 {
	s.wanted = s.wanted[:0]
	for i := range batch.Len {
		if Compare(s.Keys, batch, i, s.rows, s.Limit-1) < 0 {
			s.wanted = append(s.wanted, int32(i))
		}
	}
	return s.wanted
}

// sorted is the rows in memory, as a run.
func (s *sorter) sorted() run {
	rows, order, out := s.rows, rank(s.Keys, s.rows), vec.NewBatch(s.Columns)
	if s.Limit > 0 {
		order = order[:min(len(order), s.Limit)]
	}
	return func() (*vec.Batch, error) {
		if len(order) == 0 {
			return nil, nil
		}
		out.Gather(rows, order[:min(len(order), s.rt.BatchRows)])
		order = order[out.Len:]
		return out, nil
	}
}

func (s *sorter) spill() error {
	stored, err := store(s.rt, s.Spec, []run{s.sorted()})
	s.runs, s.rows, s.bounded = append(s.runs, stored), vec.NewBatch(s.Columns), false
	s.memory.Release()
	return err
}

// finish returns the last run. If memory was short before, it is likely to be again, so that one goes to disk too.
func (s *sorter) finish() (run, error) {
	if len(s.runs) > 0 {
		if err := s.spill(); err != nil {
			return nil, err
		}
	}
	return s.sorted(), nil
}

// store merges runs into one on disk.
func store(rt *pipeline.Runtime, spec Spec, runs []run) (run, error) {
	buffer := spill.NewBuffer(rt.Disk, rt.BatchRows)
	err := merge(rt, spec, runs, func(batch *vec.Batch) error {
		buffer.Append(batch)
		return buffer.Spill()
	})
	var reader spill.Reader
	chunks := buffer.Chunks()
	return func() (*vec.Batch, error) {
		if len(chunks) == 0 {
			reader = spill.Reader{}
			return nil, nil
		}
		defer func() { chunks = chunks[1:] }()
		return reader.Read(chunks[0])
	}, err
}

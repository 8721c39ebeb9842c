package pipeline

import "github.com/minihive/minihive/internal/data/vec"

// Pick returns the given columns of batch, in the memory of picked.
func Pick(picked []*vec.Vector, batch *vec.Batch, columns []int) []*vec.Vector {
	picked = picked[:0]
	for _, column := range columns {
		picked = append(picked, batch.Cols[column])
	}
	return picked
}

// Subset lends some rows of some columns of a batch.
type Subset struct {
	gathered []*vec.Vector
	out      vec.Batch
}

// Of lends the given rows of the given columns until the next call. If whole is set, rows are all rows, in order.
func (s *Subset) Of(batch *vec.Batch, columns []int, rows []int32, whole bool) *vec.Batch {
	s.out = vec.Batch{Cols: Pick(s.out.Cols, batch, columns), Len: len(rows)}
	if whole {
		return &s.out
	}
	for i, column := range s.out.Cols {
		if i == len(s.gathered) {
			s.gathered = append(s.gathered, vec.New(column.Type))
		}
		s.gathered[i].Gather(column, rows)
		s.out.Cols[i] = s.gathered[i]
	}
	return &s.out
}

// Slicer lends ranges of the rows of batches whose columns have the same types.
type Slicer struct{ part *vec.Batch }

// Of lends the rows from `from` up to `to` until the next call.
func (s *Slicer) Of(batch *vec.Batch, from, to int) *vec.Batch {
	if to-from == batch.Len {
		return batch
	}
	if s.part == nil {
		s.part = vec.NewBatch(batch.Types())
	}
	s.part.Slice(batch, from, to)
	return s.part
}

// Positions is 0, 1, … n-1.
func Positions(n int) []int {
	positions := make([]int, n)
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// At returns the items at the given positions.
func At[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = items[at]
	}
	return picked
}

// Picking emits only the given columns of each batch.
func Picking(rt *Runtime, columns []int, emit Emit) Emit {
	subsets := make([]vec.Batch, rt.Threads)
	return func(worker int, batch *vec.Batch) error {
		subsets[worker] = vec.Batch{Cols: Pick(subsets[worker].Cols, batch, columns), Len: batch.Len}
		return emit(worker, &subsets[worker])
	}
}

// Tee gives each batch to all consumers.
func Tee(consumers []Emit) Emit {
	return func(worker int, batch *vec.Batch) error {
		for _, emit := range consumers {
			if err := emit(worker, batch); err != nil {
				return err
			}
		}
		return nil
	}
}

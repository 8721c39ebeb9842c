package op

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
)

// Sample keeps a share of the rows, evenly spread and starting with the first.
func Sample(rt *pipeline.Runtime, input pipeline.Stream, percent float64) pipeline.Stream {
	type sampler struct {
		credit float64
		rows   []int32
		subset pipeline.Subset
	}
	return func(emit pipeline.Emit) error {
		samplers := make([]sampler, rt.Threads)
		return input(func(worker int, batch *vec.Batch) error {
			s := &samplers[worker]
			s.rows = s.rows[:0]
			for row := range int32(batch.Len) {
				s.credit += percent
				if s.credit > 0 {
					s.rows = append(s.rows, row)
					s.credit -= 100
				}
			}
			if len(s.rows) == 0 {
				return nil
			}
			return emit(worker, s.subset.Of(batch, pipeline.Positions(len(batch.Cols)), s.rows, false))
		})
	}
}

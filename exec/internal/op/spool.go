package op

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/vec"
)

// Spool runs a stream once for any number of readers.
type Spool struct {
	rt      *pipeline.Runtime
	input   pipeline.Stream // nil once it has run
	rows    *pipeline.Buckets
	readers int // that have yet to finish
}

// NewSpool will run input when it is first read.
func NewSpool(rt *pipeline.Runtime, input pipeline.Stream) *Spool {
	return &Spool{rt: rt, input: input, rows: pipeline.NewBuckets(rt, nil, 1, 0)}
}

// Reader yields all rows. If ordered is set it keeps the order that they had, and so runs on one worker.
func (s *Spool) Reader(ordered bool) pipeline.Stream {
	s.readers++
	return func(emit pipeline.Emit) error {
		chunks, err := s.fill()
		if err != nil {
			return err
		}
		defer s.done()
		rt := s.rt
		if ordered {
			rt = rt.Alone()
		}
		return rt.Replay(chunks, func(worker, _ int, batch *vec.Batch) error { return emit(worker, batch) })
	}
}

func (s *Spool) fill() ([]spill.Chunk, error) {
	if input := s.input; input != nil {
		s.input = nil
		if err := input(s.rows.Add); err != nil {
			return nil, err
		}
		if err := s.rows.Settle(); err != nil {
			return nil, err
		}
	}
	return s.rows.Chunks(0), nil
}

func (s *Spool) done() {
	if s.readers--; s.readers == 0 {
		s.rows.Release()
		s.rows = nil
	}
}

package op

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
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
		defer s.done()
		chunks, err := s.fill()
		if err != nil {
			return err
		}
		if ordered {
			return s.rt.Alone().StreamOf(chunks)(emit)
		}
		return s.rt.StreamOf(chunks)(emit)
	}
}

func (s *Spool) fill() ([]spill.Chunk, error) {
	input := s.input
	s.input = nil
	if input != nil {
		if err := input(s.rows.Add); err != nil {
			return nil, err
		}
		if err := s.rows.Seal(); err != nil {
			return nil, err
		}
	}
	return s.rows.Chunks(0), nil
}

func (s *Spool) done() {
	s.readers--
	if s.readers == 0 {
		s.rows.Release()
	}
}

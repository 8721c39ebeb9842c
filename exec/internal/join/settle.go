package join

import (
	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/model/ir"
)

// settler gives one side's rows their fate.
type settler struct {
	rows    []int32
	subset  pipeline.Subset
	repeats []eval.Repeater
	padding []*vec.Vector
	mark    *vec.Vector
	out     vec.Batch
}

func (s *settler) settleProbe(j *join, worker int, batch *vec.Batch, hits []bool) error {
	if j.probeFate == dropped {
		return nil
	}
	kept := s.keep(j.probeFate, batch, j.Probe.Output, hits)
	return s.emit(j, worker, kept.Len, kept.Cols, s.pad(j.Build, kept.Len), hits)
}

// settleBuild runs once the whole probe side has passed.
func (j *join) settleBuild(t *table, probers pipeline.Local[prober]) error {
	if j.buildFate == dropped {
		return nil
	}
	hits, err := j.combineHits(t, probers.All())
	if err != nil {
		return err
	}
	settlers := make([]settler, j.rt.Threads)
	parts := pipeline.NewLocal(j.rt, func() *vec.Batch { return vec.NewBatch(j.Build.Types) })
	return j.rt.ParallelChunks(t.rows.Len, func(worker, from, to int) error {
		s, part := &settlers[worker], parts.Get(worker)
		part.Slice(t.rows, from, to)
		kept := s.keep(j.buildFate, part, j.Build.Output, hits[from:to])
		return s.emit(j, worker, kept.Len, s.pad(j.Probe, kept.Len), kept.Cols, hits[from:to])
	})
}

// combineHits says for each build row whether any worker matched it.
func (j *join) combineHits(t *table, probers []*prober) ([]bool, error) {
	hits := make([]bool, t.rows.Len)
	for _, p := range probers {
		if t.members == nil {
			p.buildHits[keys.Missing+1] = false
			for row, id := range t.ids {
				hits[row] = hits[row] || p.buildHits[id+1]
			}
			continue
		}
		for row, hit := range p.buildHits[:len(hits)] {
			if j.Type == ir.SingleJoin && hit && hits[row] {
				return nil, errManyRows
			}
			hits[row] = vec.Bit(hits[row])|vec.Bit(hit) != 0
		}
	}
	return hits, nil
}

// keep lends the rows that their fate lets through.
func (s *settler) keep(f fate, batch *vec.Batch, columns []int, hits []bool) *vec.Batch {
	rows, n := vec.Resize(s.rows, len(hits)), 0
	wanted, always := f == keptIfMatched, vec.Bit(f == marked)
	for i, hit := range hits {
		rows[n] = int32(i)
		n += vec.Bit(hit == wanted) | always
	}
	s.rows = rows[:n]
	return s.subset.Of(batch, columns, s.rows, n == len(hits))
}

// pad lends n rows of NULLs in place of a side.
func (s *settler) pad(side Side, n int) []*vec.Vector {
	if s.repeats == nil {
		s.repeats, s.padding = make([]eval.Repeater, len(side.Output)), make([]*vec.Vector, len(side.Output))
	}
	for i, column := range side.Output {
		s.padding[i] = s.repeats[i].Repeat(side.Types[column], types.Null, n)
	}
	return s.padding
}

func (s *settler) emit(j *join, worker, n int, probe, build []*vec.Vector, hits []bool) error {
	if n == 0 {
		return nil
	}
	s.out = vec.Batch{Cols: append(append(s.out.Cols[:0], probe...), build...), Len: n}
	if j.Type == ir.MarkJoin {
		if s.mark == nil {
			s.mark = vec.New(types.Boolean)
		}
		s.mark.Reset(n)
		copy(s.mark.Bools(), hits)
		s.out.Cols = append(s.out.Cols, s.mark)
	}
	return j.emit(worker, &s.out)
}

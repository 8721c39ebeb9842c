package join

import (
	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/model/ir"
)

// finisher gives one side's rows their fate, once it is known which of them matched.
type finisher struct {
	rows    []int32
	subset  pipeline.Subset
	repeats []eval.Repeater
	padding []*vec.Vector
	mark    *vec.Vector
	out     vec.Batch
}

func (f *finisher) finishProbe(j *join, worker int, batch *vec.Batch, hits []bool) error {
	if j.probeFate == dropped {
		return nil
	}
	kept := f.keep(j.probeFate, batch, j.Probe.Output, hits)
	if kept.Len == 0 {
		return nil
	}
	return j.emit(worker, f.output(j, kept, f.pad(j.Build, kept.Len), hits))
}

// finishBuild runs once the whole probe side has passed.
func (j *join) finishBuild(t *table, probers pipeline.Local[prober]) error {
	if j.buildFate == dropped {
		return nil
	}
	hits := make([]bool, t.rows.Len)
	for _, p := range probers.All() {
		if err := p.addBuildHits(hits); err != nil {
			return err
		}
	}
	finishers := make([]finisher, j.rt.Threads)
	slicers := make([]pipeline.Slicer, j.rt.Threads)
	return j.rt.ParallelChunks(t.rows.Len, func(worker, from, to int) error {
		f := &finishers[worker]
		kept := f.keep(j.buildFate, slicers[worker].Of(t.rows, from, to), j.Build.Output, hits[from:to])
		if kept.Len == 0 {
			return nil
		}
		return j.emit(worker, f.output(j, f.pad(j.Probe, kept.Len), kept, hits[from:to]))
	})
}

// addBuildHits marks the rows of the build side that this worker matched.
func (p *prober) addBuildHits(hits []bool) error {
	for _, m := range p.matchers {
		if m.keyHits == nil {
			continue
		}
		m.keyHits[keys.Missing+1] = false
		for row, id := range m.index.ids {
			hits[row] = vec.Bit(hits[row])|vec.Bit(m.keyHits[id+1]) != 0
		}
	}
	single := p.Type == ir.SingleJoin
	for row, hit := range p.buildHits {
		if single && hit && hits[row] {
			return errManyRows()
		}
		hits[row] = vec.Bit(hits[row])|vec.Bit(hit) != 0
	}
	return nil
}

// keep lends the rows that their fate lets through.
func (f *finisher) keep(of fate, batch *vec.Batch, columns []int, hits []bool) *vec.Batch {
	wanted := of == keptIfMatched
	always := vec.Bit(of == marked)
	rows := vec.Resize(f.rows, len(hits))
	n := 0
	for i, hit := range hits {
		rows[n] = int32(i)
		n += vec.Bit(hit == wanted) | always
	}
	f.rows = rows[:n]
	return f.subset.Of(batch, columns, f.rows, n == len(hits))
}

// pad lends n rows of NULLs in place of a side.
func (f *finisher) pad(side Side, n int) *vec.Batch {
	if f.repeats == nil {
		f.repeats = make([]eval.Repeater, len(side.Output))
		f.padding = make([]*vec.Vector, len(side.Output))
	}
	for i, column := range side.Output {
		f.padding[i] = f.repeats[i].Repeat(side.Types[column], types.Null, n)
	}
	return &vec.Batch{Cols: f.padding, Len: n}
}

// output lends the two sides' columns, and any mark.
func (f *finisher) output(j *join, probe, build *vec.Batch, hits []bool) *vec.Batch {
	f.out.Cols = append(f.out.Cols[:0], probe.Cols...)
	f.out.Cols = append(f.out.Cols, build.Cols...)
	f.out.Len = probe.Len
	if j.Type == ir.MarkJoin {
		if f.mark == nil {
			f.mark = vec.New(types.Boolean)
		}
		f.mark.Reset(len(hits))
		copy(f.mark.Bools(), hits)
		f.out.Cols = append(f.out.Cols, f.mark)
	}
	return &f.out
}

package join

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/keys"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/eval"
	"github.com/minihive/minihive/internal/lang/expr"
	"github.com/minihive/minihive/internal/model/ir"
)

// prober is one worker's state for matching rows against a table.
type prober struct {
	*join
	table   *table
	scratch keys.Scratch
	keys    vec.Batch
	ids     []int32

	probeRows, buildRows []int32 // the pairs at hand
	residual             *eval.Filter
	tested, output       pairColumns

	probeHits []bool
	buildHits []bool // by row; or, if no pairs are made, by id plus one
	settler   settler
}

func (j *join) newProbers(t *table) pipeline.Local[prober] {
	return pipeline.NewLocal(j.rt, func() *prober {
		p := &prober{join: j, table: t, output: pairColumns{probe: j.Probe.Output, build: j.Build.Output}}
		if len(j.Residual) > 0 {
			read := expr.Columns(j.Residual...)
			p.tested = pairColumns{probe: read.PositionsIn(j.Probe.Layout), build: read.PositionsIn(j.Build.Layout)}
			layout := slices.Concat(pipeline.At(j.Probe.Layout, p.tested.probe), pipeline.At(j.Build.Layout, p.tested.build))
			p.residual = eval.NewFilter(j.Residual, layout)
		}
		if j.buildFate != dropped {
			p.buildHits = make([]bool, t.rows.Len+1)
		}
		return p
	})
}

func (p *prober) Close() error { return p.residual.Close() }

// probe emits all that comes of a batch.
func (p *prober) probe(worker int, batch *vec.Batch) error {
	p.probeHits = vec.Resize(p.probeHits, batch.Len)
	clear(p.probeHits)
	if err := p.match(worker, batch, p.probeHits); err != nil {
		return err
	}
	return p.settler.settleProbe(p.join, worker, batch, p.probeHits)
}

// match emits a batch's pairs, if the join yields them, and notes the rows of each side that matched.
func (p *prober) match(worker int, batch *vec.Batch, hits []bool) error {
	p.keys = vec.Batch{Cols: pipeline.Pick(p.keys.Cols, batch, p.Probe.Keys), Len: batch.Len}
	p.ids = vec.Resize(p.ids, batch.Len)
	p.table.find(&p.scratch, &p.keys, p.ids)
	switch {
	case p.table.members == nil:
		p.noteKeys(hits)
		return nil
	case p.table.starts == nil:
		p.pairUnique()
		return p.takePairs(worker, batch, hits)
	default:
		return p.pairRepeated(worker, batch, hits)
	}
}

// noteKeys serves when having the key is all that matters.
func (p *prober) noteKeys(hits []bool) {
	if p.buildHits != nil {
		for _, id := range p.ids {
			p.buildHits[id+1] = true
		}
		return
	}
	for i, id := range p.ids {
		hits[i] = hits[i] || id != keys.Missing
	}
}

func (p *prober) pairUnique() {
	probeRows, buildRows, n := vec.Resize(p.probeRows, len(p.ids)), vec.Resize(p.buildRows, len(p.ids)), 0
	for i, id := range p.ids {
		probeRows[n], buildRows[n] = int32(i), id
		n += vec.Bit(id != keys.Missing)
	}
	p.probeRows, p.buildRows = probeRows[:n], buildRows[:n]
	vec.Take(p.buildRows, p.table.members, p.buildRows)
}

func (p *prober) pairRepeated(worker int, batch *vec.Batch, hits []bool) error {
	starts, full := p.table.starts, p.rt.BatchRows
	oneIsEnough := !p.yieldsPairs && p.buildHits == nil
	probeRows, buildRows, n := vec.Resize(p.probeRows, full), vec.Resize(p.buildRows, full), 0
	for i, id := range p.ids {
		if id == keys.Missing {
			continue
		}
		for _, member := range p.table.members[starts[id]:starts[id+1]] {
			probeRows[n], buildRows[n] = int32(i), member
			if n++; n < full {
				continue
			}
			p.probeRows, p.buildRows, n = probeRows, buildRows, 0
			if err := p.takePairs(worker, batch, hits); err != nil {
				return err
			}
			if oneIsEnough && hits[i] {
				break
			}
		}
	}
	p.probeRows, p.buildRows = probeRows[:n], buildRows[:n]
	return p.takePairs(worker, batch, hits)
}

// takePairs tests, notes and emits the pairs at hand.
func (p *prober) takePairs(worker int, batch *vec.Batch, hits []bool) error {
	if err := p.rt.Context.Err(); err != nil || len(p.probeRows) == 0 {
		return err
	}
	if p.residual != nil {
		passed, err := p.residual.Select(p.rt.Context, p.tested.of(p, batch))
		if err != nil || len(passed) == 0 {
			return err
		}
		vec.Take(p.probeRows, p.probeRows, passed)
		vec.Take(p.buildRows, p.buildRows, passed)
		p.probeRows, p.buildRows = p.probeRows[:len(passed)], p.buildRows[:len(passed)]
	}
	if p.probeFate != dropped && !p.note(hits, p.probeRows) || p.buildFate != dropped && !p.note(p.buildHits, p.buildRows) {
		return errManyRows
	}
	if !p.yieldsPairs {
		return nil
	}
	return p.emit(worker, p.output.of(p, batch))
}

var errManyRows = diag.Errorf("a scalar subquery gave more than one row").Hint("aggregate its rows, or use IN")

// note marks rows as matched. It reports false if that is once too often.
func (j *join) note(hits []bool, rows []int32) bool {
	single := j.Type == ir.SingleJoin
	for _, row := range rows {
		if single && hits[row] {
			return false
		}
		hits[row] = true
	}
	return true
}

// pairColumns lends some columns of each side for the pairs at hand.
type pairColumns struct {
	probe, build []int
	probed       pipeline.Subset
	built        []*vec.Vector
	out          vec.Batch
}

func (c *pairColumns) of(p *prober, batch *vec.Batch) *vec.Batch {
	t := p.table
	whole := t.starts == nil && len(p.probeRows) == batch.Len
	columns := append(c.out.Cols[:0], c.probed.Of(batch, c.probe, p.probeRows, whole).Cols...)
	for i, column := range c.build {
		if i == len(c.built) {
			c.built = append(c.built, vec.New(p.Build.Types[column]))
		}
		if t.dicts != nil {
			c.built[i].GatherCodes(t.dicts[column], p.buildRows)
		} else {
			c.built[i].Gather(t.rows.Cols[column], p.buildRows)
		}
	}
	c.out = vec.Batch{Cols: append(columns, c.built...), Len: len(p.probeRows)}
	return &c.out
}

package join

import (
	"errors"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/ir"
)

// prober is one worker's state for matching rows against a table.
type prober struct {
	*table
	matchers  []*matcher // for each lookup
	probeHits []bool
	buildHits []bool // by row, unless the fate of that side is dropped
	output    pairColumns
	finisher  finisher

	// The batch at hand.
	worker int
	batch  *vec.Batch
	hits   []bool
}

func (j *join) newProbers(t *table) pipeline.Local[prober] {
	return pipeline.NewLocal(j.rt, func() *prober {
		p := &prober{table: t, output: pairColumns{probe: j.Probe.Output, build: j.Build.Output}}
		for _, x := range t.indexes {
			p.matchers = append(p.matchers, newMatcher(p, x))
		}
		if j.buildFate != dropped {
			p.buildHits = make([]bool, t.rows.Len)
		}
		return p
	})
}

func (p *prober) Close() error {
	var err error
	for _, m := range p.matchers {
		err = errors.Join(err, m.close())
	}
	return err
}

// probe emits all that comes of a batch.
func (p *prober) probe(worker int, batch *vec.Batch) error {
	p.probeHits = vec.Resize(p.probeHits, batch.Len)
	clear(p.probeHits)
	if err := p.match(worker, batch, p.probeHits); err != nil {
		return err
	}
	return p.finisher.finishProbe(p.join, worker, batch, p.probeHits)
}

// match emits a batch's pairs, if the join yields them, and notes the rows of each side that matched.
func (p *prober) match(worker int, batch *vec.Batch, hits []bool) error {
	p.worker = worker
	p.batch = batch
	p.hits = hits
	for _, m := range p.matchers {
		if err := m.match(); err != nil {
			return err
		}
	}
	return nil
}

// pairs are rows of the batch at hand, each beside a row of the table.
type pairs struct {
	probe, build []int32
	// whole is set if probe is all rows of the batch, in order.
	whole bool
}

// accept notes and emits pairs that match.
func (p *prober) accept(matched pairs) error {
	if p.probeFate != dropped {
		if err := p.note(p.hits, matched.probe); err != nil {
			return err
		}
	}
	if p.buildFate != dropped {
		if err := p.note(p.buildHits, matched.build); err != nil {
			return err
		}
	}
	if !p.yieldsPairs {
		return nil
	}
	return p.emit(p.worker, p.output.of(p, matched))
}

func errManyRows() error {
	return diag.Errorf("a scalar subquery gave more than one row").Hint("aggregate its rows, or use IN")
}

// note marks rows as matched.
func (j *join) note(hits []bool, rows []int32) error {
	single := j.Type == ir.SingleJoin
	for _, row := range rows {
		if single && hits[row] {
			return errManyRows()
		}
		hits[row] = true
	}
	return nil
}

// pairColumns lends some columns of each side for pairs.
type pairColumns struct {
	probe, build []int
	probed       pipeline.Subset
	built        []*vec.Vector
	out          vec.Batch
}

func (c *pairColumns) of(p *prober, rows pairs) *vec.Batch {
	for i, column := range c.build {
		if i == len(c.built) {
			c.built = append(c.built, vec.New(p.Build.Types[column]))
		}
		if p.dicts != nil {
			c.built[i].GatherCodes(p.dicts[column], rows.build)
		} else {
			c.built[i].Gather(p.rows.Cols[column], rows.build)
		}
	}
	probed := c.probed.Of(p.batch, c.probe, rows.probe, rows.whole)
	c.out.Cols = append(c.out.Cols[:0], probed.Cols...)
	c.out.Cols = append(c.out.Cols, c.built...)
	c.out.Len = len(rows.probe)
	return &c.out
}

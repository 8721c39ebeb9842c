package pipeline

import (
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Pacer cuts work into steps that each produce about a batch's bytes, where only doing the work shows how much that is.
// It starts with one row, and learns how many bytes come of each byte of input. It serves one worker.
type Pacer struct {
	rt       *Runtime
	maxRows  int
	nextRows int
	ratio    float64 // of the bytes produced to the weight of the input
}

const (
	// stepGrowth is how many times longer a step may be than the one before.
	stepGrowth = 8
	// ratioDecay makes one costly step keep the next few short.
	ratioDecay = 0.75
	// elementWeight stands for an element of a list, since measuring them all could take longer than the work.
	elementWeight = 16
)

// NewPacer makes a pacer whose steps have at most so many rows.
func NewPacer(rt *Runtime, maxRows int) *Pacer { return &Pacer{rt: rt, maxRows: maxRows, nextRows: 1} }

// NewSteadyPacer makes a pacer for results of a fixed width, which need no cautious start.
func NewSteadyPacer(rt *Runtime) *Pacer {
	return &Pacer{rt: rt, maxRows: rt.BatchRows, nextRows: rt.BatchRows}
}

// Run calls step for ranges of rows that cover 0 up to n. Inputs are the columns that the work reads, if it has any.
// A step returns the bytes that it produced.
func (p *Pacer) Run(n int, inputs []*vec.Vector, step func(from, to int) (int, error)) error {
	for from := 0; from < n; {
		if err := p.rt.Yield(); err != nil {
			return err
		}
		to, weight := p.plan(inputs, from, n)
		produced, err := step(from, to)
		if err != nil {
			return err
		}
		p.ratio = max(float64(produced)/float64(weight), p.ratio*ratioDecay)
		p.nextRows = min(max(p.nextRows, stepGrowth*(to-from)), p.maxRows)
		from = to
	}
	return nil
}

// plan returns where the next step ends, and the weight of its rows.
func (p *Pacer) plan(inputs []*vec.Vector, from, n int) (to, weight int) {
	target := float64(p.rt.BatchBytes())
	rows := min(n-from, p.nextRows)
	for {
		weight = rows
		for _, input := range inputs {
			weight += weigh(input, from, from+rows)
		}
		if rows == 1 || float64(weight)*p.ratio <= target {
			return from + rows, weight
		}
		rows /= 2
	}
}

// weigh is about the size of some rows.
func weigh(v *vec.Vector, from, to int) int {
	weight := 0
	switch v.Layout() {
	case types.Spans:
		for _, span := range v.Spans()[from:to] {
			weight += elementWeight * (1 + int(span.Len))
		}
	case types.Members:
		for i := range v.Type.Fields() {
			weight += weigh(v.Child(i), from, to)
		}
	default:
		weight = v.RangeBytes(from, to)
	}
	return weight
}

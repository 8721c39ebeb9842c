package join

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/ir"
)

const (
	// surprise is how many times larger than expected a build side must be, and than the other side, for them to swap.
	surprise = 4
	// minSwapBatches keeps joins that are cheap either way as they were planned.
	minSwapBatches = 32
)

// misjudged reports whether the side that was collected turned out far too big to be the right one to index, as
// happens when a filter picks the frequent values of a skewed key. It must also leave room for the other side.
func (j *join) misjudged(collected *collector) bool {
	rows, size := 0, 0
	for _, p := range collected.piles.All() {
		size += p.size
		for _, batch := range p.batches {
			rows += batch.Len
		}
	}
	return j.Probe.Expected > 0 && float64(rows) > surprise*max(j.Build.Expected, j.Probe.Expected) &&
		rows > minSwapBatches*j.rt.BatchRows && int64(size) < j.rt.Budget.Allowance()/2
}

// runSwapped builds the other side, and probes it with the batches that were collected.
func (j *join) runSwapped(batches []*vec.Batch) error {
	swapped := Spec{Type: j.Type, BuildIsLeft: !j.BuildIsLeft, Probe: j.Build, Build: j.Probe, NullSafe: j.NullSafe, Residual: j.Residual}
	swapped.Probe.Expected = 0
	swapped.Probe.Stream = func(emit pipeline.Emit) error {
		return j.rt.Parallel(len(batches), func(worker, i int) error { return emit(worker, batches[i]) })
	}
	first, second := len(j.Build.Output), len(j.Probe.Output)
	columns := pipeline.Positions(first + second + vec.Bit(j.Type == ir.MarkJoin))
	asPromised := slices.Concat(columns[first:first+second], columns[:first], columns[first+second:])
	return Run(j.rt, swapped, pipeline.Picking(j.rt, asPromised, j.emit))
}

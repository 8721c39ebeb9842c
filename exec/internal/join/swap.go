package join

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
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
func (j *join) misjudged(collected []spill.Chunk) bool {
	rows, size := spill.Measure(collected)
	surprising := j.Probe.Expected > 0 && float64(rows) > surprise*max(j.Build.Expected, j.Probe.Expected)
	leavesRoom := int64(j.tableSize(rows, size)) < j.rt.Budget.Allowance()/2
	return surprising && leavesRoom && rows > minSwapBatches*j.rt.BatchRows
}

// runSwapped builds the other side, and probes it with the rows that were collected.
func (j *join) runSwapped(collected []spill.Chunk) error {
	swapped := Spec{
		Type: j.Type, BuildIsLeft: !j.BuildIsLeft, Probe: j.Build, Build: j.Probe, Lookups: j.Lookups, CommonKeys: j.CommonKeys,
	}
	swapped.Probe.Expected = 0
	swapped.Probe.Stream = j.rt.StreamOf(collected)
	first := len(j.Build.Output)
	second := len(j.Probe.Output)
	columns := pipeline.Positions(first + second + vec.Bit(j.Type == ir.MarkJoin))
	asPromised := slices.Concat(columns[first:first+second], columns[:first], columns[first+second:])
	return Run(j.rt, swapped, pipeline.Picking(j.rt, asPromised, j.emit))
}

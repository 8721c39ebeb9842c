package task

import (
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/model/ir"
)

// cutter groups operators into stages.
type cutter struct {
	consumers ir.Consumers
	stageOf   map[*ir.Op]*ir.Stage
	stages    []*ir.Stage
}

// cut groups the operators into stages, of which one ends at each RS and at each shared operator. It leaves out the
// cuts that this engine does not need, on the probe side of a broadcast join.
func cut(stmt *ir.Statement) []*ir.Stage {
	c := &cutter{consumers: stmt.Graph.Consumers(), stageOf: map[*ir.Op]*ir.Stage{}}
	for _, sink := range stmt.Graph.Sinks {
		stage := c.stage(sink)
		stage.Writes = sink.Desc.(*ir.FileSink).Target
		if stage.Writes == nil && stmt.Fetch {
			stage.Work = "Fetch"
		}
	}
	return c.stages
}

// stage returns the stage that ends with last.
func (c *cutter) stage(last *ir.Op) *ir.Stage {
	if c.stageOf[last] == nil {
		stage := &ir.Stage{Work: "Reduce"}
		c.collect(stage, last)
		c.stageOf[last] = c.add(stage)
	}
	return c.stageOf[last]
}

func (c *cutter) add(stage *ir.Stage) *ir.Stage {
	c.stages = append(c.stages, stage)
	stage.Name = fmt.Sprintf("Stage-%d", len(c.stages))
	return stage
}

func (c *cutter) collect(stage *ir.Stage, op *ir.Op) {
	if slices.Contains(stage.Ops, op) { // an LVF is reached twice
		return
	}
	sides := make([]int, len(op.Inputs))
	for i := range sides {
		sides[i] = i
	}
	join, isJoin := op.Desc.(*ir.Join)
	if isJoin {
		sides = []int{join.Build, 1 - join.Build}
	}
	for _, side := range sides {
		input := op.Inputs[side]
		streams := isJoin && join.Broadcast && side != join.Build
		if !c.consumers.Shared(input) && (input.Kind() != ir.RS || streams) {
			c.collect(stage, input)
		} else if earlier := c.stage(input); !slices.Contains(stage.DependsOn, earlier) {
			stage.DependsOn = append(stage.DependsOn, earlier)
		}
	}
	stage.Ops = append(stage.Ops, op)
	if op.Kind() == ir.TS {
		stage.Work = "Map"
	}
}

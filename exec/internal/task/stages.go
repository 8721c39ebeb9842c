package task

import (
	"fmt"
	"slices"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/model/ir"
)

// cutter groups operators into stages.
type cutter struct {
	consumers ir.Consumers
	stageOf   map[*ir.Op]*ir.Stage
	stages    []*ir.Stage
}

// cut makes the task graph: a stage ends at each RS and at each shared operator. It then drops the cuts that this
// engine does not need, on the probe side of a broadcast join, and adds the tasks that follow a write.
func cut(stmt *ir.Statement) []*ir.Stage {
	c := &cutter{consumers: stmt.Graph.Consumers(), stageOf: map[*ir.Op]*ir.Stage{}}
	var writes []*ir.Stage
	var targets []string
	for _, sink := range stmt.Graph.Sinks {
		stage := c.stage(sink)
		if target := sink.Desc.(*ir.FileSink).Target; target == nil {
			if stmt.Fetch {
				stage.Work = "Fetch"
			}
		} else if writes = append(writes, stage); target.Directory {
			targets = append(targets, target.Table.Location)
		} else {
			targets = append(targets, target.Table.FullName())
		}
	}
	if len(writes) > 0 {
		move := c.add(&ir.Stage{Work: "Move", DependsOn: writes, Detail: fmt.Sprintf("commit %v", targets)})
		if conf.AutoGather.Get(stmt.Env.Settings) {
			c.add(&ir.Stage{Work: "Stats", DependsOn: []*ir.Stage{move}, Detail: "keep the statistics that the writers gathered"})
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
	if stage.Ops = append(stage.Ops, op); op.Kind() == ir.TS {
		stage.Work = "Map"
	}
}

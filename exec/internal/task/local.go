package task

import (
	"context"
	"sync"

	"github.com/minihive/minihive/exec/internal/lower"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/ir"
)

// Local is the engine in this process.
type Local struct{}

// Compile cuts the graph into stages. Each starts when the stage that depends on it first asks for its rows, so a join's
// build side always finishes, and sends its runtime filters, before the probe side starts.
func (Local) Compile(_ context.Context, stmt *ir.Statement) (Job, error) {
	stmt.Stages = cut(stmt)
	if stmt.Explain != nil && stmt.Explain.Analyze || stmt.Explain == nil && stmt.Env.Settings.KeepsRowCounts() {
		for _, op := range stmt.Graph.Ops() {
			op.Actual = &ir.Actual{}
		}
	}
	return func(ctx context.Context, emit Emit) error {
		return run(ctx, stmt, emit)
	}, nil
}

func run(ctx context.Context, stmt *ir.Statement, emit Emit) error {
	rt := pipeline.NewRuntime(ctx, stmt.Env)
	defer rt.Disk.Close()
	lowerer := lower.New(rt, stmt.Env, stmt.Graph)
	var sinks []pipeline.Stream
	for _, sink := range stmt.Graph.Sinks {
		sinks = append(sinks, lowerer.Sink(sink))
	}
	lowerer.ExpectScans()
	defer lowerer.Close()
	var mutex sync.Mutex
	for _, sink := range sinks {
		err := sink(func(_ int, batch *vec.Batch) error {
			resource.Lock(ctx, &mutex)
			defer mutex.Unlock()
			return emit(ctx, batch)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Package task is physical planning: it compiles a statement into tasks, and runs them.
package task

import (
	"context"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/ir"
)

// Engine is Hive's TaskCompiler, for one value of hive.execution.engine.
type Engine interface {
	// Compile fills the Stages of a statement that has a Graph. It refuses by name what it cannot compute as Hive does.
	Compile(ctx context.Context, stmt *ir.Statement) (Job, error)
}

// Job runs stages. It stages what they write, and lends emit the rows that are for the user, in the types of the sink's
// expressions. It stops at emit's first error, or when ctx ends.
type Job func(ctx context.Context, emit Emit) error

// Emit takes one batch at a time, with the context of the goroutine that calls it.
type Emit = func(context.Context, *vec.Batch) error

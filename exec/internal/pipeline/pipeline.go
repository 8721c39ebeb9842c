// Package pipeline is how operators run: each is a Stream that pushes batches to the next, on many workers at once.
//
// An operator that must wait for all its input, such as a join's build side, simply runs that stream to its end first.
// So one pipeline runs at a time, on every core.
package pipeline

import (
	"context"

	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// Emit takes a batch that is not empty, and only lent. Calls for one worker never overlap, so state can be kept by
// worker. A stream whose rows have an order emits them all as one worker.
//
// A batch may borrow far more bytes than it holds, as when a join repeats a long string. Whoever copies rows passes them
// through [Cut] first, and whoever computes long values uses a [Pacer].
type Emit func(worker int, batch *vec.Batch) error

// Stream delivers all its rows to emit and then returns. It stops at emit's first error. It runs once.
type Stream func(emit Emit) error

// Runtime is what the operators of one statement share.
type Runtime struct {
	Context   context.Context
	Threads   int
	BatchRows int
	Budget    *resource.Budget
	Disk      *spill.Disk
	clocks    []clock  // nil unless operators are metered
	whole     *Runtime // the statement's runtime, if this one is a single worker's
}

// Parallel runs the tasks numbered from 0 to n-1, each started in turn by whichever worker is free. It returns the first error.
func (rt *Runtime) Parallel(n int, task func(worker, i int) error) error {
	return rt.Workers(rt.Threads, n, func(_ context.Context, worker, i int) error { return task(worker, i) })
}

// Workers is Parallel on at most so many workers, for long tasks: their context ends when one of them fails.
func (rt *Runtime) Workers(workers, n int, task resource.Task) error {
	if rt.clocks == nil || min(workers, n) <= 1 {
		return resource.ForEachOn(rt.Context, resource.CPU, workers, n, task)
	}
	owner := rt.charge(0, nil)
	defer rt.charge(0, owner)
	return resource.ForEachOn(rt.Context, resource.CPU, workers, n, func(ctx context.Context, worker, i int) error {
		previous := rt.charge(worker, owner)
		defer rt.charge(worker, previous)
		return task(ctx, worker, i)
	})
}

// Chunks calls visit with each range of at most a batch of rows, from 0 up to n.
func (rt *Runtime) Chunks(n int, visit func(from, to int) error) error {
	for from := 0; from < n; from += rt.BatchRows {
		if err := rt.Yield(); err != nil {
			return err
		}
		if err := visit(from, min(from+rt.BatchRows, n)); err != nil {
			return err
		}
	}
	return nil
}

// ParallelChunks is Chunks on every worker.
func (rt *Runtime) ParallelChunks(n int, visit func(worker, from, to int) error) error {
	return rt.Parallel((n+rt.BatchRows-1)/rt.BatchRows, func(worker, i int) error {
		return visit(worker, i*rt.BatchRows, min((i+1)*rt.BatchRows, n))
	})
}

// Alone is a runtime for work that one worker does by itself, as worker 0, while the others do theirs.
func (rt *Runtime) Alone() *Runtime {
	return &Runtime{Context: rt.Context, Threads: 1, BatchRows: rt.BatchRows, Budget: rt.Budget, Disk: rt.Disk, whole: rt}
}

// Yield lets other statements have a turn. It returns an error once the statement is cancelled.
func (rt *Runtime) Yield() error { return resource.Yield(rt.Context) }

// Package resource divides the cores and the memory of the process among the statements that run in it.
//
// A statement runs inside [Share.Run], whose context carries its share to [ForEach], [Wait] and [Yield].
package resource

import (
	"context"
	"time"
)

// Limits are what a statement may use. Statements that run at once also keep, between them, to the largest of their limits.
type Limits struct {
	Threads int
	Memory  int64 // in bytes
}

// Share is one statement's part of the pool.
type Share struct {
	pool    *pool
	threads int
	budget  *Budget

	// The pool's mutex guards the rest.
	running  int       // workers that hold a core
	queued   int       // workers that wait for one
	lastBusy time.Time // when a worker last gave up its core
}

// NewShare describes what a statement may use. It takes nothing from the pool until it runs.
func NewShare(limits Limits) *Share { return processPool.newShare(limits) }

// Threads is the most workers that the statement runs at once.
func (s *Share) Threads() int { return s.threads }

// Budget is the statement's memory.
func (s *Share) Budget() *Budget { return s.budget }

// Attach makes the parallel loops under ctx keep to the share. It is for short work that needs no admission, such as binding.
func (s *Share) Attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, workerKey{}, worker{share: s})
}

// Run waits until the pool has room for the statement, and calls work on one of its cores.
// When work returns, all the statement's memory counts as free. Calls must not overlap.
func (s *Share) Run(ctx context.Context, work func(context.Context) error) error {
	if err := s.pool.admit(ctx, s); err != nil {
		return err
	}
	defer s.pool.leave(s)
	s.pool.takeCore(ctx, s)
	defer s.pool.releaseCore(s)
	return work(onCore(ctx, s))
}

// worker is what a context says of the goroutine that uses it.
type worker struct {
	share     *Share // nil outside any statement
	holdsCore bool
}

type workerKey struct{}

func workerOf(ctx context.Context) worker {
	found, _ := ctx.Value(workerKey{}).(worker)
	return found
}

func onCore(ctx context.Context, s *Share) context.Context {
	return context.WithValue(ctx, workerKey{}, worker{share: s, holdsCore: true})
}

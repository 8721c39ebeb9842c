package resource

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

// gauge records the most that were ever inside it at once.
type gauge struct{ now, peak atomic.Int64 }

func (g *gauge) visit(work func()) {
	inside := g.now.Add(1)
	defer g.now.Add(-1)
	for peak := g.peak.Load(); inside > peak && !g.peak.CompareAndSwap(peak, inside); {
		peak = g.peak.Load()
	}
	work()
}

func TestStatementsShareThreadsThroughNestedLoops(t *testing.T) {
	const threads, statements, outer, inner = 3, 16, 20, 10
	var p pool
	var working gauge
	var done atomic.Int64
	var group sync.WaitGroup
	for range statements {
		group.Go(func() {
			var mutex sync.Mutex
			leaf := func(ctx context.Context, _, _ int) error {
				working.visit(runtime.Gosched)
				done.Add(1)
				return ctx.Err()
			}
			err := p.newShare(Limits{Threads: threads, Memory: 1 << 30}).Run(t.Context(), func(ctx context.Context) error {
				return ForEach(ctx, CPU, outer, func(ctx context.Context, _, _ int) error {
					Lock(ctx, &mutex)
					defer mutex.Unlock()
					return ForEach(ctx, CPU, inner, leaf)
				})
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if done.Load() != statements*outer*inner || working.peak.Load() > threads || p.busy != 0 {
		t.Errorf("%d tasks ran, %d at once, and %d cores stay taken", done.Load(), working.peak.Load(), p.busy)
	}
}

func TestStalledStatementsHoldUpNobody(t *testing.T) {
	var p pool
	limits := Limits{Threads: 1, Memory: statementMemory}
	resume := make(chan struct{})
	var stalled, ended sync.WaitGroup
	for range 2 * minAdmitted {
		stalled.Add(1)
		ended.Go(func() {
			_ = p.newShare(limits).Run(t.Context(), func(ctx context.Context) error {
				return Wait(ctx, func(context.Context) error {
					stalled.Done()
					<-resume
					return nil
				})
			})
		})
	}
	stalled.Wait()
	ran := errors.New("it ran")
	if err := p.newShare(limits).Run(t.Context(), func(context.Context) error { return ran }); !errors.Is(err, ran) {
		t.Error(err)
	}
	close(resume)
	ended.Wait()
}

func TestALongStatementYields(t *testing.T) {
	var p pool
	limits := Limits{Threads: 1, Memory: 1 << 30}
	ctx, stop := context.WithCancel(t.Context())
	started, ended := make(chan struct{}), make(chan error)
	go func() {
		ended <- p.newShare(limits).Run(ctx, func(ctx context.Context) error {
			close(started)
			for {
				if err := Yield(ctx); err != nil {
					return err
				}
			}
		})
	}()
	<-started
	if err := p.newShare(limits).Run(t.Context(), func(context.Context) error { stop(); return nil }); err != nil {
		t.Error(err)
	}
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestStatementsShareMemory(t *testing.T) {
	var p pool
	const limit = 300 << 20
	first, second := p.newShare(Limits{Threads: 2, Memory: limit}), p.newShare(Limits{Threads: 2, Memory: limit})
	_ = first.Run(t.Context(), func(context.Context) error {
		held := first.Budget().Reserve()
		if !held.Resize(limit / 2) {
			t.Error("half of the limit was refused")
		}
		_ = second.Run(t.Context(), func(context.Context) error {
			if second.Budget().Reserve().Resize(limit / 2) {
				t.Error("two statements got half of the limit each")
			}
			return nil
		})
		if !held.Resize(limit / 2) {
			t.Error("a finished statement still holds memory")
		}
		return nil
	})
}

func TestARefusedSizeIsNotCounted(t *testing.T) {
	var p pool
	const limit = 300 << 20
	budget := p.newShare(Limits{Threads: 2, Memory: limit}).Budget()
	held := budget.Reserve()
	if !held.TryResize(limit / 2) {
		t.Error("half of the limit was refused")
	}
	if held.TryResize(limit) || budget.Reserve().TryResize(limit/2) {
		t.Error("the whole limit was granted")
	}
	if held.Size() != limit/2 || budget.Used() != limit/2 {
		t.Errorf("the holder has %d bytes and the statement %d, want %d", held.Size(), budget.Used(), limit/2)
	}
}

func TestForEachReportsTheEarliestFailure(t *testing.T) {
	for _, kind := range []Kind{CPU, IO} {
		firstStarted := make(chan struct{})
		err := ForEachOn(t.Context(), kind, 2, 100, func(ctx context.Context, _, i int) error {
			if i == 0 {
				close(firstStarted)
				<-ctx.Done()
			}
			<-firstStarted
			return fmt.Errorf("task %d", i)
		})
		if err == nil || err.Error() != "task 0" {
			t.Errorf("got %v", err)
		}
	}
}

func TestForEachTurnsAPanicIntoAnError(t *testing.T) {
	err := ForEach(t.Context(), IO, 4, func(context.Context, int, int) error { panic("a bug") })
	if err == nil || !strings.Contains(err.Error(), "a bug") {
		t.Errorf("got %v", err)
	}
}

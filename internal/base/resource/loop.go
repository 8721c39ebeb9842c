package resource

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/minihive/minihive/internal/base/diag"
)

// Kind says what the tasks of a loop spend their time on.
type Kind uint8

const (
	// CPU tasks each hold a core. There are at most as many workers as the statement has threads.
	CPU Kind = iota
	// IO tasks mostly wait for a disk or a network. They hold no core, and there are up to IOWorkers of them.
	IO
	// RoundTrips are IO tasks that each wait for a small reply from a remote file system, so more of them run at once.
	RoundTrips
)

// IOWorkers is how many tasks of an IO loop run at once.
const IOWorkers = 16

const roundTripWorkers = 64

// Task does the work numbered i. Calls with the same worker never overlap, so state can be kept for each worker.
// Its context ends when another task fails.
type Task func(ctx context.Context, worker, i int) error

// ForEach runs the tasks from 0 to n-1, each started in turn by whichever worker is free. The caller is worker 0, so
// nested loops cannot deadlock. It returns the error of the earliest task that failed.
func ForEach(ctx context.Context, kind Kind, n int, task Task) error {
	return ForEachOn(ctx, kind, Workers(ctx, kind), n, task)
}

// Workers is how many workers a loop under ctx has at most.
func Workers(ctx context.Context, kind Kind) int {
	share := workerOf(ctx).share
	switch {
	case kind == IO:
		return IOWorkers
	case kind == RoundTrips:
		return roundTripWorkers
	case share == nil:
		return runtime.GOMAXPROCS(0)
	default:
		return share.threads
	}
}

// ForEachOn is ForEach with at most so many workers.
func ForEachOn(ctx context.Context, kind Kind, workers, n int, task Task) error {
	l := &loop{task: task, n: n, workers: min(workers, n)}
	caller := workerOf(ctx)
	switch {
	case kind != CPU && l.workers > 1:
		return Wait(ctx, l.run)
	case kind != CPU || caller.share == nil:
		return l.run(ctx)
	}
	l.share = caller.share
	if !caller.holdsCore {
		l.share.pool.takeCore(ctx, l.share)
		defer l.share.pool.releaseCore(l.share)
		ctx = onCore(ctx, l.share)
	}
	return l.run(ctx)
}

// Map returns what convert makes of each item, in their order.
func Map[T, R any](ctx context.Context, kind Kind, items []T, convert func(context.Context, T) (R, error)) ([]R, error) {
	results := make([]R, len(items))
	err := ForEach(ctx, kind, len(items), func(ctx context.Context, _, i int) (err error) {
		results[i], err = convert(ctx, items[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

type loop struct {
	task       Task
	n, workers int
	share      *Share // nil unless the workers need cores
	next       atomic.Int64

	mutex    sync.Mutex
	err      error
	failedAt int
}

func (l *loop) run(parent context.Context) error {
	if l.workers <= 1 {
		return l.work(parent, 0)
	}
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	helpers, ctx := errgroup.WithContext(ctx)
	allStarted := make(chan struct{})
	for worker := 1; worker < l.workers; worker++ {
		helpers.Go(func() error { return l.help(ctx, worker, allStarted) })
	}
	if l.work(ctx, 0) != nil {
		cancel()
	}
	close(allStarted)
	_ = Wait(parent, func(context.Context) error { return helpers.Wait() }) // l.err has the better error
	return l.err
}

// help works once it has a core, unless all tasks have been started by then.
func (l *loop) help(ctx context.Context, worker int, allStarted <-chan struct{}) error {
	if l.share != nil {
		if !l.share.pool.tryCore(allStarted, l.share) {
			return nil
		}
		defer l.share.pool.releaseCore(l.share)
	}
	return l.work(ctx, worker)
}

func (l *loop) work(ctx context.Context, worker int) error {
	for {
		i := int(l.next.Add(1)) - 1
		if i >= l.n {
			return nil
		}
		if err := l.runTask(ctx, worker, i); err != nil {
			l.fail(i, err)
			return err
		}
	}
}

func (l *loop) runTask(ctx context.Context, worker, i int) (err error) {
	defer diag.Recover(&err)
	if err := Yield(ctx); err != nil {
		return err
	}
	return l.task(ctx, worker, i)
}

// fail keeps the error of the earliest task, apart from those that were only cancelled because another had failed.
func (l *loop) fail(i int, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.err == nil || i < l.failedAt && !errors.Is(err, context.Canceled) {
		l.err = err
		l.failedAt = i
	}
}

package op

import (
	"context"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
)

// turns lets workers read morsels at once, and emit them one after another.
type turns struct {
	rt *pipeline.Runtime
	// due has a channel for each morsel, which is closed when it is that morsel's turn.
	due []chan struct{}
}

// While a worker waits for its turn, it holds at most so many batches, of at most so many full batches' bytes in all.
const (
	maxBatchesAhead = 16
	maxFullAhead    = 4
)

func newTurns(rt *pipeline.Runtime, morsels int) turns {
	t := turns{rt, make([]chan struct{}, morsels+1)}
	for i := range t.due {
		t.due[i] = make(chan struct{})
	}
	close(t.due[0])
	return t
}

func (t turns) read(ctx context.Context, reader access.Reader, morsel int, emit func(*vec.Batch) error) error {
	ahead := &lookAhead{rt: t.rt, memory: t.rt.Budget.Reserve()}
	defer ahead.memory.Release()
	catchUp := func() error {
		if err := t.wait(ctx, morsel); err != nil {
			return err
		}
		return ahead.flush(emit)
	}
	err := reader.Read(ctx, morsel, func(batch *vec.Batch) error {
		if !t.isDue(morsel) && ahead.hold(batch) {
			return nil
		}
		if err := catchUp(); err != nil {
			return err
		}
		return emit(batch)
	})
	if err != nil {
		return err
	}
	if err := catchUp(); err != nil {
		return err
	}
	close(t.due[morsel+1])
	return nil
}

func (t turns) wait(ctx context.Context, morsel int) error {
	if t.isDue(morsel) {
		return nil
	}
	return resource.Wait(ctx, func(ctx context.Context) error {
		select {
		case <-t.due[morsel]:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

func (t turns) isDue(morsel int) bool {
	select {
	case <-t.due[morsel]:
		return true
	default:
		return false
	}
}

// lookAhead is the batches that a worker has read before its turn.
type lookAhead struct {
	rt      *pipeline.Runtime
	batches []*vec.Batch
	memory  *resource.Reservation
}

// hold copies a batch, and reports whether there was room for it.
func (a *lookAhead) hold(batch *vec.Batch) bool {
	size := a.memory.Size() + batch.Bytes()
	if len(a.batches) == maxBatchesAhead || size > maxFullAhead*a.rt.BatchBytes() || !a.rt.MayGrow(a.memory, size) {
		return false
	}
	a.batches = append(a.batches, batch.Clone())
	return true
}

func (a *lookAhead) flush(emit func(*vec.Batch) error) error {
	for _, batch := range a.batches {
		if err := emit(batch); err != nil {
			return err
		}
	}
	a.batches = nil
	a.memory.Release()
	return nil
}

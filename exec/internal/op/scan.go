package op

import (
	"context"
	"errors"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// bytesPerRow turns the rows of a batch into the size of a table too small to share between workers.
const bytesPerRow = 32

// Scan reads a table. If ordered is set, the rows come out in the order of the files, though they are still read in parallel:
// the workers then take turns to emit.
func Scan(rt *pipeline.Runtime, snapshot access.Snapshot, spec meta.ScanSpec, ordered bool, emit pipeline.Emit) (err error) {
	var size int64
	for _, file := range spec.Files {
		size += file.Size
	}
	if spec.Threads = rt.Threads; size <= bytesPerRow*int64(rt.BatchRows) {
		spec.Threads = 1
	}
	spec.BatchRows, spec.Budget = rt.BatchRows, rt.Budget
	scan, err := snapshot.Scan(rt.Context, spec)
	if err != nil {
		return err
	}
	readers := make([]access.Reader, spec.Threads)
	defer func() {
		for _, reader := range readers {
			if reader != nil {
				reader.Close()
			}
		}
		if closing := scan.Close(); closing != nil {
			err = errors.Join(err, closing)
		}
	}()
	var turns queue
	if ordered {
		turns = newQueue(scan.Morsels())
	}
	return rt.Workers(spec.Threads, scan.Morsels(), func(ctx context.Context, worker, morsel int) error {
		if readers[worker] == nil {
			readers[worker] = scan.NewReader()
		}
		deliver := func(batch *vec.Batch) error {
			if err := resource.Yield(ctx); err != nil {
				return err
			}
			return emit(worker, batch)
		}
		if ordered {
			return turns.read(ctx, readers[worker], morsel, deliver)
		}
		return readers[worker].Read(ctx, morsel, deliver)
	})
}

// queue has a channel for each morsel, which is closed when it is that morsel's turn.
type queue []chan struct{}

// maxBatchesAhead bounds what a worker holds while it waits for its turn.
const maxBatchesAhead = 16

func newQueue(morsels int) queue {
	q := make(queue, morsels+1)
	for i := range q {
		q[i] = make(chan struct{})
	}
	close(q[0])
	return q
}

func (q queue) read(ctx context.Context, reader access.Reader, morsel int, emit func(*vec.Batch) error) error {
	var held []*vec.Batch
	await := func() error {
		if err := q.wait(ctx, morsel); err != nil {
			return err
		}
		for ; len(held) > 0; held = held[1:] {
			if err := emit(held[0]); err != nil {
				return err
			}
		}
		return nil
	}
	err := reader.Read(ctx, morsel, func(batch *vec.Batch) error {
		if len(held) < maxBatchesAhead && !q.due(morsel) {
			held = append(held, batch.Clone())
			return nil
		}
		if err := await(); err != nil {
			return err
		}
		return emit(batch)
	})
	if err == nil {
		err = await()
	}
	if err == nil {
		close(q[morsel+1])
	}
	return err
}

func (q queue) wait(ctx context.Context, morsel int) error {
	if q.due(morsel) {
		return nil
	}
	return resource.Wait(ctx, func(ctx context.Context) error {
		select {
		case <-q[morsel]:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
}

func (q queue) due(morsel int) bool {
	select {
	case <-q[morsel]:
		return true
	default:
		return false
	}
}

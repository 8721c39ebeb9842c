package write

import (
	"context"
	"sync/atomic"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

const (
	// longBatchRows is enough rows for a format to share their columns among cores.
	longBatchRows = 4 * vec.BatchRows
	// loneRows is how many rows one worker must have delivered, with none from any other, to be taken for the only one.
	loneRows = 2 * longBatchRows
	// relayBatches is how many batches are in a relay: one being filled, one being written, and one between them.
	relayBatches = 3

	noWorker = -1
)

// relay hands the rows of a lone worker, such as those of an ORDER BY, to a second goroutine.
// So rows are made and written at the same time, and still in their order.
type relay struct {
	*job
	write pipeline.Emit

	first      atomic.Int64 // the first worker to deliver rows
	hasOthers  atomic.Bool
	full, free chan *vec.Batch

	// Only the first worker uses the rest.
	rows    int
	filling *vec.Batch // nil until its rows are handed on
	bytes   int        // of filling
	memory  *resource.Reservation
}

// relayed runs input, and passes its rows to write.
func (j *job) relayed(input pipeline.Stream, write pipeline.Emit) error {
	if j.rt.Threads == 1 {
		return input(write)
	}
	r := &relay{job: j, write: write, memory: j.rt.Budget.Reserve()}
	defer r.memory.Release()
	r.first.Store(noWorker)
	r.full = make(chan *vec.Batch, relayBatches)
	r.free = make(chan *vec.Batch, relayBatches)
	return resource.ForEachOn(j.rt.Context, resource.CPU, 2, 2, func(ctx context.Context, _, task int) error {
		if task == 0 {
			return r.produce(ctx, input)
		}
		return r.consume(ctx)
	})
}

func (r *relay) produce(ctx context.Context, input pipeline.Stream) error {
	err := input(func(worker int, batch *vec.Batch) error {
		if !r.takes(worker, batch) {
			return r.write(worker, batch)
		}
		return r.pass(ctx, batch)
	})
	if err != nil {
		return err
	}
	if r.filling != nil && r.filling.Len > 0 {
		r.full <- r.filling
	}
	close(r.full)
	return nil
}

// takes reports whether a worker's rows go through the relay. Once they do, all its later ones must.
func (r *relay) takes(worker int, batch *vec.Batch) bool {
	if r.first.Load() != int64(worker) && !r.first.CompareAndSwap(noWorker, int64(worker)) {
		r.hasOthers.Store(true)
		return false
	}
	r.rows += batch.Len
	if r.filling == nil && r.rows > loneRows && !r.hasOthers.Load() {
		r.filling = vec.NewBatch(batch.Types())
		for range relayBatches - 1 {
			r.free <- vec.NewBatch(batch.Types())
		}
		r.memory.Resize(relayBatches * r.batchBytes)
	}
	return r.filling != nil
}

func (r *relay) pass(ctx context.Context, batch *vec.Batch) (err error) {
	for from, to := range batch.Pieces(r.batchBytes) {
		r.filling.AppendRange(batch, from, to)
		r.bytes += batch.RangeBytes(from, to)
		if r.filling.Len < longBatchRows && r.bytes < r.batchBytes/2 {
			continue
		}
		r.full <- r.filling
		r.bytes = 0
		r.filling, err = receive(ctx, r.free)
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *relay) consume(ctx context.Context) error {
	for {
		batch, err := receive(ctx, r.full)
		if batch == nil || err != nil {
			return err
		}
		if err := r.write(int(r.first.Load()), batch); err != nil {
			return err
		}
		batch.Reset(0)
		r.free <- batch
	}
}

// receive lends its core to others while it waits. It returns nil if the channel is closed.
func receive(ctx context.Context, batches <-chan *vec.Batch) (batch *vec.Batch, err error) {
	if len(batches) > 0 {
		return <-batches, ctx.Err()
	}
	err = resource.Wait(ctx, func(ctx context.Context) error {
		select {
		case batch = <-batches:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	return batch, err
}

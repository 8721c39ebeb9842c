package resource

import (
	"context"
	"io"
	"sync"
)

// Wait lends the caller's core to other statements while block waits for a client, a lock, a network or another process.
//
// A worker may have to queue for its core afterwards. So whoever wants a mutex that can be held across Wait, Yield or
// ForEach must take it with [Lock], or all cores could go to workers that wait for that mutex.
func Wait(ctx context.Context, block func(context.Context) error) error {
	w := workerOf(ctx)
	if !w.holdsCore {
		return block(ctx)
	}
	w.share.pool.releaseCore(w.share)
	defer w.share.pool.takeCore(ctx, w.share)
	return block(w.share.Attach(ctx))
}

// Lock takes a mutex, and holds no core while it waits for it.
func Lock(ctx context.Context, mutex *sync.Mutex) {
	if mutex.TryLock() {
		return
	}
	_ = Wait(ctx, func(context.Context) error {
		mutex.Lock()
		return nil
	})
}

// WaitingReader reads from a pipe or a network through [Wait]. Only the goroutine that ctx was given to may use it.
func WaitingReader(ctx context.Context, reader io.Reader) io.Reader {
	return waitingReader{ctx, reader}
}

type waitingReader struct {
	ctx    context.Context
	reader io.Reader
}

func (r waitingReader) Read(buffer []byte) (n int, err error) {
	err = Wait(r.ctx, func(context.Context) error {
		n, err = r.reader.Read(buffer)
		return err
	})
	return n, err
}

// Yield lets another statement have the caller's core for a while, if one is waiting. It returns ctx.Err().
// Long tasks call it between batches.
func Yield(ctx context.Context) error {
	if queuedWorkers.Load() > 0 {
		w := workerOf(ctx)
		if w.holdsCore && w.share.pool.sliceIsOver(w.share) {
			w.share.pool.releaseCore(w.share)
			w.share.pool.takeCore(ctx, w.share)
		}
	}
	return ctx.Err()
}

package fn

import (
	"context"
	"sync/atomic"
)

// watcher turns the end of a context into a flag, which is cheap enough to read in an inner loop.
type watcher struct {
	ended      *atomic.Bool
	done       <-chan struct{} // of the context that is being watched
	unregister func() bool
}

// watch costs next to nothing if ctx is the one that is being watched already.
func (w *watcher) watch(ctx context.Context) {
	if w.ended != nil && ctx.Done() == w.done {
		return
	}
	w.stop()
	ended := new(atomic.Bool)
	ended.Store(ctx.Err() != nil)
	*w = watcher{ended: ended, done: ctx.Done()}
	if w.done != nil {
		w.unregister = context.AfterFunc(ctx, func() { ended.Store(true) })
	}
}

func (w *watcher) stop() {
	if w.unregister != nil {
		w.unregister()
	}
	*w = watcher{}
}

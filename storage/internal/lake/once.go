package lake

import (
	"context"
	"sync"

	"github.com/minihive/minihive/internal/base/resource"
)

// Once shares what workers would otherwise each load. Unlike with sync.Once, those who wait for it hold no core.
type Once[T any] struct {
	mutex  sync.Mutex
	loaded bool
	value  T
	err    error
}

// Get calls load unless an earlier call was completed.
func (o *Once[T]) Get(ctx context.Context, load func(context.Context) (T, error)) (T, error) {
	resource.Lock(ctx, &o.mutex)
	defer o.mutex.Unlock()
	if !o.loaded {
		o.value, o.err = load(ctx)
		o.loaded = ctx.Err() == nil
	}
	return o.value, o.err
}

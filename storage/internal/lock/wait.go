package lock

import (
	"context"
	"errors"
	"time"

	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
)

const (
	retryDelay = 2 * time.Millisecond
	// patience is how long a wait may last before the user is told.
	patience = 10 * time.Second
	// leastWait leaves time for one attempt, however short the timeout.
	leastWait = 5 * time.Millisecond
)

// Waiter waits for file locks on behalf of one statement.
type Waiter struct {
	timeout time.Duration
	warn    func(string)
}

// Acquire is TryLockContext or TryRLockContext of a flock.Flock.
type Acquire func(ctx context.Context, retryDelay time.Duration) (bool, error)

// Wait takes a lock, unless the time is up first. name says what the lock protects.
func (w Waiter) Wait(ctx context.Context, name string, acquire Acquire) error {
	notice := time.AfterFunc(patience, func() { w.warn("waiting for " + name + ", which another statement is using") })
	defer notice.Stop()
	err := resource.Wait(ctx, func(ctx context.Context) error {
		limited, cancel := context.WithTimeout(ctx, max(w.timeout, leastWait))
		defer cancel()
		_, err := acquire(limited, retryDelay)
		return err
	})
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		return diag.Errorf("%s is still in use by another statement after %g s", name, w.timeout.Seconds()).
			Hint("let that one end, or raise %s", conf.LockTimeout.Key)
	}
	return err
}

package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// surviveBrokenPipes makes a write to a closed pipe an error, so that the command can clean up.
func surviveBrokenPipes() { discard(syscall.SIGPIPE) }

// discard keeps a signal from ending this process. Unlike signal.Ignore, it does not pass that on to TRANSFORM scripts.
func discard(sig os.Signal) { signal.Notify(make(chan os.Signal, 1), sig) }

// untilTerminated runs work with a context that SIGTERM and SIGHUP cancel.
func untilTerminated(work func(context.Context) error) error {
	if signal.Ignored(syscall.SIGHUP) { // as under nohup
		return untilSignal(context.Background(), work, syscall.SIGTERM)
	}
	discard(syscall.SIGHUP) // a terminal that closes can send it twice, and the second must not cut the clean-up short
	return untilSignal(context.Background(), work, syscall.SIGTERM, syscall.SIGHUP)
}

// untilCtrlC runs work with a context that Ctrl-C cancels.
func untilCtrlC(ctx context.Context, work func(context.Context) error) error {
	return untilSignal(ctx, work, os.Interrupt)
}

// untilSignal catches only the first signal, so that a second one ends a process that is slow to stop.
func untilSignal(parent context.Context, work func(context.Context) error, signals ...os.Signal) error {
	ctx, stopCatching := signal.NotifyContext(parent, signals...)
	defer stopCatching()
	context.AfterFunc(ctx, stopCatching)
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Canceled
	}
	return err
}

// cancellable waits for a read that no context can stop, such as one of standard input. A cancelled read is left behind.
func cancellable[T any](ctx context.Context, read func() (T, error)) (T, error) {
	type result struct {
		value T
		err   error
	}
	done := make(chan result, 1)
	go func() {
		value, err := read()
		done <- result{value, err}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		var nothing T
		return nothing, ctx.Err()
	}
}

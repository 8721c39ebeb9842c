package server

import (
	"context"
	"fmt"
	"sync"
	"time"

	api "github.com/beltran/gohive/hiveserver"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/engine"
)

// operation is a statement or a metadata call, with its rows. It is finished once its first rows are there.
type operation struct {
	session  *session
	handle   *api.TOperationHandle
	ctx      context.Context
	cancel   context.CancelCauseFunc
	began    time.Time
	timeout  *time.Timer // nil if the client set none
	progress engine.Progress
	log      operationLog

	// finished is closed when the goroutine that runs the statement hands the fields below over to the connection.
	finished chan struct{}
	ended    time.Time
	err      error
	columns  []types.Field
	result   *engine.Result // nil once it is closed
	batch    *vec.Batch     // the rows at hand
	taken    int            // of those
	sent     int64          // in all
}

func (c *connection) newOperation(handle *api.TSessionHandle, kind api.TOperationType) (*operation, error) {
	s, err := c.session(handle)
	if err != nil {
		return nil, err
	}
	if s.operations >= c.Limits.Operations {
		text := fmt.Sprintf("a session may have at most %d open statements; close those that are done", c.Limits.Operations)
		return nil, &fault{sqlState: "HY014", text: text}
	}
	o := &operation{
		session: s, handle: &api.TOperationHandle{OperationId: newIdentifier(), OperationType: kind},
		began: time.Now(), finished: make(chan struct{}),
	}
	o.ctx, o.cancel = context.WithCancelCause(c.ctx)
	s.operations++
	c.operations[keyOf(o.handle.OperationId)] = o
	return o, nil
}

func (c *connection) operation(handle *api.TOperationHandle) (*operation, error) {
	o := c.operations[keyOf(handle.GetOperationId())]
	if o == nil {
		return nil, errNoOperation
	}
	return o, nil
}

func (c *connection) closeOperation(key string) {
	o := c.operations[key]
	delete(c.operations, key)
	o.session.operations--
	o.stop()
}

// complete runs start, waits for the first rows, and finishes the operation.
func (o *operation) complete(start func() (*engine.Result, error)) {
	defer close(o.finished)
	if err := o.begin(start); err != nil {
		o.fail(err)
	}
	if o.timeout != nil {
		o.timeout.Stop()
	}
	o.ended = time.Now()
	o.log.addf("INFO  : Completed executing command; Time taken: %.3f seconds", o.ended.Sub(o.began).Seconds())
}

func (o *operation) begin(start func() (*engine.Result, error)) (err error) {
	defer diag.Recover(&err)
	o.result, err = start()
	if err != nil {
		return err
	}
	o.columns = o.result.Columns()
	return o.advance()
}

// advance moves to the next batch. At the end it closes the result, which frees the statement's locks.
func (o *operation) advance() (err error) {
	o.taken = 0
	o.batch, err = o.result.Next()
	if err != nil || o.batch != nil {
		return err
	}
	return o.closeResult()
}

func (o *operation) closeResult() error {
	result := o.result
	o.result = nil
	o.batch = nil
	if result == nil {
		return nil
	}
	return result.Close()
}

// fail prefers the reason for which the operation was stopped to the error that came of it.
func (o *operation) fail(err error) {
	_ = o.closeResult() // err is the cause
	if o.ctx.Err() != nil {
		err = context.Cause(o.ctx)
	}
	o.err = err
}

// stop cancels the statement, and waits until it has let go of everything. One that has ended keeps its outcome.
func (o *operation) stop() {
	o.cancel(errCancelled)
	<-o.finished
	if o.result != nil {
		o.fail(errCancelled)
	}
}

func (o *operation) isFinishedWithin(wait time.Duration) bool {
	timer := time.NewTimer(wait)
	defer timer.Stop()
	select {
	case <-o.finished:
		return true
	case <-timer.C:
		return false
	}
}

// operationLog is the lines that a client shows while it waits.
type operationLog struct {
	mutex sync.Mutex
	lines []string
	read  int
}

func (l *operationLog) addf(format string, args ...any) {
	const mostLines = 1000
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.lines) < mostLines {
		l.lines = append(l.lines, fmt.Sprintf(format, args...))
	}
}

func (l *operationLog) warn(warning diag.Warning) { l.addf("WARN  : %s", warning.Text) }

func (l *operationLog) take(most int, fromStart bool) []string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if fromStart {
		l.read = 0
	}
	lines := l.lines[l.read:min(l.read+most, len(l.lines))]
	l.read += len(lines)
	return lines
}

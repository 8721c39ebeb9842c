package exec

import (
	"context"

	"github.com/minihive/minihive/exec/internal/task"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/ir"
	"github.com/minihive/minihive/internal/model/meta"
)

// stream lets a reader pull the batches that a job pushes. Nothing is copied or queued: the job waits while a batch is lent.
type stream struct {
	columns  []types.Field
	txn      meta.Txn
	stop     context.CancelFunc
	batches  chan *vec.Batch // closed when the job has ended
	returned chan struct{}
	lent     bool
	err      error // the job's
}

func newStream(ctx context.Context, job task.Job, sink *ir.FileSink, env *meta.Env) *stream {
	ctx, stop := context.WithCancel(ctx)
	s := &stream{txn: env.Txn, stop: stop, batches: make(chan *vec.Batch), returned: make(chan struct{}, 1)}
	for i, e := range sink.Exprs {
		s.columns = append(s.columns, types.Field{Name: sink.Names[i], Type: e.Type})
	}
	go func() {
		defer close(s.batches)
		defer diag.Recover(&s.err)
		s.err = env.Share.Run(ctx, func(ctx context.Context) error {
			return job(ctx, func(ctx context.Context, batch *vec.Batch) error {
				return resource.Wait(ctx, func(ctx context.Context) error { return s.lend(ctx, batch) })
			})
		})
	}()
	return s
}

func (s *stream) lend(ctx context.Context, batch *vec.Batch) error {
	select {
	case s.batches <- batch:
		<-s.returned
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (s *stream) Columns() []types.Field { return s.columns }

func (s *stream) Next() (*vec.Batch, error) {
	if s.lent {
		s.returned <- struct{}{}
	}
	var batch *vec.Batch
	if batch, s.lent = <-s.batches; !s.lent {
		return nil, s.err
	}
	return batch, nil
}

func (s *stream) Close() error {
	for s.stop(); ; {
		if batch, _ := s.Next(); batch == nil {
			return s.txn.Close()
		}
	}
}

package exec

import (
	"context"
	"time"

	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/exec/internal/task"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/ir"
)

const (
	// writerCheck is how often a query that waits for its reader looks whether a writer is waiting for it in turn.
	writerCheck = 100 * time.Millisecond
	// maxBacklog is the most bytes of rows that a query puts on disk to get out of a writer's way.
	maxBacklog = 1 << 30
	// batchesInFlight counts the one that is being filled, the one that waits, and the one that is lent to the reader.
	batchesInFlight = 3
)

// stream lets a reader pull the batches that a query pushes. The query runs at most two batches ahead, and holds no
// core while it waits. If a writer needs its tables meanwhile, it runs on to its end, and keeps the rows on disk.
type stream struct {
	columns    []types.Field
	stop       context.CancelFunc
	deliveries chan delivery   // closed when the query has ended
	spare      chan *vec.Batch // those that the reader is done with
	disk       *spill.Disk
	err        error // the query's

	// The reader's own.
	lent    *vec.Batch
	backlog []spill.Chunk
	reader  spill.Reader
}

// delivery is one batch, or many on disk.
type delivery struct {
	batch   *vec.Batch
	backlog []spill.Chunk
}

func newStream(ctx context.Context, graph *task.Graph, sink *ir.FileSink, env *access.Env) *stream {
	ctx, stop := context.WithCancel(ctx)
	s := &stream{
		stop: stop, deliveries: make(chan delivery, 1), spare: make(chan *vec.Batch, batchesInFlight),
		disk: spill.NewDisk(conf.SpillDir.Get(env.Settings)),
	}
	for i, e := range sink.Exprs {
		s.columns = append(s.columns, types.Field{Name: sink.Names[i], Type: e.Type})
	}
	go s.produce(ctx, graph, env)
	return s
}

func (s *stream) produce(ctx context.Context, graph *task.Graph, env *access.Env) {
	defer close(s.deliveries)
	p := &producer{stream: s, snapshot: env.Snapshot, ticker: time.NewTicker(writerCheck)}
	defer p.ticker.Stop()
	s.err = p.run(ctx, graph, env)
	if err := p.deliverBacklog(ctx); s.err == nil {
		s.err = err
	}
}

func (s *stream) Columns() []types.Field { return s.columns }

func (s *stream) Next() (*vec.Batch, error) {
	if s.lent != nil {
		s.spare <- s.lent
		s.lent = nil
	}
	for len(s.backlog) == 0 {
		next, more := <-s.deliveries
		if !more {
			return nil, s.err
		}
		if next.batch != nil {
			s.lent = next.batch
			return next.batch, nil
		}
		s.backlog = next.backlog
	}
	chunk := s.backlog[0]
	s.backlog = s.backlog[1:]
	return s.reader.Read(chunk)
}

func (s *stream) Close() error {
	s.stop()
	for range s.deliveries { // until the query has stopped
	}
	s.backlog = nil
	s.disk.Close()
	return nil
}

// producer is the query's side of a stream.
type producer struct {
	*stream
	snapshot     access.Snapshot
	ticker       *time.Ticker
	overflow     *spill.Buffer // set while rows go to disk
	backlogBytes int
}

func (p *producer) run(ctx context.Context, graph *task.Graph, env *access.Env) (err error) {
	defer env.Close()
	defer diag.Recover(&err)
	return graph.Run(ctx, p.emit)
}

func (p *producer) emit(ctx context.Context, batch *vec.Batch) error {
	if p.overflow != nil {
		return p.putOnDisk(ctx, batch)
	}
	next := delivery{batch: p.copyOf(batch)}
	select {
	case p.deliveries <- next:
		return nil
	default:
	}
	if err := resource.Wait(ctx, func(ctx context.Context) error { return p.deliver(ctx, next) }); err != nil || p.overflow == nil {
		return err
	}
	return p.putOnDisk(ctx, batch)
}

func (p *producer) copyOf(batch *vec.Batch) *vec.Batch {
	select {
	case spare := <-p.spare:
		spare.Reset(0)
		spare.Append(batch)
		return spare
	default:
		return batch.Clone()
	}
}

// deliver waits for the reader to take a batch. If a writer is held up first, it sets overflow instead.
func (p *producer) deliver(ctx context.Context, next delivery) error {
	for {
		select {
		case p.deliveries <- next:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		case <-p.ticker.C:
			if p.backlogBytes < maxBacklog && p.snapshot.HoldsUpWriter() {
				p.overflow = spill.NewBuffer(p.disk, vec.BatchRows, maxBacklog)
				return nil
			}
		}
	}
}

func (p *producer) putOnDisk(ctx context.Context, batch *vec.Batch) error {
	p.overflow.Append(batch)
	p.backlogBytes += batch.Bytes()
	if err := p.overflow.Spill(ctx); err != nil || p.backlogBytes < maxBacklog {
		return err
	}
	return resource.Wait(ctx, p.deliverBacklog)
}

func (p *producer) deliverBacklog(ctx context.Context) error {
	if p.overflow == nil {
		return nil
	}
	backlog := p.overflow.Chunks()
	p.overflow = nil
	select {
	case p.deliveries <- delivery{backlog: backlog}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

package op

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// Write stages the rows of input as files of target.
func Write(rt *pipeline.Runtime, txn meta.Txn, target meta.Target, input pipeline.Stream) error {
	write, err := txn.Write(rt.Context, meta.WriteSpec{Target: target, Budget: rt.Budget})
	if err != nil {
		return err
	}
	locals := pipeline.NewLocal(rt, func() *meta.Writer { return new(write.NewWriter()) })
	if err := input(func(worker int, batch *vec.Batch) error { return (*locals.Get(worker)).Write(batch) }); err != nil {
		return err
	}
	writers := locals.All()
	return rt.Parallel(len(writers), func(_, i int) error { return (*writers[i]).Close() })
}

package op

import (
	"context"
	"errors"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// bytesPerRow turns the rows of a batch into the size of a table too small to share between workers.
const bytesPerRow = 32

// Scan reads a table. If ordered is set, the rows come out in the order of the files, though they are still read in parallel:
// the workers then take turns to emit.
func Scan(rt *pipeline.Runtime, snapshot access.Snapshot, spec meta.ScanSpec, ordered bool, emit pipeline.Emit) (err error) {
	spec.Threads = scanThreads(rt, spec.Files)
	spec.BatchRows = rt.BatchRows
	spec.Budget = rt.Budget
	scan, err := snapshot.Scan(rt.Context, spec)
	if err != nil {
		return err
	}
	readers := make([]access.Reader, spec.Threads)
	defer func() {
		for _, reader := range readers {
			if reader != nil {
				reader.Close()
			}
		}
		if closing := scan.Close(); closing != nil {
			err = errors.Join(err, closing)
		}
	}()
	var order turns
	if ordered {
		order = newTurns(rt, scan.Morsels())
	}
	return rt.Workers(spec.Threads, scan.Morsels(), func(ctx context.Context, worker, morsel int) error {
		if readers[worker] == nil {
			readers[worker] = scan.NewReader()
		}
		deliver := func(batch *vec.Batch) error {
			if err := resource.Yield(ctx); err != nil {
				return err
			}
			return emit(worker, batch)
		}
		if ordered {
			return order.read(ctx, readers[worker], morsel, deliver)
		}
		return readers[worker].Read(ctx, morsel, deliver)
	})
}

func scanThreads(rt *pipeline.Runtime, files []meta.File) int {
	var size int64
	for _, file := range files {
		size += file.Size
	}
	if size <= bytesPerRow*int64(rt.BatchRows) {
		return 1
	}
	return rt.Threads
}

package warehouse

import (
	"context"
	"maps"
	"slices"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/model/meta"
	"github.com/minihive/minihive/storage/internal/lake"
)

// waiting is rows that a worker has left on one of its routes.
type waiting struct {
	worker *writer
	route  *route
}

// finish stages what the workers have left, and the partitions that are new.
func (w *write) finish(ctx context.Context) error {
	if len(w.added) > 0 {
		w.txn.staged.changes = append(w.txn.staged.changes, meta.Change{Kind: meta.PutPartitions, Table: w.Table, Partitions: w.added})
	}
	if err := w.mergeWaiting(ctx); err != nil || w.Table.Buckets.Count == 0 || w.newEncoder == nil {
		return err
	}
	return w.avoidBucketCount()
}

// mergeWaiting writes the rows that wait for each folder as one file.
func (w *write) mergeWaiting(ctx context.Context) error {
	left := map[*folder][]waiting{}
	for _, worker := range w.writers {
		for _, r := range worker.routes {
			if len(r.parked)+len(r.rows) > 0 {
				left[r.folder] = append(left[r.folder], waiting{worker, r})
			}
		}
	}
	folders := slices.Collect(maps.Keys(left))
	encoders := make([]encoder, resource.Workers(ctx, resource.CPU))
	movers := make([]*mover, len(encoders))
	return resource.ForEach(ctx, resource.CPU, len(folders), func(_ context.Context, worker, i int) error {
		if movers[worker] == nil {
			encoders[worker] = w.newEncoder()
			movers[worker] = newMover(w.types())
		}
		return w.writeFile(folders[i], encoders[worker], movers[worker], left[folders[i]])
	})
}

// writeFile stages a whole file.
func (w *write) writeFile(f *folder, start encoder, m *mover, parts []waiting) error {
	file, err := w.startFile(f, start)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err := m.move(part.worker, part.route, file); err != nil {
			return err
		}
	}
	return file.Close()
}

// avoidBucketCount adds a file without rows to each folder that would have as many files as the table has buckets,
// which is all that Hive checks before it takes them for those buckets.
func (w *write) avoidBucketCount() error {
	for _, f := range w.folders {
		var kept []meta.File
		if !f.overwrite {
			kept, _ = lake.List(f.path) // a folder that is not there yet has none
		}
		if len(f.files) > 0 && len(kept)+len(f.files) == w.Table.Buckets.Count && w.Table.Buckets.Count > 1 {
			if err := w.writeFile(f, w.newEncoder(), nil, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *write) release() {
	for _, worker := range w.writers {
		if worker.parking.file != nil {
			_ = worker.parking.file.Close() // nothing in it is wanted any more
		}
	}
}

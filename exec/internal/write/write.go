// Package write is the operator that sorts rows into the files of a table's partitions.
package write

import (
	"maps"
	"slices"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/internal/model/meta"
)

// job is what the workers of one write share.
type job struct {
	meta.Target
	rt          *pipeline.Runtime
	destination access.Destination
	columns     []types.Type // without the partition keys
	batchBytes  int
}

// Rows stages the rows of input as files of target. It keeps the order of a worker's rows that go to one partition,
// unless the table has buckets.
func Rows(rt *pipeline.Runtime, env *access.Env, target meta.Target, input pipeline.Stream) error {
	destination, err := env.Changes.Write(rt.Context, target)
	if err != nil {
		return err
	}
	if destination == nil {
		return input(func(int, *vec.Batch) error { return nil })
	}
	j := &job{Target: target, rt: rt, destination: env.Statistics.Gather(target, destination)}
	j.batchBytes = vec.BatchBytes(rt.Budget, rt.Threads)
	for _, column := range target.Table.Columns {
		j.columns = append(j.columns, column.Type)
	}
	if target.Table.Buckets.Count > 0 {
		return j.writeBuckets(input, env.Settings)
	}
	locals := pipeline.NewLocal(rt, j.newWriter)
	err = j.relayed(input, func(worker int, batch *vec.Batch) error {
		if err := j.checkNotNull(batch); err != nil {
			return err
		}
		return locals.Get(worker).write(batch)
	})
	if err != nil {
		return err
	}
	writers := locals.All()
	if err := rt.Parallel(len(writers), func(_, i int) error { return writers[i].close() }); err != nil {
		return err
	}
	return j.mergeWaiting(writers)
}

func (j *job) checkNotNull(batch *vec.Batch) error {
	for i, column := range j.Table.Columns {
		if column.NotNull && batch.Cols[i].NullCount() > 0 {
			return diag.Errorf("the column %s of %s is NOT NULL, but a row has no value for it", column.Name, j.Table.FullName())
		}
	}
	return nil
}

// waiting is rows that a worker has left on one of its routes.
type waiting struct {
	sorted *vec.Batch
	route  *route
}

// merger is one goroutine's state in mergeWaiting.
type merger struct {
	files *openFiles
	mover *mover
}

// mergeWaiting writes the rows that wait for each folder as one file.
func (j *job) mergeWaiting(writers []*writer) error {
	byFolder := map[access.Folder][]waiting{}
	for _, w := range writers {
		defer w.memory.Release()
		for _, r := range w.router.routes {
			if len(r.spilled) > 0 || r.rows > 0 {
				byFolder[r.folder] = append(byFolder[r.folder], waiting{w.sorted, r})
			}
		}
	}
	mergers := pipeline.NewLocal(j.rt, func() *merger { return &merger{j.newOpenFiles(), j.newMover()} })
	folders := slices.Collect(maps.Keys(byFolder))
	return j.rt.Parallel(len(folders), func(worker, i int) error {
		m := mergers.Get(worker)
		merged := &route{folder: folders[i]}
		for _, part := range byFolder[folders[i]] {
			if err := m.mover.move(part.sorted, part.route, m.files, merged); err != nil {
				return err
			}
		}
		return m.files.closeAll()
	})
}

package write

import (
	"slices"
	"sort"
	"time"

	"github.com/minihive/minihive/exec/internal/order"
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/conf"
	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/lang/builtin/hashing"
	"github.com/minihive/minihive/internal/lang/builtin/javatime"
	"github.com/minihive/minihive/internal/model/access"
)

// writeBuckets sorts all rows by partition, bucket and SORTED BY, and then writes one file after another.
// Every bucket of a partition that gets rows has a file, as Hive expects.
func (j *job) writeBuckets(input pipeline.Stream, settings conf.Settings) error {
	hashed := j.Table.IndexesOf(j.Table.Buckets.Columns)
	sorted := j.Table.IndexesOf(j.Table.Buckets.SortedBy)
	if hashed == nil || sorted == nil {
		return diag.Errorf("%s is clustered or sorted by a column that it lacks", j.Table.FullName()).Hint("make it NOT CLUSTERED")
	}
	w := &bucketWriter{job: j, files: j.newOpenFiles()}
	spec := j.bucketOrder(sorted)
	w.run = vec.NewBatch(spec.Columns)
	w.keys = vec.NewBatch(spec.Columns[len(j.columns):])
	if err := order.Run(j.rt, spec, j.withBuckets(input, hashed, settings), w.write); err != nil {
		return err
	}
	return w.finishPartition()
}

// bucketOrder describes rows that have their dynamic keys, and then their bucket, after the table's columns.
func (j *job) bucketOrder(sorted []int) order.Spec {
	spec := order.Spec{Columns: slices.Clone(j.columns)}
	for _, key := range j.Table.PartitionKeys[len(j.Static):] {
		spec.Columns = append(spec.Columns, key.Type)
	}
	spec.Columns = append(spec.Columns, types.Int)
	for column := len(j.columns); column < len(spec.Columns); column++ {
		spec.Keys = append(spec.Keys, order.Key{Column: column, NullsFirst: true})
	}
	for i, column := range sorted {
		isDescending := slices.Contains(j.Table.Buckets.Descending, j.Table.Buckets.SortedBy[i])
		spec.Keys = append(spec.Keys, order.Key{Column: column, Descending: isDescending, NullsFirst: !isDescending})
	}
	return spec
}

// bucketFinder is one worker's state in withBuckets.
type bucketFinder struct {
	hasher  hashing.Hasher
	keys    []*vec.Vector
	buckets []int32
	column  *vec.Vector
	out     vec.Batch
}

// withBuckets adds to each row its bucket, by the hash of some columns.
func (j *job) withBuckets(input pipeline.Stream, hashed []int, settings conf.Settings) pipeline.Stream {
	zone := func() *time.Location {
		location, _ := javatime.SessionZone(conf.TimeZone.Get(settings))
		return location
	}
	finders := pipeline.NewLocal(j.rt, func() *bucketFinder {
		hasher := hashing.Hasher{Version: hashing.Version(j.Table.BucketVersion()), Zone: zone}
		return &bucketFinder{hasher: hasher, column: vec.New(types.Int)}
	})
	return func(emit pipeline.Emit) error {
		return input(func(worker int, batch *vec.Batch) error {
			if err := j.checkNotNull(batch); err != nil {
				return err
			}
			return emit(worker, finders.Get(worker).add(batch, hashed, j.Table.Buckets.Count))
		})
	}
}

func (f *bucketFinder) add(batch *vec.Batch, hashed []int, count int) *vec.Batch {
	f.keys = pipeline.Pick(f.keys, batch, hashed)
	f.buckets = f.hasher.Buckets(f.buckets, f.keys, batch.Len, count)
	f.column.ResetDirty(batch.Len)
	numbers := f.column.Int64s()
	for row, bucket := range f.buckets {
		numbers[row] = int64(bucket)
	}
	f.out.Cols = append(append(f.out.Cols[:0], batch.Cols...), f.column)
	f.out.Len = batch.Len
	return &f.out
}

// bucketWriter takes the sorted rows.
type bucketWriter struct {
	*job
	files *openFiles
	run   *vec.Batch

	keys    *vec.Batch      // the dynamic keys and the bucket of the open file, as one row
	buckets []access.Folder // of its partition; nil before the first row
	next    int             // the first of those that has no file yet
	open    *route
}

func (w *bucketWriter) write(batch *vec.Batch) error {
	keys := batch.Cols[len(w.columns):]
	for from := 0; from < batch.Len; {
		if err := w.enter(keys, from); err != nil {
			return err
		}
		rest := batch.Len - from
		to := from + sort.Search(rest, func(i int) bool { return w.firstOtherKey(keys, from+i) < len(keys) })
		w.run.Slice(batch, from, to)
		if err := w.files.write(w.open, w.run); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// firstOtherKey is the first of the keys in which a row differs from the open file, or else their number.
func (w *bucketWriter) firstOtherKey(keys []*vec.Vector, row int) int {
	for i, key := range keys {
		if w.keys.Len == 0 || vec.Compare(key, row, w.keys.Cols[i], 0) != 0 {
			return i
		}
	}
	return len(keys)
}

// enter makes the file of a row the open one.
func (w *bucketWriter) enter(keys []*vec.Vector, row int) error {
	last := len(keys) - 1
	other := w.firstOtherKey(keys, row)
	if other > last {
		return nil
	}
	if other < last || w.buckets == nil {
		if err := w.startPartition(keys[:last], row); err != nil {
			return err
		}
	}
	w.keys.Reset(0)
	w.keys.AppendRange(&vec.Batch{Cols: keys}, row, row+1)
	return w.openUpTo(int(keys[last].Value(row).Int()))
}

func (w *bucketWriter) startPartition(dynamic []*vec.Vector, row int) error {
	if err := w.finishPartition(); err != nil {
		return err
	}
	values := slices.Clone(w.Static)
	for _, key := range dynamic {
		values = append(values, key.Value(row))
	}
	folder, err := w.destination.Folder(w.rt.Context, values)
	if err != nil {
		return err
	}
	w.next = 0
	w.buckets, err = w.destination.Buckets(w.rt.Context, folder)
	return err
}

// openUpTo opens the file of a bucket, and leaves an empty one for each that it passes.
func (w *bucketWriter) openUpTo(bucket int) error {
	for ; w.next <= bucket; w.next++ {
		if err := w.files.closeAll(); err != nil {
			return err
		}
		w.open = &route{folder: w.buckets[w.next], staysOpen: true}
		if err := w.files.openFile(w.open); err != nil {
			return err
		}
	}
	return w.rt.Context.Err()
}

func (w *bucketWriter) finishPartition() error {
	if err := w.openUpTo(len(w.buckets) - 1); err != nil {
		return err
	}
	return w.files.closeAll()
}

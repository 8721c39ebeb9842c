package pipeline

import (
	"cmp"
	"slices"

	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// Buckets partitions rows by the hash of their keys, and moves them to disk when memory is short.
type Buckets struct {
	// Add copies in a batch.
	Add Emit

	rt      *Runtime
	keys    []int
	count   int
	round   int
	writers Local[bucketWriter]
}

// bucketWriter is one worker's part of each bucket.
type bucketWriter struct {
	buffers []*spill.Buffer
	memory  *resource.Reservation
	rows    [][]int32 // of the batch at hand, for each bucket
	keys    []*vec.Vector
	hashes  []uint64
}

// NewBuckets makes count buckets, a power of two. Rows that shared a bucket in one round are parted in the next.
func NewBuckets(rt *Runtime, keys []int, count, round int) *Buckets {
	b := &Buckets{rt: rt, keys: keys, count: count, round: round}
	b.Add = Cut(rt, b.add)
	b.writers = NewLocal(rt, func() *bucketWriter {
		w := &bucketWriter{memory: rt.Budget.Reserve(), rows: make([][]int32, count)}
		for range count {
			w.buffers = append(w.buffers, rt.NewBuffer())
		}
		return w
	})
	return b
}

func (b *Buckets) add(worker int, batch *vec.Batch) error {
	w := b.writers.Get(worker)
	b.partition(w, batch)
	if b.rt.MustSpill(w.memory, w.size()) {
		return b.spill(w)
	}
	return nil
}

func (b *Buckets) partition(w *bucketWriter, batch *vec.Batch) {
	if b.count == 1 {
		w.buffers[0].Append(batch)
		return
	}
	w.keys = Pick(w.keys, batch, b.keys)
	w.hashes = vec.Hash(w.hashes, w.keys, batch.Len)
	for row, hash := range w.hashes {
		bucket := vec.Mix(hash, uint64(b.round)) & uint64(b.count-1)
		w.rows[bucket] = append(w.rows[bucket], int32(row))
	}
	for bucket, rows := range w.rows {
		w.buffers[bucket].AppendRows(batch, rows)
		w.rows[bucket] = rows[:0]
	}
}

// LastHashes lends the hashes of the keys that a worker added last.
func (b *Buckets) LastHashes(worker int) []uint64 { return b.writers.Get(worker).hashes }

func (w *bucketWriter) size() int {
	size := 0
	for _, buffer := range w.buffers {
		size += buffer.Size()
	}
	return size
}

func (b *Buckets) spill(w *bucketWriter) error {
	defer w.memory.Release()
	for _, buffer := range w.buffers {
		if err := buffer.Spill(b.rt.Context); err != nil {
			return err
		}
	}
	return nil
}

// Spill moves all rows to disk. No worker may be adding.
func (b *Buckets) Spill() error {
	writers := b.writers.All()
	return b.rt.Parallel(len(writers), func(_, i int) error { return b.spill(writers[i]) })
}

// AlignedBuckets are Buckets of the same keys, count and round, whose buckets are worked on together.
type AlignedBuckets []*Buckets

// Seal is called after the last Add.
func (b *Buckets) Seal() error { return AlignedBuckets{b}.Seal() }

// Seal spills the rows if they hold much of the budget, to leave room for the work on them.
func (all AlignedBuckets) Seal() error {
	const mostKept = 3 // one part in so many of the allowance
	size := 0
	for _, b := range all {
		for _, w := range b.writers.All() {
			size += w.memory.Size()
		}
	}
	if int64(size) <= all[0].rt.Budget.Allowance()/mostKept {
		return nil
	}
	for _, b := range all {
		if err := b.Spill(); err != nil {
			return err
		}
	}
	return nil
}

// Count is the number of buckets.
func (b *Buckets) Count() int { return b.count }

// Chunks lists a bucket's rows, those of each worker in the order added.
func (b *Buckets) Chunks(bucket int) []spill.Chunk {
	var chunks []spill.Chunk
	for _, w := range b.writers.All() {
		chunks = append(chunks, w.buffers[bucket].Chunks()...)
	}
	return chunks
}

// Drain hands each bucket that has rows to a worker, and then forgets it.
func (b *Buckets) Drain(visit func(worker int, chunks []spill.Chunk) error) error {
	return AlignedBuckets{b}.Drain(func(worker int, chunks [][]spill.Chunk) error { return visit(worker, chunks[0]) })
}

// Drain gives visit the chunks that a bucket has in each of all. Much larger buckets go first, so as not to finish last.
func (all AlignedBuckets) Drain(visit func(worker int, chunks [][]spill.Chunk) error) error {
	var buckets []int
	batches := make([]int, all[0].count)
	for bucket := range batches {
		rows, _ := spill.Measure(slices.Concat(all.chunks(bucket)...))
		if rows > 0 {
			buckets = append(buckets, bucket)
			batches[bucket] = rows / vec.BatchRows
		}
	}
	slices.SortStableFunc(buckets, func(x, y int) int { return cmp.Compare(batches[y], batches[x]) })
	return all[0].rt.Parallel(len(buckets), func(worker, i int) error {
		for _, b := range all {
			defer b.forget(buckets[i])
		}
		return visit(worker, all.chunks(buckets[i]))
	})
}

func (all AlignedBuckets) chunks(bucket int) [][]spill.Chunk {
	chunks := make([][]spill.Chunk, len(all))
	for i, b := range all {
		chunks[i] = b.Chunks(bucket)
	}
	return chunks
}

func (b *Buckets) forget(bucket int) {
	for _, w := range b.writers.All() {
		w.buffers[bucket].Clear()
	}
}

// Release drops the rows, and gives back their share of the budget.
func (b *Buckets) Release() {
	for _, w := range b.writers.All() {
		w.memory.Release()
	}
	for bucket := range b.count {
		b.forget(bucket)
	}
}

// Replay lends visit each of chunks, with its index, on every worker.
func (rt *Runtime) Replay(chunks []spill.Chunk, visit func(worker, i int, batch *vec.Batch) error) error {
	readers := make([]spill.Reader, rt.Threads)
	return rt.Parallel(len(chunks), func(worker, i int) error {
		batch, err := readers[worker].Read(chunks[i])
		if err != nil {
			return err
		}
		return visit(worker, i, batch)
	})
}

// StreamOf yields the rows of chunks on every worker. With one worker they keep their order.
func (rt *Runtime) StreamOf(chunks []spill.Chunk) Stream {
	return func(emit Emit) error {
		return rt.Replay(chunks, func(worker, _ int, batch *vec.Batch) error { return emit(worker, batch) })
	}
}

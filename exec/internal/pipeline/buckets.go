package pipeline

import (
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// Buckets deals rows out by the hash of their keys, and moves them to disk when memory is short.
type Buckets struct {
	rt      *Runtime
	keys    []int
	count   int
	round   int
	dealers Local[dealer]
}

type dealer struct {
	buffers []*spill.Buffer
	memory  *resource.Reservation
	rows    [][]int32
	keys    []*vec.Vector
	hashes  []uint64
}

// NewBuckets makes count buckets, a power of two. Rows that shared a bucket in one round are parted in the next.
func NewBuckets(rt *Runtime, keys []int, count, round int) *Buckets {
	return &Buckets{rt, keys, count, round, NewLocal(rt, func() *dealer {
		d := &dealer{memory: rt.Budget.Reserve(), rows: make([][]int32, count)}
		for range count {
			d.buffers = append(d.buffers, spill.NewBuffer(rt.Disk, rt.BatchRows))
		}
		return d
	})}
}

// Add is an Emit.
func (b *Buckets) Add(worker int, batch *vec.Batch) error {
	d := b.dealers.Get(worker)
	b.deal(d, batch)
	size := 0
	for _, buffer := range d.buffers {
		size += buffer.Size()
	}
	if b.rt.MustSpill(d.memory, size) {
		return d.spill()
	}
	return nil
}

func (b *Buckets) deal(d *dealer, batch *vec.Batch) {
	if b.count == 1 {
		d.buffers[0].Append(batch)
		return
	}
	d.keys = Pick(d.keys, batch, b.keys)
	d.hashes = vec.Hash(d.hashes, d.keys, batch.Len)
	for row, hash := range d.hashes {
		bucket := vec.Mix(hash, uint64(b.round)) & uint64(b.count-1)
		d.rows[bucket] = append(d.rows[bucket], int32(row))
	}
	for bucket, rows := range d.rows {
		d.buffers[bucket].AppendRows(batch, rows)
		d.rows[bucket] = rows[:0]
	}
}

func (d *dealer) spill() error {
	defer d.memory.Release()
	for _, buffer := range d.buffers {
		if err := buffer.Spill(); err != nil {
			return err
		}
	}
	return nil
}

// Spill moves all rows to disk. No worker may be adding.
func (b *Buckets) Spill() error {
	for _, d := range b.dealers.All() {
		if err := d.spill(); err != nil {
			return err
		}
	}
	return nil
}

// Settle is called after the last Add. If the rows hold much of the budget it spills them, to leave room for the work on them.
func (b *Buckets) Settle() error {
	size := 0
	for _, d := range b.dealers.All() {
		size += d.memory.Size()
	}
	if int64(size) > b.rt.Budget.Allowance()/3 {
		return b.Spill()
	}
	return nil
}

// Count is the number of buckets.
func (b *Buckets) Count() int { return b.count }

// Chunks lists a bucket's rows, those of each worker in the order added.
func (b *Buckets) Chunks(bucket int) []spill.Chunk {
	var chunks []spill.Chunk
	for _, d := range b.dealers.All() {
		chunks = append(chunks, d.buffers[bucket].Chunks()...)
	}
	return chunks
}

// Drain lends visit each batch of a bucket, and then forgets the bucket. Workers may drain different buckets at once.
func (b *Buckets) Drain(bucket int, visit func(*vec.Batch) error) error {
	var reader spill.Reader
	for _, chunk := range b.Chunks(bucket) {
		batch, err := reader.Read(chunk)
		if err == nil {
			err = b.rt.Context.Err()
		}
		if err == nil {
			err = visit(batch)
		}
		if err != nil {
			return err
		}
	}
	for _, d := range b.dealers.All() {
		d.buffers[bucket].Clear()
	}
	return nil
}

// Release gives back the buckets' share of the budget.
func (b *Buckets) Release() {
	for _, d := range b.dealers.All() {
		d.memory.Release()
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

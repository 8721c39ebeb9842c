package join

import (
	"sync/atomic"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// collector keeps the build side in memory, or in buckets once it has proved too big.
type collector struct {
	rt         *pipeline.Runtime
	piles      pipeline.Local[pile]
	buckets    *pipeline.Buckets
	overflowed atomic.Bool
}

// pile is copies of batches.
type pile struct {
	batches []*vec.Batch
	size    int // that they will need as a table
	memory  *resource.Reservation
}

// indexBytes is about what a table's index takes for each row.
const indexBytes = 32

// tableSize is what a batch will need while it is being made into a table.
func tableSize(batch *vec.Batch) int { return 2*batch.Size() + indexBytes*batch.Len }

func newCollector(j *join) *collector {
	return &collector{
		rt:      j.rt,
		piles:   pipeline.NewLocal(j.rt, func() *pile { return &pile{memory: j.rt.Budget.Reserve()} }),
		buckets: j.newBuckets(j.Build),
	}
}

func (p *pile) add(batch *vec.Batch, full int) {
	// Small batches are gathered up, since each costs several allocations.
	if n := len(p.batches); n > 0 && p.batches[n-1].Len+batch.Len <= full {
		last := p.batches[n-1]
		p.size -= tableSize(last)
		last.Append(batch)
	} else {
		p.batches = append(p.batches, batch.Clone())
	}
	p.size += tableSize(p.batches[len(p.batches)-1])
}

func (c *collector) add(worker int, batch *vec.Batch) error {
	if c.overflowed.Load() {
		if err := c.deal(worker); err != nil {
			return err
		}
		return c.buckets.Add(worker, batch)
	}
	p := c.piles.Get(worker)
	if p.add(batch, c.rt.BatchRows/4); c.rt.MustSpill(p.memory, p.size) {
		c.overflowed.Store(true)
	}
	return nil
}

// deal moves a worker's pile to the buckets.
func (c *collector) deal(worker int) error {
	p := c.piles.Get(worker)
	for i, batch := range p.batches {
		p.size -= tableSize(batch)
		p.batches[i] = nil
		p.memory.Resize(p.size)
		if err := c.buckets.Add(worker, batch); err != nil {
			return err
		}
	}
	p.batches = nil
	return nil
}

// take hands over the batches of all piles.
func (c *collector) take() []*vec.Batch {
	var batches []*vec.Batch
	for _, p := range c.piles.All() {
		batches, p.batches = append(batches, p.batches...), nil
	}
	return batches
}

func (c *collector) release() {
	c.buckets.Release()
	for _, p := range c.piles.All() {
		p.memory.Release()
	}
}

package join

import (
	"sync/atomic"

	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// collector keeps the build side in memory, or in buckets once it has proved too big.
type collector struct {
	*join
	parts      pipeline.Local[collected]
	buckets    *pipeline.Buckets
	overflowed atomic.Bool
}

// collected is one worker's rows.
type collected struct {
	rows   *spill.Buffer
	memory *resource.Reservation
}

func newCollector(j *join) *collector {
	return &collector{
		join:    j,
		parts:   pipeline.NewLocal(j.rt, func() *collected { return &collected{j.rt.NewBuffer(), j.rt.Budget.Reserve()} }),
		buckets: j.newBuckets(j.Build),
	}
}

func (c *collector) add(worker int, batch *vec.Batch) error {
	if c.overflowed.Load() {
		if err := c.moveToBuckets(worker); err != nil {
			return err
		}
		return c.buckets.Add(worker, batch)
	}
	part := c.parts.Get(worker)
	part.rows.Append(batch)
	if c.rt.MustSpill(part.memory, c.tableSize(part.rows.Len(), part.rows.Size())) {
		c.overflowed.Store(true)
	}
	return nil
}

func (c *collector) moveToBuckets(worker int) error {
	part := c.parts.Get(worker)
	if part.rows.Len() == 0 {
		return nil
	}
	defer part.memory.Release()
	defer part.rows.Clear()
	part.memory.Resize(part.rows.Size())
	return spill.Each(c.rt.Context, part.rows.Chunks(), func(batch *vec.Batch) error { return c.buckets.Add(worker, batch) })
}

// take hands over the rows of all workers. Their memory stays reserved.
func (c *collector) take() []spill.Chunk {
	var chunks []spill.Chunk
	for _, part := range c.parts.All() {
		chunks = append(chunks, part.rows.Chunks()...)
		part.rows.Clear()
	}
	return chunks
}

func (c *collector) release() {
	c.buckets.Release()
	for _, part := range c.parts.All() {
		part.memory.Release()
	}
}

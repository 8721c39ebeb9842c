package order

import (
	"github.com/minihive/minihive/exec/internal/pipeline"
	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"

	"github.com/minihive/minihive/exec/internal/spill"
)

// collector holds one worker's rows. When memory is short it sorts them into a run on disk.
type collector struct {
	Spec
	rt     *pipeline.Runtime
	rows   *spill.Buffer
	memory *resource.Reservation
	runs   []run

	// With a Limit, last is the last of the best rows so far, once there are enough. A row that is no better is not wanted.
	last     *Comparer
	incoming Comparer
	wanted   []int32
}

func (c *collector) Close() error {
	c.memory.Release()
	return nil
}

func (c *collector) add(batch *vec.Batch) error {
	if c.last != nil {
		c.rows.AppendRows(batch, c.betterRows(batch))
	} else {
		c.rows.Append(batch)
	}
	worthSorting := c.rows.Len() >= c.rt.BatchRows/2 || c.rows.Size() >= c.rt.BatchBytes()
	if c.Limit > 0 && c.rows.Len()/2 >= c.Limit && worthSorting {
		if err := c.keepBest(); err != nil {
			return err
		}
	}
	size := pipeline.AssemblySize(c.Columns, c.rows.Len(), c.rows.Size()) + SortBytes*c.rows.Len()
	if c.rt.MustSpill(c.memory, size) && c.rt.WorthSpilling(c.rows.Len(), size) {
		return c.spill()
	}
	return nil
}

func (c *collector) betterRows(batch *vec.Batch) []int32 {
	c.incoming.Load(c.Keys, batch)
	c.wanted = c.wanted[:0]
	for i := range batch.Len {
		if c.incoming.Compare(i, c.last, 0) < 0 {
			c.wanted = append(c.wanted, int32(i))
		}
	}
	return c.wanted
}

// take sorts the rows, and leaves c without any.
func (c *collector) take() (*Sorted, error) {
	chunks := c.rows.Chunks()
	c.rows.Clear()
	return sortChunks(c.rt, c.Spec, chunks)
}

// keepBest drops all but Limit rows.
func (c *collector) keepBest() error {
	best, err := c.take()
	if err != nil {
		return err
	}
	last := vec.NewBatch(c.Columns)
	last.AppendRows(best.Rows, best.Order[c.Limit-1:])
	c.last = &Comparer{}
	c.last.Load(c.Keys, last)
	return best.Emit(c.rt.InPieces(func(batch *vec.Batch) error {
		c.rows.Append(batch)
		return nil
	}))
}

func (c *collector) spill() error {
	defer c.memory.Release()
	sorted, err := c.take()
	if err != nil {
		return err
	}
	stored, err := sorted.Store()
	c.runs = append(c.runs, stored)
	return err
}

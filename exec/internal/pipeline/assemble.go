package pipeline

import (
	"slices"

	"github.com/minihive/minihive/exec/internal/spill"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// fewBatches is how many batches of rows are not worth sharing between workers.
const fewBatches = 4

// For returns rt, or a single worker's runtime if so many rows are too few to share.
func (rt *Runtime) For(rows int) *Runtime {
	if rows <= fewBatches*rt.BatchRows {
		return rt.Alone()
	}
	return rt
}

// Assemble makes out one batch of all rows of chunks. It takes over their long strings without a copy.
func (rt *Runtime) Assemble(out *vec.Batch, chunks []spill.Chunk) error {
	batches, err := spill.Load(rt.Context, chunks)
	if err != nil {
		return err
	}
	out.Reset(0)
	out.Len, _ = spill.Measure(chunks)
	return rt.For(out.Len).Parallel(len(out.Cols), func(_, c int) error {
		column := out.Cols[c]
		column.Reserve(out.Len)
		for _, batch := range batches {
			if err := rt.Yield(); err != nil {
				return err
			}
			column.Adopt(batch.Cols[c])
		}
		return nil
	})
}

// AssemblySize is the most memory that chunks of so many rows and bytes take, with the batch that is assembled from them.
func AssemblySize(columns []types.Type, rows, size int) int {
	const widestSlot = 16
	if slices.ContainsFunc(columns, types.Type.IsNested) {
		return 2 * size
	}
	return size + min(size, widestSlot*len(columns)*rows)
}

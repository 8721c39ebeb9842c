package spill

import (
	"context"
	"fmt"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Chunk is a batch that is in memory or on disk.
type Chunk struct {
	batch *vec.Batch // nil if it is on disk

	disk    *Disk
	columns []types.Type
	rows    int
	size    int
	offset  int64
}

// Len is the number of rows.
func (c Chunk) Len() int {
	if c.batch != nil {
		return c.batch.Len
	}
	return c.rows
}

// Size is the number of bytes that the chunk takes in memory, or would if it were read back.
func (c Chunk) Size() int {
	if c.batch != nil {
		return c.batch.Size()
	}
	return c.size
}

// Measure adds up the rows and sizes of chunks.
func Measure(chunks []Chunk) (rows, size int) {
	for _, chunk := range chunks {
		rows += chunk.Len()
		size += chunk.Size()
	}
	return rows, size
}

// Reader reads chunks whose columns have the same types.
type Reader struct {
	data  []byte
	batch *vec.Batch
}

// Read lends a chunk's rows until the next call.
func (r *Reader) Read(chunk Chunk) (*vec.Batch, error) {
	if chunk.batch != nil {
		return chunk.batch, nil
	}
	r.data = vec.Resize(r.data, chunk.size)
	if _, err := chunk.disk.file.ReadAt(r.data, chunk.offset); err != nil {
		return nil, fmt.Errorf("reading spilled rows back: %w", err)
	}
	if r.batch == nil {
		r.batch = vec.NewBatch(chunk.columns)
	}
	data := r.data
	for _, column := range r.batch.Cols {
		data = column.Decode(data)
	}
	r.batch.Len = chunk.rows
	return r.batch, nil
}

// Each lends visit the rows of each chunk in turn.
func Each(ctx context.Context, chunks []Chunk, visit func(*vec.Batch) error) error {
	var reader Reader
	for _, chunk := range chunks {
		if err := resource.Yield(ctx); err != nil {
			return err
		}
		batch, err := reader.Read(chunk)
		if err != nil {
			return err
		}
		if err := visit(batch); err != nil {
			return err
		}
	}
	return nil
}

// Load returns the rows of chunks, as batches that own their contents and must not be changed.
func Load(ctx context.Context, chunks []Chunk) ([]*vec.Batch, error) {
	batches := make([]*vec.Batch, 0, len(chunks))
	err := Each(ctx, chunks, func(batch *vec.Batch) error {
		onDisk := chunks[len(batches)].batch == nil
		if onDisk {
			batch = batch.Clone()
		}
		batches = append(batches, batch)
		return nil
	})
	return batches, err
}

package spill

import (
	"context"

	"github.com/minihive/minihive/internal/base/resource"
	"github.com/minihive/minihive/internal/data/vec"
)

// Buffer is a list of rows in chunks. One goroutine writes it; after that, any number may read its chunks.
type Buffer struct {
	disk       *Disk
	chunkRows  int
	chunkBytes int
	chunks     []Chunk
	rows       int
	spilled    int // chunks before this are on disk
	closedSize int // of the chunks in memory, but for the last
}

// NewBuffer makes a buffer that ends a chunk once it has so many rows or bytes. A chunk may pass the bytes by one batch.
func NewBuffer(disk *Disk, chunkRows, chunkBytes int) *Buffer {
	return &Buffer{disk: disk, chunkRows: chunkRows, chunkBytes: chunkBytes}
}

// Append copies in a batch.
func (b *Buffer) Append(batch *vec.Batch) {
	for from := 0; from < batch.Len; {
		tail := b.openChunk(batch)
		to := min(batch.Len, from+b.chunkRows-tail.Len)
		tail.AppendRange(batch, from, to)
		from = to
	}
	b.rows += batch.Len
}

// AppendRows copies in some rows of a batch.
func (b *Buffer) AppendRows(batch *vec.Batch, rows []int32) {
	b.rows += len(rows)
	for len(rows) > 0 {
		tail := b.openChunk(batch)
		n := min(len(rows), b.chunkRows-tail.Len)
		tail.AppendRows(batch, rows[:n])
		rows = rows[n:]
	}
}

// openChunk returns the last chunk, after adding one if that has no room.
func (b *Buffer) openChunk(like *vec.Batch) *vec.Batch {
	last := b.last()
	if last != nil && last.Len < b.chunkRows && last.Filled() < b.chunkBytes {
		return last
	}
	b.closedSize = b.Size()
	next := vec.NewBatch(like.Types())
	if last != nil && last.Len == b.chunkRows { // the next is likely to fill too
		for _, column := range next.Cols {
			column.Reserve(b.chunkRows)
		}
	}
	b.chunks = append(b.chunks, Chunk{batch: next})
	return next
}

// last is the last chunk, if it is in memory.
func (b *Buffer) last() *vec.Batch {
	if len(b.chunks) == 0 {
		return nil
	}
	return b.chunks[len(b.chunks)-1].batch
}

// Len is the number of rows.
func (b *Buffer) Len() int { return b.rows }

// Size is the number of bytes in memory.
func (b *Buffer) Size() int {
	last := b.last()
	if last == nil {
		return 0
	}
	return b.closedSize + last.Size()
}

// Chunks lists the rows in order.
func (b *Buffer) Chunks() []Chunk { return b.chunks }

// Clear drops all rows.
func (b *Buffer) Clear() { *b = *NewBuffer(b.disk, b.chunkRows, b.chunkBytes) }

// Spill moves all rows to disk.
func (b *Buffer) Spill(ctx context.Context) error {
	for ; b.spilled < len(b.chunks); b.spilled++ {
		if err := resource.Yield(ctx); err != nil {
			return err
		}
		stored, err := b.disk.store(b.chunks[b.spilled].batch)
		if err != nil {
			return err
		}
		b.chunks[b.spilled] = stored
	}
	b.closedSize = 0
	return nil
}

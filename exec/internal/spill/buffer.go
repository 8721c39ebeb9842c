package spill

import (
	"fmt"

	"github.com/minihive/minihive/internal/data/types"
	"github.com/minihive/minihive/internal/data/vec"
)

// Chunk is a batch that is in memory or on disk.
type Chunk struct {
	batch *vec.Batch

	disk       *Disk
	columns    []types.Type
	rows, size int
	offset     int64
}

// Len is the number of rows.
func (c Chunk) Len() int {
	if c.batch != nil {
		return c.batch.Len
	}
	return c.rows
}

// Buffer is a list of rows in chunks. One goroutine writes it; after that, any number may read its chunks.
type Buffer struct {
	disk      *Disk
	chunkRows int
	chunks    []Chunk
	spilled   int // chunks before this are on disk
	fullSize  int // of the chunks in memory, but for the last
}

// NewBuffer makes a buffer whose chunks have chunkRows rows, except the last and any that was last when Spill was called.
func NewBuffer(disk *Disk, chunkRows int) *Buffer { return &Buffer{disk: disk, chunkRows: chunkRows} }

// Append copies in a batch.
func (b *Buffer) Append(batch *vec.Batch) {
	for from := 0; from < batch.Len; {
		tail, n := b.room(batch, batch.Len-from)
		tail.AppendRange(batch, from, from+n)
		from += n
	}
}

// AppendRows copies in some rows of a batch.
func (b *Buffer) AppendRows(batch *vec.Batch, rows []int32) {
	for len(rows) > 0 {
		tail, n := b.room(batch, len(rows))
		tail.AppendRows(batch, rows[:n])
		rows = rows[n:]
	}
}

// room returns the chunk to add to, and how many of the wanted rows it takes.
func (b *Buffer) room(like *vec.Batch, wanted int) (*vec.Batch, int) {
	tail := b.tail()
	if tail == nil || tail.Len == b.chunkRows {
		b.fullSize = b.Size()
		full := tail != nil
		tail = vec.NewBatch(like.Types())
		for _, column := range tail.Cols {
			if full { // the next is likely to fill too
				column.Reserve(b.chunkRows)
			}
		}
		b.chunks = append(b.chunks, Chunk{batch: tail})
	}
	return tail, min(wanted, b.chunkRows-tail.Len)
}

func (b *Buffer) tail() *vec.Batch {
	if len(b.chunks) == 0 {
		return nil
	}
	return b.chunks[len(b.chunks)-1].batch
}

// Size is the number of bytes in memory.
func (b *Buffer) Size() int {
	if tail := b.tail(); tail != nil {
		return b.fullSize + tail.Size()
	}
	return 0
}

// Chunks lists the rows in order.
func (b *Buffer) Chunks() []Chunk { return b.chunks }

// Clear drops all rows.
func (b *Buffer) Clear() { *b = Buffer{disk: b.disk, chunkRows: b.chunkRows} }

// Spill moves all rows to disk.
func (b *Buffer) Spill() error { return b.spill(len(b.chunks)) }

// SpillFull leaves the last chunk in memory, so that it can still be filled.
func (b *Buffer) SpillFull() error { return b.spill(len(b.chunks) - 1) }

func (b *Buffer) spill(chunks int) error {
	var data []byte
	var columns []types.Type
	for ; b.spilled < chunks; b.spilled++ {
		batch := b.chunks[b.spilled].batch
		if columns == nil {
			columns, data = batch.Types(), make([]byte, 0, batch.Size())
		}
		data = data[:0]
		for _, column := range batch.Cols {
			data = column.Encode(data)
		}
		offset, err := b.disk.write(data)
		if err != nil {
			return err
		}
		b.chunks[b.spilled] = Chunk{disk: b.disk, columns: columns, rows: batch.Len, size: len(data), offset: offset}
	}
	b.fullSize = 0
	return nil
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

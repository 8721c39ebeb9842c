// Package spill keeps batches that may have to wait on disk.
package spill

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/diag"
	"github.com/minihive/minihive/internal/data/vec"
)

// Disk is one statement's spill file. It is made on the first write, and the system removes it when it is closed,
// however the process ends. It is safe for concurrent use.
type Disk struct {
	dir     string
	once    sync.Once
	file    *os.File
	err     error // of making the file
	end     atomic.Int64
	written atomic.Int64
	buffers sync.Pool // of *[]byte, to encode batches in
}

// NewDisk will spill to dir, or if that is empty to the system's temporary folder.
func NewDisk(dir string) *Disk { return &Disk{dir: cmp.Or(dir, os.TempDir())} }

// store writes a batch that owns its contents.
func (d *Disk) store(batch *vec.Batch) (Chunk, error) {
	buffer, reused := d.buffers.Get().(*[]byte)
	if !reused {
		buffer = new([]byte)
	}
	defer d.buffers.Put(buffer)
	data := slices.Grow((*buffer)[:0], batch.Size())
	for _, column := range batch.Cols {
		data = column.Encode(data)
	}
	*buffer = data
	offset, err := d.write(data)
	if err != nil {
		return Chunk{}, diag.Errorf("the query needs more than minihive.memory.limit, and cannot spill to %s: %w", d.dir, err).
			Hint("free some space there, or set minihive.spill.dir or a higher limit")
	}
	return Chunk{disk: d, columns: batch.Types(), rows: batch.Len, size: len(data), offset: offset}, nil
}

func (d *Disk) write(data []byte) (offset int64, err error) {
	d.once.Do(func() { d.file, d.err = createVanishing(filepath.Join(d.dir, "minihive-spill-"+rand.Text())) })
	if d.err != nil {
		return 0, d.err
	}
	size := int64(len(data))
	d.written.Add(size)
	offset = d.end.Add(size) - size
	_, err = d.file.WriteAt(data, offset)
	return offset, err
}

// TakeWritten returns how many bytes were written since it was last called.
func (d *Disk) TakeWritten() int64 { return d.written.Swap(0) }

// Close frees the space.
func (d *Disk) Close() {
	if d.file != nil {
		_ = d.file.Close() // nothing in it is wanted any more
	}
}

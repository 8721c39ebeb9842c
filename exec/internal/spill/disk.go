// Package spill keeps batches that may have to wait on disk.
package spill

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/minihive/minihive/internal/base/diag"
)

// Disk is one statement's spill file. It is made on the first write, and the system removes it when it is closed,
// however the process ends. It is safe for concurrent use.
type Disk struct {
	dir          string
	once         sync.Once
	file         *os.File
	err          error
	end, written atomic.Int64
}

// NewDisk will spill to dir, or if that is empty to the system's temporary folder.
func NewDisk(dir string) *Disk { return &Disk{dir: cmp.Or(dir, os.TempDir())} }

func (d *Disk) write(data []byte) (offset int64, err error) {
	d.once.Do(func() { d.file, d.err = createVanishing(filepath.Join(d.dir, "minihive-spill-"+rand.Text())) })
	if err = d.err; err == nil {
		d.written.Add(int64(len(data)))
		offset = d.end.Add(int64(len(data))) - int64(len(data))
		_, err = d.file.WriteAt(data, offset)
	}
	if err != nil {
		return 0, diag.Errorf("the query needs more than minihive.memory.limit, and cannot spill to %s: %w", d.dir, err).
			Hint("free some space there, or set minihive.spill.dir or a higher limit")
	}
	return offset, nil
}

// TakeWritten returns how many bytes were written since it was last called.
func (d *Disk) TakeWritten() int64 { return d.written.Swap(0) }

// Close frees the space.
func (d *Disk) Close() {
	if d.file != nil {
		_ = d.file.Close() // nothing in it is wanted any more
	}
}

package format

import (
	"sync"

	"github.com/minihive/minihive/internal/base/vfs"
	"github.com/minihive/minihive/internal/model/meta"
)

// Footers remembers what a format has parsed of each file, for one statement. It is safe for concurrent use.
// The zero value is empty.
type Footers[T any] struct{ parsed sync.Map }

// footerKey tells apart the versions of a file, and the lengths up to which an ACID table may have it read.
type footerKey struct {
	vfs.Info
	acid *meta.ACIDFile
}

// Of calls parse unless an earlier call has succeeded.
func (f *Footers[T]) Of(file *File, parse func(*File) (*T, error)) (*T, error) {
	key := footerKey{file.Info(), file.ACID}
	if known, found := f.parsed.Load(key); found {
		return known.(*T), nil
	}
	footer, err := parse(file)
	if err != nil {
		return nil, err
	}
	f.parsed.Store(key, footer)
	return footer, nil
}

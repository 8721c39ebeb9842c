// Package storage opens a warehouse: a folder that holds a catalog, statistics and managed tables.
package storage

import (
	"fmt"
	"path/filepath"

	"github.com/minihive/minihive/internal/base/seal"
	"github.com/minihive/minihive/internal/model/access"
	"github.com/minihive/minihive/storage/internal/warehouse"
)

// Warehouse is one session's hold on a warehouse. Any number of them, in any number of processes, may share a folder.
// It is safe for concurrent use.
type Warehouse seal.Box[access.Warehouse]

// Options are the choices of Open.
type Options struct {
	// InMemory keeps the catalog in memory and ignores the folder. Tables then have no rows, and no file is written.
	InMemory bool
}

// Open returns the warehouse in dir. It touches no file: the first write makes the folder, and a query never does.
func Open(dir string, options Options) (*Warehouse, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot find the warehouse %s: %w", dir, err)
	}
	return seal.Wrap[Warehouse, access.Warehouse](warehouse.New(root, options.InMemory)), nil
}

// Close drops the temporary tables that were made through w.
func (w *Warehouse) Close() error { return seal.Open(w).Close() }

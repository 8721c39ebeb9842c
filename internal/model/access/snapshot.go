package access

import (
	"context"

	"github.com/minihive/minihive/internal/data/vec"
	"github.com/minihive/minihive/internal/model/meta"
)

// Snapshot is one statement's view of a warehouse. It lists each folder and reads each footer once, so that planning and
// execution see the same files. It is safe for concurrent use.
type Snapshot interface {
	// Catalog includes the session's temporary tables. Its Partitions returns exactly those that pass the filter, by name.
	Catalog() meta.Reader
	// PathTable describes the files at a path, as in parquet.`path`. If format is empty, the files tell it.
	PathTable(ctx context.Context, format meta.Format, path string) (*meta.Table, error)
	// DeclaredColumns returns those of the schema that a table's properties name, or nil if they name none.
	DeclaredColumns(table *meta.Table) ([]meta.Column, error)
	// Locate checks a path as the user wrote it, and returns it in the form that a catalog keeps.
	Locate(path string) (string, error)
	// DefaultLocation is where a table lies if it names no location.
	DefaultLocation(ctx context.Context, table *meta.Table) (string, error)

	// Lock is called once, before any file is listed, with all tables that the statement reads and writes.
	// A Table without a Name stands for its database.
	Lock(ctx context.Context, reads, writes []*meta.Table) error
	// HoldsUpWriter reports whether another statement is waiting to commit to a table that this one reads.
	HoldsUpWriter() bool

	// Files lists the data files of the partitions that pass filter.
	Files(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) (meta.Listing, error)
	// DiffPartitions compares a table's folders with its partitions in the catalog.
	DiffPartitions(ctx context.Context, table *meta.Table, filter meta.PartitionFilter) (PartitionDiff, error)
	// Footers summarizes files of table, in parallel, without reading their rows.
	Footers(ctx context.Context, table *meta.Table, files []meta.File) ([]meta.Footer, error)
	// Scan starts to read a table.
	Scan(ctx context.Context, spec meta.ScanSpec) (Scan, error)
	// IsRemote reports whether reading the table takes round trips over a network.
	IsRemote(table *meta.Table) bool
	// Expect announces a scan of a remote table, whose bytes may then be fetched early and shared with other scans, until
	// forget is called.
	Expect(ctx context.Context, spec meta.ScanSpec) (forget func())
	// StatsPlace says where the statistics of table are. With create it makes the warehouse, if there is none yet.
	StatsPlace(ctx context.Context, table *meta.Table, create bool) (meta.StatsPlace, error)

	// Close releases the locks.
	Close()
}

// PartitionDiff is how a table's folders differ from its catalog entry.
type PartitionDiff struct {
	Unknown []*meta.Partition // have a folder, but are not in the catalog
	Missing []*meta.Partition // are in the catalog, but have no folder
}

// Scan is a table being read, in morsels that can be read independently.
type Scan interface {
	// Morsels is their number. Their order is that of the files and of the rows in them.
	Morsels() int
	// NewReader makes the state of one worker.
	NewReader() Reader
	// Close warns of what the scan had to put up with.
	Close() error
}

// Reader reads one morsel at a time.
type Reader interface {
	// Read lends emit each batch of a morsel, none of them empty. It stops at emit's first error, and returns that as it is.
	Read(ctx context.Context, morsel int, emit func(*vec.Batch) error) error
	Close()
}

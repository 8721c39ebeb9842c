package meta

import (
	"context"
	"math"
	"slices"
)

// TransactionalCatalog is a Catalog that knows which writes to Hive's transactional tables have been committed.
type TransactionalCatalog interface {
	// ValidWriteIDs describes the writes to a table at this moment.
	ValidWriteIDs(ctx context.Context, table *Table) (WriteIDs, error)
}

// WriteIDs says which of the numbers in the names of base_N and delta_N_M folders belong to committed writes.
type WriteIDs struct {
	HighWaterMark int64   // the greatest that has been given out
	Open, Aborted []int64 // sorted
	// Transactions describes the numbers after the _v that a compaction adds to a folder's name. It is nil in Hive 2.
	Transactions *WriteIDs
}

// AllWrites takes every write for committed. It stands in where no metastore says otherwise.
func AllWrites() WriteIDs { return WriteIDs{HighWaterMark: math.MaxInt64} }

// Committed reports whether a reader may see the rows of a write.
func (w WriteIDs) Committed(id int64) bool {
	_, open := slices.BinarySearch(w.Open, id)
	_, aborted := slices.BinarySearch(w.Aborted, id)
	return id <= w.HighWaterMark && !open && !aborted
}

// AnyCommitted reports whether a reader may see any of the writes from first to last.
func (w WriteIDs) AnyCommitted(first, last int64) bool {
	last = min(last, w.HighWaterMark)
	for id := first; id <= last; id++ {
		if w.Committed(id) {
			return true
		}
	}
	return false
}

// ACIDFolder is what one statement sees of a table or partition in the layout of Hive's transactional tables.
type ACIDFolder struct {
	Path     string
	WriteIDs WriteIDs
	// Base is the last write that the base folder holds, or 0 if there is no such folder.
	Base int64
	// Files are those that count, also the ones that only delete rows. Those of each subfolder are in the order of their paths.
	Files []File
	// Version changes whenever the rows that any of Files gives may have.
	Version uint64
}

// ACIDKind says in which subfolder of an ACIDFolder a file lies.
type ACIDKind uint8

// The kinds of subfolder.
const (
	OriginalFile ACIDKind = iota // none: the file is from before the table was transactional
	BaseFile
	DeltaFile
	DeleteDeltaFile
)

// ACIDFile is the place of a file in an ACIDFolder.
type ACIDFile struct {
	Folder *ACIDFolder
	Kind   ACIDKind
	// WriteID is the last write in the name of its subfolder, and Statement the number after that, if there is one.
	WriteID, Statement int64
	// Length is how much of the file is complete. It is less than its size while a stream appends to it.
	Length int64
}
